package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"autoresearch/internal/budget"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/plan"
	"autoresearch/internal/refuse"
	"autoresearch/internal/report"
)

func (a *app) compareCommand() *cobra.Command {
	var o overrides
	var cast journal.Cast
	c := &cobra.Command{
		Use:     "compare",
		Short:   "Score skills against no skill, across models, and change nothing",
		Example: "  autoresearch compare --producer anthropic/claude-haiku-4-5 --producer codex --budget-usd 5",
		Args:    cobra.NoArgs,
		RunE:    func(c *cobra.Command, _ []string) error { return a.compare(c.Context(), o, cast) },
	}
	a.addYesFlag(c)
	o.addAgent(c)
	c.Flags().StringArrayVar(&cast.Producers, "producer", nil, "an `agent` to do the tasks, in place of the contract's; may be repeated")
	c.Flags().StringArrayVar(&cast.Judges, "judge", nil, "an `agent` to score them, likewise")
	c.Flags().IntVar(&cast.Repeats, "repeats", 2, "trials of each case, with the skill and without")
	return c
}

func (a *app) compare(ctx context.Context, o overrides, cast journal.Cast) error {
	if cast.Repeats < 2 || cast.Repeats > 100 {
		return refuse.Errorf("--repeats must be from 2 to 100, since one trial says nothing of the noise")
	}
	dir, err := a.projectDir()
	if err != nil {
		return err
	}
	flags, err := o.flags()
	if err != nil {
		return err
	}
	flags.Compare = &cast
	p, err := plan.For(dir, flags, nil)
	if err != nil {
		return err
	}
	defer p.Project.Close()
	if err := p.NeedAgent(); err != nil {
		return err
	}
	a.showPlan(a.stderr, p, false)
	if err := a.approve(ctx, true, p); err != nil {
		return err
	}
	p.Dial = a.dial
	w := &checkWatcher{Heartbeat: a.heartbeat(), run: report.Run{Contract: p.Contract}, result: &checkResult{}}
	comparison, err := loop.Compare(ctx, p, w)
	switch w.Close(); {
	case errors.Is(err, budget.ErrSpent):
		return fmt.Errorf("%w\nhint: what is done is kept; repeat the command with a higher cap to go on", err)
	case err != nil:
		return err
	case a.json:
		return a.printJSON(comparison)
	}
	report.Comparison(a.stdout, comparison)
	return nil
}
