package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"autoresearch/internal/budget"
	"autoresearch/internal/cases"
	"autoresearch/internal/evidence"
	"autoresearch/internal/journal"
	"autoresearch/internal/suite"
	"autoresearch/internal/verdict"
	"autoresearch/internal/verdict/paired"
)

type byCases struct {
	*lane
	producer, judge suite.Player
}

// A sitting is one question put to the cases. Ours is the version that it is about, and Theirs what that is held against.
type sitting struct {
	order
	ours, theirs *journal.Attempt
	ask          func() paired.Answer
}

// settle scores the trials that a question asks for, until it is answered or a trial of the candidate's fails twice.
func (l byCases) settle(ctx context.Context, q sitting) (verdict.Verdict, *journal.Failure, error) {
	versions, err := l.versions(q.ours, q.theirs)
	if err != nil {
		return verdict.Verdict{}, nil, err
	}
	byID := map[string]journal.Case{}
	for _, c := range l.state.Start.Suite.Cases {
		byID[c.ID] = c
	}
	failures := map[paired.Trial]int{}
	for done := 0; ; {
		a := q.ask()
		if a.Outcome != verdict.Undecided {
			return a.Verdict, nil, nil
		}
		orders, taken := make([]suite.Order, len(a.Ask)), map[journal.Trial]bool{}
		for i, t := range a.Ask {
			o := suite.Order{Trial: journal.Trial{Case: t.Case, Edition: t.Edition}, N: q.n, Attempt: q.attempt, For: q.purpose, Version: versions[0], Producer: l.producer, Judge: l.judge}
			for l.state.Trials.Scored(o.Trial) || taken[o.Trial] {
				o.Repeat++
			}
			if t.Edition != q.ours.Editions.Of(byID[t.Case]) {
				if o.Version = versions[1]; q.purpose == journal.ForCandidate {
					o.For = journal.ForIncumbent
				}
			}
			o.Output, taken[o.Trial] = o.Trial, true
			orders[i] = o
		}
		pass := journal.Pass{For: q.purpose, Set: q.set, Done: done, Of: done + len(orders) + a.Later}
		pass.Again = !slices.ContainsFunc(orders, func(o suite.Order) bool { return o.Repeat == 0 })
		if err := l.record(journal.Event{N: q.n, Attempt: q.attempt, Pass: &pass}); err != nil {
			return verdict.Verdict{}, nil, err
		}
		failed, err := l.score(ctx, orders)
		if done += len(orders); a.Later == 0 || failed != nil {
			done = 0
		}
		if err != nil {
			return verdict.Verdict{}, nil, err
		}
		for _, f := range failed {
			t := paired.Trial{Case: f.Case, Edition: f.Edition}
			switch failures[t]++; {
			case failures[t] < 2:
			case f.For == journal.ForCandidate:
				return verdict.Verdict{}, f.Failure, nil
			default:
				return verdict.Verdict{}, nil, l.unscorable(f)
			}
		}
	}
}

func (l *Loop) score(ctx context.Context, orders []suite.Order) (failed []*journal.Score, err error) {
	l.meanwhile(func() { failed, err = l.suite.Score(ctx, orders) })
	return failed, err
}

func (l *Loop) unscorable(f *journal.Score) error {
	return fmt.Errorf("%w: the case %s cannot be scored; %s\nhint: its prompts and transcripts are in %s; mend the cause, and the same command goes on",
		errBroken, f.Case, f.Failure, l.path(f.Log))
}

func (l byCases) pairs(set, skill string, ours, theirs *journal.Attempt) []paired.Pair {
	return evidence.Pairs(l.state.Start.Suite, set, skill, ours.Editions, theirs.Editions)
}

func (l byCases) level(ctx context.Context) (journal.Verdict, error) {
	base := l.state.Baseline.Judged
	if err := cmp.Or(l.guardBaseline(ctx), l.takeKnown()); err != nil { // a guard that fails costs nothing yet
		return journal.Verdict{}, err
	}
	pairs := l.pairs(journal.Verify, "", base, base)
	v, _, err := l.settle(ctx, sitting{order{set: journal.Verify, purpose: journal.ForBaseline}, base, base, func() paired.Answer {
		return l.ledger.Scores().Baseline(l.ledger.Rule(), pairs)
	}})
	return journal.Verdict{Value: &v.Value, Samples: v.Samples, Skills: l.skillScores(base)}, err
}

// takeKnown copies in the scores that the baseline need not take again.
func (l byCases) takeKnown() error {
	if l.state.Trials.Pass != nil { // it has begun to take its own
		return nil
	}
	known, err := cases.Known(l.contract, l.project.Dir, l.state.Start.Suite)
	for _, score := range known {
		if err == nil && !l.state.Trials.Scored(score.Trial) {
			err = l.record(journal.Event{Score: &score})
		}
	}
	return err
}

func (byCases) proof(context.Context, float64) ([]string, error) { return nil, nil }

func (l byCases) contest(ctx context.Context, it *journal.Iteration, a *journal.Attempt, set string) (verdict.Verdict, *journal.Failure, error) {
	best := it.Incumbent.Judged
	ask := func() paired.Answer { return l.ledger.Scores().Judge(l.ledger.Rule(), l.ledger.CaseContest(it, a)) }
	if set == journal.Holdout {
		ask = func() paired.Answer { return l.ledger.Scores().NoWorse(l.ledger.Rule(), l.pairs(set, "", a, best)) }
	}
	return l.settle(ctx, sitting{order{it.N, a.Number, set, journal.ForCandidate}, a, best, ask})
}

