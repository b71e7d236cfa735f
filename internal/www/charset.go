package www

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// decode returns data as UTF-8. If it was cut, its last letter may be unfinished.
func decode(data []byte, contentType string, cut bool) (string, error) {
	whole := data
	for i := 1; cut && i < utf8.UTFMax && !utf8.Valid(whole); i++ {
		whole = data[:len(data)-i]
	}
	encoding, name, certain := charset.DetermineEncoding(data, contentType)
	if !certain && name == "windows-1252" && utf8.Valid(whole) {
		return string(whole), nil // the guess rests on the first kilobyte, which is often all ASCII
	}
	decoded, err := encoding.NewDecoder().Bytes(data)
	if err != nil {
		return "", fmt.Errorf("cannot decode %s: %w", name, err)
	}
	return strings.TrimPrefix(string(decoded), "\uFEFF"), nil
}
