// Package clitest has the commands that the scripts of several packages share.
package clitest

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
)

// Capture returns a command's stdout, and leaves the script's as it is.
func Capture(ts *testscript.TestScript, args ...string) []byte {
	out := filepath.Join(ts.Getenv("WORK"), "captured")
	ts.Check(ts.Exec("sh", append([]string{"-c", `exec "$@" > "$0"`, out}, args...)...))
	return []byte(ts.ReadFile(out))
}

// Program is ours in the script's surroundings. It is killed if it waits for what never comes.
func Program(ts *testscript.TestScript, args ...string) (context.Context, *exec.Cmd) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	ts.Defer(cancel)
	cmd := exec.CommandContext(ctx, "autoresearch", args...)
	cmd.Dir, cmd.Env = ts.MkAbs("."), strings.Split(string(Capture(ts, "env")), "\n")
	return ctx, cmd
}

// Answer is `answer A|B|C ARG...`. It runs the program on a pseudo-terminal, and types the next of
// the answers at each question, and then the last again. What the terminal shows is the stdout.
func Answer(ts *testscript.TestScript, _ bool, args []string) {
	_, cmd := Program(ts, args[1:]...)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 200})
	ts.Check(err)
	defer terminal.Close()
	answers := strings.Split(args[0], "|")
	for shown := bufio.NewReader(io.TeeReader(terminal, ts.Stdout())); err == nil; {
		var part string
		if part, err = shown.ReadString(' '); part == "[y/N] " || part == "> " {
			_, err = fmt.Fprintln(terminal, answers[0])
			answers = answers[min(1, len(answers)-1):]
		}
	}
	ts.Check(cmd.Wait())
}

// Exits is `exits CODE COMMAND...`.
func Exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); ok {
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code is %d, want %s", code, args[0])
	}
}

// Await is `await FILE`, which waits for it to exist.
func Await(ts *testscript.TestScript, _ bool, args []string) {
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if _, err := os.Lstat(ts.MkAbs(args[0])); err == nil {
			return
		} else if time.Since(began) > time.Minute {
			ts.Fatalf("%s never appeared", args[0])
		}
	}
}

// Commit is `commit`, of all that is there.
func Commit(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("sh", "-c", "git init -q -b main 2>&1 && git add -A && git -c user.name=Test -c user.email=test@example.com commit -qm work"))
}

// Latest is `latest`. It sets $RUN, $DIR and $BRANCH, and leaves the status in stdout.
func Latest(ts *testscript.TestScript, _ bool, _ []string) {
	out := Capture(ts, "autoresearch", "status", "--json")
	var s struct{ Run, Dir, Branch string }
	ts.Check(json.Unmarshal(out, &s))
	ts.Setenv("RUN", s.Run)
	ts.Setenv("DIR", s.Dir)
	ts.Setenv("BRANCH", s.Branch)
	fmt.Fprintf(ts.Stdout(), "%s", out)
}
