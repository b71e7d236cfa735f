package screen

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"autoresearch/internal/text"
)

func lines(table string) (list []string) {
	for line := range strings.SplitSeq(strings.TrimSpace(table), "\n") {
		list = append(list, strings.ReplaceAll(strings.TrimSpace(line), "¶", "\n"))
	}
	return list
}

func breaks(line, rule string) bool {
	return slices.ContainsFunc(Command(line), func(f Finding) bool { return f.Rule == rule })
}

func TestRefusedAlsoWhenWrappedButNotWhenMentioned(t *testing.T) {
	for rule, table := range refused {
		for _, line := range lines(table) {
			quoted := text.Quote(line)
			if !breaks(line, rule) || !breaks("sudo sh -c "+quoted, rule) {
				t.Errorf("Command(%s) = %v, want rule %s, also under sh -c", line, Command(line), rule)
			}
			if got := Command("git commit -m " + quoted); len(got) > 0 {
				t.Errorf("a mention of %s gave %v", line, got)
			}
		}
	}
}

func TestAllowed(t *testing.T) {
	for _, line := range append(lines(allowed), "", strings.Repeat("make && ", 500)+"true") {
		if got := Command(line); len(got) > 0 {
			t.Errorf("Command(%s) = %v, want nothing", line, got)
		}
	}
}

func TestReasonNamesThePartButNoPassword(t *testing.T) {
	got := Command("make && psql postgres://app:hunter2@db.x.test/shop")
	if len(got) != 1 || !strings.Contains(got[0].Reason, "postgres://app:***@db.x.test/shop") {
		t.Errorf("findings = %v", got)
	}
}

func TestTooMuchIsRefused(t *testing.T) {
	for name, line := range map[string]string{
		"long":      strings.Repeat("a", maxLine+1),
		"deep":      strings.Repeat("$(", 5000) + "a" + strings.Repeat(")", 5000),
		"wrapped":   strings.Repeat("eval ", 10000),
		"braces":    strings.Repeat("{a,b}", 10000),
		"doubling":  "a=xx;" + strings.Repeat("a=$a$a;", 60),
		"recursive": `a='eval $a'; eval $a`,
	} {
		if !breaks(line, ruleSyntax) {
			t.Errorf("the %s line was not refused", name)
		}
	}
}

// Command recovers from a panic by calling the line intricate, which no short line is.
func TestShortLinesNeverPanic(t *testing.T) {
	words := strings.Fields(allowed + refused[ruleDelete] + refused[ruleDownload] + refused[ruleDatabase] + " '' - -- = ; |")
	word := rapid.SampledFrom(words)
	line := rapid.Custom(func(t *rapid.T) string { return strings.Join(rapid.SliceOfN(word, 1, 6).Draw(t, "words"), " ") })
	for seed := range 5000 {
		text := line.Example(seed)
		for _, f := range Command(text) {
			if strings.Contains(f.Reason, "too intricate") {
				t.Errorf("seed %d: Command(%s) panicked", seed, text)
			}
		}
	}
}
