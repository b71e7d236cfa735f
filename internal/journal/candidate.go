package journal

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// PivotEvery is how many iterations without a keep call for a change of direction.
const PivotEvery = 5

// Next returns the iteration that would begin now, without beginning it.
func (s *State) Next() *Iteration {
	// Several verdicts may come between two beginnings, and a pivot must not fall between them.
	it := &Iteration{N: len(s.Iterations) + 1, Misses: s.Misses, Pivots: s.Misses/PivotEvery > s.pivots}
	s.face(it)
	return it
}

// face sets the iteration against the incumbent.
func (s *State) face(it *Iteration) {
	it.Incumbent, it.Base = s.Best(), s.Best().Version()
	it.Anchor, it.Rival, it.Anchored = s.anchor.Version.Files, s.Best().Judged.Editions, s.anchor.Editions
}

func (s *State) begin(e Event) error {
	it := s.Next()
	if e.N != it.N {
		return fmt.Errorf("iteration %d cannot follow iteration %d", e.N, len(s.Iterations))
	}
	for _, n := range e.Begin.Parents {
		parent := s.Iteration(n)
		if parent == nil || parent.Verdict == nil || !parent.Verdict.Sound() {
			return fmt.Errorf("iteration %d cannot build on iteration %d", e.N, n)
		}
		parent.Children++
	}
	it.Begin, s.pivots = *e.Begin, s.Misses/PivotEvery
	s.Iterations, s.open = append(s.Iterations, it), append(s.open, it)
	return nil
}

func (s *State) applyToCandidate(e Event) error {
	it := s.Iteration(e.N)
	switch {
	case it == nil:
		return fmt.Errorf("iteration %d has not begun", e.N)
	case e.N > 0 && it.Verdict != nil:
		return fmt.Errorf("iteration %d has ended", e.N)
	case e.Call != nil:
		s.Spending.call(e.Call, it)
		return nil
	case e.Proposal != nil:
		s.propose(it, e.Proposal, e.Time)
		return nil
	}
	a := it.attempt(e.Attempt)
	switch {
	case e.Verdict != nil && (a != nil || e.Verdict.Status == HookBlocked):
		it.Verdict, it.Judged, it.Time, it.Terms = e.Verdict, a, e.Time, s.terms
		return s.close(it)
	case a == nil:
		return fmt.Errorf("iteration %d has no attempt %d", e.N, e.Attempt)
	case e.Rematch != nil:
		s.face(it)
		a.Candidate, a.Conflicts, a.Won = e.Rematch.Candidate, e.Rematch.Conflicts, e.Rematch.Won
		a.Samples, a.Sealed, a.Scores, a.Guard, a.Lane = nil, nil, nil, nil, NoLane
	case e.Setback != nil:
		a.Setback, s.Trials.Pass = e.Setback, nil
	case e.Job != nil:
		s.Lane(e.Lane).workFor(e, a)
	case e.Guard != nil:
		s.Lane(e.Lane).workFor(e, a)
		a.Guard = e.Guard
	case e.Sample != nil:
		return s.sample(e, a)
	case s.Start.Suite == nil:
		return errors.New("a run without cases has no trials")
	default:
		s.Lane(0).Latest, s.Lane(0).N, a.Lane = a, e.N, 0
		return s.applyToCase(e, a)
	}
	return nil
}

func (s *State) propose(it *Iteration, p *Proposal, at time.Time) {
	a := &Attempt{Number: len(it.Attempts) + 1, Proposal: *p, Proposed: p.Version, On: it.Incumbent, Time: at, Lane: NoLane}
	for _, n := range it.Begin.Parents {
		if parent := s.Iteration(n); it.Begin.Behind {
			a.behind = cmp.Or(a.behind, parent.Judged.Undoes(), parent.Incumbent)
		} else {
			a.behind = cmp.Or(a.behind, parent.Judged.Undoes())
		}
	}
	for _, earlier := range it.Attempts {
		a.behind = cmp.Or(a.behind, earlier.Undoes())
	}
	it.Attempts = append(it.Attempts, a)
	for _, note := range p.Notes {
		if !slices.Contains(s.Notes[max(0, len(s.Notes)-8):], note) {
			s.Notes = append(s.Notes, note)
		}
	}
	if !s.Terms.Manual {
		s.Spending.end(taskOf("", it.N), Researcher, it)
	}
	if p.AgentFailed() {
		s.AgentFailures, s.AgentFailure = s.AgentFailures+1, a
	} else {
		s.AgentFailures = 0
	}
}

func (s *State) sample(e Event, a *Attempt) error {
	sample := e.Sample
	if (sample.Value == nil) == (sample.Failure == nil) {
		return errors.New("a sample has a value or a failure")
	}
	if n := len(s.Samples); n > 0 && maps.Equal(sample.Prints, s.Samples[n-1].Prints) {
		sample.Prints = s.Samples[n-1].Prints // a map for each would be a third of a long run's memory
	}
	s.Samples, sample.Lane = append(s.Samples, sample), e.Lane
	s.Lane(e.Lane).workFor(e, a)
	s.Lane(e.Lane).place(sample)
	switch {
	case sample.For == ForHealth:
	case sample.For == ForLane:
		s.Levels = append(s.Levels, sample)
	case sample.For == ForClaim:
		s.ClaimSamples = append(s.ClaimSamples, sample)
	case sample.For == ForTarget:
		s.TargetSamples = append(s.TargetSamples, sample)
	case sample.Set == Verify:
		a.Samples = append(a.Samples, sample)
	default:
		a.Sealed = append(a.Sealed, sample)
	}
	return nil
}

func (s *State) close(it *Iteration) error {
	v := it.Verdict
	if v.Value == nil && (it.N == 0 || v.Status == Keep || v.Delta != nil) {
		return errors.New("a baseline, a keep or a change in the metric has a value")
	}
	if v.Value != nil && v.Delta == nil && it.N > 0 {
		if it.Incumbent.Verdict == nil {
			return errors.New("an iteration has a value before the baseline does")
		}
		v.Delta = new(*v.Value - *it.Incumbent.Verdict.Value)
	}
	if it.Judged == s.Lane(0).Latest { // else the pass is another iteration's
		s.Trials.Pass = nil
	}
	if it.N == 0 {
		return nil
	}
	// A new slice, since a caller may be ranging over the old one.
	s.open = slices.DeleteFunc(slices.Clone(s.open), func(other *Iteration) bool { return other == it })
	s.done = append(s.done, it)
	it.Order = s.Ended()
	for _, a := range it.Attempts {
		if _, seen := s.Tried[a.Version.Files]; !seen && a.Measured() {
			s.Tried[a.Version.Files] = it.N
		}
	}
	s.Tally[v.Outcome()]++
	s.sinceKeep = s.sinceKeep.Plus(it.Spend)
	if s.Misses++; v.Status == Keep {
		s.Kept, s.Misses, s.pivots, s.Target, s.TargetSamples = append(s.Kept, it), 0, 0, nil, nil
		it.WithMisses, s.sinceKeep = s.sinceKeep, Sum{}
	}
	if v.Reason == Better {
		s.anchor = it.Judged
	}
	if s.Terms.Manual && v.Status != Keep && it.Version().Commit != "" {
		s.ToUndo = it
	}
	if it.Judged.Measured() { // else it says nothing of the set-up
		lane := s.Lane(it.Judged.Lane)
		if lane.Failures = append(lane.Failures, it); !v.Failed() {
			lane.Failures = nil
		}
	}
	return nil
}
