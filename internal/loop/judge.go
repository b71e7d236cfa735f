package loop

import (
	"context"
	"fmt"
	"math"
	"slices"

	"autoresearch/internal/evidence"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
	"autoresearch/internal/verdict"
)

// judge has a lane measure an attempt until its verdict is clear. It repeats nothing that the journal has.
// A keep is always over the incumbent of that moment, so the caller records it before it lets others take a turn.
func (l *Loop) judge(ctx context.Context, it *journal.Iteration, a *journal.Attempt) (journal.Verdict, error) {
	defer l.vacate(it)
	for {
		switch {
		case a.Setback != nil:
			return *a.Setback, nil
		case a.Rejected != nil:
			return a.Rejected.Verdict(), nil
		}
		lane, err := l.occupy(ctx, it)
		if err != nil {
			return journal.Verdict{}, err
		}
		won := a.Won
		if lane.ready(it, a) {
			v, err := lane.judge(ctx, it, a)
			overtaken := v.Status == journal.Keep && it.Incumbent != l.state.Best()
			// Having to win twice would lose many small gains, so a winner may be unclear once.
			unclear := a.Won && v.Reason == journal.Noise && *v.Delta != 0
			if err != nil || !overtaken && !unclear {
				return v, err
			}
			won = v.Reason == journal.Better
		}
		if err := l.rematch(it, a, won); err != nil {
			return journal.Verdict{}, err
		}
	}
}

// ready reports whether the attempt can be measured here as it is. One that has begun goes
// on against its old incumbent, since most lose, unless another question has come between.
func (l *lane) ready(it *journal.Iteration, a *journal.Attempt) bool {
	if a.Lane != journal.NoLane {
		return a.Lane == l.index && l.status().Latest == a
	}
	_, tried := l.state.Tried[a.Version.Files]
	return it.Incumbent == l.state.Best() && !tried
}

// judge lets each gate be paid for only by what has passed those before it.
func (l *lane) judge(ctx context.Context, it *journal.Iteration, a *journal.Attempt) (journal.Verdict, error) {
	d, failure, err := l.meter.contest(ctx, it, a, journal.Verify)
	if err != nil {
		return journal.Verdict{}, err
	}
	if failure != nil {
		return failure.Verdict(), nil
	}
	v := l.byPolicy(l.interpret(d), a)
	if v.Status != journal.Keep || it.Incumbent != l.state.Best() {
		return v, nil
	}
	reason, detail, err := l.gates(ctx, it, a)
	if reason != "" {
		v.Status, v.Reason, v.Detail, v.Flags = journal.Discard, reason, detail, nil
	} else {
		v.Flags, v.Skills = append(v.Flags, l.flags(a, v)...), l.skillScores(a)
	}
	return v, err
}

// gates returns the reason why a gain may not be kept, "" if it may.
func (l *lane) gates(ctx context.Context, it *journal.Iteration, a *journal.Attempt) (reason, detail string, err error) {
	if unmet, _ := l.unmet(a); unmet != "" {
		return journal.FailedRequire, unmet, nil
	}
	if notPassed(a) && l.mustPass() {
		return journal.FailedRequire, journal.NotPassed, nil
	}
	if l.guarded() && a.Guard == nil {
		if err := l.guard(ctx, it.N, a); err != nil {
			return "", "", err
		}
	}
	if a.Guard != nil && a.Guard.Failed != "" {
		return journal.FailedGuard, a.Guard.Failed, nil
	}
	if l.contract.Holdout.Command == "" && l.suite == nil {
		return "", "", nil
	}
	d, failure, err := l.meter.contest(ctx, it, a, journal.Holdout)
	if err == nil && (failure != nil || d.Outcome == verdict.No) {
		return journal.FailedHoldout, "the gain did not hold on the holdout", nil // one bit, since the agent reads this
	}
	return "", "", err
}

