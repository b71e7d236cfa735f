package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/report"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

func (a *app) applyCommand() *cobra.Command {
	return a.addRunFlag(&cobra.Command{
		Use:     "apply",
		Short:   "Merge a run's result into your files",
		Long:    "Merge a run's result into your files, keeping the edits that you have made since.\nOn a conflict nothing is written. Nothing is staged or committed.",
		Example: "  autoresearch apply\n  autoresearch apply --run 20260301-221500",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return a.apply() },
	})
}

func (a *app) apply() error {
	dir, run, err := a.readRun(journal.FindLoop)
	if err != nil {
		return err
	}
	project, err := plan.OpenProject(dir, run.State)
	if err != nil {
		return err
	}
	defer project.Close()
	if err := project.Init(); err != nil {
		return err
	}
	applied, err := project.Apply(run.Start.Run, run.History())
	if err != nil {
		return err
	}
	if a.json {
		err = a.printJSON(applied)
	} else {
		a.printApplied(run, applied)
	}
	if len(applied.Conflicts) == 0 {
		return err
	}
	hint := fmt.Sprintf("commit your work and resolve it in `git merge %s`", run.Ref())
	if run.Start.Private {
		hint = fmt.Sprintf("`%s` prints each kept change", a.command("show N"))
	}
	return fmt.Errorf("your edits conflict with the result in %s, so nothing was written\nhint: set those edits aside and apply again, or %s",
		text.List(applied.Conflicts, 10), hint)
}

func (a *app) printApplied(run report.Run, applied workspace.Applied) {
	switch kept := len(run.History()) - 1; { // which counts those of earlier links
	case len(applied.Conflicts) > 0:
	case kept == 0:
		fmt.Fprintf(a.stdout, "Run %s kept nothing, so there is nothing to apply.\n", run.Start.Run)
	case len(applied.Files) == 0:
		fmt.Fprintf(a.stdout, "Your files already have the result of run %s.\n", run.Start.Run)
	default:
		fmt.Fprintf(a.stdout, "Applied %s of run %s to %s.\nThe files as they were are in %s.\n", text.Count(kept, "kept change"),
			run.Start.Run, text.Visible(text.List(applied.Files, 10)), applied.Backup)
	}
}
