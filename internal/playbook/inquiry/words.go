package inquiry

import (
	"slices"
	"strings"
	"unicode"
)

var negations = strings.Fields("not no never without cannot t")

var fillers = strings.Fields("a an and are as at be by can for from has have in into is it its of on or that the their then this to was when which will with")

// Words returns the stems of those in a text that carry its meaning.
func Words(s string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if slices.Contains(fillers, word) {
			continue
		}
		for _, ending := range []string{"ing", "ed", "s", "e"} {
			if stem := strings.TrimSuffix(word, ending); len(stem) > 2 && !slices.Contains(negations, stem) {
				word = stem
			}
		}
		words[word] = true
	}
	return words
}

// Alike reports whether two texts are the same but for their wording: their order, their endings, and a few words that one adds.
// If each has a word that the other lacks, that may be all the point, as with "too long" and "too short".
func Alike(a, b string) bool {
	few, many := Words(a), Words(b)
	if len(few) > len(many) {
		few, many = many, few
	}
	for word := range few {
		if !many[word] {
			return false
		}
	}
	for word := range many {
		if !few[word] && (unicode.IsDigit([]rune(word)[0]) || slices.Contains(negations, word)) {
			return false
		}
	}
	return 4*len(few) >= 3*len(many)
}
