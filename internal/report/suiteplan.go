package report

import (
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/cases"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// describeSuite adds to a plan its skills, its cases and where its baseline comes from.
func describeSuite(facts rows, p *plan.Plan) {
	if p.Suite == nil {
		return
	}
	var skills []string
	for _, s := range p.Version.Skills {
		line := fmt.Sprintf("%s, about %s", s.Path, text.Count(s.Tokens(), "token"))
		if len(s.Files) == 0 {
			line = s.Path + ", which is still to be written"
		} else if slices.ContainsFunc(p.Seeds, func(f workspace.File) bool { return strings.HasPrefix(f.Path, s.Path+"/") }) {
			line += ", copied from " + s.Seed
		}
		if s.Target != nil {
			line += ", until it is " + s.Target.String()
		}
		skills = append(skills, line)
	}
	facts.add("Skills", strings.Join(skills, "\n"))
	facts.add("Criteria", describeCriteria(p.Contract))
	facts.add("Cases", describeCases(p))
	facts.add("Checks run", strings.Join(p.Suite.Commands(), "\n"))
	if !p.Resumes && p.Comparing == nil {
		facts.add("Baseline", describeBaseline(p))
	}
}

func describeCriteria(c *contract.Contract) string {
	var lines []string
	for _, criterion := range c.Suite.Criteria {
		lines = append(lines, fmt.Sprintf("%s (%g)", criterion.Text, criterion.Max))
	}
	return strings.Join(lines, "\n")
}

func describeCases(p *plan.Plan) string {
	s := p.Suite
	in := func(set string) int { return s.Count(func(c *cases.Case) bool { return c.Set == set }) }
	triggers := s.Count(func(c *cases.Case) bool { return c.Trigger != nil })
	switch {
	case len(p.Version.Skills) == 0:
		return ""
	case p.Comparing != nil:
		return fmt.Sprintf("%d, each %d times with its skill and as often without", len(s.Cases)-triggers, p.Comparing.Repeats)
	}
	line := fmt.Sprintf("%d working, %d holdout, %d final", in(journal.Verify), in(journal.Holdout), in(journal.Final))
	if triggers > 0 {
		line += fmt.Sprintf("; %d of them are triggers", triggers)
	}
	switch {
	case s.Split:
		line += "\nnone gave a split, so they were split by their names, the same way each time"
	case in(journal.Holdout)+in(journal.Final) == 0:
		line += "\nwith too few to split, or none marked final, " + seenCases
	}
	return line
}

const seenCases = "the claim rests on cases that the researcher saw"

func describeBaseline(p *plan.Plan) string {
	known := map[string]bool{}
	for _, s := range p.Known {
		known[s.Case] = true
	}
	share := fmt.Sprintf("%d of %s", len(known), text.Count(p.Suite.Count(func(c *cases.Case) bool { return c.Set == journal.Verify }), "working case"))
	switch {
	case len(known) == 0:
		return "measured now"
	case p.Known[0].Imported:
		return fmt.Sprintf("imported from %s, for %s; a candidate is still held against fresh scores", p.Contract.Suite.Baseline, share)
	}
	return fmt.Sprintf("reused from the run %s, for %s, since skill, cases and models are the same", p.Known[0].From, share)
}
