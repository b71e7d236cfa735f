package inquiry

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"unicode"

	"autoresearch/internal/journal"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
)

// A Citation is code as an agent points to it.
type Citation struct {
	File  string `json:"file,omitempty" jsonschema:"The file's path in the project"`
	Line  int    `json:"line,omitempty" jsonschema:"The number of the quote's first line"`
	Quote string `json:"quote,omitempty" jsonschema:"One to five lines, copied exactly from there, without their numbers"`
}

// Given reports whether it points anywhere.
func (c Citation) Given() bool { return c.File != "" || strings.TrimSpace(c.Quote) != "" }

// Place is its file and line, as a finding has them.
func (c Citation) Place() string { return fmt.Sprint(c.File, ":", c.Line) }

// Overlaps reports whether two have a line in common.
func (c Citation) Overlaps(other Citation) bool {
	last := func(c Citation) int { return c.Line + strings.Count(c.Quote, "\n") }
	return c.File == other.File && c.Line <= last(other) && other.Line <= last(c)
}

// CitationOf is the one that a finding has.
func CitationOf(f journal.Finding) Citation {
	name, line := f.Place()
	return Citation{name, line, strings.TrimSuffix(f.Quote, "…")}
}

// Cite gives a finding a citation, and rejects it unless the quoted code stands at that file and line.
func (c *Code) Cite(f *journal.Finding, cited Citation) bool {
	cited.File = path.Clean(strings.TrimSpace(cited.File))
	for rest, more := cited.File, path.IsAbs(cited.File); more; { // an agent may name a file by where its copy lies
		if _, rest, more = strings.Cut(rest, "/"); c.tree.Has(rest) {
			cited.File, more = rest, false
		}
	}
	f.FileLine, f.Quote = cited.Place(), lineNumbers.ReplaceAllString(cited.Quote, "")
	switch line, why := c.Locate(cited); {
	case why != "":
		Rule(f, journal.Rejected, "%s", why)
	case line != cited.Line:
		Rule(f, journal.Rejected, "The quoted code is not at line %d of %s, but at %d.", cited.Line, cited.File, line)
	default:
		Rule(f, "", "The quoted code stands at %s.", f.FileLine)
	}
	return f.Status == ""
}

var lineNumbers = regexp.MustCompile(`(?m)^\s*\d+\| ?`)

// Locate returns the cited line if the quote covers it, and else the first line at which it stands. Or it says why there is none.
// Only white space may differ, and a secret may be masked. The run then knows that secret.
func (c *Code) Locate(cited Citation) (line int, why string) {
	quote := lineNumbers.ReplaceAllString(strings.ToValidUTF8(text.Head(cited.Quote, 2000), ""), "")
	words := strings.Fields(strings.TrimSuffix(quote, "…"))
	source, unshown := c.source(cited.File)
	switch letters := strings.Map(letter, strings.ReplaceAll(quote, screen.Mark, "")); {
	case !c.tree.Has(cited.File):
		return 0, fmt.Sprintf("There is no file %s.", cited.File)
	case unshown != "":
		return 0, fmt.Sprintf("%s cannot be cited: %s.", cited.File, unshown)
	case len(letters) < 3:
		return 0, "It quotes too little code to be checked."
	}
	for i := range words {
		words[i] = strings.ReplaceAll(regexp.QuoteMeta(words[i]), regexp.QuoteMeta(screen.Mark), "([^\\s\"'`]+|[^\\n\"'`]+)")
	}
	pattern, at, counted := regexp.MustCompile(strings.Join(words, `\s*`)), 1, 0
	for _, m := range pattern.FindAllStringSubmatchIndex(source, -1) {
		at, counted = at+strings.Count(source[counted:m[0]], "\n"), m[0]
		if at <= cited.Line && cited.Line <= at+strings.Count(source[m[0]:m[1]], "\n") {
			for i := 2; i < len(m); i += 2 {
				c.q.Secrets.Hush(source[m[i]:m[i+1]])
			}
			return cited.Line, ""
		}
		if line == 0 {
			line = at
		}
	}
	if line == 0 {
		why = fmt.Sprintf("The quoted code is nowhere in %s.", cited.File)
	}
	return line, why
}

func letter(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return r
	}
	return -1
}