func (l byCommand) contest(ctx context.Context, it *journal.Iteration, a *journal.Attempt, set string) (verdict.Verdict, *journal.Failure, error) {
	own, ask := &a.Samples, (*verdict.Record).Judge
	if set == journal.Holdout {
		own, ask = &a.Sealed, (*verdict.Record).NoWorse
	}
	failed := func(s *journal.Sample) bool { return s.For == journal.ForCandidate && s.Failure != nil }
	for {
		if i := slices.IndexFunc(*own, failed); i >= 0 {
			return verdict.Verdict{}, (*own)[i].Failure, nil
		}
		record := l.evidence(set)
		d := ask(record, l.ledger.Rule(), evidence.Contest(record, it, a, *own))
		var err error
		switch {
		case d.Outcome != verdict.Undecided:
			return d, nil, nil
		case d.Next.Version == a.Version.Files:
			_, err = l.sample(ctx, order{it.N, a.Number, set, journal.ForCandidate}, d.Next)
		default:
			err = l.sampleKnownGood(ctx, order{it.N, a.Number, set, journal.ForIncumbent}, d.Next)
		}
		if err != nil {
			return d, nil, err
		}
	}
}

// interpret turns a decision on numbers into a verdict on the attempt.
func (l *lane) interpret(d verdict.Verdict) journal.Verdict {
	v := journal.Verdict{
		Status: journal.Discard, Reason: journal.Noise, Detail: d.Why,
		Value: new(l.ledger.Flip(d.Value)), Delta: new(l.ledger.Flip(d.Gain.Value)), Samples: d.Samples,
	}
	if l.index > 0 && l.jobs == nil {
		scale := l.ledger.Scale(l.index)
		v.Value, v.Delta = new(scale(*v.Value)), new(scale(*v.Value)-scale(*v.Value-*v.Delta))
	}
	switch d.Outcome {
	case verdict.Better:
		v.Status, v.Reason = journal.Keep, journal.Better
	case verdict.Simpler:
		v.Status, v.Reason = journal.Keep, journal.Simpler
	case verdict.Worse:
		v.Reason = journal.Worse
	}
	return v
}

// unmet names the first bound of `require` that one of the attempt's samples breaks, or lacks the number for.
func (l *Loop) unmet(a *journal.Attempt) (what string, missing bool) {
	for _, r := range l.contract.Require {
		for _, s := range a.Samples {
			switch other, printed := s.Others[r.Name]; {
			case s.Files != a.Version.Files || !s.Evidence():
			case !printed:
				return fmt.Sprintf("verify printed no %s, which `require` bounds", r.Name), true
			case !r.Bound.Holds(other.Value):
				return fmt.Sprintf("%s is %s, and must be %s", r.Name, text.Number(other.Value), r.Bound), false
			}
		}
	}
	return "", false
}

// unlikely is the factor beyond which one change has more often broken the measurement than earned it.
const unlikely = 5

// flags are the reasons for a person to read a keep's diff before believing it.
func (l *Loop) flags(a *journal.Attempt, v journal.Verdict) []string {
	var flags []string
	if since := a.Undoes(); since != nil {
		flags = append(flags, fmt.Sprintf("it did not merge, so it replaces what had been kept since iteration %d", since.N))
	}
	if l.suite != nil || l.passAlone() || l.contract.Play != nil || l.contract.Votes { // these are bounded, and have no seed
		return flags
	}
	before := *v.Value - *v.Delta
	few := math.Abs(*v.Delta) < 10 && *v.Delta == math.Trunc(*v.Delta) // the last of a count, such as 3 errors, go at once
	if ratio := *v.Value / before; v.Reason == journal.Better && before != 0 && !few && (ratio >= unlikely || ratio <= 1.0/unlikely) {
		flags = append(flags, "the gain is too large to be likely; check that the work is still being done")
	}
	if a.OnlySeed {
		flags = append(flags, "the change only touches a seed, so the gain may be luck")
	}
	return flags
}
