package auto

import (
	"slices"

	"autoresearch/internal/intent"
	"autoresearch/internal/journal"
)

// The hops that the rules name.
const (
	plan       = "plan"
	run        = journal.Loop
	analyze    = "analyze" // takes no run of its own
	debug      = "debug"
	fix        = "fix"
	regression = "regression"
	security   = "security"
	probe      = "probe"
	scenario   = "scenario"
	reason     = "reason"
	predict    = "predict"
	ship       = "ship"
)

// An archetype is a kind of goal, and the way to it.
type archetype struct {
	Name, Means string
	Pipeline    []string
	again       string // where the pipeline begins again, once it has run and the goal is not met
	thorough    bool   // it cannot converge before its pipeline has run
}

var archetypes = []archetype{
	{intent.Optimize, "move a number", []string{plan, run, analyze}, run, false},
	{intent.Fix, "mend something that is broken", []string{debug, fix, regression}, debug, false},
	{intent.Harden, "make it more secure", []string{security, fix, security}, security, true},
	{intent.Build, "build something new", []string{plan, fix, regression}, fix, false},
	{intent.Ship, "get it ready to release", []string{probe, debug, fix, regression, ship}, debug, true},
	{intent.Explore, "understand the project, its edge cases or its requirements", []string{probe, scenario, plan}, probe, true},
	{intent.Document, "write or mend docs", []string{"learn"}, "", false},
	{intent.Ideas, "find what to build next", []string{"improve"}, "", false},
	{intent.Decide, "choose between designs", []string{reason}, "", false},
	{intent.Research, "find out something about the world", []string{"research"}, "", false},
}

// archetypeOf returns the zero value for a name that is none.
func archetypeOf(name string) archetype {
	if i := slices.IndexFunc(archetypes, func(a archetype) bool { return a.Name == name }); i >= 0 {
		return archetypes[i]
	}
	return archetype{}
}

func archetypeNames() (names []string) {
	for _, a := range archetypes {
		names = append(names, a.Name)
	}
	return names
}

// once reports whether it is a single hop, with no predicate.
func (a archetype) once() bool { return len(a.Pipeline) == 1 }

// work is the pipeline without the ship gate, which comes only after the predicate holds.
func (a archetype) work() []string {
	return slices.DeleteFunc(slices.Clone(a.Pipeline), func(hop string) bool { return hop == ship })
}
