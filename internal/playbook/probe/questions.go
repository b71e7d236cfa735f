package probe

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/prompt"
	"autoresearch/internal/text"
)

// In a round, since a person may have to answer them all.
const (
	viewpointsAtOnce = 3
	mostQuestions    = 4
)

type question struct {
	Viewpoint string `json:"viewpoint" jsonschema:"One of those that you were given"`
	Question  string `json:"question" jsonschema:"For the project's owner, to be answered in a line"`
	Answer    string `json:"answer" jsonschema:"The code's answer, or else the likeliest, as one requirement that can be read without the question"`
	inquiry.Citation
}

type questions struct {
	Questions []question `json:"questions"`
	Conflicts []struct {
		Between []string `json:"between" jsonschema:"The ids of two listed constraints"`
		Why     string   `json:"why" jsonschema:"The case in which both cannot be met"`
	} `json:"conflicts,omitempty"`
}

func (w *probing) plan(context.Context) ([]inquiry.Visit, error) {
	open := w.Open(w.Share(viewpointsAtOnce))
	return []inquiry.Visit{{Items: open, Ask: func(ctx context.Context) ([]inquiry.Lead, bool, error) { return w.ask(ctx, open) }}}, nil
}

func (w *probing) ask(ctx context.Context, open []string) (leads []inquiry.Lead, _ bool, _ error) {
	piece, most := w.Code.Turn(), max(mostQuestions, len(open))
	a, err := inquiry.Ask[questions](ctx, w.Inquiry, inquiry.Call{
		Key: w.Key("ask"), Title: "Question it as " + text.List(open, viewpointsAtOnce), Question: loop.Question{Role: "questioner", Advised: true},
		Data: prompt.Data{
			"Topic": w.Contract.Goal, "Viewpoints": viewpoints.Only(open), "Most": most,
			"Known": inquiry.Known(w.Findings), "Earlier": inquiry.Known(w.Start.Chain.Findings), "Code": w.Code.Show(piece),
		},
	})
	if a == nil {
		return nil, false, err
	}
	piece.Give()
	for _, q := range inquiry.Few(a.Questions, most) {
		f := journal.Finding{
			Type: constraint, Severity: "medium", Summary: q.Answer, Advice: true, Tags: viewpoints.Only([]string{q.Viewpoint}).Names(),
			Details: [][2]string{{asked, q.Question}},
		}
		if !q.Given() {
			inquiry.Rule(&f, journal.Assumed, "Neither the user nor the code says so: it is the agent's assumption.")
		} else if w.Code.Cite(&f, q.Citation) {
			inquiry.Rule(&f, journal.Confirmed, "It is the agent's reading of that code; the user has not confirmed it.")
		}
		unheard := f.Status
		f.Status = ""
		leads = append(leads, inquiry.Lead{Finding: f, Check: func(ctx context.Context, f *journal.Finding) error { return w.answer(ctx, f, unheard) }})
	}
	for _, c := range inquiry.Few(a.Conflicts, mostQuestions) {
		leads = append(leads, inquiry.Lead{Finding: w.conflict(c.Between, c.Why)})
	}
	return leads, true, nil
}

// The labels of a finding's details.
const (
	asked   = "Question"
	between = "Between"
)

// same does not have a person answer twice, and knows a conflict by its two sides.
func same(lead, had journal.Finding) bool {
	if lead.Type == conflict {
		return had.Type == conflict && lead.Detail(between) == had.Detail(between)
	}
	return inquiry.Alike(lead.Summary, had.Summary) || lead.Detail(asked) != "" && inquiry.Alike(lead.Detail(asked), had.Detail(asked))
}

// byUser is how a constraint was checked that the user gave.
const byUser = "The user said so."

// answer takes the user's word. Without it, a constraint has the status that the code gives it.
func (w *probing) answer(ctx context.Context, f *journal.Finding, unheard string) error {
	basis := "assumed"
	if f.Status = unheard; unheard == journal.Confirmed {
		basis = "from " + f.FileLine
	}
	said, err := w.hear(ctx, f.ID, fmt.Sprintf("%s\n  Suggested, %s: %s", text.Line(f.Detail(asked)), basis, f.Summary))
	switch {
	case said == "":
		return err
	case !agrees(said):
		f.Summary = f.Detail(asked) + " " + said
	}
	f.Status, f.Checks, f.FileLine, f.Quote = journal.Confirmed, []string{byUser}, "", ""
	return nil
}

func agrees(said string) bool { return strings.EqualFold(said, "ok") }

// hear returns what the user says to a question, "" if they leave it or are not there.
func (w *probing) hear(ctx context.Context, id, question string) (string, error) {
	key := "answer-" + id
	if w.person == nil && !w.Took(key) {
		return "", nil
	}
	said, err := loop.Step(w.Stage, key, "Ask the user", func(step *journal.Step) (string, error) {
		step.Detail, _, _ = strings.Cut(question, "\n")
		return w.Secrets.String(w.person.Ask(ctx, question, "leaves it to the code, ok agrees, done ends the questions")), context.Cause(ctx)
	})
	if strings.EqualFold(said, "done") {
		w.person, said = nil, ""
	}
	return said, err
}

func (w *probing) conflict(ids []string, why string) journal.Finding {
	slices.Sort(ids)
	ids = inquiry.Few(slices.Compact(ids), 4)
	f := journal.Finding{Type: conflict, Severity: "high", Summary: why, Advice: true, Tags: []string{"contradictions"}, Details: [][2]string{{between, strings.Join(ids, ", ")}}}
	for _, id := range ids {
		side, ok := w.Find(id)
		if !ok || side.Type != constraint {
			inquiry.Rule(&f, journal.Rejected, "There is no constraint %s.", id)
			return f
		}
		f.Details = append(f.Details, [2]string{side.ID, side.Summary})
	}
	if len(ids) < 2 {
		inquiry.Rule(&f, journal.Rejected, "It does not name two constraints.")
	} else {
		inquiry.Rule(&f, journal.Confirmed, "The constraints that it names stand. That they clash is the agent's reading.")
	}
	return f
}
