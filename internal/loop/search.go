package loop

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"autoresearch/internal/budget"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
)

// search keeps iterations in flight, and returns a stop or the error that interrupted it. One at a time is no special case.
//
// A limit only keeps more from beginning: those in flight have been paid for, and
// one may yet be kept. The target, the clock, the user and an error cut them off.
func (l *Loop) search(ctx context.Context) (err error) {
	if err := l.baseline(ctx); err != nil {
		return err
	}
	outer := ctx
	ctx, cancel := context.WithCancelCause(ctx)
	defer func() {
		cancel(err)
		_ = l.await(context.WithoutCancel(ctx), func() bool { return len(l.flying) == 0 })
	}()
	var exhausted error // an iteration has found that no other need begin
	l.flying, l.flown = map[*journal.Iteration]bool{}, map[*journal.Iteration]bool{}
	fly := func(it *journal.Iteration) {
		l.flying[it], l.flown[it] = true, true
		go func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			err := l.iterate(ctx, it)
			if _, stops := errors.AsType[*stop](err); stops || errors.Is(err, budget.ErrSpent) {
				exhausted = err
			} else if err != nil {
				cancel(err)
			}
			if l.vacate(it); it.Verdict != nil { // its hook is owed, even if another has reached the target
				l.notify(outer, "after", l.contract.Hooks.After, it.N)
				delete(l.flown, it)
			}
			delete(l.flying, it)
			l.changed.Broadcast()
		}()
	}
	for _, lane := range l.lanes { // what was being measured goes on where it was
		if it := l.state.Contesting(lane.index); it != nil && l.iterationsLeft() {
			lane.owner = it
			fly(it)
		}
	}
	for {
		l.holdBack()
		if err := l.upkeep(ctx); err != nil {
			return err
		}
		obstacle, flying := cmp.Or(exhausted, l.mayBegin()), len(l.flying)
		switch {
		case l.state.AtTarget() && !l.state.PastTarget:
			return &stop{Reason: journal.StopTarget}
		case l.proposed() != nil && flying < l.contract.Parallel && l.iterationsLeft():
			fly(l.proposed())
		case obstacle != nil && flying == 0:
			return obstacle
		case obstacle == nil && (flying == 0 || flying < l.contract.Parallel && l.affordsAnother()):
			it, err := l.begin(ctx)
			if err != nil {
				return err
			}
			fly(it)
		default:
			if err := l.await(ctx, func() bool { return len(l.flying) < flying }); err != nil {
				return err
			}
		}
	}
}

// mayBegin returns what stands in the way of another iteration.
func (l *Loop) mayBegin() error {
	if err := l.agentHealth(); err != nil {
		return err
	}
	if stop := l.limitReached(); stop != nil {
		return stop
	}
	return nil
}

// idle returns the oldest open iteration that is not in flight, as after a resume; or nil.
func (l *Loop) idle() *journal.Iteration {
	open := l.state.Open()
	if i := slices.IndexFunc(open, func(it *journal.Iteration) bool { return !l.flying[it] }); i >= 0 {
		return open[i]
	}
	return nil
}

// proposed returns an iteration from before a resume that has been paid for, and so goes on whatever the limits; or nil.
func (l *Loop) proposed() *journal.Iteration {
	open := l.state.Open()
	if i := slices.IndexFunc(open, func(it *journal.Iteration) bool { return !l.flown[it] && len(it.Attempts) > 0 }); i >= 0 {
		return open[i]
	}
	return nil
}

func (l *Loop) iterationsLeft() bool {
	limit := l.contract.Limits.Iterations
	return limit == contract.Unlimited || l.state.Ended()+len(l.flying) < l.state.LastIteration(limit)
}

// affordsAnother keeps many agents from sharing the last of the money, and all running out half way.
func (l *Loop) affordsAnother() bool {
	done := l.state.Done()
	if len(done) == 0 {
		return len(l.flying) < l.firstWave
	}
	var spent journal.Sum
	done = done[max(0, len(done)-8):]
	for _, it := range done {
		spent = spent.Plus(it.Spend)
	}
	each := budget.Caps{USD: spent.USD() / float64(len(done)), Tokens: spent.Tokens() / len(done)}
	need := each
	for it := range l.flying {
		need.USD, need.Tokens = need.USD+max(0, each.USD-it.Spend.USD()), need.Tokens+max(0, each.Tokens-it.Spend.Tokens())
	}
	return l.budget.Covers(need)
}

// rest keeps a run with no limit from filling the disk while a hook or an agent turns down every iteration at once.
func (l *Loop) rest(ctx context.Context) error {
	const patience = 20
	done := l.state.Done()
	measured := func(it *journal.Iteration) bool { return it.Judged.Measured() }
	if l.contract.Limits.Iterations != contract.Unlimited || len(done) < patience || slices.ContainsFunc(done[len(done)-patience:], measured) || l.state.Terms.Manual {
		return nil
	}
	l.meanwhile(func() {
		select {
		case <-ctx.Done():
		case <-time.After(5 * time.Second):
		}
	})
	return context.Cause(ctx)
}
