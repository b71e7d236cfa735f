package probe

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/plan"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/prompt"
)

// What may have become of a constraint.
const (
	confirmed = "confirmed"
	revised   = "revised"
	obsolete  = "obsolete"
)

// The verdicts on the requirements as a whole.
const (
	Confirmed = "CONFIRMED"
	Revised   = "REVISED"
	Obsolete  = "OBSOLETE"
)

// lastProbe returns the latest that has constraints, of those on the topic if there are any.
func lastProbe(project, topic string) (*journal.State, error) {
	found := func(s *journal.State) bool {
		return s.Terms.Playbook() == name && s.Outcome() != nil && len(ofType(s.Outcome().Findings, constraint)) > 0
	}
	if last, err := journal.Latest(project, func(s *journal.State) bool { return found(s) && topicOf(s) == topic }); last != nil || err != nil {
		return last, err
	}
	return journal.Latest(project, found)
}

func topicOf(s *journal.State) string {
	c, err := plan.Contract(s.Terms)
	if err != nil {
		return ""
	}
	return c.Goal
}

// A mark is what has become of one constraint.
type mark struct {
	ID      string `json:"id"`
	Verdict string `json:"verdict" enum:"confirmed revised obsolete"`
	Now     string `json:"now,omitempty" jsonschema:"If it is revised, the constraint as it should read"`
	Why     string `json:"why,omitempty"`
	inquiry.Citation
}

type marks []mark

func (m marks) with(verdict string) (ids []string) {
	for _, mark := range m {
		if mark.Verdict == verdict {
			ids = append(ids, mark.ID)
		}
	}
	return ids
}

// verdict is that on the requirements as a whole.
func (m marks) verdict() string {
	switch {
	case len(m) == 0:
		return ""
	case 2*len(m.with(obsolete)) > len(m):
		return Obsolete
	case len(m.with(confirmed)) < len(m):
		return Revised
	}
	return Confirmed
}

func (m marks) facts() [][2]string {
	list := func(verdict string) string { return strings.Join(m.with(verdict), ", ") }
	return [][2]string{{"Obsolete", list(obsolete)}, {"Revised", list(revised)}, {"Confirmed", list(confirmed)}}
}

// drift marks the last probe's constraints, and begins with those that are left.
func (w *probing) drift(ctx context.Context) (all marks, err error) {
	old, err := loop.Step(w.Stage, "old", "Read the constraints so far", func(step *journal.Step) ([]journal.Finding, error) {
		if given := ofType(w.Start.Chain.Findings, constraint); given != nil {
			return given, nil
		}
		last, err := lastProbe(w.Project.Dir, w.Contract.Goal)
		if last == nil {
			return nil, err
		}
		step.Detail = last.Start.Run
		return ofType(last.Outcome().Findings, constraint), nil
	})
	if err != nil {
		return nil, err
	}
	a, err := inquiry.Ask[struct {
		Constraints marks `json:"constraints"`
	}](ctx, w.Inquiry, inquiry.Call{
		Key: "drift", Title: "Hold the constraints against the code", Question: loop.Question{Role: "drift"},
		Data: prompt.Data{"Topic": w.Contract.Goal, "Old": inquiry.Known(old), "Code": w.Code.Show(w.Code.First())},
	})
	if a == nil { // none is marked, and all are kept as they were
		w.Findings = old
		return nil, err
	}
	var leads []inquiry.Lead
	for _, f := range old {
		m := mark{ID: f.ID}
		if i := slices.IndexFunc(a.Constraints, func(m mark) bool { return strings.EqualFold(m.ID, f.ID) }); i >= 0 {
			m = a.Constraints[i]
		}
		if err := w.mark(ctx, &f, &m); err != nil {
			return nil, err
		}
		f.Details = append(slices.DeleteFunc(f.Details, func(d [2]string) bool { return d[0] == "Drift" }), [2]string{"Drift", strings.TrimSuffix(m.Verdict+": "+m.Why, ": ")})
		all, leads = append(all, mark{ID: f.ID, Verdict: m.Verdict, Now: m.Now, Why: m.Why}), append(leads, inquiry.Lead{Finding: f})
	}
	if _, err := w.Settle(ctx, leads); err != nil {
		return nil, err
	}
	return all, w.Record("marks", "Mark the constraints", nil, 0)
}

// mark lets a constraint change only on evidence: the user's word, code that is where the agent says, or its own code gone.
func (w *probing) mark(ctx context.Context, f *journal.Finding, m *mark) (err error) {
	evidence, gone := journal.Finding{}, ""
	cites := m.Given() && w.Code.Cite(&evidence, m.Citation)
	if cited := inquiry.CitationOf(*f); f.Quote != "" {
		if cited.Line, gone = w.Code.Locate(cited); gone == "" {
			f.FileLine = cited.Place()
		}
	}
	var said string
	changes := m.Verdict == obsolete || m.Verdict == revised && strings.TrimSpace(m.Now) != ""
	if changes {
		said, err = w.hear(ctx, f.ID, fmt.Sprintf("Does this still hold? Say yes, no, or how it should read. %s\n  Suggested: it is %s. %s", f.Summary, m.Verdict, strings.TrimSpace(m.Now+" "+m.Why)))
	}
	switch {
	case said != "":
		if verdict, ok := map[string]string{"yes": confirmed, "no": obsolete}[strings.ToLower(said)]; ok {
			*m = mark{Verdict: verdict}
		} else if !agrees(said) {
			*m = mark{Verdict: revised, Now: said}
		}
		evidence = journal.Finding{Status: journal.Confirmed, Checks: []string{byUser}}
	case cites && (changes || !slices.Contains(f.Checks, byUser)):
		evidence.Status = journal.Confirmed
	case gone != "":
		evidence = journal.Finding{Status: journal.Assumed, Checks: []string{gone}}
		if !changes {
			*m, changes = mark{Verdict: revised, Now: f.Summary, Why: "its code is gone, so it is only an assumption now"}, true
		}
	default:
		evidence, changes = *f, false
	}
	if !changes {
		*m = mark{Verdict: confirmed}
	}
	f.Status, f.Checks, f.FileLine, f.Quote = evidence.Status, evidence.Checks, evidence.FileLine, evidence.Quote
	switch m.Verdict {
	case obsolete:
		f.Status = journal.Closed
	case revised:
		f.Summary, f.Details = m.Now, append(f.Details, [2]string{"Was", f.Summary})
	}
	return err
}
