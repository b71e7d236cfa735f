// Package search chooses what an iteration builds on. Climbing always builds on the incumbent, and so cannot
// reach a gain whose first step is a loss. The wide search keeps a population of what worked but was not kept.
// It only chooses where to start: whatever comes of that is judged against the incumbent like any other candidate.
package search

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"autoresearch/internal/contract"
	"autoresearch/internal/evidence"
	"autoresearch/internal/journal"
	"autoresearch/internal/verdict/paired"
)

// TestSearchTable in bench shows what a change to these does.
const (
	memory       = 100 // the latest iterations, of which the population is drawn
	combineShare = 0.2 // of the wide iterations
	climbing     = 4.0 // the factor in favour of a member that did better than its own parent
	stuck        = 2 * journal.PivotEvery
)

// Parents returns the one or two iterations for the next to build on, or none for the incumbent.
// It is a function of the journal, so a run that resumes makes the same choice.
func Parents(l *evidence.Ledger) []*journal.Iteration {
	s := l.State
	n := len(s.Iterations) + 1
	if !widens(l.Contract, s.Misses) || n%2 == 1 {
		return nil
	}
	rng := rand.New(rand.NewPCG(uint64(s.Start.Seed), uint64(n)))
	members := population(l)
	if len(members) == 0 {
		return nil
	}
	first := draw(members, rng)
	members = slices.DeleteFunc(members, func(m member) bool { return related(s, m.Iteration, first.Iteration) || m.addsNothingTo(first) })
	if len(members) == 0 || rng.Float64() >= combineShare {
		return []*journal.Iteration{first.Iteration}
	}
	return []*journal.Iteration{first.Iteration, draw(members, rng).Iteration}
}

// widens leaves a command on the incumbent unless asked, since it may not read the brief that tells it otherwise.
func widens(c *contract.Contract, misses int) bool {
	if c.Search == "" {
		return c.Agent.Paid() && misses >= stuck
	}
	return c.Search == contract.Wide && misses >= 2
}

// A member of the population, with its odds of being drawn.
type member struct {
	*journal.Iteration
	weight float64
	leads  []string // the cases on which none does better, and the incumbent worse
}

func (m member) addsNothingTo(other member) bool {
	return len(other.leads) > 0 && !slices.ContainsFunc(m.leads, func(c string) bool { return !slices.Contains(other.leads, c) })
}

// population favours the nearest misses, those on their way up, and those that have not had their turn.
func population(l *evidence.Ledger) (members []member) {
	s := l.State
	for _, it := range s.Done()[max(0, len(s.Done())-memory):] {
		if v := it.Verdict; v.Sound() && v.Status != journal.Keep {
			members = append(members, member{Iteration: it})
		}
	}
	gain := func(it *journal.Iteration) float64 { return l.Flip(*it.Verdict.Delta) }
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Or(cmp.Compare(gain(b.Iteration), gain(a.Iteration)), b.N-a.N) })
	if s.Start.Suite != nil {
		findLeads(l, members)
	}
	for rank := range members {
		m := &members[rank]
		m.weight = (1/float64(rank+3) + float64(len(m.leads))) / float64(1+m.Children)
		if len(m.Begin.Parents) == 1 && gain(m.Iteration) > gain(s.Iteration(m.Begin.Parents[0])) {
			m.weight *= climbing
		}
	}
	return members
}

// findLeads gives each working case to the member that does best on it, if that beats the incumbent.
func findLeads(l *evidence.Ledger, members []member) {
	score := func(it *journal.Iteration, c journal.Case) float64 {
		mean, _ := l.Scores().Mean(paired.Trial{Case: c.ID, Edition: it.Judged.Editions.Of(c)}) // 0 if it was not tried
		return mean
	}
	for _, c := range l.State.Start.Suite.Cases {
		leader, best := -1, score(l.State.Best(), c)
		for i, m := range members {
			if own := score(m.Iteration, c); own > best && c.Set == journal.Verify {
				leader, best = i, own
			}
		}
		if leader >= 0 {
			members[leader].leads = append(members[leader].leads, c.ID)
		}
	}
}

func draw(members []member, rng *rand.Rand) member {
	total := 0.0
	for _, m := range members {
		total += m.weight
	}
	at := total * rng.Float64()
	for _, m := range members {
		if at -= m.weight; at < 0 {
			return m
		}
	}
	return members[0] // by rounding
}

// related reports whether one of the two has the other's changes already, going by their first parents.
func related(s *journal.State, a, b *journal.Iteration) bool {
	if a.N < b.N {
		a, b = b, a
	}
	for a != nil && a.N > b.N && len(a.Begin.Parents) > 0 {
		a = s.Iteration(a.Begin.Parents[0])
	}
	return a == b
}
