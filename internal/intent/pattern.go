package intent

import (
	"regexp"
	"strings"
	"sync"
)

// A pattern is a regular expression over lower-case words with one space
// between them. It matches whole words only. In it, "_" stands for any one word
// and " ... " for any number. A line break is the same as "|".
type pattern = string

var (
	notation  = strings.NewReplacer(" ... ", ` (?:\S+ )*?`, "_", `\S+`, "(", "(?:")
	lineBreak = regexp.MustCompile(`\n\s*`)
	compiled  sync.Map // compiled on first use, so that other commands do not pay for it
)

func match(before string, p pattern, after, text string) string {
	key := [3]string{before, p, after}
	re, ok := compiled.Load(key)
	if !ok {
		body := notation.Replace(lineBreak.ReplaceAllString(p, "|"))
		re, _ = compiled.LoadOrStore(key, regexp.MustCompile(before+"("+body+")"+after))
	}
	if m := re.(*regexp.Regexp).FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}

// first, last and within return the words of text that p matches, or "".
func first(p pattern, text string) string  { return match("^", p, "(?: |$)", text) }
func last(p pattern, text string) string   { return match("(?:^| )", p, "$", text) }
func within(p pattern, text string) string { return match("(?:^| )", p, "(?: |$)", text) }

// after returns what follows the opening words of text.
func after(words, text string) string { return strings.TrimSpace(text[len(words):]) }

// before returns text up to the first match of p.
func before(p pattern, text string) string {
	if found := within(p, text); found != "" {
		text, _, _ = strings.Cut(" "+text+" ", " "+found+" ")
	}
	return strings.TrimSpace(text)
}
