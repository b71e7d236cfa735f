package loop

import (
	"context"
	"errors"
	"time"

	"autoresearch/internal/budget"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
)

// A stop travels as an error, so that it can cut short a call in flight.
type stop journal.Stop

func (s *stop) Error() string { return "the run stops on " + s.Reason }

// Exhausted names the limit that the iterations so far have reached, "" for none. It knows nothing of time or money.
func Exhausted(s *journal.State, limits contract.Limits) string {
	switch {
	case s.AtTarget() && !s.PastTarget:
		return journal.StopTarget
	case limits.Iterations != contract.Unlimited && s.Ended() >= s.LastIteration(limits.Iterations):
		return journal.StopIterations
	case limits.Stall != contract.Unlimited && s.Misses >= limits.Stall:
		return journal.StopStalled
	}
	return ""
}

// limitReached says why no further iteration may begin, nil if one may.
func (l *Loop) limitReached() *stop {
	s, limits := l.state, l.contract.Limits
	switch reason := Exhausted(s, limits); {
	case reason != "":
		return &stop{Reason: reason}
	case !l.iterationsLeft():
		return &stop{Reason: journal.StopIterations}
	case l.idle() == nil && l.budget.Spent(): // one that is open may have been paid for, and need only be measured
		return &stop{Reason: journal.StopBudget}
	}
	return l.due(s.Terms.FromElapsed)()
}

// due returns a check for the stops that come from outside the loop. It is safe to call from any goroutine.
func (l *Loop) due(fromElapsed float64) func() *stop {
	inbox, limit := journal.InboxOf(l.state.Dir), l.contract.Limits.Time
	return func() *stop {
		switch {
		case inbox.StopRequested():
			return &stop{Reason: journal.StopStopped}
		case limit > 0 && l.journal.Elapsed() >= journal.Duration(fromElapsed)+limit:
			return &stop{Reason: journal.StopTime}
		}
		return nil
	}
}

// stopWhen does work until it ends or a stop comes due, and records the stop if there is one.
func (l *Loop) stopWhen(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	due := l.due(l.state.Terms.FromElapsed)
	go func() {
		for tick := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
				if stop := due(); stop != nil {
					cancel(stop)
				}
			}
		}
	}()
	err := work(ctx)
	if errors.Is(err, budget.ErrSpent) {
		err = &stop{Reason: journal.StopBudget}
	}
	if stop, ok := errors.AsType[*stop](err); ok {
		return l.record(journal.Event{Stop: (*journal.Stop)(stop)})
	}
	return err
}
