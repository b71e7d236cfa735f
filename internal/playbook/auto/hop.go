package auto

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/intent"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

// gives returns the flags that make a playbook this hop.
func (c *cycle) gives() journal.Flags {
	on, goal := []string{journal.On}, c.Contract.Goal
	if c.Revised || c.Move.For == forReplan {
		goal += "\nAs the requirements stand now:"
		for _, f := range c.Requirements {
			goal += "\n- " + f.Summary
		}
	}
	flags := journal.Flags{}
	set := func(name string, values ...string) { flags[name] = values }
	rounds := func(n string) { set("iterations", cmp.Or(c.Flags.One("iterations"), n)) }
	switch m, kind := c.Move, c.predicate.Archetype; {
	case m.For == forCheck:
		goal = fmt.Sprintf("Is this change right, and safe to keep? It is high-impact, since %s. It was made for this goal: %s", c.Impact, goal)
		set("iterations", "1")
	case m.For == forRethink:
		goal = fmt.Sprintf("Several attempts have made no progress, and %s. What stands in the way, and what should be tried instead? The goal: %s", c.standing(), goal)
		set("iterations", "1")
	case m.For == forGaps:
		goal = fmt.Sprintf("No test runs these files, which were just changed: %s. Find a fault that the change has made. It was for this goal: %s", strings.Join(c.Gaps, ", "), goal)
		rounds("3")
	case m.For == forDrift:
		flags["from-drift"], flags[journal.Unattended] = on, on
		set("iterations", "1")
	case m.Hop == plan && kind == intent.Optimize && m.For == forReplan:
		flags["replace"] = on
	case m.Hop == plan && kind != intent.Optimize && kind != intent.Explore:
		flags["acceptance"] = on
	case m.Hop == fix && len(c.predicate.Commands) > 0:
		flags = journal.Flags{"verify": nil, "build": {"none"}, "types": {"none"}, "test": {"none"}, "lint": {"none"}}
		for _, command := range c.predicate.Commands {
			if had, known := flags[command.Key]; known {
				flags[command.Key] = append(slices.DeleteFunc(had, func(line string) bool { return line == "none" }), command.Line)
			}
		}
	case kind == intent.Ship && m.Hop == probe:
		flags[journal.Unattended] = on
		rounds("3")
	case kind == intent.Ship && m.Hop == debug:
		goal = "Find a fault that should keep this from being released. The goal: " + goal
		rounds("5")
	case kind == intent.Ship && m.Hop == regression: // what is to be released is the user's work too
		set("base", cmp.Or(c.Flags.One("base"), c.Project.MainBranch("origin"), "HEAD"))
	}
	if c.Move.Hop == fix && c.State.Last.For == forRethink && len(c.Advice) > 0 {
		goal += "\nA panel advises: " + c.Advice[0].Summary
	}
	set("goal", text.Head(goal, 8000))
	return flags
}
