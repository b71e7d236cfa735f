package doccheck

import (
	"fmt"
	"strings"

	"autoresearch/internal/text"
)

// Harm says how a change makes the docs worse, or only makes them look better; "" if it does neither.
func Harm(before, after *Report) string {
	for _, name := range before.Pages {
		was, is := before.pages[name], after.pages[name]
		if is == nil {
			return "it deletes or empties " + name
		}
		_, saidBefore := was.said()
		_, saidAfter := is.said()
		if 3*saidAfter < 2*saidBefore || 4*len(is.truths) < 3*len(was.truths) || is.claims == 0 && was.claims > 0 {
			return "it drops too much of what " + name + " says; correct what is wrong, and keep the rest"
		}
	}
	had := map[[3]string]int{}
	for _, p := range before.Problems {
		if had[p.identity()]++; p.subject == "" || had[p.identity()] > 1 {
			continue
		}
		if was, is := before.pages[p.File].bare, after.pages[p.File].bare; is != was && strings.Count(is, p.subject) > strings.Count(was, p.subject) {
			return fmt.Sprintf("%s still names %s, only where it is not checked", p.File, p.subject)
		}
	}
	var added []string
	for _, p := range after.Problems {
		if had[p.identity()]--; had[p.identity()] < 0 {
			added = append(added, p.String())
		}
	}
	if added != nil {
		return "it adds " + text.Count(len(added), "problem") + ": " + text.List(added, 8)
	}
	return ""
}

func (p Problem) identity() [3]string { return [3]string{p.Kind, p.File, p.subject} }

// Grows reports whether a change adds a paragraph's worth of prose, and something that was seen to be true.
func Grows(before, after *Report) bool {
	words, truths := 0, 0
	for sign, r := range map[int]*Report{-1: before, 1: after} {
		for _, p := range r.pages {
			_, said := p.said()
			words, truths = words+sign*said, truths+sign*len(p.truths)
		}
	}
	return words >= leastInPage && truths > 0
}
