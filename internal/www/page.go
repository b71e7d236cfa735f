package www

import (
	"regexp"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// A Page is the text that was found at a URL.
type Page struct {
	URL, Title string    // the URL is the one after redirects
	Text       string    // the main text, for an agent to read
	All        string    // all visible text, with menus and footnotes
	Published  time.Time // from the page's metadata; zero if there is none
}

// A shorter quote is on so many pages that finding it proves nothing.
const (
	minWords   = 4
	minLetters = 12 // in scripts without spaces
)

// Holds reports whether quote is in Text or All, and long enough to count.
// It ignores white space, case, Unicode normalisation and the style of quotes
// and dashes. An ellipsis matches only an ellipsis.
func (p Page) Holds(quote string) bool {
	if !longEnough(quote) {
		return false
	}
	quote = fold(quote)
	return has(fold(p.Text), quote) || has(fold(p.All), quote)
}

// has does not find 5% in 95%, nor 12 in 120.
func has(page, quote string) bool {
	digit := func(c byte) bool { return '0' <= c && c <= '9' }
	for from := 0; ; {
		i := strings.Index(page[from:], quote)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(quote)
		if (start == 0 || !digit(quote[0]) || !digit(page[start-1])) && (end == len(page) || !digit(page[end-1]) || !digit(page[end])) {
			return true
		}
		from = start + 1
	}
}

var betweenNumbers = regexp.MustCompile(`(\d)\s+(\d)`)

func longEnough(quote string) bool {
	words, letters := 0, 0
	for word := range strings.FieldsSeq(quote) {
		if strings.ContainsFunc(word, alphanumeric) && !strings.ContainsFunc(word, unspaced) {
			words++
		}
	}
	for _, r := range quote {
		if alphanumeric(r) {
			letters++
		}
	}
	return words >= minWords || letters >= minLetters && strings.ContainsFunc(quote, unspaced)
}

func alphanumeric(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number) }

func unspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
}

func fold(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Variation_Selector): // Cf has the soft hyphen
			return -1
		case unicode.Is(unicode.Quotation_Mark, r), r == 'ʼ', r == '′':
			return '\''
		case unicode.Is(unicode.Dash, r):
			return '-'
		}
		return r
	}, betweenNumbers.ReplaceAllString(norm.NFKC.String(cases.Fold().String(norm.NFKC.String(s))), "$1|$2"))
}
