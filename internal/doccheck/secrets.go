package doccheck

import (
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/screen"
)

const (
	maxLiterals = 1000 // bounds what each line of a page is compared with
	minLiteral  = 8
	longestLine = 2000 // a longer one is minified code or data
)

const keyHead = "PRIVATE KEY-----"

// sample is a value that only shows what one looks like.
var sample = regexp.MustCompile(`(?i)example|sample|your|xxxx|dummy|fake|change.?me|placeholder|0000|123456|abcdef`)

func (c *Checker) learnSecrets(source string) {
	if !strings.Contains(source, keyHead) { // the patterns are slow, and any other secret is given on one line and has a digit
		var lines strings.Builder
		for line := range strings.Lines(source) {
			if len(line) < longestLine && strings.ContainsAny(line, "0123456789") && (strings.ContainsAny(line, "=:") || strings.Contains(line, "eyJ")) {
				lines.WriteString(line)
			}
		}
		source = lines.String()
	}
	for _, value := range screen.Literals(source) {
		if len(value) >= minLiteral && c.learned < maxLiterals && !sample.MatchString(value) && !c.secrets.Contains([]byte(value)) {
			c.secrets.Learn(value)
			c.learned++
		}
	}
}

// SecretLines returns the lines of a page that hold a secret of the project's or of the environment, a well-known kind of token, or a private key.
func (c *Checker) SecretLines(source string) (lines []int) {
	hasKey := screen.PrivateKey([]byte(source))
	for i, line := range strings.Split(source, "\n") {
		token := slices.ContainsFunc(strings.FieldsFunc(line, func(r rune) bool { return !inWord(r) && r != '-' }), func(word string) bool {
			return len(word) >= minLiteral && c.secrets.String(word) != word && strings.ContainsAny(word, "0123456789") && !sample.MatchString(word)
		})
		if c.secrets.Contains([]byte(line)) || token || hasKey && strings.HasPrefix(line, "-----BEGIN") && strings.Contains(line, keyHead) {
			lines = append(lines, i+1)
		}
	}
	return lines
}
