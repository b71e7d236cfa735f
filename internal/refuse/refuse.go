// Package refuse marks the errors that are the user's to mend before anything
// runs: bad usage, a bad contract, a missing approval. They exit with 2.
package refuse

import (
	"errors"
	"fmt"
	"strings"
)

type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// Errorf is fmt.Errorf for a refusal. By convention a second line starts with "hint:".
func Errorf(format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...)}
}

// Is reports whether err is, or wraps, a refusal.
func Is(err error) bool {
	return errors.As(err, new(refusal))
}

// Split parts an error's message from its hint, which is "" if it has none.
func Split(message string) (what, hint string) {
	what, hint, _ = strings.Cut(message, "\nhint: ")
	return what, hint
}
