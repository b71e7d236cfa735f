package auto

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"autoresearch/internal/analysis"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook"
	question "autoresearch/internal/playbook/probe"
	gate "autoresearch/internal/playbook/regression"
	"autoresearch/internal/refuse"
	"autoresearch/internal/results"
	"autoresearch/internal/text"
)

// A cycle is one of the orchestrator's runs.
type cycle struct {
	*playbook.Play
	past
}

// hops is 1 after a hop, and 0 at the start.
func (c *cycle) hops() int {
	if c.hop == nil {
		return 0
	}
	return 1
}

func play(ctx context.Context, p *playbook.Play) (o journal.Outcome, err error) {
	if p.Terms.Play.Pinned == "" {
		return ask(ctx, p)
	}
	c := &cycle{Play: p}
	if c.past, err = recall(p.Project.Dir, p.Start.Chain); err != nil {
		return o, err
	}
	replanned := c.planned() != nil
	c.predicate = pinned(p.Terms)
	a := archetypeOf(c.predicate.Archetype)
	switch err := c.predicate.screen(p.Flags); {
	case err != nil:
		return o, err
	case a.Name == "":
		return o, refuse.Errorf("the run's predicate is damaged\nhint: begin anew with --fresh")
	case a.once():
		return c.conclude(journal.Outcome{Status: journal.Complete, Summary: "A goal of the kind " + a.Name + " is one for " + a.Pipeline[0], Then: a.Pipeline})
	}
	r := c.begin(a, replanned)
	if err := c.read(ctx, &r); err != nil {
		return o, err
	}
	if err := c.weigh(ctx, &r); err != nil {
		return o, err
	}
	if c.hop != nil {
		c.State = c.State.After(c.Move, r)
	} else {
		c.State.Reading, c.State.Best = r, r.Left
	}
	c.memory, err = loop.Step(c.Stage, decideStep, "Choose the next hop", func(step *journal.Step) (memory, error) {
		if c.decide(); (c.hop == nil || replanned) && c.Measured.Unknown != "" {
			c.Move = Move{Ending: Blocked, Why: "the predicate does not run"}
		}
		step.Detail = cmp.Or(c.Move.Hop, c.Move.Ending) + ", since " + c.Move.Why
		return c.memory, nil
	})
	if err != nil {
		return o, err
	}
	return c.conclude(c.outcome(a))
}

// begin sets the memory up, or takes the last hop's handoff into it.
func (c *cycle) begin(a archetype, replanned bool) (r Reading) {
	base := c.Start.Base
	limit, _ := ceiling(c.Flags) // it was vetted
	if c.State.Ceiling = limit; c.hop == nil {
		c.memory = memory{State: State{Archetype: a.Name, Ceiling: limit, Adversarial: c.Flags.On("adversarial")}, Origin: base, Checked: base}
		c.Requirements = []journal.Finding{{ID: "C-1", Type: "constraint", Severity: "medium", Summary: c.Contract.Goal, Advice: true, Status: journal.Assumed, Checks: []string{"It is the goal as it was given."}}}
		if c.predicate.Contract != "" {
			c.State.Step = 1
		}
		return r
	}
	link, verdict := c.Start.Chain.Links[len(c.Start.Chain.Links)-1], ""
	if o := c.hop.Outcome(); o != nil {
		verdict = o.Verdict
	}
	requirements := c.Requirements
	findings := slices.DeleteFunc(slices.Clone(c.Start.Chain.Findings), func(f journal.Finding) bool { return f.Type == "failure" && c.predicate.reviewsOnly() })
	r = Reading{
		Failed: link.Status == journal.Failed || link.Status == journal.Partial, Spent: c.hop.Stop.Reason == journal.StopBudget,
		Grave: c.take(c.Move.Hop, findings), Changed: len(c.hop.Kept) > 0,
		NoBaseline: verdict == gate.Unavailable, Obsolete: verdict == question.Obsolete || c.State.Obsolete && !replanned,
	}
	if r.Unstable = verdict == gate.Unstable; r.Failed {
		c.Trouble, c.Requirements = link.Summary+whyOf(c.hop.Outcome()), requirements
		return r
	}
	switch c.Trouble = ""; {
	case c.Move.For == forCheck, c.Move.Hop == plan && c.Checked.Files == c.hop.Start.Base.Files: // what plan adds is no change of the code
		c.Checked = base
	case c.Move.For == forGaps:
		c.Untested, c.Gaps = append(c.Untested, c.Gaps...), nil
	case c.Move.Hop == security:
		var review struct{ Complete bool }
		if _ = json.Unmarshal(c.hop.Outcome().Data, &review); !review.Complete && !r.Grave { // then it was not
			r.Failed, c.Trouble = true, "the review was incomplete; more --iterations, or a narrower --scope, would finish it"
		} else if review.Complete {
			c.Reviewed = base.Files
		}
	case verdict == gate.Stable:
		c.Stable = base.Files
	}
	c.Revised = c.Revised || verdict == question.Revised
	if replanned {
		c.Gain, c.Measured = nil, measurement{}
	}
	return r
}

// whyOf is the reason that a hop which failed has given, to follow its summary.
func whyOf(o *journal.Outcome) string {
	if o != nil {
		if i := slices.IndexFunc(o.Facts, func(fact [2]string) bool { return fact[0] == playbook.Why }); i >= 0 {
			return ": " + text.Head(o.Facts[i][1], 500)
		}
	}
	return ""
}

// decide asks the rules until they give an ending, or a hop that can be taken.
func (c *cycle) decide() {
	for c.Move = c.State.Next(); c.Move.Ending == ""; c.Move = c.State.Next() {
		r := c.State.Reading
		if c.Move.Hop == analyze {
			c.analyze()
		} else if c.Move.Hop == fix && c.predicate.reviewsOnly() && len(c.Open)+len(c.Reproductions) == 0 { // it would mend what was not asked for
			r.Grave, r.Changed = false, false
		} else if obstacle := c.obstacle(); obstacle != nil {
			if c.Move.For == forGaps {
				c.Untested, c.Gaps = append(c.Untested, c.Gaps...), nil
			}
			c.Trouble, _ = refuse.Split(obstacle.Error())
			r = Reading{Failed: true, Left: r.Left, Holds: r.Holds, Size: r.Size, HighImpact: r.HighImpact, Obsolete: r.Obsolete, Gaps: len(c.Gaps) > 0}
		} else {
			return
		}
		c.State = c.State.After(c.Move, r)
	}
	c.analyze()
}

func (c *cycle) analyze() {
	if last, _ := c.Earlier(run); last != nil { // it can do without
		c.Analysis = analysis.Of(results.FromRun(last)).Advice
	}
}

// obstacle says why the next hop could not begin.
func (c *cycle) obstacle() error {
	if c.Move.Hop == run {
		if now, err := contract.Load(c.Project.Dir); err != nil || now.Source != c.predicate.Contract {
			return fmt.Errorf("%s is no longer the contract that was approved", contract.File)
		}
	}
	link := playbook.Link{Play: journal.Play{Name: c.Move.Hop, Flags: c.Terms.Play.Flags, Handed: c.gives(), Then: []string{journal.Auto}}, From: c.Start.Base}
	link.Chain = journal.Chain{Links: append(slices.Clip(c.Start.Chain.Links), journal.Link{Playbook: journal.Auto}), Findings: c.handOn(c.predicate)}
	_, err := c.Library.Plan(c.Project, link)
	return err
}
