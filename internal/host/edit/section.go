package edit

import (
	"errors"
	"strings"
)

// A Section is our part of a Markdown file, between two comments.
type Section string

const (
	sectionStart = "<!-- autoresearch: start -->"
	sectionEnd   = "<!-- autoresearch: end -->"
)

// Snippet is the section with its comments.
func (s Section) Snippet() string { return sectionStart + "\n" + string(s) + "\n" + sectionEnd }

// Add appends the section, or renews it where it stands.
func (s Section) Add(text string, _ Memo) (string, error) {
	start, end, err := findSection(text)
	switch {
	case err != nil:
		return "", err
	case start < 0:
		return appendBlock(text, s.Snippet()), nil
	}
	return text[:start] + strings.ReplaceAll(s.Snippet(), "\n", lineEnd(text)) + text[end:], nil
}

// Remove cuts the section out.
func (Section) Remove(text string, _ Memo) (string, error) {
	start, end, err := findSection(text)
	if err != nil || start < 0 {
		return text, err
	}
	return cutBlock(text, start, end), nil
}

func findSection(text string) (start, end int, err error) {
	start, end = strings.Index(text, sectionStart), strings.Index(text, sectionEnd)
	switch starts := strings.Count(text, sectionStart); {
	case isWide(text):
		err = errNotUTF8
	case starts > 1 || starts != strings.Count(text, sectionEnd) || end < start:
		err = errors.New("the comments around the autoresearch section are not one pair")
	}
	return start, end + len(sectionEnd), err
}
