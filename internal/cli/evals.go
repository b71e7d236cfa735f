package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"autoresearch/internal/analysis"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
	"autoresearch/internal/report"
	"autoresearch/internal/results"
	"autoresearch/internal/text"
)

// unlimitedInterval stands in for a third of a run that has no end.
const unlimitedInterval = 10

// checkpoints say when a run prints its analysis. The zero value is never.
type checkpoints struct {
	on       bool
	interval int
}

func (p *checkpoints) addFlags(c *cobra.Command) {
	c.Flags().BoolVar(&p.on, "evals", false, "print an analysis after each third of the run")
	c.Flags().IntVar(&p.interval, "evals-interval", 0, "print an analysis every `N` iterations")
}

func (p checkpoints) wanted() bool { return p.on || p.interval != 0 }

func (p checkpoints) check(background bool) error {
	switch {
	case p.interval < 0:
		return refuse.Errorf("--evals-interval is a number of iterations, not %d", p.interval)
	case p.wanted() && background:
		return refuse.Errorf("--evals prints to the terminal, so it does not go with --background\nhint: `analyze` works while a run goes on")
	}
	return nil
}

// due counts from where the limit does, so that --continue gets its own thirds.
func (p checkpoints) due(run report.Run, e journal.Event) bool {
	n, limit := run.Ended()-run.Terms.FromIteration, run.Contract.Limits.Iterations
	if run.Terms.HasSteps() && e.Step != nil && e.Step.Tally != nil {
		n = e.Step.Tally.Round
	} else if e.Verdict == nil || e.N == 0 {
		return false
	}
	switch {
	case !p.wanted() || n == 0:
		return false
	case p.interval > 0:
		return n%p.interval == 0
	case limit == contract.Unlimited || limit == 0:
		return n%unlimitedInterval == 0
	}
	return 3*n/limit > 3*(n-1)/limit
}

func (a *app) printCheckpoint(s *journal.State) {
	if s.Terms.HasSteps() {
		fmt.Fprintf(a.stderr, "\nCheckpoint after %s: %s\n\n", text.Count(s.Inquiry.Round, "round"), report.Progress(s.Inquiry))
		return
	}
	s, err := s.Whole()
	if err != nil {
		report.Warn(a.stderr, "no checkpoint: "+err.Error())
		return
	}
	title := "Checkpoint after " + text.Count(s.Ended(), "iteration")
	fmt.Fprintf(a.stderr, "\n%s\n", analysisText(title, analysis.Of(results.FromRun(s))))
}
