package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

// refineAfter is the ladder's first rung, in iterations without a keep. The next is journal.PivotEvery.
const refineAfter = 3

// advice is what to do next, which grows more radical the longer nothing is kept.
func advice(s *journal.State, it *journal.Iteration, direction contract.Direction) string {
	pivots, since := it.Misses/journal.PivotEvery, it.Misses%journal.PivotEvery
	var step string
	switch {
	case it.Pivots:
		step = fmt.Sprintf("PIVOT. Nothing has been kept for %d iterations. Give up this line of attack: read the code afresh, "+
			"find a cost or a weakness that no attempt has touched, and try a different kind of change.", it.Misses)
	case since >= refineAfter:
		step = fmt.Sprintf("REFINE. Nothing has been kept for %d iterations. Work out why those attempts failed before you edit, "+
			"then keep the approach but change its size, its place or its assumption.", it.Misses)
	case pivots > 0:
		step = "You have just changed direction. Follow the new one with another attempt, and do not go back to the old."
	default:
		step = "Make the one change that you expect to help most."
	}
	if pivots >= 2 {
		step += "\n\nChanging direction twice has not helped. Try to combine near misses: changes that did little alone may pay together."
		if near := nearMisses(s, direction); near != "" {
			step += " The nearest were iterations " + near + "."
		}
	}
	return step
}

// nearMisses names the latest iterations that worked and came closest to a keep.
func nearMisses(s *journal.State, direction contract.Direction) string {
	done := s.Done()
	misses := slices.DeleteFunc(slices.Clone(done[len(done)-min(s.Misses, 30):]), func(it *journal.Iteration) bool {
		return !it.Verdict.Sound()
	})
	slices.SortStableFunc(misses, func(a, b *journal.Iteration) int {
		return cmp.Compare(direction.Sign()**b.Verdict.Value, direction.Sign()**a.Verdict.Value)
	})
	var names []string
	for _, it := range misses[:min(3, len(misses))] {
		names = append(names, fmt.Sprint(it.N))
	}
	return strings.Join(names, ", ")
}

func (w *Writer) mendAdvice(m *Mend) string {
	cause := "was to be measured"
	if m.Verdict.Reason == journal.FailedGuard && m.Attempt.Rejected == nil {
		cause = "would have been kept"
	}
	return fmt.Sprintf("Mend your change, which is still in the folder (`git diff` shows it). It %s, but %s. "+
		"Keep the idea, and leave the checks as they are.", cause, w.explain(&m.Verdict))
}

// research lists what a stuck run has found on the web: only claims whose quotes were on their pages, and those that matter most first.
func research(found []journal.Finding) string {
	claims, _ := journal.Sift(found)
	var b strings.Builder
	for _, f := range claims {
		fmt.Fprintf(&b, "- %s (%s; %s)\n", f.Summary, f.Sources[0].Site, f.Sources[0].Dated())
	}
	return text.Head(b.String(), researchSize)
}
