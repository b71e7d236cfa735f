package contract

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// ReadText returns a file that a person wrote, of at most MaxSize. Its errors are refusals.
func ReadText(path string) (string, error) {
	source, err := text.ReadFile(path, MaxSize)
	switch {
	case errors.Is(err, text.ErrTooLarge):
		return "", refuse.Errorf("%w\nhint: move long commands into scripts, and long prose into files that it names", err)
	case err != nil:
		return "", refuse.Errorf("%w", err)
	}
	return source, CheckText(path, source)
}

// CheckText refuses a decoded file that was in an encoding which nothing names, since its letters could only be guessed.
func CheckText(file, source string) error {
	n := 0
	for line := range strings.Lines(source) {
		if n++; !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return refuse.Errorf("%s:%d: this is not UTF-8 text\nhint: save the file as UTF-8", file, n)
		}
	}
	return nil
}

func errorAt(line int, format string, args ...any) error {
	where := File
	if line > 0 {
		where += fmt.Sprintf(":%d", line)
	}
	return refuse.Errorf("%s: %s", where, fmt.Sprintf(format, args...))
}

// relocate makes an error from errorAt speak of another file.
func relocate(err error, file string) error {
	if err == nil {
		return nil
	}
	return refuse.Errorf("%s%s", file, strings.TrimPrefix(err.Error(), File))
}
