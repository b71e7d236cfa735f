// Package cli is the command line: a file for each command, in which flags go
// in, one call is made and output comes out. Results go to stdout, and progress
// and warnings to stderr.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"autoresearch/internal/agent/model"
	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// The exit codes.
const (
	exitFailed      = 1
	exitRefused     = 2
	exitGate        = 3
	exitInterrupted = 130
)

var (
	errGate        = errors.New("the gate says no")
	errInterrupted = errors.New("interrupted")
)

// Main runs the program and returns its exit code. Dial is handed in
// because the providers' SDKs take minutes to compile, which tests are spared.
func Main(args []string, stdin, stdout, stderr *os.File, dial model.Dial) int {
	ctx, stop := signal.NotifyContext(context.Background(), interruptions()...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends us at once, which is safe too

	a := newApp(args[0], stdin, stdout, stderr)
	a.dial = dial
	root := a.root()
	line, err := a.frontDoor(root, args[1:])
	if err != nil {
		a.fail(err)
		return exitRefused
	} else if line == nil {
		return 0
	}
	root.SetArgs(line)
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil, errors.Is(err, errInterrupted):
		a.fail(fmt.Errorf("%w%s", errInterrupted, a.resumeHint(command.Name())))
		return exitInterrupted
	case !a.parsed:
		err = refuse.Errorf("%w\nhint: see `%s --help`", err, command.CommandPath())
	case errors.Is(err, syscall.ENOSPC) || strings.Contains(err.Error(), "No space left on device"): // the latter from git
		err = fmt.Errorf("%w\nhint: the disk is full; make room, and repeat the command to go on", err)
	}
	a.fail(err)
	switch {
	case refuse.Is(err):
		return exitRefused
	case errors.Is(err, errGate):
		return exitGate
	}
	return exitFailed
}

func interruptions() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

func (a *app) resumeHint(command string) string {
	if _, _, err := a.findRun(journal.Find); err != nil || command != journal.Loop && library[command] == nil {
		return ""
	} else if command != journal.Loop {
		return "; the same command goes on"
	}
	return "; `" + a.command("run") + "` resumes"
}

func (a *app) fail(err error) {
	message := text.Plain(err.Error())
	fmt.Fprintln(a.stderr, "autoresearch:", message)
	if a.json && !a.printed {
		_ = a.printJSON(map[string]string{"error": message}) // the exit code already says that it failed
	}
}
