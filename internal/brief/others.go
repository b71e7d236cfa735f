package brief

import (
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

const othersSize = 2400

// Agents that begin from the same brief mostly have the same idea, so each is sent its own way. The first is left free.
var (
	codeDirections = []string{
		"the most promising change",
		"another algorithm, model or data structure",
		"work, or code, that need not be there at all",
		"sizes, rates, thresholds and other constants",
		"a part of the scope that no attempt has touched",
		"how data is represented, ordered or stored",
		"the special cases, and the inputs that fare worst",
		"a bold change that may well fail",
	}
	textDirections = []string{
		"the most promising change",
		"the second largest gap",
		"what can be cut, or said in fewer words",
		"a worked example, or a template",
		"the order of the steps, and what is checked at the end",
		"the reasons behind the rules, and where two rules pull apart",
		"the unusual requests and inputs",
		"a rewrite from another angle",
	}
)

// Direction returns one for the next iteration that no agent in flight has. All but the first take turns.
func Direction(s *journal.State, parallel int) int {
	taken := func(d int) bool {
		return slices.ContainsFunc(s.Open(), func(it *journal.Iteration) bool { return it.Begin.Direction == d })
	}
	if parallel == 1 || !taken(0) {
		return 0
	}
	others := max(len(codeDirections), parallel, len(s.Open())+1) - 1
	d := max(0, len(s.Iterations)-1) % others
	for taken(1 + d) {
		d = (d + 1) % others
	}
	return 1 + d
}

func (w *Writer) heading(it *journal.Iteration) string {
	if w.Contract.Docs() != nil { // each is given the problems in an order of its own
		return "what mends the first problem in the list"
	}
	directions := codeDirections
	if w.Contract.Judged() || w.Contract.Votes {
		directions = textDirections
	}
	d := max(0, it.Begin.Direction)
	if rank := d/len(directions) + 1; rank > 1 {
		return fmt.Sprintf("%s (list the ideas of this kind, best first, and take number %d)", directions[d%len(directions)], rank)
	}
	return directions[d]
}

func (w *Writer) direction(it *journal.Iteration) string {
	if it.Begin.Direction == 0 {
		return ""
	}
	return "\n\nOther agents are at work, each in a direction of its own. Unless it has nothing to offer here, yours is: " + w.heading(it) + "."
}

// others lists the iterations in flight beside this one, first those whose idea is known.
func (w *Writer) others(it *journal.Iteration) string {
	var proposed, thinking []string
	for _, other := range w.State.Open() {
		switch {
		case other == it:
		case len(other.Attempts) > 0:
			a := other.Attempts[0]
			proposed = append(proposed, fmt.Sprintf("%d. in %s: %s", other.N, text.Head(text.List(a.Changed, 2), 80), text.Head(a.Hypothesis, 160)))
		case len(other.Begin.Parents) > 0:
			thinking = append(thinking, fmt.Sprintf("%d. building on iteration %d", other.N, other.Begin.Parents[0]))
		default:
			thinking = append(thinking, fmt.Sprintf("%d. looking for %s", other.N, w.heading(other)))
		}
	}
	return text.Head(strings.Join(append(proposed, thinking...), "\n"), othersSize)
}

// parents tells an agent that its folder does not hold the incumbent, and what to make of that.
func (w *Writer) parents(it *journal.Iteration) (advice string, described []string, err error) {
	for _, n := range it.Begin.Parents {
		parent, err := w.describe(w.State.Iteration(n))
		if err != nil {
			return "", nil, err
		}
		described = append(described, parent)
	}
	switch parents := it.Begin.Parents; {
	case len(parents) == 1:
		advice = fmt.Sprintf("BUILD ON A NEAR MISS. The folder has the changes of iteration %d, which was not kept. "+
			"It may be the first step of a gain: find what it still lacks, and add that. Do not undo it.", parents[0])
	case it.Begin.Apart:
		advice = fmt.Sprintf("COMBINE. The folder has the changes of iteration %d. Those of iteration %d touch the same lines: bring in what is good in them.", parents[0], parents[1])
	default:
		advice = fmt.Sprintf("COMBINE. The folder has the changes of iterations %d and %d, which were not kept alone. "+
			"Make them work together; if they already do, change nothing.", parents[0], parents[1])
	}
	return advice + " `git diff` shows them. The whole is measured against the best so far.", described, nil
}
