package text

import (
	"bytes"
	"fmt"
	"regexp"
)

// A string is matched too, so that the same words within one stay as they are.
var notFinite = regexp.MustCompile(`"(?:\\.|[^"\\])*"|NaN|-?Infinity`)

// QuoteNaN makes JSON of what Python writes for it, by putting NaN and Infinity in quotes.
func QuoteNaN(data []byte) []byte {
	if !bytes.Contains(data, []byte("NaN")) && !bytes.Contains(data, []byte("Infinity")) {
		return data
	}
	return notFinite.ReplaceAllFunc(data, func(found []byte) []byte {
		if found[0] == '"' {
			return found
		}
		return fmt.Appendf(nil, `"%s"`, found)
	})
}
