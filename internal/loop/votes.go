package loop

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"autoresearch/internal/agent"
	"autoresearch/internal/budget"
	"autoresearch/internal/journal"
	"autoresearch/internal/prompt"
	"autoresearch/internal/verdict"
	"autoresearch/internal/vote"
)

// byVote is the meter of `judge: reason`. Its number only counts the changes that have won their vote.
type byVote struct{ *lane }

// The two texts of a vote.
const ours, theirs = 0, 1

func (byVote) level(context.Context) (journal.Verdict, error) {
	return journal.Verdict{Value: new(0.0)}, nil
}

func (byVote) proof(context.Context, float64) ([]string, error) { return nil, nil }
func (byVote) reached(context.Context) (bool, error)            { return false, nil }
func (byVote) health(context.Context) error                     { return nil }

// poll has the judges compare two versions in empty rooms. Each ballot is a step, so a resume pays for none twice.
func (l byVote) poll(ctx context.Context, occasion string, it *journal.Iteration, our, their journal.Version) (t vote.Tally, err error) {
	texts, shared, err := l.texts(our, their)
	if err != nil {
		return t, err
	}
	poll := vote.Poll{Seed: l.state.Start.Seed, Occasion: fmt.Sprintf("%s-%.8s-%.8s", occasion, our.Files, their.Files), Texts: texts, Width: vote.Judges}
	stage, c := l.stageFor(l.plan), l.contract
	l.meanwhile(func() {
		t, err = poll.Hold(func(b vote.Ballot) (*vote.Choice, error) {
			return Step(stage, poll.Occasion+"-"+b.Name, fmt.Sprint("Judge ", b.Judge+1, " votes"), func(step *journal.Step) (choice *vote.Choice, err error) {
				q := Question{Role: journal.Judge, Agent: c.Roles()[journal.Judge], Schema: agent.SchemaOf[vote.Choice](), Bare: true}
				if q.Brief, err = l.site.Prompts.Render("comparer", prompt.Data{"Goal": c.Goal, "Criteria": c.Suite.Criteria, "Shared": shared, "Entries": b.Entries}); err != nil {
					return nil, err
				}
				answer, err := stage.askFor(ctx, it, step, q)
				if err == nil && answer.Failure == "" {
					err = json.Unmarshal([]byte(l.site.Secrets.String(string(answer.JSON))), &choice)
				}
				return choice, err
			})
		})
	})
	return t, err
}

// minutes puts the judges' reasons in a log, and the vote in the journal as one sample.
func (l byVote) minutes(o order, version journal.Version, value float64, began time.Time, t vote.Tally, names ...string) error {
	var b strings.Builder
	for judge := range t {
		fmt.Fprintln(&b, t.Explain(judge, names...))
	}
	s := &journal.Sample{
		For: o.purpose, Set: o.set, Files: version.Files, Value: &value, Seconds: journal.Seconds(time.Since(began)),
		Log: logName(o.n, o.attempt, fmt.Sprint("vote-", l.status().Steps+1, ".log")),
	}
	if err := save(l.path(s.Log), []byte(b.String())); err != nil {
		return err
	}
	return l.record(journal.Event{N: o.n, Attempt: o.attempt, Lane: l.index, Sample: s})
}

func (l byVote) contest(ctx context.Context, it *journal.Iteration, a *journal.Attempt, set string) (verdict.Verdict, *journal.Failure, error) {
	began, names := time.Now(), []string{"the change", "the incumbent"}
	t, err := l.poll(ctx, fmt.Sprint("vote-", it.N), it, a.Version, it.Base)
	if err != nil {
		return verdict.Verdict{}, nil, err
	}
	if !t.Quorate() {
		if failed := l.unreviewed() + 1; failed >= maxFailures {
			return verdict.Verdict{}, nil, fmt.Errorf("%d times in a row, too few judges answered\nhint: their transcripts are in %s; once the judge is mended, the same command goes on", failed, l.path("logs"))
		}
		return verdict.Verdict{}, &journal.Failure{Status: journal.MetricError, Reason: noQuorum}, nil
	}
	v := verdict.Verdict{Outcome: verdict.Noise, Value: *it.Incumbent.Verdict.Value, Samples: vote.Ballots, Why: "The judges: " + t.Describe(names...) + "."}
	switch t.Winner() {
	case ours:
		v.Outcome, v.Value, v.Gain.Value = verdict.Better, v.Value+1, 1
	case theirs:
		v.Outcome = verdict.Worse
	}
	if len(a.Samples) == 0 {
		err = l.minutes(order{it.N, a.Number, set, journal.ForCandidate}, a.Version, v.Value, began, t, names...)
	}
	return v, nil, err
}

// claim counts judges, and not wins: a row of wins need not add up to a better text.
func (l byVote) claim(ctx context.Context) (journal.Finish, error) {
	l.budget.HoldBack(budget.Caps{})
	s, began := l.state, time.Now()
	t, err := l.poll(ctx, fmt.Sprint("claim-", s.Ended()), s.Baseline, s.Best().Version(), s.Start.Base)
	switch {
	case errors.Is(err, budget.ErrSpent):
		return journal.Finish{Failure: "the budget did not last for the closing vote; `run --continue` with a higher cap holds one"}, nil
	case err != nil:
		return journal.Finish{}, err
	case !t.Quorate():
		return journal.Finish{Failure: "too few judges answered in the closing vote"}, nil
	case len(s.ClaimSamples) == 0:
		err = l.minutes(order{set: journal.Verify, purpose: journal.ForClaim}, s.Best().Version(), *s.Best().Verdict.Value, began, t, "the result", "the baseline")
	}
	lead := float64(t.For(ours) - t.For(theirs))
	return journal.Finish{Claim: &journal.Claim{
		Gain: lead, Low: lead, High: lead, On: journal.Judge, Confirmed: t.Winner() == ours,
		Baseline: float64(t.For(theirs)), Result: float64(t.For(ours)), Samples: vote.Judges,
	}}, err
}

// keepForClaim keeps from the search twice what a vote has cost so far, once there is a result to vote on.
func (l byVote) keepForClaim() {
	if cost := l.state.Spending.ByRole[journal.Judge]; cost != nil && len(l.state.Kept) > 0 {
		votes := cmp.Or(l.state.Forgotten.Samples+len(l.state.Samples), 1)
		l.budget.HoldBack(budget.Caps{USD: 2 * cost.USD() / float64(votes), Tokens: 2 * cost.Tokens() / votes})
	}
}
