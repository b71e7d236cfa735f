package draft

import (
	"context"
	"fmt"
	"math"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/plan"
	"autoresearch/internal/refuse"
	"autoresearch/internal/scaffold"
	"autoresearch/internal/text"
)

// A checkup is what `check` finds of a draft.
type checkup struct {
	loop.Checkup
	Warnings []string
	Trouble  string // "" if it works
}

func (t *checkup) Recorded(*journal.State, journal.Event) {}
func (t *checkup) Warn(message string)                    { t.Warnings = append(t.Warnings, message) }

// noisy is the share of the metric beyond which few real gains could be told from luck.
const noisy = 0.2

// try really runs a draft's commands, on the project with the draft's files.
func (w *drafting) try(ctx context.Context, n int, d draft) (checkup, error) {
	return loop.Step(w.Stage, fmt.Sprint("try-", n), "Try the draft", func(step *journal.Step) (t checkup, err error) {
		p, fault := w.planOf(d)
		if fault == nil && !p.Confined() && n > 0 { // nothing else stands between a model's commands and the machine
			if err := w.Trust(ctx, p); err != nil {
				return t, err
			}
		}
		var found *loop.Checkup
		if fault == nil {
			found, fault = loop.Check(ctx, p, &t)
		}
		switch {
		case ctx.Err() != nil:
			return t, context.Cause(ctx)
		case fault != nil:
			t.Trouble = w.Secrets.String(text.Ends(text.Plain(fault.Error()), 4000))
		case found.Blind:
			t.Trouble = "verify gave its usual number when every file in scope was broken, so it does not measure them"
		default:
			t.Checkup, step.Detail = *found, fmt.Sprintf("%s is %s", d.Metric, text.Number(found.Value))
			if target := p.Contract.Metric.Target; target != nil && target.Holds(t.Value) {
				t.Warn("the target is already met")
			} else if t.Detectable > noisy*math.Abs(t.Value) {
				t.Warn("it is so noisy that only large gains will show; a longer measurement would help")
			}
			return t, nil
		}
		what, _ := refuse.Split(t.Trouble)
		step.Status, step.Detail = journal.StepFailed, text.Clip(what, 300)
		return t, nil
	})
}

func (w *drafting) planOf(d draft) (*plan.Plan, error) {
	c, err := scaffold.Contract(d.Answers)
	if err != nil {
		return nil, err
	}
	version := w.Start.Base
	if len(d.Files) > 0 {
		if version, err = w.Play.Project.With(version, d.Files, "Add what the draft measures with"); err != nil {
			return nil, err
		}
	}
	return plan.MakeFrom(w.Play.Project, journal.Terms{Contract: c.Source, Prompts: w.Terms.Prompts, Manual: true}, version)
}
