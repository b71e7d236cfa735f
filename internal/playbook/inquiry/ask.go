package inquiry

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"autoresearch/internal/agent"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/prompt"
	"autoresearch/internal/text"
)

// A Call is a question for a fresh agent. Its role names its prompt. Unless it is Bare, the agent has a copy of the project to read.
type Call struct {
	Key, Title string
	loop.Question
	Data prompt.Data
}

// mostFailures is how many calls in a row may fail before that interrupts the run.
const mostFailures = 3

// Ask returns an answer of the form of A, or nil if the agent gave none. A resume has it from the journal.
func Ask[A any](ctx context.Context, q *Inquiry, c Call) (*A, error) {
	return AskFor(ctx, q, c, func(a A, _ loop.Answer) A { return a })
}

// AskFor is Ask for a playbook that keeps something else than the answer as it was given.
func AskFor[A, R any](ctx context.Context, q *Inquiry, c Call, take func(A, loop.Answer) R) (*R, error) {
	return loop.Step(q.Stage, c.Key, c.Title, func(step *journal.Step) (_ *R, err error) {
		c.Schema, c.Version = agent.SchemaOf[A](), q.Start.Base
		if c.Brief, err = q.Prompts.Render(c.Role, c.Data); err != nil {
			return nil, err
		}
		answer, err := q.Ask(ctx, step, c.Question)
		if err != nil {
			return nil, err
		}
		var a A
		if answer.Failure == "" {
			if err := json.Unmarshal([]byte(q.Secrets.String(string(answer.JSON))), &a); err != nil { // such as 1.0 for an integer
				answer.Failure = "its answer cannot be read: " + err.Error()
			}
		}
		if answer.Failure == "" {
			if q.failures.Store(0); len(answer.Queries) > 0 {
				step.Detail = "it searched for " + strings.Join(answer.Queries, "; ")
			}
			return new(take(a, answer)), nil
		}
		if step.Status, step.Detail = journal.StepFailed, answer.Failure; q.failures.Add(1) >= mostFailures {
			return nil, fmt.Errorf("the agent failed %d times in a row: %s\nhint: see %s; once it is mended, the same command resumes", mostFailures, answer.Failure, q.Path(step.Log))
		}
		return nil, nil
	})
}

// Known lists findings for a brief, a line each. If they are too many, the oldest give way.
func Known(findings []journal.Finding) string {
	var b strings.Builder
	for _, f := range findings {
		if f.Status == Duplicate {
			continue
		}
		fmt.Fprintf(&b, "%s (%s) %s", f.ID, f.Status, text.Line(f.FileLine+" "+text.Head(f.Summary, 240)))
		if !f.Stands() && len(f.Checks) > 0 {
			b.WriteString(" Why: " + text.Head(f.Checks[len(f.Checks)-1], 300))
		}
		b.WriteByte('\n')
	}
	return text.Tail(b.String(), 16_000)
}

// Few returns at most so many of what an agent listed.
func Few[T any](all []T, most int) []T { return all[:min(len(all), most)] }
