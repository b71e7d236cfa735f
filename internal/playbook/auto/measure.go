package auto

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"autoresearch/internal/diagnose"
	"autoresearch/internal/intent"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	site "autoresearch/internal/plan"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// A measurement is the predicate's commands on one version.
type measurement struct {
	Of       string // that version's files, and the commands
	Unknown  string // why there is no number
	Value    float64
	Reached  bool              // a metric's target
	Failures []journal.Finding // the first few, as advice
}

// batch is the predicate's commands on the run's base, with the reproductions' files if it lacks them.
func (c *cycle) batch() (t loop.Batch, err error) {
	t = loop.Batch{Bench: "bench", Version: c.Start.Base, Commands: slices.Clone(c.predicate.Commands)}
	var files []workspace.File
	for _, f := range c.predicate.reproductions(&c.memory) {
		if why := playbook.Refused(f); why != "" { // it has been read back from a journal
			return t, refuse.Errorf("the reproduction of %s is refused: %s", f.ID, why)
		}
		t.Commands, files = append(t.Commands, journal.Command{Key: "reproduction", Line: f.Reproduction}), append(files, playbook.FilesOf(f)...)
	}
	if files != nil {
		t.Version, err = c.Project.With(t.Version, files, "Add the reproductions")
	}
	return t, err
}

// count runs the checks, unless they have just been run on the same files.
func (c *cycle) count(ctx context.Context) (err error) {
	t, err := c.batch()
	of := fmt.Sprint(t.Version.Files, t.Commands)
	if err != nil || c.Measured.Of == of && c.Measured.Unknown == "" || len(t.Commands) == 0 {
		return err
	}
	c.Measured, err = loop.Step(c.Stage, "measure", "Run the predicate", func(step *journal.Step) (measurement, error) {
		all, err := c.CheckAll(ctx, step, t)
		m, runs := measurement{Of: of}, []diagnose.Run{}
		for _, checked := range all {
			if runs = append(runs, checked.Run()); !playbook.Ran(checked) && checked.Key != "reproduction" {
				m.Unknown = fmt.Sprintf("`%s` %s", checked.Line, checked.Result)
				step.Status, step.Detail = journal.StepFailed, m.Unknown
				return m, nil
			}
		}
		problems := diagnose.Read(runs).Problems
		for i, p := range inquiry.Few(problems, 20) {
			m.Failures = append(m.Failures, journal.Finding{ID: fmt.Sprint("failure-", i+1), Type: "failure", Severity: "high", Summary: c.Secrets.String(text.Clip(p.String(), 500)), Advice: true})
		}
		m.Value, step.Detail = float64(len(problems)), text.Count(len(problems), "failure")
		return m, err
	})
	c.SeenFailing = c.SeenFailing || c.Measured.Value > 0
	return err
}

type silent struct{}

func (silent) Recorded(*journal.State, journal.Event) {}
func (silent) Warn(string)                            {}

// gauge takes a metric from the run that has just measured it. At first it proves that the contract works, as `check` does.
func (c *cycle) gauge(ctx context.Context) (distance float64, err error) {
	p, err := site.MakeFrom(c.Project, journal.Terms{Contract: c.predicate.Contract, Manual: true}, c.Start.Base)
	if err != nil {
		return 0, err
	}
	target := p.Contract.Metric.Target
	switch {
	case c.hop != nil && c.Move.Hop == run && c.hop.Baseline.Verdict != nil:
		c.Measured = measurement{Of: c.predicate.Contract, Value: *c.hop.Best().Verdict.Value, Reached: c.hop.AtTarget()}
		if claim := c.hop.Finish.Claim; claim != nil && claim.Confirmed {
			c.Gain = claim
		}
	case c.Measured.Of != c.predicate.Contract || c.hop != nil && len(c.hop.Kept) > 0:
		c.Measured, err = loop.Step(c.Stage, "measure", "Run the predicate", func(step *journal.Step) (measurement, error) {
			m := measurement{Of: c.predicate.Contract}
			checkup, err := loop.Check(ctx, p, silent{})
			if err != nil {
				m.Unknown = c.Secrets.String(text.Clip(err.Error(), 500))
				step.Status, step.Detail = journal.StepFailed, m.Unknown
				return m, context.Cause(ctx)
			}
			m.Value, step.Detail = checkup.Value, fmt.Sprintf("%s is %s", p.Contract.Metric.Name, text.Number(checkup.Value))
			return m, nil
		})
	}
	switch {
	case target == nil && c.Gain == nil:
		c.Measured.Reached = false
		return 1, err
	case target == nil || c.Measured.Reached:
		c.Measured.Reached = true
		return 0, err
	}
	return math.Abs(c.Measured.Value - target.Value), err
}

// read measures the work that is left, and says whether the predicate holds.
func (c *cycle) read(ctx context.Context, r *Reading) (err error) {
	var left float64
	files := c.Start.Base.Files
	switch kind := c.predicate.Archetype; {
	case c.predicate.Says == "":
		return nil
	case c.predicate.Contract != "":
		left, err = c.gauge(ctx)
		r.Holds = c.Measured.Reached
	case kind == intent.Explore:
		left, r.Holds = float64(max(0, len(archetypeOf(kind).Pipeline)-c.State.Step-c.hops())), true
	case c.predicate.reviewsOnly():
		if c.hop == nil {
			return nil
		}
		flags := journal.Flags{playbook.FailOn.Name: append([]string{"high"}, c.Flags[playbook.FailOn.Name]...)}
		left, r.Holds = float64(len(c.Open)), c.Reviewed == files && !playbook.Fails(flags, c.Open)
	default:
		err = c.count(ctx)
		left = c.Measured.Value + float64(len(c.Open))
		r.Holds = c.Measured.Value == 0 && (c.SeenFailing || kind != intent.Fix) && (c.Stable == files || kind != intent.Ship)
	}
	if r.Left = &left; c.Measured.Unknown != "" {
		r.Left, r.Holds = nil, false
	}
	return err
}

// standing says how much is left, in words.
func (c *cycle) standing() string {
	switch left := c.State.Left; {
	case left == nil:
		return strings.TrimSuffix("the work left is unknown: "+c.Measured.Unknown, ": ")
	case c.predicate.Contract != "":
		return "the metric is " + text.Number(c.Measured.Value)
	case c.predicate.Archetype == intent.Explore:
		return text.Count(int(*left), "step") + " left"
	case c.predicate.reviewsOnly():
		return text.Count(len(c.Open), "open finding") + " left"
	}
	return fmt.Sprintf("%s and %s left", text.Count(int(c.Measured.Value), "failure"), text.Count(len(c.Open), "open finding"))
}
