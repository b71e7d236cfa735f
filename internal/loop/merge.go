package loop

import (
	"fmt"

	"autoresearch/internal/journal"
	"autoresearch/internal/search"
)

// rematch sets an attempt that was made from an older incumbent against the current one. Gains do not simply add,
// so it is merged first and measured there. One that does not merge competes as it stands, as does a tuner's point.
func (l *Loop) rematch(it *journal.Iteration, a *journal.Attempt, won bool) error {
	best := l.state.Best().Version()
	r := journal.Rematch{Candidate: journal.Candidate{Version: a.Proposed}, Won: won}
	if a.On != l.state.Best() && l.briefed {
		merged, conflicts, err := l.project.Merge(a.On.Version(), a.Proposed, best, best.Commit, commitMessage(it, a.Hypothesis))
		if r.Conflicts = conflicts[:min(len(conflicts), maxChanged)]; err == nil && conflicts == nil {
			r.Version, err = merged, l.project.Pin(l.state.Start.Run, fmt.Sprintf("%d.%d-on-%d", it.N, a.Number, l.state.Best().N), merged.Commit)
		}
		if err != nil {
			return err
		}
	}
	if err := l.inspect(best, &r.Candidate, l.copies); err != nil {
		return err
	}
	if r.Rejected == unchanged {
		r.Rejected = &journal.Failure{Status: journal.Discard, Reason: journal.Duplicate, Detail: "the best version has had this change since it was begun"}
	}
	return l.record(journal.Event{N: it.N, Attempt: a.Number, Rematch: &r})
}

// breed has an iteration begin from what the wide search chooses. The parents' changes go on top of the incumbent where they can.
func (l *Loop) breed(n int, begin *journal.Begin) error {
	best := l.state.Best().Version()
	from := best
	for i, parent := range search.Parents(l.ledger) {
		merged, conflicts, err := l.project.Merge(parent.Base, parent.Version(), from, best.Commit, fmt.Sprintf("The start of iteration %d", n))
		switch {
		case err != nil:
			return err
		case conflicts == nil:
			from = merged
		case i == 0:
			from, begin.Behind = parent.Version(), true
		default:
			begin.Apart = true
		}
		begin.Parents = append(begin.Parents, parent.N)
	}
	if from.Files == best.Files { // it has their changes already
		begin.Parents, begin.Apart, begin.Behind = nil, false, false
		return nil
	}
	begin.From = from
	return l.project.Pin(l.state.Start.Run, fmt.Sprintf("%d.0", n), from.Commit)
}
