// Package git drives the git program through its plumbing, which runs no hook,
// signs nothing and moves no HEAD, whatever the user's configuration says.
package git

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"autoresearch/internal/proc"
)

// settings switch off what would run the user's programs, make a private index depend on theirs, or change what git prints.
var settings = []string{
	"-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "core.safecrlf=false", "-c", "core.quotePath=false",
	"-c", "core.splitIndex=false", "-c", "core.untrackedCache=false", "-c", "index.sparse=false", "-c", "gc.auto=0",
	"-c", "log.showSignature=false", "-c", "i18n.logOutputEncoding=UTF-8", "-c", "diff.suppressBlankEmpty=false",
	"-c", "reftable.lockTimeout=30000", // one lock covers all refs, and git would give up on it after 100 ms
}

// variables override the user's. An editor that commits may have set those of pathspecs, which check-ignore refuses.
var variables = []string{
	"LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_FLUSH=1", "GIT_DIFF_OPTS=",
	"GIT_LITERAL_PATHSPECS=0", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0",
}

// A Git runs commands in one folder with one environment.
type Git struct {
	Dir string
	Env []string
}

// With returns a Git that also has these variables.
func (g Git) With(env ...string) Git {
	return Git{Dir: g.Dir, Env: slices.Concat(g.Env, env)}
}

// An Error is a git command's failure.
type Error struct {
	Command string
	Exit    int
	Stderr  string
}

func (e *Error) Error() string {
	return fmt.Sprintf("git %s exited with %d: %s", e.Command, e.Exit, e.Stderr)
}

// Exited reports whether err is git exiting with that code, as it does to say no.
func Exited(err error, code int) bool {
	var e *Error
	return errors.As(err, &e) && e.Exit == code
}

func (g Git) command(args []string) (*exec.Cmd, *bytes.Buffer) {
	cmd := exec.Command("git", slices.Concat(settings, args)...)
	cmd.Dir = g.Dir
	cmd.Env = slices.Concat(proc.Environ(), variables, g.Env)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Ctrl-C must not cut a write short
	stderr := new(bytes.Buffer)
	cmd.Stderr = stderr
	return cmd, stderr
}

func failure(args []string, err error, stderr *bytes.Buffer) error {
	var exit *exec.ExitError
	switch {
	case errors.As(err, &exit):
		return &Error{Command: args[0], Exit: exit.ExitCode(), Stderr: strings.TrimSpace(stderr.String())}
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("%w\nhint: install git", err)
	}
	return err
}

// Pipe runs a command on input and returns all that it prints.
func (g Git) Pipe(input []byte, args ...string) ([]byte, error) {
	cmd, stderr := g.command(args)
	if input != nil {
		cmd.Stdin = bytes.NewReader(input)
	}
	out, err := cmd.Output()
	return out, failure(args, err, stderr)
}

// Run returns a command's output without its last line end.
func (g Git) Run(args ...string) (string, error) {
	out, err := g.Pipe(nil, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// List returns the records that a command prints under -z.
func (g Git) List(args ...string) ([]string, error) {
	out, err := g.Pipe(nil, args...)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), err
}
