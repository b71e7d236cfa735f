package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/doccheck"
	"autoresearch/internal/journal"
	"autoresearch/internal/prompt"
	"autoresearch/internal/text"
	"autoresearch/internal/verdict"
)

// byDocs is the meter of `learn`. Its number is the problems that the agent may mend, and one for a goal in words that is not yet met.
type byDocs struct{ *lane }

// A progress is what a sample adds to what can be worked out from its files.
type progress struct {
	Met   bool   `json:"met,omitempty"`   // a fresh agent has found the goal met
	Lacks string `json:"lacks,omitempty"` // or else what it said
}

func (l *Loop) progress(a *journal.Attempt) (p progress, err error) {
	if n := len(a.Samples); n > 0 {
		err = l.load(a.Samples[n-1].Report, &p)
	}
	p.Met = p.Met || l.contract.Docs().Goal == ""
	return p, err
}

// measure records a version's problems.
func (l byDocs) measure(o order, version journal.Version, p progress) error {
	open, _, err := l.docProblems(version)
	if err != nil {
		return err
	}
	log := logName(o.n, o.attempt, fmt.Sprintf("docs-%d.%d", l.index, l.status().Steps+1))
	lines := l.todo(open, p)
	s := &journal.Sample{For: o.purpose, Set: journal.Verify, Files: version.Files, Value: new(float64(len(lines))), Log: log + ".log", Report: log + ".json"}
	if err := cmp.Or(save(l.path(s.Log), []byte(strings.Join(append(lines, ""), "\n"))), l.store(s.Report, p)); err != nil {
		return err
	}
	return l.record(journal.Event{N: o.n, Attempt: o.attempt, Lane: l.index, Sample: s})
}

// todo has a line for each thing that counts.
func (l *Loop) todo(open []doccheck.Problem, p progress) (lines []string) {
	if !p.Met {
		lines = append(lines, strings.TrimSpace("The goal is not met yet. "+p.Lacks))
	}
	for _, problem := range open {
		lines = append(lines, problem.String())
	}
	return lines
}

func (l byDocs) level(context.Context) (journal.Verdict, error) {
	a := l.state.Baseline.Judged
	if len(a.Samples) == 0 {
		if err := l.measure(order{purpose: journal.ForBaseline}, a.Version, progress{Met: l.contract.Docs().Goal == ""}); err != nil {
			return journal.Verdict{}, err
		}
	}
	return journal.Verdict{Value: a.Samples[0].Value, Samples: 1}, nil
}

func (l byDocs) proof(context.Context, float64) ([]string, error) {
	_, barred, err := l.docProblems(l.state.Start.Base)
	if len(barred) == 0 {
		return nil, err
	}
	return []string{"left alone in pages that people wrote or that are protected: " + text.Count(len(barred), "problem") +
		"; `learn check` lists them, and --force lets the agent into the former"}, nil
}

// contest is asked only about a change that vetDocs has found to do no harm.
func (l byDocs) contest(ctx context.Context, it *journal.Iteration, a *journal.Attempt, _ string) (verdict.Verdict, *journal.Failure, error) {
	p, err := l.progress(it.Incumbent.Judged)
	if err != nil {
		return verdict.Verdict{}, nil, err
	}
	if len(a.Samples) == 0 {
		if !p.Met {
			var failure *journal.Failure
			if p, failure, err = l.reviewGoal(ctx, it, a); err != nil || failure != nil {
				return verdict.Verdict{}, failure, err
			}
		}
		if err := l.measure(order{it.N, a.Number, journal.Verify, journal.ForCandidate}, a.Version, p); err != nil {
			return verdict.Verdict{}, nil, err
		}
	}
	p, unread := l.progress(a)
	before, errBefore := l.validate(it.Base)
	after, errAfter := l.validate(a.Version)
	if err := cmp.Or(unread, errBefore, errAfter); err != nil {
		return verdict.Verdict{}, nil, err
	}
	value := *a.Samples[0].Value
	v := verdict.Verdict{Outcome: verdict.Better, Value: -value, Gain: verdict.Interval{Value: *it.Incumbent.Verdict.Value - value}, Samples: 1}
	switch {
	case v.Gain.Value > 0:
	case !p.Met && doccheck.Grows(before, after): // a goal may take many steps
		v.Why = "It adds to the docs, though the goal is not met yet."
	default:
		v.Outcome, v.Why = verdict.Noise, strings.TrimSpace("It mends nothing that was wrong or missing. "+p.Lacks)
	}
	return v, nil, nil
}

func (l *Loop) reviewGoal(ctx context.Context, it *journal.Iteration, a *journal.Attempt) (progress, *journal.Failure, error) {
	lacks, failure, err := l.review(ctx, it, a, "proofreader", prompt.Data{"Docs": l.contract.Docs()}, "A fresh reader says: ")
	return progress{lacks == "", lacks}, failure, err
}

func (l byDocs) reached(context.Context) (bool, error) {
	return *l.state.Best().Verdict.Value == 0, nil
}

// health has nothing to find out, since nothing is run.
func (byDocs) health(context.Context) error { return nil }

// claim needs no fresh sample, since the same files always give the same number.
func (l byDocs) claim(context.Context) (journal.Finish, error) {
	base, result := *l.state.Baseline.Verdict.Value, *l.state.Best().Verdict.Value
	gain := base - result
	return journal.Finish{Claim: &journal.Claim{Gain: gain, Low: gain, High: gain, On: journal.Verify, Confirmed: gain > 0, Baseline: base, Result: result, Samples: 1}}, nil
}

// docsFailing is what an iteration's brief says: the problems, with its own first, and then the pages that it must leave alone.
func (l *Loop) docsFailing(it *journal.Iteration) ([]string, error) {
	const most = 25
	open, _, err := l.docProblems(it.Base)
	p, unread := l.progress(it.Incumbent.Judged)
	lines := l.todo(open, p)
	if err := cmp.Or(err, unread); err != nil || len(lines) == 0 {
		return nil, err
	}
	own := turn(it.Misses, it.Begin.Direction, len(lines))
	if lines = slices.Concat(lines[own:], lines[:own]); len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	parts := []string{strings.Join(lines, "\n")}
	if barred := slices.DeleteFunc(slices.Clone(l.docs.base.Pages), l.mayWrite); len(barred) > 0 {
		parts = append(parts, "Not yours to change: "+strings.Join(barred, ", "))
	}
	return parts, nil
}

// docsLeft is what is still wrong in the best version, in anyone's pages.
func (l *Loop) docsLeft() ([]journal.Finding, error) {
	open, barred, err := l.docProblems(l.state.Best().Version())
	p, unread := l.progress(l.state.Best().Judged)
	left := doccheck.Findings(append(open, barred...))
	if !p.Met {
		left = append(left, journal.Finding{ID: "docs-goal", Type: "goal", Severity: "low", Summary: l.todo(nil, p)[0], Advice: true})
	}
	return left, cmp.Or(err, unread)
}
