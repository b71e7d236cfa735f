package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/proc"
	"autoresearch/internal/refuse"
	"autoresearch/internal/report"
	"autoresearch/internal/text"
)

func (a *app) tryCommand() *cobra.Command {
	var message string
	c := &cobra.Command{
		Use:     "try -m HYPOTHESIS",
		Short:   "Measure your edits in scope: keep them, or undo them",
		Example: `  autoresearch try -m "a map makes the lookup constant time"`,
		Args:    cobra.NoArgs,
		RunE:    func(c *cobra.Command, _ []string) error { return a.try(c.Context(), message) },
	}
	c.Flags().StringVarP(&message, "message", "m", "", "the `hypothesis`: what you changed, and why it should help")
	return a.addRunFlag(c)
}

func (a *app) try(ctx context.Context, message string) error {
	if strings.TrimSpace(message) == "" {
		return refuse.Errorf("try needs a hypothesis\nhint: say what you changed and why, with -m \"…\"")
	}
	dir, run, err := a.readRun(journal.FindLoop)
	if err != nil {
		return err
	}
	if !run.Terms.Manual || run.Finish != nil {
		return fmt.Errorf("the run %s is not open for tries\nhint: begin one with `%s`", run.Start.Run, a.command("start"))
	}
	var it *journal.Iteration
	var reached string
	run, err = a.driveApproved(dir, run, func(l *loop.Loop) (err error) {
		if it, err = l.Try(ctx, message); err == nil {
			reached = l.LimitReached()
		}
		return err
	})
	if err != nil {
		return err
	}
	defer a.noteLimit(reached)
	if a.json {
		return a.printJSON(it.Entry())
	}
	a.printTry(run, it)
	if reached == "" {
		fmt.Fprintf(a.stdout, "Next: go on without stopping to ask. Read `%s`, make one change, and try it.\n", text.Visible(a.command("brief")))
	}
	return nil
}

func (a *app) printTry(run report.Run, it *journal.Iteration) {
	v := it.Verdict
	fmt.Fprintln(a.stdout, run.Line(it))
	if v.Explanation() != "" {
		fmt.Fprintln(a.stdout, text.Line(v.Explanation()))
	}
	if v.Delta != nil && text.Number(*v.Value-*v.Delta) != text.Number(*it.Incumbent.Verdict.Value) {
		fmt.Fprintf(a.stdout, "That is against the best so far, which now measures %s.\n", text.Number(*v.Value-*v.Delta))
	}
	for _, flag := range v.Flags {
		fmt.Fprintln(a.stdout, "Look at:", text.Line(flag))
	}
	if v.Failed() && !run.Contract.ScoreOnly {
		fmt.Fprintln(a.stdout, proc.LogGist(filepath.Join(run.Dir, it.Judged.DecidingLog()), 2000))
	}
	switch {
	case v.Status == journal.Keep:
		fmt.Fprintln(a.stdout, "Kept. Your edit stays, and the next builds on it.")
	case it.Version().Commit != "":
		fmt.Fprintf(a.stdout, "Not kept, so the edit is undone; `%s` has it.\n", a.command(fmt.Sprint("show ", it.N)))
	}
}

func (a *app) noteLimit(reason string) {
	if reason != "" {
		fmt.Fprintf(a.stderr, "The run has reached its end (%s). Close it with `%s`.\n", reason, text.Visible(a.command("finish")))
	}
}
