package loop

import (
	"context"
	"fmt"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

// Stuck is where a run stands that has changed direction twice and kept nothing.
type Stuck struct {
	Since int    // the iteration that was last kept
	Tried string // since then
}

// seekAdvice turns to WhenStuck once for each incumbent. What that records in its steps' tallies joins the briefs.
func (l *Loop) seekAdvice(ctx context.Context) (err error) {
	best := l.state.Best()
	if l.WhenStuck == nil || !l.briefed || l.state.Misses < 2*journal.PivotEvery || l.advised == best {
		return nil
	}
	l.advised = best
	tried := []string{fmt.Sprintf("The metric is %s, to %s. These changes did not help:", l.contract.Metric.Name, l.contract.Metric.Direction)}
	done := l.state.Done()
	for _, it := range done[len(done)-2*journal.PivotEvery:] {
		tried = append(tried, "- "+text.Head(it.Hypothesis(), 300))
	}
	stage := l.stageFor(l.plan)
	l.meanwhile(func() { err = l.WhenStuck(ctx, stage, Stuck{best.N, strings.Join(tried, "\n")}) })
	return err
}
