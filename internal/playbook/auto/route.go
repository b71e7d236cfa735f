package auto

import (
	"fmt"
	"slices"

	"autoresearch/internal/contract"
	"autoresearch/internal/intent"
)

// How a run ends.
const (
	Converged = "CONVERGED"
	Plateau   = "PLATEAU"
	Blocked   = "BLOCKED"
	Ceiling   = "CEILING"
)

// In cycles.
const (
	usualCeiling = 50
	plateauAfter = 5
	blindAfter   = 3
	driftAfter   = 8
)

// A State is all that the choice of the next hop depends on. This file sees nothing else: no disk, no clock and no model.
type State struct {
	Archetype   string
	Ceiling     int // or contract.Unlimited
	Adversarial bool

	Cycles int
	Last   Move
	Reading
	Step     int      // in the pipeline, of the hop that is due
	Ran      bool     // the pipeline has been gone through
	Gated    bool     // regression has seen this version
	Best     *float64 // the least work left so far
	BestSize int
	Flat     int // measured cycles since the last progress
	Blind    int // cycles in a row in which the work left was unknown
	Advanced int // cycles of progress since the requirements were last confirmed
}

// A Reading is what the last hop handed over, and what was measured after it.
type Reading struct {
	Failed, Spent        bool
	Grave                bool // errors, or critical or high findings
	Unstable, NoBaseline bool
	Obsolete             bool // the requirements are

	Left       *float64 // nil if it is unknown
	Holds      bool
	Changed    bool // the hop changed files
	Size       int  // lines of code, against the start
	Gaps       bool // there is changed code that no test ran, and that debug has not been told of
	HighImpact bool // and it has not been checked independently
}

// A Move is the next hop, or else an ending.
type Move struct {
	Hop, Ending string
	For         purpose
	Why         string
}

// A purpose says why a hop is taken, where that changes what it is asked.
type purpose string

const (
	inPipeline purpose = ""
	forGaps    purpose = "gaps"
	forCheck   purpose = "check"
	forDrift   purpose = "drift"
	forReplan  purpose = "replan"
	forRethink purpose = "rethink"
)

// Next is the rules, of which the first that matches wins.
func (s State) Next() Move {
	move := s.onward()
	if limit, reached := s.limit(); reached && move.Ending != Converged {
		return limit
	}
	return move
}

// limit is rule 1.
func (s State) limit() (Move, bool) {
	switch {
	case s.Spent:
		return Move{Ending: Ceiling, Why: "the budget is spent"}, true
	case s.Ceiling != contract.Unlimited && s.Cycles >= s.Ceiling:
		return Move{Ending: Ceiling, Why: "it has taken as many as --max-cycles allows"}, true
	case s.Failed && !s.canDoWithout(s.Last):
		return Move{Ending: Blocked, Why: s.Last.Hop + " failed, and there is no way round it"}, true
	case s.Archetype == intent.Fix && s.Last.Hop == debug && !s.Holds && s.Left != nil && *s.Left == 0:
		return Move{Ending: Blocked, Why: "no check fails, and debug could not reproduce the symptom"}, true
	case s.Blind >= blindAfter:
		return Move{Ending: Blocked, Why: fmt.Sprintf("the work left could not be measured %d times running", s.Blind)}, true
	case s.Flat >= plateauAfter && s.Ceiling == contract.Unlimited:
		return Move{Hop: reason, For: forRethink, Why: fmt.Sprintf("%d cycles brought no progress, and the run has no limit", s.Flat)}, true
	case s.Flat >= plateauAfter:
		return Move{Ending: Plateau, Why: fmt.Sprintf("%d measured cycles brought no progress", s.Flat)}, true
	}
	return Move{}, false
}

// canDoWithout is true of the hops that only inform.
func (s State) canDoWithout(m Move) bool {
	switch m.Hop {
	case debug, analyze:
		return true
	case probe, scenario:
		return s.Archetype != intent.Explore
	case plan:
		return s.Archetype == intent.Explore
	case regression:
		return s.Archetype != intent.Ship
	}
	return m.For == forRethink
}

// onward is rules 2 to 6.
func (s State) onward() Move {
	a := archetypeOf(s.Archetype)
	switch work := a.work(); {
	case s.Grave:
		return Move{Hop: fix, Why: s.Last.Hop + " left errors or grave findings"}
	case s.Unstable:
		return Move{Hop: regression, Why: "the gate said UNSTABLE, and named nothing to mend"}
	case s.NoBaseline:
		return Move{Hop: debug, Why: "the base could not be run"}
	case s.Gaps:
		return Move{Hop: debug, For: forGaps, Why: "no test ran some of the changed code"}
	case s.HighImpact && s.Adversarial:
		return Move{Hop: predict, For: forCheck, Why: "a high-impact change has not been checked independently"}
	case s.HighImpact:
		return Move{Hop: reason, For: forCheck, Why: "a high-impact change has not been checked independently"}
	case s.Obsolete:
		return Move{Hop: plan, For: forReplan, Why: "the requirements are obsolete"}
	case s.Advanced >= driftAfter:
		return Move{Hop: probe, For: forDrift, Why: fmt.Sprintf("%d cycles of progress have passed since the requirements were confirmed", s.Advanced)}
	case s.Holds && (s.Ran || !a.thorough) && (!s.Failed || s.canDoWithout(s.Last)):
		return Move{Ending: Converged, Why: "the predicate holds"}
	case s.Step < len(work):
		return Move{Hop: work[s.Step], Why: "it is next in the pipeline"}
	case !s.Gated:
		return Move{Hop: regression, Why: "the pipeline has run, and the predicate does not hold"}
	}
	return Move{Hop: a.again, Why: "the gate has seen this version, so the pipeline begins again"}
}

// After returns the state once a hop has been taken.
func (s State) After(m Move, r Reading) State {
	a := archetypeOf(s.Archetype)
	work, firstPass := a.work(), !s.Ran
	if m.Hop == a.again && m.For == inPipeline && s.Step == len(work) {
		s.Step = slices.Index(work, m.Hop)
	}
	switch after := slices.Index(work, m.Hop) + 1; {
	case m.For == forReplan: // the new predicate is measured on a scale of its own
		s.Best, s.Flat, s.Step = nil, 0, min(s.Step, max(1, slices.Index(work, fix)))
	case m.For == inPipeline && s.Step < len(work) && m.Hop == work[s.Step]:
		s.Step++
	case m.Hop == fix && after > 0: // what follows a fix has to see its result
		s.Step = min(s.Step, after)
	}
	s.Last, s.Ran = m, s.Ran || s.Step == len(work)
	if m.Hop == analyze {
		return s
	}
	s.Cycles, s.Reading, s.Gated = s.Cycles+1, r, m.Hop == regression || s.Gated && !r.Changed
	if m.Hop == probe {
		s.Advanced = 0
	}
	if m.For == forRethink {
		s.Flat = -1 // this cycle is none of the next five
	}
	if r.Left == nil {
		s.Blind++
		return s
	}
	switch s.Blind = 0; {
	case s.Best == nil, firstPass && *r.Left > *s.Best && !r.Changed: // it has found out how much there is
		s.Best, s.BestSize, s.Flat = r.Left, r.Size, max(0, s.Flat)
	case *r.Left < *s.Best, *r.Left == *s.Best && r.Size < s.BestSize: // equal and simpler is progress too
		s.Best, s.BestSize, s.Flat, s.Advanced = r.Left, r.Size, 0, s.Advanced+1
	default:
		s.Flat++
	}
	return s
}
