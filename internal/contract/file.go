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

// A mistake is what is wrong at some place in a file. Line is 0 for the file as a whole.
type mistake struct {
	file  string
	line  int
	cause string
}

func (m mistake) Error() string {
	if m.line == 0 {
		return fmt.Sprintf("%s: %s", m.file, m.cause)
	}
	return fmt.Sprintf("%s:%d: %s", m.file, m.line, m.cause)
}

func errorAt(line int, format string, args ...any) error {
	return refuse.Errorf("%w", mistake{File, line, fmt.Sprintf(format, args...)})
}

// relocate makes an error from errorAt speak of another file.
func relocate(err error, file string) error {
	if m, ok := errors.AsType[mistake](err); ok {
		return refuse.Errorf("%w", mistake{file, m.line, m.cause})
	}
	return err
}

// Cause is an error's message without its place, for a contract that the user did not write as a file.
func Cause(err error) string {
	if m, ok := errors.AsType[mistake](err); ok {
		return m.cause
	}
	return err.Error()
}
