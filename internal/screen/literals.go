package screen

import (
	"regexp"
	"strings"
	"unicode"
)

const secretLabel = `(?i)(?:pass(?:word|wd|phrase)|pwd|secret|token|credential|(?:api|access|private|signing|encryption|auth|master)[_.-]?key)\w*`

// The ways in which a file holds a secret. The first group of each is the value.
var literals = []*regexp.Regexp{
	regexp.MustCompile(secretLabel + `["']?\]?(?:\s*:\s*\w+|\s+string)?\s*(?::=|=>|[=!]==?|[:=])\s*(?:\[\]byte\(|b)?["'` + "`" + `]([^"'` + "`" + `\s${}%<>]{3,})["'` + "`]"),
	regexp.MustCompile(`(?m)` + secretLabel + `(?:=|: +)([\w+/@!#*-]*\d[\w+/=@!#*-]*)[ \t\r]*$`), // as in YAML or a shell
	regexp.MustCompile(`\b[a-z][a-z0-9+]*://[^\s:/@"']*:([^\s/@"'${}%<>]{3,})@`),
	regexp.MustCompile(`\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})`), // a JSON web token
}

var keyBody = regexp.MustCompile(`(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----(.*?)(?:-----END|$)`)

var base64Run = regexp.MustCompile(`[A-Za-z0-9+/=]{16,}`)

// Literals returns the values in source code that look like secrets, and that no ordinary text would have by chance.
func Literals(source string) (values []string) {
	for _, pattern := range literals {
		for _, m := range pattern.FindAllStringSubmatch(source, -1) {
			if strings.ContainsFunc(m[1], unicode.IsDigit) && strings.ContainsFunc(m[1], unicode.IsLetter) {
				values = append(values, m[1])
			}
		}
	}
	for _, m := range keyBody.FindAllStringSubmatch(source, -1) {
		values = append(values, base64Run.FindAllString(strings.ReplaceAll(m[1], `\n`, " "), -1)...)
	}
	return values
}

// Mask blanks such values where they are given, even those that are plain words.
func Mask(source string) string {
	for _, pattern := range literals {
		source = pattern.ReplaceAllStringFunc(source, func(match string) string {
			at := pattern.FindStringSubmatchIndex(match)
			return match[:at[2]] + Mark + match[at[3]:]
		})
	}
	return source
}

var anyValue = regexp.MustCompile(`(?m)"([^"\n]*)"(\]|:)?|'([^'\n]*)'(\]|:)?|[=:]\s*([^\s"'(),;]+)\s*$`)

// Given returns what may be the secret in code that is known to hold one: where nothing is named like one, each value in it.
func Given(code string) (secrets []string) {
	for _, pattern := range literals {
		for _, m := range pattern.FindAllStringSubmatch(code, -1) {
			secrets = append(secrets, m[1])
		}
	}
	if secrets != nil {
		return secrets
	}
	for _, m := range anyValue.FindAllStringSubmatch(code, -1) {
		if value, isKey := m[1]+m[3]+m[5], m[2]+m[4] != ""; len(value) >= 4 && !isKey {
			secrets = append(secrets, value)
		}
	}
	return secrets
}
