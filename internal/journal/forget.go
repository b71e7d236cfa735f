package journal

import "slices"

// What a State still has after Forget. No brief, search or report looks further back.
const (
	iterationsAtHand = 300
	samplesAtHand    = 300
	notesAtHand      = 300
)

// Forgotten counts what has been dropped from the front of Done and of Samples.
type Forgotten struct{ Done, Samples int }

// Forget lets go of the misses, samples and notes of long ago, so that the process that
// holds a run needs no more memory as the run grows. The baseline and the keeps stay.
func (s *State) Forget() {
	s.done, s.Samples, s.Notes = latest(s.done, iterationsAtHand, &s.Forgotten.Done), latest(s.Samples, samplesAtHand, &s.Forgotten.Samples), latest(s.Notes, notesAtHand, new(0))
	needed := map[int]bool{}
	for _, it := range slices.Concat(s.Kept, s.done, s.open) {
		needed[it.N] = true
		for _, n := range it.Begin.Parents {
			needed[n] = true
		}
	}
	for i := range s.Iterations {
		if !needed[i+1] {
			s.Iterations[i] = nil
		}
	}
}

// latest copies the last n, so that the array with the others can be freed, and adds those to dropped.
func latest[T any](all []T, n int, dropped *int) []T {
	cut := max(0, len(all)-n)
	*dropped += cut
	return slices.Clone(all[cut:])
}

// Whole returns s or, if that has forgotten anything, the run read afresh.
func (s *State) Whole() (*State, error) {
	if s.Forgotten == (Forgotten{}) {
		return s, nil
	}
	return Read(s.Dir)
}
