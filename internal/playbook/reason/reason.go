// Package reason answers a question that no number settles: rival answers, a critic, a synthesis, and a blind vote.
package reason

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/playbook/panel"
	"autoresearch/internal/text"
	"autoresearch/internal/vote"
)

// Definition is `reason`.
var Definition = &playbook.Definition{
	Name: "reason", Argument: `"QUESTION"`, Short: "Answer a question by rival answers, a critic and a blind vote",
	Example: "  autoresearch reason \"should the jobs go in a queue or in a table?\"\n  autoresearch reason \"how do we speed up the import?\" --member claude --member codex --chain plan,run",
	Flags:   []playbook.Flag{panel.Member},
	Common:  "scope agent iterations evals parallel",
	Prepare: prepare, Play: play,
}

// The seats.
const (
	author = iota
	rival
	critic
	synthesist
	firstJudge
)

func prepare(r *playbook.Request) (playbook.Setup, error) {
	return panel.Prepare(r, panel.Terms{
		Example: `reason "should the jobs go in a queue or in a table?"`, Unnamed: "Is what the earlier steps changed or found right?", Rounds: 8, Width: vote.Judges,
		Seats: []string{"author", "rival", "critic", "synthesist", "judge 1", "judge 2", "judge 3"},
	})
}

const (
	enoughWins = 3 // in a row
	// So many changes within so many rounds show that the judges go in circles.
	mostChanges, within = 5, 8
)

type contest struct {
	*panel.Panel
	best    *answer // the incumbent
	wins    int     // its own, in all
	streak  int
	agreed  bool     // rival and synthesist gave the incumbent again, so further rounds would too
	changes []int    // the rounds in which another took over
	votes   []string // each round's count
	dissent []string // in the latest vote
}

func play(ctx context.Context, p *playbook.Play) (o journal.Outcome, err error) {
	c := &contest{}
	if c.Panel, err = panel.Open(&inquiry.Inquiry{Stage: p.Stage, Prefix: "REA", Plan: c.plan, Done: c.done, Same: panel.Same}); err == nil {
		err = c.Run(ctx)
	}
	if err == nil && c.best != nil {
		_, err = c.Settle(ctx, c.objections(c.best))
	}
	if err != nil {
		return o, err
	}
	return c.conclude()
}

func (c *contest) plan(context.Context) ([]inquiry.Visit, error) {
	return []inquiry.Visit{{
		Ask: func(ctx context.Context) ([]inquiry.Lead, bool, error) {
			err := c.round(ctx)
			return nil, c.best != nil, err
		},
		After: func(int) { c.Findings = []journal.Finding{c.Tidy(c.finding())} },
	}}, nil
}

func (c *contest) done() string {
	recent := slices.DeleteFunc(slices.Clone(c.changes), func(round int) bool { return round <= c.Round-within })
	switch {
	case c.agreed:
		return "every member gave the same answer"
	case c.streak >= enoughWins:
		return fmt.Sprintf("one answer won %d votes in a row", c.streak)
	case len(recent) >= mostChanges:
		return fmt.Sprintf("the answer changed %d times in %s, so more would hardly settle it", len(recent), text.Count(min(c.Round, within), "round"))
	}
	return ""
}

func (c *contest) converged() bool { return c.agreed || c.streak >= enoughWins }

// finding is the incumbent, as advice for whoever comes next.
func (c *contest) finding() journal.Finding {
	f := journal.Finding{ID: c.Prefix + "-1", Type: "answer", Severity: "medium", Advice: true, Summary: c.best.Gist, Details: c.best.details()}
	if c.wins > 0 {
		inquiry.Rule(&f, journal.Confirmed, "It won %s. That is the judges' opinion, and nothing was run.", text.Count(c.wins, "blind vote"))
	} else {
		inquiry.Rule(&f, journal.Assumed, "It won no vote, and stands only because no other did.")
	}
	return f
}

func (c *contest) conclude() (journal.Outcome, error) {
	var o journal.Outcome
	if c.best != nil {
		standing := "Unsettled"
		if c.converged() {
			standing = "Converged"
		} else if c.streak > 0 {
			standing = "Won the last vote"
		}
		o.Summary = standing + ": " + c.Findings[0].Summary
		if objections := slices.DeleteFunc(c.Confirmed(), func(f journal.Finding) bool { return f.Advice }); len(objections) > 0 {
			o.Summary += fmt.Sprintf(" (%s to the code: %s)", text.Count(len(objections), "objection"), inquiry.BySeverity(objections))
			o.Next = playbook.ToFix(c.Stage, "Mend them")
		}
	}
	for _, fact := range [][2]string{{"Votes", strings.Join(c.votes[max(0, len(c.votes)-within):], "\n")}, {"Dissent", strings.Join(c.dissent, "\n")}} {
		if fact[1] != "" {
			o.Facts = append(o.Facts, fact)
		}
	}
	o, err := c.Conclude(o)
	if o.Status == journal.Complete { // which the inquiry says of both ways to be done
		o.Status = map[bool]string{true: journal.Converged, false: journal.Bounded}[c.converged()]
	}
	return o, err
}
