package loop

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"autoresearch/internal/evidence"
	"autoresearch/internal/journal"
	"autoresearch/internal/verdict"
)

// shortOfTarget answers without waiting for the first lane, if that is where the incumbent was shown to fall short.
func (l *Loop) shortOfTarget() error {
	best, target := l.state.Best(), l.contract.Metric.Target
	if len(l.lanes) == 1 || target == nil || l.state.Target != nil || best.N > 0 && best.Judged.Lane > 0 || target.Holds(*best.Verdict.Value) {
		return nil
	}
	return l.record(journal.Event{Target: &journal.Target{}})
}

func (l *lane) checkTarget(ctx context.Context) error {
	if l.index > 0 || !l.contract.HasTarget() || l.state.Target != nil {
		return nil
	}
	reached, err := l.meter.reached(ctx)
	if err != nil {
		return err
	}
	return l.record(journal.Event{Target: &journal.Target{Reached: reached}})
}

func (l byCommand) reached(ctx context.Context) (bool, error) {
	if l.passAlone() { // the target is one on a score
		return false, nil
	}
	for s, target := l.state, l.contract.Metric.Target; ; {
		record := l.evidence(journal.Verify)
		v := record.Reached(l.ledger.Rule(), s.Best().Version().Files, evidence.Since(record, s.TargetSamples),
			l.ledger.Flip(target.Value), !target.Holds(target.Value))
		if v.Outcome != verdict.Undecided {
			return v.Outcome == verdict.Yes, nil
		}
		if err := l.sampleKnownGood(ctx, order{set: journal.Verify, purpose: journal.ForTarget}, v.Next); err != nil {
			return false, err
		}
	}
}

// finish makes the claim and ends a run that has stopped.
func (l *Loop) finish(ctx context.Context) (err error) {
	var finish journal.Finish
	if l.state.Terms.HasSteps() {
		return l.record(journal.Event{Finish: &finish})
	}
	if err := l.cancelJobs(ctx); err != nil {
		return err
	}
	if len(l.state.Kept) > 0 {
		if err := l.openLanes(ctx); err != nil {
			return err
		}
		if finish, err = l.lanes[0].meter.claim(ctx); err != nil {
			return err
		}
	}
	if l.contract.Play != nil && l.state.Baseline.Verdict != nil {
		left := l.left
		if !l.fixes() {
			left = l.docsLeft
		}
		if finish.Left, err = left(); err != nil {
			return err
		}
	}
	if finish.Ref, err = l.advance(); err != nil {
		return err
	}
	l.saveLessons()
	if err := l.record(journal.Event{Finish: &finish}); err != nil {
		return err
	}
	l.notify(ctx, "done", l.contract.Hooks.Done, 0)
	return nil
}

func (l byCommand) claim(ctx context.Context) (journal.Finish, error) {
	s := l.state
	sets := slices.Insert(l.sealedSets(), 0, journal.Verify)
	set, result := sets[len(sets)-1], s.Best().Version().Files
	for {
		record := l.evidence(set)
		v := record.Claim(l.ledger.Rule(), s.Start.Base.Files, result, evidence.Since(record, s.ClaimSamples))
		if v.Outcome != verdict.Undecided {
			return journal.Finish{Claim: &journal.Claim{
				Gain: v.Gain.Value, Low: v.Gain.Low, High: v.Gain.High, On: set, Confirmed: v.Gain.Low > 0,
				Baseline: l.ledger.Flip(v.Value - v.Gain.Value), Result: l.ledger.Flip(v.Value), Samples: v.Samples,
			}}, nil
		}
		err := l.sampleKnownGood(ctx, order{set: set, purpose: journal.ForClaim}, v.Next)
		if errors.Is(err, errBroken) && set == journal.Final && v.Next.Version == result { // it has never been run there
			last := s.Samples[len(s.Samples)-1]
			return journal.Finish{Failure: fmt.Sprintf("on the result, %s; see %s", last.Failure, last.Log)}, nil
		}
		if err != nil {
			return journal.Finish{}, err
		}
	}
}
