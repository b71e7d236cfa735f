package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"autoresearch/internal/brief"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/plan"
	"autoresearch/internal/prompt"
	"autoresearch/internal/report"
	"autoresearch/internal/text"
)

func (a *app) briefCommand() *cobra.Command {
	return a.addRunFlag(&cobra.Command{
		Use:     "brief",
		Short:   "Print the goal, what has been tried, and what to do next",
		Example: "  autoresearch brief",
		Args:    cobra.NoArgs,
		RunE:    func(c *cobra.Command, _ []string) error { return a.brief(c.Context()) },
	})
}

func (a *app) brief(ctx context.Context) error {
	dir, run, err := a.readRun(journal.FindLoop)
	if err != nil {
		return err
	}
	var content, reached string
	if run.Terms.Manual && !run.Held && run.RunState(false) == journal.Running {
		_, err = a.driveApproved(dir, run, func(l *loop.Loop) (err error) {
			content, err = l.Brief(ctx)
			reached = l.LimitReached()
			return err
		})
	} else {
		content, err = readBrief(dir, run)
	}
	if err != nil {
		return err
	}
	switch {
	case run.Finish != nil:
		report.Warn(a.stderr, "this run has finished, so nothing that its brief asks for would be measured")
	case run.Terms.Manual && run.Baseline.Verdict == nil:
		report.Warn(a.stderr, fmt.Sprintf("the baseline has not been measured; run `%s` first", a.command("start")))
	}
	defer a.noteLimit(reached)
	if a.json {
		return a.printJSON(map[string]string{"run": run.Start.Run, "brief": content})
	}
	fmt.Fprint(a.stdout, text.Plain(content))
	return nil
}

// readBrief writes the brief of a run that is not ours to change.
func readBrief(dir string, run report.Run) (string, error) {
	project, err := plan.OpenProject(dir, run.State)
	if err != nil {
		return "", err
	}
	defer project.Close()
	writer := brief.Writer{Contract: run.Contract, State: run.State, Project: dir, Secrets: plan.Secrets(dir), Patch: project.Patch}
	if writer.Prompts, err = prompt.Parse(run.Terms.Prompts); err != nil {
		return "", err
	}
	written, err := writer.Next()
	return written.Text, err
}
