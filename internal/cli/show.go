package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/refuse"
	"autoresearch/internal/report"
	"autoresearch/internal/text"
)

func (a *app) showCommand() *cobra.Command {
	var only string
	c := a.addRunFlag(&cobra.Command{
		Use:     "show N",
		Short:   "Print an iteration's diff, samples, log and transcript",
		Example: "  autoresearch show 7\n  autoresearch show 0    # the baseline\n  autoresearch show 2 --case revert",
		Args:    cobra.ExactArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.show(args[0], only) },
	})
	c.Flags().StringVar(&only, "case", "", "print the trials of the case with this `id`: prompts, output, marks and transcripts")
	return c
}

func (a *app) show(number, only string) error {
	dir, run, err := a.readRun(journal.Find)
	if err != nil {
		return err
	}
	n, err := strconv.Atoi(number)
	if run.Terms.HasSteps() {
		return a.showStep(run, n)
	}
	it := run.Iteration(n)
	if err != nil || it == nil {
		return refuse.Errorf("the run %s has no iteration %q\nhint: it has %s, and 0 is the baseline",
			run.Start.Run, number, text.Count(len(run.Iterations), "iteration"))
	}
	if only != "" {
		return a.showCase(run, it, only)
	}
	it = run.AsItStands(it)
	var diff string
	if version := it.Version(); version.Commit != "" {
		project, err := plan.OpenProject(dir, run.State)
		if err != nil {
			return err
		}
		defer project.Close()
		if diff, err = project.Patch(it.Base, version); err != nil {
			return err
		}
	}
	if a.json {
		return a.printJSON(run.Detail(it, diff))
	}
	run.Show(a.stdout, it, diff)
	return nil
}

func (a *app) showStep(run report.Run, n int) error {
	switch {
	case n < 1 || n > len(run.Steps):
		return refuse.Errorf("the run %s is of `%s`, and has %s, counted from 1\nhint: --run names another",
			run.Start.Run, run.Terms.Playbook(), text.Count(len(run.Steps), "step"))
	case a.json:
		return a.printJSON(run.StepDetail(n))
	}
	run.StepDetail(n).Show(a.stdout)
	return nil
}

func (a *app) showCase(run report.Run, it *journal.Iteration, id string) error {
	trials := run.TrialsOf(it, id)
	switch {
	case len(trials) == 0:
		return refuse.Errorf("iteration %d has no trial of the case %q\nhint: `show %[1]d` lists those that it has; the claim's are under iteration 0", it.N, id)
	case a.json:
		return a.printJSON(map[string]any{"n": it.N, "case": id, "trials": trials})
	}
	report.ShowTrials(a.stdout, trials)
	return nil
}
