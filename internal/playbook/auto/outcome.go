package auto

import (
	"encoding/json"
	"fmt"
	"slices"

	"autoresearch/internal/contract"
	"autoresearch/internal/intent"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

func (c *cycle) outcome(a archetype) journal.Outcome {
	m := c.Move
	if m.Ending == "" {
		return journal.Outcome{
			Status: journal.Complete, Summary: fmt.Sprintf("%s; next is %s, since %s", c.standing(), m.Hop, m.Why),
			Findings: c.handOn(c.predicate), Then: []string{m.Hop, journal.Auto}, Gives: c.gives(),
		}
	}
	trouble := "Because"
	if m.Ending == Converged {
		trouble = "Done without"
	}
	o := journal.Outcome{
		Status:  map[string]string{Converged: journal.Converged, Plateau: journal.Saturated, Ceiling: journal.Bounded, Blocked: journal.Failed}[m.Ending],
		Verdict: m.Ending, Summary: fmt.Sprintf("%s after %s: %s", m.Ending, text.Count(c.State.Cycles, "cycle"), m.Why), Ends: m.Ending != Converged,
		Findings: slices.Concat(c.Measured.Failures, c.Open),
		Facts: [][2]string{
			{"Done when", c.predicate.Says}, {"Now", c.standing()}, {"Not shown", c.notShown()}, {trouble, c.Trouble}, {"Analysis", c.Analysis},
			{"Untested", text.List(slices.Concat(c.Untested, c.Gaps), 8)}, {"Unchecked", c.Impact},
		},
	}
	if a.Name == intent.Explore {
		o.Findings = slices.Concat(c.Requirements, c.Advice)
	}
	if c.Revised {
		o.Facts = append(o.Facts, [2]string{"Look at", "the requirements were revised on the way; the report of the last probe has them"})
	}
	if m.Ending == Ceiling {
		o.Facts = append(o.Facts, [2]string{"To go on", "apply what it has, if anything, and give the command again"})
	}
	if m.Ending != Converged {
		o.Lessons = []string{fmt.Sprintf("auto ended as %s, since %s.", m.Ending, m.Why)}
	} else if a.Name == intent.Ship && !slices.Contains(c.Terms.Play.Then, ship) {
		o.Then = []string{ship}
	}
	return o
}

// notShown says where a predicate that holds is less than the goal.
func (c *cycle) notShown() string {
	own, err := contract.Parse(c.predicate.Contract)
	switch {
	case c.Move.Ending != Converged:
	case c.predicate.Archetype == intent.Fix && len(c.Reproductions) == 0:
		return "that this was the fault you meant: debug reproduced nothing, so only the checks that already failed were mended"
	case err == nil && len(own.Guards) == 0 && own.Tests == "" && own.Verify != "" && c.Stable != c.Start.Base.Files:
		return "that the tests still pass: the contract has no guard, so run `regression`"
	}
	return ""
}

func (c *cycle) conclude(o journal.Outcome) (_ journal.Outcome, err error) {
	a := archetypeOf(c.predicate.Archetype)
	o.Config = map[string]any{"archetype": a.Name}
	o.Data, err = json.Marshal(map[string]any{
		"archetype": a.Name, "pipeline": a.Pipeline, "predicate": c.predicate, "cycles": c.State.Cycles, "work_left": c.State.Left, "verdict": o.Verdict,
	})
	return o, err
}