// reached wants each skill at its own target. It pays for no more trials while one is plainly short.
func (l byCases) reached(ctx context.Context) (bool, error) {
	best, skills := l.state.Best().Judged, l.ledger.Skills(l.state.Best().Judged.Editions)
	for name, score := range skills {
		if !l.contract.TargetOf(name).Holds(score) {
			return false, nil
		}
	}
	if len(skills) == 0 {
		skills[""] = 0
	}
	for _, name := range slices.Sorted(maps.Keys(skills)) {
		v, _, err := l.settle(ctx, sitting{order{set: journal.Verify, purpose: journal.ForTarget}, best, best, func() paired.Answer {
			return l.ledger.Scores().Reached(l.ledger.Rule(), l.pairs(journal.Verify, name, best, best), l.contract.TargetOf(name).Holds)
		}})
		if err != nil || v.Outcome == verdict.No {
			return false, err
		}
	}
	return true, nil
}

// health tries the incumbent on the case that failed last.
func (l byCases) health(ctx context.Context) error {
	best, scores := l.state.Best().Judged, l.state.Trials.Scores
	for _, failed := range slices.Backward(scores) {
		if failed.Failure == nil {
			continue
		}
		pairs := l.pairs("", "", best, best)
		p := pairs[slices.IndexFunc(pairs, func(p paired.Pair) bool { return p.Case == failed.Case })]
		_, _, err := l.settle(ctx, sitting{order{set: failed.Set, purpose: journal.ForHealth}, best, best, func() paired.Answer {
			if latest := l.state.Trials.Scores[len(l.state.Trials.Scores)-1]; latest.For == journal.ForHealth && latest.Failure == nil {
				return paired.Answer{Verdict: verdict.Verdict{Outcome: verdict.Yes}}
			}
			return paired.Answer{Ask: []paired.Trial{{Case: p.Case, Edition: p.Ours}}}
		}})
		return err
	}
	return nil
}

// claimed returns the most sealed set on which the result can differ from the baseline, and the question to put to it.
func (l byCases) claimed(result *journal.Attempt) (set string, ask func() paired.Answer) {
	var pairs []paired.Pair
	for _, set = range []string{journal.Final, journal.Holdout, journal.Verify} {
		if pairs = l.pairs(set, "", result, l.state.Baseline.Judged); slices.ContainsFunc(pairs, func(p paired.Pair) bool { return p.Ours != p.Theirs }) {
			break
		}
	}
	return set, func() paired.Answer {
		return evidence.Gather(l.state.Trials.Claimed).Claim(l.ledger.Rule(), pairs, l.ledger.Scores())
	}
}

func (l byCases) claim(ctx context.Context) (journal.Finish, error) {
	l.budget.HoldBack(budget.Caps{})
	set, ask := l.claimed(l.state.Best().Judged)
	v, _, err := l.settle(ctx, sitting{order{set: set, purpose: journal.ForClaim}, l.state.Best().Judged, l.state.Baseline.Judged, ask})
	if stop, ok := errors.AsType[*stop](err); ok {
		return journal.Finish{Failure: "the claim could not be measured: " + stop.Detail}, nil
	}
	if errors.Is(err, budget.ErrSpent) {
		return journal.Finish{Failure: "the budget did not last to measure the claim; `run --continue` with a higher cap makes one"}, nil
	}
	return journal.Finish{Claim: &journal.Claim{
		Gain: v.Gain.Value, Low: v.Gain.Low, High: v.Gain.High, On: set, Confirmed: v.Gain.Low > 0,
		Baseline: v.Value - v.Gain.Value, Result: v.Value, Samples: v.Samples,
	}}, err
}

// holdBack keeps from the search what the claim will need, going by what trials have cost so far.
// While nothing is kept there may be no claim, so it is then at most 15% of a cap.
func (l *Loop) holdBack() {
	if meter, votes := l.lanes[0].meter.(byVote); votes {
		meter.keepForClaim()
	}
	meter, onCases := l.lanes[0].meter.(byCases)
	if !onCases {
		return
	}
	var cost journal.Sum
	for role, sum := range l.state.Spending.ByRole {
		if role != journal.Researcher {
			cost = cost.Plus(*sum)
		}
	}
	paid := 0
	for _, s := range l.state.Trials.Scores {
		if s.From == "" && !s.Imported {
			paid++
		}
	}
	result := l.state.Best().Judged
	if len(l.state.Kept) == 0 {
		result = &journal.Attempt{} // which differs in every case
	}
	// A quarter more, and a few trials' worth for the worst case of the last request.
	_, ask := meter.claimed(result)
	share := (1.25*float64(len(ask().Ask)) + 3) / float64(max(1, paid))
	held, caps := budget.Caps{USD: cost.USD() * share, Tokens: int(float64(cost.Tokens()) * share)}, l.contract.Limits.Caps
	if len(l.state.Kept) == 0 {
		held = budget.Caps{USD: min(held.USD, 0.15*caps.USD), Tokens: min(held.Tokens, caps.Tokens*15/100)}
	}
	l.budget.HoldBack(held)
}
