package text

import "strings"

// Meanings turns lists of words into a table of what each word means.
func Meanings[T comparable](lists map[T]string) map[string]T {
	table := map[string]T{}
	for meaning, words := range lists {
		for word := range strings.FieldsSeq(words) {
			table[word] = meaning
		}
	}
	return table
}
