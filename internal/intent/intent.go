// Package intent places a goal, typed in plain English, among ten archetypes.
//
// It goes by the form of each clause: an order by its verb and object, a
// question by whom it is about, a statement by what it complains of or wishes
// for. A wrong archetype costs more than none, so what is vague is not placed.
package intent

import "slices"

// The archetypes.
const (
	Optimize = "optimize-metric"
	Fix      = "fix-broken"
	Harden   = "harden"
	Build    = "build-feature"
	Ship     = "ship-ready"
	Explore  = "explore"
	Document = "document"
	Ideas    = "what-to-build"
	Decide   = "decide-design"
	Research = "research"
)

// Placing is where a goal belongs, and why.
type Placing struct {
	Archetype string   // "" if the rules cannot place it
	Because   string   // the words that decided, for the user: `it begins with "speed up"`
	Near      []string // if unplaced, the archetypes that tied; may be empty
	OneNumber bool     // it is Optimize, and only asks to move one number (not two, and nothing else besides)
}

// Place finds the archetype of a goal.
func Place(goal string) Placing {
	goal, whole := opening(goal)
	if isForeign(goal) {
		return Placing{}
	}
	clauses := split(goal)
	if len(clauses) == 1 && first(leaning, clauses[0].text) != "" {
		return Placing{}
	}
	readings := make([]reading, len(clauses))
	for i, c := range clauses {
		readings[i] = read(c)
	}
	best := strongest(readings)
	if len(best) == 0 || best[0].weight <= guess {
		if signed := strongest(bySigns(clauses)); len(signed) > 0 && !agree(best, signed) {
			best = signed
		}
	}
	switch {
	case len(best) == 0:
		return Placing{}
	case len(best) > 1 || best[0].rival != "":
		return Placing{Near: tied(best)}
	}
	p := Placing{Archetype: best[0].archetype, Because: best[0].because}
	p.OneNumber = p.Archetype == Optimize && whole && oneNumber(clauses, readings)
	return p
}

// agree reports whether the signs bear out the one archetype that the form suggests.
func agree(best, signed []reading) bool {
	return len(best) == 1 && best[0].rival == "" && slices.Contains(tied(signed), best[0].archetype)
}

// covers lists what an archetype's own work takes in: "audit the API and fix
// what you find" is one job, and "add search and cut the bill" is two.
var covers = map[string][]string{
	Optimize: {Explore, Research},
	Fix:      {Explore},
	Harden:   {Explore, Fix},
	Build:    {Explore, Document, Research},
	Ship:     {Explore, Fix, Document},
	Document: {Explore},
	Ideas:    {Explore, Research},
	Decide:   {Explore, Research},
	Research: {Explore},
}

// strongest keeps the weightiest readings that no other covers, one for each archetype.
func strongest(readings []reading) []reading {
	var top []reading
	for _, r := range readings {
		switch {
		case r.archetype == "":
		case len(top) == 0 || r.weight > top[0].weight:
			top = []reading{r}
		case r.weight == top[0].weight && !slices.ContainsFunc(top, func(t reading) bool { return t.archetype == r.archetype }):
			top = append(top, r)
		}
	}
	return slices.DeleteFunc(slices.Clone(top), func(r reading) bool {
		return slices.ContainsFunc(top, func(t reading) bool { return slices.Contains(covers[t.archetype], r.archetype) })
	})
}

func tied(readings []reading) []string {
	var near []string
	for _, r := range readings {
		for _, a := range []string{r.archetype, r.rival} {
			if a != "" && !slices.Contains(near, a) {
				near = append(near, a)
			}
		}
	}
	return near
}
