package measure

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"autoresearch/internal/diagnose"
	"autoresearch/internal/journal"
	"autoresearch/internal/proc"
	"autoresearch/internal/testlog"
	"autoresearch/internal/workspace"
)

// A Checked is how one of the project's own commands went.
type Checked struct {
	journal.Command
	proc.Result
	Tests  *testlog.Results
	Stdout string // its end
	Output string // both streams, as the log has them
	Log    string
	Root   string // the folder that it ran in
}

// Check runs commands on a version, one after another, so that a later one finds what an earlier one built.
// Each has a log of its own. A failure of setup is a *workspace.SetupError.
func (b *Bench) Check(ctx context.Context, r Request, commands ...journal.Command) (all []Checked, err error) {
	if err := b.Load(ctx, r.Files, r.Log); err != nil {
		return nil, err
	}
	stem := strings.TrimSuffix(r.Log, ".log")
	for i, command := range commands {
		if len(commands) > 1 {
			r.Log = fmt.Sprintf("%s-%d-%s.log", stem, i+1, command.Key)
		}
		checked, stdout := Checked{Command: command, Log: r.Log, Root: b.Copy.Dir}, proc.Tail{Size: proc.MaxLog}
		if checked.Result, checked.Tests, err = b.readTests(ctx, r, command.Line, &stdout); err != nil {
			return nil, err
		}
		output, err := os.ReadFile(r.Log)
		if err != nil {
			return nil, err
		}
		checked.Stdout, checked.Output = stdout.String(), string(output)
		all = append(all, checked)
	}
	return all, nil
}

// readTests runs a command, and reads the tests in its stdout and in the reports that it writes.
func (b *Bench) readTests(ctx context.Context, r Request, line string, also io.Writer) (proc.Result, *testlog.Results, error) {
	if err := b.Copy.Mend(); err != nil {
		return proc.Result{}, nil, err
	}
	results, before := testlog.New(), b.reports()
	results.Root = b.Copy.Dir
	if b.Copy.Attached() { // the tests may have written theirs already
		before = nil
	}
	stdout, feed := io.Pipe()
	read := make(chan struct{})
	go func() {
		defer close(read)
		results.Read(stdout)
	}()
	result, err := b.run(ctx, r, workspace.Sample, line, io.MultiWriter(feed, also))
	err = errors.Join(err, feed.Close())
	<-read
	for path, written := range b.reports() {
		if !written.Equal(before[path]) {
			readReport(results, path)
		}
	}
	return result, results, err
}

// Run is the command as package diagnose reads it.
func (c Checked) Run() diagnose.Run {
	return diagnose.Run{Kind: c.Key, Line: c.Line, Exit: c.Exit, TimedOut: c.TimedOut, Output: c.Output, Tests: c.Tests, Root: c.Root}
}
