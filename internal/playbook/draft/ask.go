package draft

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/prompt"
	"autoresearch/internal/scaffold"
	"autoresearch/internal/text"
)

//go:embed schema.json
var schema string

// An answer is the agent's, as schema.json has it.
type answer struct {
	Question                                         string
	Metric, Direction, Target, Verify, Setup         string
	Timed                                            bool
	Guards, Scope, Protect, Link, Files, Assumptions []string
}

type exchange struct{ Question, Answer string }

// mostQuestions is how many the user may be asked.
const mostQuestions = 2

// A turn is what one call of the agent came to.
type turn struct {
	Question string
	Draft    *draft
	Trouble  string
	Silent   bool // it gave no valid answer, though asked again
}

// ask has the agent write draft n, given the one before and why that failed. A draft that is unfit to try comes with its trouble.
func (w *drafting) ask(ctx context.Context, n int, before *draft, trouble string) (_ *draft, _ string, silent bool, err error) {
	for {
		asked := len(w.said)
		t, err := loop.Step(w.Stage, fmt.Sprintf("draft-%d.%d", n, asked), "Ask the agent for a draft", func(step *journal.Step) (turn, error) {
			return w.call(ctx, step, n, before, trouble)
		})
		if err != nil || t.Question == "" {
			if err == nil && t.Trouble == "" { // again, since it may have been read back from the journal
				t.Trouble = w.screen(*t.Draft)
			}
			return t.Draft, t.Trouble, t.Silent, err
		}
		said, err := loop.Step(w.Stage, fmt.Sprint("question-", asked+1), "Ask the user", func(step *journal.Step) (string, error) {
			if step.Detail = t.Question; w.Person == nil {
				return "", nil
			}
			return w.Secrets.String(w.Person.Ask(ctx, t.Question, "leaves it to the agent")), context.Cause(ctx)
		})
		if w.said = append(w.said, exchange{t.Question, said}); err != nil {
			return nil, "", false, err
		}
	}
}

func (w *drafting) call(ctx context.Context, step *journal.Step, n int, before *draft, trouble string) (t turn, err error) {
	mayAsk, flags := w.Person != nil && len(w.said) < mostQuestions, w.Play.Flags
	page := prompt.Data{
		"Goal": flags.One("goal"), "Found": w.Found, "Said": w.said, "MayAsk": mayAsk, "Trouble": trouble, "Findings": w.findings, "Before": "",
		"Given": journal.Flags{"metric": flags["metric"], "direction": flags["direction"], "target": flags["target"], "verify": flags["verify"],
			"scope": flags["scope"], "guard": flags["guard"], "setup": flags["setup"]}.Spell(),
	}
	q := loop.Question{Role: "planner", Advised: true, Attempt: n, Schema: schema, Version: w.Start.Base, Writes: true}
	if before != nil {
		if c, err := scaffold.Contract(before.Answers); err == nil {
			page["Before"] = c.Source
		}
		if len(before.Files) > 0 {
			if q.Version, err = w.Play.Project.With(q.Version, before.Files, "Add what the last draft measured with"); err != nil {
				return t, err
			}
		}
	}
	if q.Brief, err = w.Prompts.Render(q.Role, page); err != nil {
		return t, err
	}
	reply, err := w.Ask(ctx, step, q)
	if err != nil || reply.Failure != "" {
		return turn{Trouble: reply.Failure, Silent: true}, err
	}
	var a answer
	if err := json.Unmarshal([]byte(w.Secrets.String(string(reply.JSON))), &a); err != nil {
		return t, err
	}
	if a.Verify == "" && a.Question != "" && mayAsk {
		step.Detail = "it has a question"
		return turn{Question: text.Clip(a.Question, 500)}, nil
	}
	t.Draft, t.Trouble = w.vet(a, before, reply.Changes)
	if step.Detail = t.Draft.Verify; t.Trouble != "" {
		step.Status, step.Detail = journal.StepFailed, t.Trouble
	}
	return t, nil
}
