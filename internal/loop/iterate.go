package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"autoresearch/internal/brief"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// iterate takes one idea from its brief to its verdict.
func (l *Loop) iterate(ctx context.Context, it *journal.Iteration) error {
	if it.Begin.Blocked != "" {
		return l.conclude(it, nil, blocked(it))
	}
	for {
		var mend *brief.Mend
		if a := standing(it); a != nil {
			v, err := l.judge(ctx, it, a)
			if err != nil {
				return err
			}
			if !l.mayMend(it, v) {
				return l.conclude(it, a, v)
			}
			if a.Setback == nil { // its lane goes to others, so it could not be judged again
				if err := l.record(journal.Event{N: it.N, Attempt: a.Number, Setback: &v}); err != nil {
					return err
				}
			}
			mend = &brief.Mend{Attempt: a, Verdict: v}
		}
		if err := l.propose(ctx, it, mend); err != nil {
			return err
		}
	}
}

// begin returns an open iteration that is not in flight, opening one if need be.
func (l *Loop) begin(ctx context.Context) (*journal.Iteration, error) {
	if err := cmp.Or(l.rest(ctx), l.readHints()); err != nil || l.idle() != nil {
		return l.idle(), err
	}
	if err := l.seekAdvice(ctx); err != nil {
		return nil, err
	}
	n := len(l.state.Iterations) + 1
	begin, err := l.before(ctx, n)
	if err == nil && l.briefed && begin.Blocked == "" {
		begin.Direction = brief.Direction(l.state, l.contract.Parallel)
		if err = l.breed(n, &begin); err == nil && l.fixes() {
			err = l.focus(&begin)
		}
	}
	if err == nil {
		err = l.record(journal.Event{N: n, Begin: &begin})
	}
	return l.state.Iteration(n), err
}

func (l *Loop) readHints() error {
	hints, err := journal.InboxOf(l.state.Dir).Hints(l.state.Hints)
	for _, hint := range hints {
		hint.Text = l.site.Secrets.String(hint.Text)
		err = errors.Join(err, l.record(journal.Event{Hint: &hint}))
	}
	return err
}

func blocked(it *journal.Iteration) journal.Verdict {
	return journal.Verdict{Status: journal.HookBlocked, Reason: it.Begin.Blocked}
}

// standing is the attempt that the iteration stands or falls by. One that came to nothing leaves it to the one before.
func standing(it *journal.Iteration) *journal.Attempt {
	for _, a := range slices.Backward(it.Attempts) {
		if a.Number == 1 || a.Rejected == nil || a.Rejected.Status != journal.NoOp && !a.AgentFailed() {
			return a
		}
	}
	return nil
}

// mayMend allows limits.rework further attempts after a failed guard, and one after a crash.
func (l *Loop) mayMend(it *journal.Iteration, v journal.Verdict) bool {
	reworks, repairs := 0, 0
	failedGuard := false
	for _, a := range it.Attempts[:len(it.Attempts)-1] { // each of these led to another
		if a.Setback != nil { // one that came to nothing counts as the one before it
			failedGuard = a.Setback.Reason == journal.FailedGuard
		}
		if failedGuard {
			reworks++
		} else {
			repairs++
		}
	}
	switch allowed := l.contract.Limits.Rework; {
	case allowed == 0 || !l.briefed || l.state.AgentFailures >= maxFailures:
		return false
	case v.Reason == journal.FailedGuard:
		return reworks < allowed
	default:
		return v.Status == journal.Crash && v.Reason != journal.FailedAgent && repairs == 0
	}
}

// conclude records the verdict, and only then lets a keep reach the branch.
func (l *Loop) conclude(it *journal.Iteration, a *journal.Attempt, v journal.Verdict) error {
	e := journal.Event{N: it.N, Verdict: &v}
	if a != nil {
		e.Attempt = a.Number
	}
	if v.Status == journal.Keep {
		kept, err := l.project.Reword(a.Version, it.Base.Commit, l.keepMessage(it, a, v))
		if err != nil {
			return err
		}
		v.Commit = kept.Commit
	}
	if err := l.record(e); err != nil {
		return err
	}
	defer l.tidy()
	if v.Status != journal.Keep {
		return l.undo()
	}
	_, err := l.advance()
	return err
}

func (l *Loop) keepMessage(it *journal.Iteration, a *journal.Attempt, v journal.Verdict) string {
	hypothesis := it.HypothesisOf(a)
	message := text.Head(hypothesis, 72)
	if message != hypothesis {
		message += "\n\n" + hypothesis
	}
	result := text.Number(*v.Value-*v.Delta) + " -> " + text.Number(*v.Value)
	if v.Reason == journal.Simpler {
		result = l.state.Simplified(a)
	}
	return fmt.Sprintf("%s\n\n%s: %s (%s, %s)\n\nAutoresearch-Run: %s\nAutoresearch-Iteration: %d", message,
		text.Line(l.contract.Metric.Name), result, v.Reason, text.Count(v.Samples, "sample"), l.state.Start.Run, it.N)
}

// advance moves the run's branch to the incumbent. If it may not, it returns the ref that has that.
func (l *Loop) advance() (ref string, err error) {
	s := l.state
	best := s.Best().Version().Commit
	if err := l.project.Pin(s.Start.Run, "best", best); err != nil {
		return "", err
	}
	err = l.project.Advance(s.Start.Run, best, func(tip string) bool {
		return tip == s.Start.Base.Commit || slices.ContainsFunc(s.History(), func(v journal.Version) bool { return v.Commit == tip })
	})
	if errors.Is(err, workspace.ErrBranchInUse) {
		ref = workspace.Ref(s.Start.Run, "best")
		l.warnf("%v; the result is at %s", err, ref)
		return ref, nil
	}
	return "", err
}
