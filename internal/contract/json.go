package contract

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/jsonc"

	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

const (
	// MaxJSON bounds a JSON file, in bytes.
	MaxJSON = 16 << 20
	// maxValues does too, since an empty object takes a hundred times its size once it is decoded.
	maxValues = 500_000
)

// ReadJSON is DecodeJSON for the file at a path.
func ReadJSON(path, name string, into any) error {
	source, err := text.ReadFile(path, MaxJSON)
	if err != nil {
		return refuse.Errorf("%w", err)
	}
	return DecodeJSON(name, source, into)
}

// DecodeJSON reads a file that people edit by hand. Its errors are refusals that name the file and the line.
func DecodeJSON(file, source string, into any) error {
	if err := CheckText(file, source); err != nil {
		return err
	}
	plain := jsonc.ToJSON([]byte(source))
	if countValues(plain) > maxValues {
		return refuse.Errorf("%s has more than the limit of %d values", file, maxValues)
	}
	err := json.Unmarshal(plain, into)
	line := func(offset int64) int { return 1 + strings.Count(source[:min(int(offset), len(source))], "\n") }
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return refuse.Errorf("%s:%d: %s cannot be a JSON %s", file, line(wrong.Offset), cmp.Or(wrong.Field, "the file"), wrong.Value)
	}
	if wrong, ok := errors.AsType[*json.SyntaxError](err); ok {
		return refuse.Errorf("%s:%d: this is not JSON: %v", file, line(wrong.Offset), err)
	}
	if err != nil {
		return refuse.Errorf("%s: %v", file, err)
	}
	return nil
}

// countValues goes by the commas outside strings.
func countValues(plain []byte) int {
	n, quoted := 1, false
	for i := 0; i < len(plain); i++ {
		switch c := plain[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == ',' && !quoted:
			n++
		}
	}
	return n
}
