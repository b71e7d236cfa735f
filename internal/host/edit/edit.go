// Package edit puts something of ours into a file that is someone else's, and takes it
// out again. Every other byte stays where it is. It sees only text, never the disk.
package edit

import (
	"errors"
	"strings"
)

// An Edit is our part of one file. An error means that the file must be left as it is.
type Edit interface {
	// Add returns the text with our part in it and up to date.
	Add(text string, memo Memo) (string, error)
	// Remove returns the text without our part.
	Remove(text string, memo Memo) (string, error)
	// Snippet is our part, for a person to add.
	Snippet() string
}

// A Memo is where Add notes what Remove could not tell from the text, such as that an object
// was there, empty, before. It never holds a setting. Without one, Remove takes the likelier guess.
type Memo map[string]string

var (
	errTaken   = errors.New("it has another entry called autoresearch")
	errNotUTF8 = errors.New("it is not UTF-8 text")
)

// isWide reports whether the text is UTF-16, in which ours would be noise.
func isWide(text string) bool { return strings.ContainsRune(text, 0) }

const byteOrderMark = "\uFEFF"

func splitMark(text string) (mark, rest string) {
	rest = strings.TrimPrefix(text, byteOrderMark)
	return text[:len(text)-len(rest)], rest
}

// lineEnd is the one that new lines in the text should have.
func lineEnd(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func trimLineEnd(text string) string {
	if rest, cut := strings.CutSuffix(text, "\n"); cut {
		return strings.TrimSuffix(rest, "\r")
	}
	return text
}

// appendBlock adds lines after an empty one. The text ends as it did, with a line end or without.
func appendBlock(text, block string) string {
	if text == "" {
		return block + "\n"
	}
	body, end := trimLineEnd(text), lineEnd(text)
	if strings.HasSuffix(body, "\r") { // a bare \n would join it, and cutBlock take both
		end = "\r\n"
	}
	return body + strings.ReplaceAll("\n\n"+block, "\n", end) + text[len(body):]
}

// cutBlock undoes appendBlock for the lines from start to end, which leaves out their last line end.
func cutBlock(text string, start, end int) string {
	if start == 0 {
		return strings.TrimPrefix(strings.TrimPrefix(text[end:], "\r"), "\n")
	}
	return trimLineEnd(trimLineEnd(text[:start])) + text[end:]
}
