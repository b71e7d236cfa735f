// Package predict has five reviewers say what a change would break: each alone, and then in debate.
package predict

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/playbook/panel"
	"autoresearch/internal/text"
)

// Definition is `predict`.
var Definition = &playbook.Definition{
	Name: "predict", Argument: `"CHANGE"`, Short: "Have five reviewers say what a change would break, alone and then in debate",
	Example: "  autoresearch predict \"cache the prices for an hour\"\n  autoresearch fix --chain predict --adversarial --fail-on high",
	Flags:   []playbook.Flag{{Name: "adversarial", Usage: "seat hostile reviewers", Switch: true}, panel.Member, playbook.FailOn},
	Common:  "scope agent iterations evals parallel",
	Prepare: prepare, Play: play,
}

func reviewers(flags journal.Flags) inquiry.Topics {
	if flags.On("adversarial") {
		return adversaries
	}
	return colleagues
}

func prepare(r *playbook.Request) (playbook.Setup, error) {
	seats := reviewers(r.Flags).Names()
	s, err := panel.Prepare(r, panel.Terms{
		Example: `predict "cache the prices for an hour"`, Unnamed: "What the earlier steps changed or found", Rounds: 2, Width: len(seats), Seats: seats,
	})
	return s, cmp.Or(err, playbook.VetFailOn(r.Flags))
}

type review struct {
	*panel.Panel
	reviewers inquiry.Topics
	reviewed  map[int]bool // the seats that have given their own review
	debates   map[string]*debate
	debated   int // the last round in which a reviewer did
	moved     int // the last round in which one changed its mind, or first spoke it
}

func play(ctx context.Context, p *playbook.Play) (o journal.Outcome, err error) {
	r := &review{reviewers: reviewers(p.Flags), reviewed: map[int]bool{}, debates: map[string]*debate{}}
	r.Panel, err = panel.Open(&inquiry.Inquiry{Stage: p.Stage, Prefix: "PRE", Checklist: r.reviewers.Names(), Plan: r.plan, Done: r.done, Same: panel.Same})
	if err == nil {
		err = r.Run(ctx)
	}
	if err != nil {
		return o, err
	}
	return r.conclude(p.Flags)
}

func (r *review) done() string {
	if r.debated > r.moved {
		return "a round of debate changed no one's mind"
	}
	return ""
}

func (r *review) conclude(flags journal.Flags) (journal.Outcome, error) {
	risks, _ := r.Sift()
	o := journal.Outcome{Summary: "No risk stands", SaysNo: playbook.Fails(flags, risks)}
	if len(risks) > 0 {
		o.Summary = fmt.Sprintf("%s: %s", text.Count(len(risks), "risk"), inquiry.BySeverity(risks))
	}
	if absent := len(r.reviewers) - len(r.reviewed); absent > 0 {
		o.Summary += fmt.Sprintf("; %s gave no review", text.Count(absent, "reviewer"))
	}
	if r.Count(journal.Confirmed) > 0 {
		o.Next = playbook.ToFix(r.Stage, "Mend them")
	}
	var dissent []string
	for _, f := range r.Findings {
		if d := r.debates[f.ID]; d != nil && f.Status != inquiry.Duplicate && len(d.side(true)) > 0 && len(d.side(false)) > 0 {
			dissent = append(dissent, fmt.Sprintf("%s is held by %s, and disputed by %s", f.ID, r.names(d.side(true)), r.names(d.side(false))))
		}
	}
	if dissent != nil {
		o.Facts = [][2]string{{"Dissent", strings.Join(dissent, "\n")}}
	}
	o, err := r.Conclude(o)
	slices.SortStableFunc(o.Findings, func(a, b journal.Finding) int { return cmp.Compare(r.score(b.ID).value(), r.score(a.ID).value()) })
	if o.Status == journal.Complete && r.done() != "" {
		o.Status = journal.Converged
	}
	return o, err
}
