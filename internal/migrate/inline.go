package migrate

import (
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

const labels = "Goal|Scope|Metric|Direction|Target|Verify|Guard|Iterations"

var (
	// Within a line a label has a capital, so that `grep metric:` is left to its command.
	label        = regexp.MustCompile(`(?m)^[ \t]*((?i:` + labels + `)):|[ \t](` + labels + `):`)
	anyLabel     = regexp.MustCompile(`\s(\p{Lu}[\p{Ll}-]+):(\s|$)`)
	quoted       = regexp.MustCompile(`(?s)\\.|'[^']*'|"(\\.|[^"\\])*"`)
	saidOfMetric = regexp.MustCompile(`(?i)[\s,;(—–-]*\b((?:higher|lower)[ _]is[ _]better)\b[).]*|\s*[(,]\s*(minimi[sz]e|maximi[sz]e|higher|lower)\s*\)?$`)
)

// IsInline reports whether an argument is the start of a contract, and no folder.
func IsInline(arg string) bool {
	at := label.FindStringIndex(strings.TrimSpace(arg))
	return at != nil && at[0] == 0
}

// ParseInline reads `Goal: … Scope: … Metric: … Verify: …`, on one line or on several.
func ParseInline(s string) (g journal.Given, err error) {
	var seen []string
	for rest := strings.TrimSpace(strings.ReplaceAll(s, "\r\n", "\n")); rest != ""; {
		name, after, _ := strings.Cut(rest, ":")
		flag := "--" + strings.ToLower(name)
		if !slices.Contains(strings.Split(strings.ToLower(labels), "|"), strings.ToLower(name)) {
			return g, refuse.Errorf("%q is not a field that can be written inline\nhint: the fields are %s", text.Head(name, 60), strings.ReplaceAll(labels, "|", ", "))
		}
		bare := after
		if flag == "--verify" || flag == "--guard" {
			bare = quoted.ReplaceAllStringFunc(after, func(q string) string { return strings.Repeat("_", len(q)) })
		}
		end := len(after)
		if at := label.FindStringIndex("_" + bare); at != nil { // the value does not begin a line
			end = at[0] - 1
		}
		value := unwrap(strings.TrimSpace(after[:end]))
		switch unknown := anyLabel.FindStringSubmatch(bare[:end]); {
		case unknown != nil && flag != "--goal":
			return g, refuse.Errorf("%s: is not a field that can be written inline\nhint: the fields are %s; in a command, put the word in quotes",
				unknown[1], strings.ReplaceAll(labels, "|", ", "))
		case value == "":
			return g, refuse.Errorf("%s: has no value\nhint: give one, or leave the field out", name)
		case flag != "--guard" && slices.Contains(seen, flag):
			return g, refuse.Errorf("%s: is given twice, the second time as %q\nhint: where the word is part of another field, drop its colon or its capital",
				name, text.Head(value, 60))
		case flag == "--scope":
			value = strings.NewReplacer("`", "", "\n", ",").Replace(value)
		}
		if flag != "--guard" || !none.MatchString(value) {
			Answer(&g, flag, value)
		}
		seen, rest = append(seen, flag), strings.TrimSpace(after[end:])
	}
	if m := saidOfMetric.FindStringSubmatch(g.Metric); m != nil {
		g.Metric = strings.TrimSpace(strings.Replace(g.Metric, m[0], "", 1))
		if g.Direction == "" {
			g.Direction = m[1] + m[2]
		}
	}
	return g, nil
}

// unwrap takes a value out of the backticks that Markdown puts around code.
func unwrap(s string) string {
	if len(s) > 2 && strings.Count(s, "`") == 2 && s[0] == '`' && s[len(s)-1] == '`' {
		return s[1 : len(s)-1]
	}
	return s
}

// SplitGlobs splits at the commas that are not inside a glob's braces.
func SplitGlobs(s string) []string {
	var globs []string
	depth, start := 0, 0
	for i, c := range s + "," {
		switch {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == ',' && (depth <= 0 || i == len(s)):
			if glob := strings.TrimSpace(s[start:i]); glob != "" {
				globs = append(globs, glob)
			}
			start = i + 1
		}
	}
	return globs
}
