package predict

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/brief"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/playbook/panel"
	"autoresearch/internal/prompt"
	"autoresearch/internal/text"
)

// plan lets a reviewer into the debate only once it has given a review of its own.
func (r *review) plan(context.Context) (visits []inquiry.Visit, _ error) {
	agenda := r.agenda()
	for seat := range r.reviewers {
		if !r.reviewed[seat] {
			visits = append(visits, r.alone(seat))
		} else if agenda != nil {
			visits = append(visits, r.inDebate(seat, agenda))
		}
	}
	return visits, nil
}

type risk struct {
	Summary    string `json:"summary" jsonschema:"One sentence: what goes wrong, and when"`
	Severity   string `json:"severity" enum:"critical high medium low"`
	Confidence string `json:"confidence" enum:"high medium low"`
	inquiry.Citation
	Why    string `json:"why" jsonschema:"The steps from the change to the harm"`
	Remedy string `json:"remedy"`
}

type risks struct {
	Risks []risk `json:"risks"`
}

const mostRisks = 6 // in a review

func (r *review) alone(seat int) inquiry.Visit {
	name := r.reviewers[seat][0]
	var raised []risk
	var leads []inquiry.Lead
	return inquiry.Visit{
		Items: []string{name},
		Ask: func(ctx context.Context) ([]inquiry.Lead, bool, error) {
			a, err := panel.Ask[risks](ctx, r.Panel, seat, inquiry.Call{
				Key: fmt.Sprint("review-", seat+1), Title: "Review alone: " + name, Question: loop.Question{Role: "predictor"},
				Data: prompt.Data{"Viewpoint": r.reviewers[seat : seat+1], "Most": mostRisks},
			})
			if a == nil {
				return nil, false, err
			}
			raised = inquiry.Few(a.Risks, mostRisks)
			for _, found := range raised {
				f := journal.Finding{Type: "risk", Severity: found.Severity, Summary: found.Summary, Tags: []string{name}, Details: [][2]string{{"Why", found.Why}, {"Remedy", found.Remedy}}}
				leads = append(leads, inquiry.Lead{Finding: r.Weigh(f, found.Citation)})
			}
			return leads, true, nil
		},
		After: func(int) { // whoever raised a risk holds it, also if another raised it first
			r.reviewed[seat], r.moved = true, r.Round
			for i, lead := range leads {
				kept := r.Tidy(lead.Finding)
				if at := slices.IndexFunc(r.Findings, func(f journal.Finding) bool { return r.open(f) && panel.Same(kept, f) }); at >= 0 && kept.Stands() {
					r.hear(r.Findings[at], seat, opinion{Holds: true, Severity: raised[i].Severity, Confidence: raised[i].Confidence})
				}
			}
			r.rank()
		},
	}
}

// open reports whether a finding is a matter of opinion: its evidence is not false, and it is not another again.
func (r *review) open(f journal.Finding) bool { return f.Stands() || f.Status == journal.Refuted }

// agenda is the risks as they stood when the round began, so that no reviewer gains by answering late.
func (r *review) agenda() (items []string) {
	open := slices.DeleteFunc(slices.Clone(r.Findings), func(f journal.Finding) bool { return !r.open(f) })
	for _, f := range open {
		items = append(items, text.Ends(brief.Finding(f), r.Room(48_000)/len(open)))
	}
	return items
}

type opinions struct {
	Opinions []struct {
		ID string `json:"id"`
		opinion
	} `json:"opinions"`
}

func (r *review) inDebate(seat int, agenda []string) inquiry.Visit {
	var said *opinions
	return inquiry.Visit{
		Items: []string{r.reviewers[seat][0]},
		Ask: func(ctx context.Context) (_ []inquiry.Lead, _ bool, err error) {
			said, err = panel.Ask[opinions](ctx, r.Panel, seat, inquiry.Call{
				Key: fmt.Sprint("debate-", seat+1), Title: "Debate: " + r.reviewers[seat][0], Question: loop.Question{Role: "debater"},
				Data: prompt.Data{"Viewpoint": r.reviewers[seat : seat+1], "Agenda": agenda},
			})
			return nil, said != nil, err
		},
		After: func(int) {
			r.debated = r.Round
			for _, o := range said.Opinions {
				if d := r.debates[strings.ToUpper(strings.TrimSpace(o.ID))]; d != nil {
					r.hear(d.raised, seat, o.opinion)
				}
			}
			r.rank()
		},
	}
}
