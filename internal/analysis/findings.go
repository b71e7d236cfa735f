package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

// Summary is the counts and the values in a sentence or two.
func (a Analysis) Summary() string {
	counts := []string{fmt.Sprintf("%d kept", a.Kept)}
	for _, c := range []struct {
		n    int
		name string
	}{{a.NotKept, "not kept"}, {a.Failed, "failed"}, {a.Other, "other"}} {
		if c.n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", c.n, c.name))
		}
	}
	s := fmt.Sprintf("%s: %s.", text.Count(a.Experiments, "experiment"), strings.Join(counts, ", "))
	if a.Metric == nil {
		return s
	}
	s += " " + *a.Metric
	if a.Direction != nil {
		s += " (" + *a.Direction + ")"
	}
	s += fmt.Sprintf(": baseline %s, best %s", orUnknown(a.Baseline), orUnknown(a.Best))
	if a.Gain != nil && *a.Gain > 0 && *a.Baseline != 0 {
		s += fmt.Sprintf(", %s%% better", rough(100**a.Gain/math.Abs(*a.Baseline)))
	}
	return s + "."
}

// Findings returns what the log shows, as plain sentences that may quote it.
func (a Analysis) Findings() []string {
	if a.Experiments == 0 {
		return nil
	}
	all := []string{a.trend(), a.plateau(), a.largest(), a.regressions(), a.worked(), a.neverWorked(), a.noise(), a.withinNoise(), a.claim()}
	return slices.DeleteFunc(all, func(s string) bool { return s == "" })
}

func (a Analysis) trend() string {
	c := a.course
	switch {
	case a.Trend == nil:
		return ""
	case c.early+c.late == 0:
		return "The trend is flat: no keep improved on the start."
	case *a.Trend == Flat:
		return "The trend is flat: all of the gain came in the first half of the experiments."
	}
	return fmt.Sprintf("The trend is %s: the later half of the experiments brought %s%% of the gain.", *a.Trend, rough(100*c.late/(c.early+c.late)))
}

func (a Analysis) plateau() string {
	switch {
	case a.Plateau == nil:
		return ""
	case *a.Plateau >= plateauAfter && a.course.longest > 0:
		return fmt.Sprintf("It is on a plateau: no new best in the last %d experiments, where the longest wait before was %d.", *a.Plateau, a.course.longest)
	case *a.Plateau >= plateauAfter:
		return fmt.Sprintf("It is on a plateau: no new best in the last %d experiments.", *a.Plateau)
	case a.course.longest >= plateauAfter:
		return fmt.Sprintf("An earlier plateau of %d experiments ended in a new best.", a.course.longest)
	}
	return ""
}

func (a Analysis) largest() string {
	step := a.course.largest
	if step == nil {
		return ""
	}
	return fmt.Sprintf("The largest gain, %s, came from #%s: %s.", text.Number(step.Gain), step.ID,
		strings.TrimRight(text.Head(cmp.Or(step.Description, "no description"), 120), "."))
}

func (a Analysis) regressions() string {
	if len(a.Regressions) == 0 {
		return ""
	}
	var ids []string
	for _, step := range a.Regressions {
		ids = append(ids, step.ID)
	}
	s := fmt.Sprintf("%s made the metric worse (%s).", text.Count(len(ids), "keep"), list(ids))
	if last := a.course.last; last.Value != *a.Best {
		s += fmt.Sprintf(" The log ends at %s, short of the best, which was #%s.", text.Number(last.Value), *a.BestID)
	}
	return s
}

func (a Analysis) worked() string {
	var kinds []string
	for _, c := range a.Changes {
		if c.Kept > 0 {
			kinds = append(kinds, fmt.Sprintf("%s (%d of %d kept)", c.Kind, c.Kept, c.Tried))
		}
	}
	if len(kinds) == 0 {
		return ""
	}
	return "What worked, going by the descriptions: " + text.List(kinds, 4) + "."
}

func (a Analysis) neverWorked() string {
	var kinds []string
	for _, c := range slices.Backward(a.Changes) {
		if c.Kept == 0 && c.Tried >= 3 {
			kinds = append(kinds, fmt.Sprintf("%s (%d tries)", c.Kind, c.Tried))
		}
	}
	if len(kinds) == 0 {
		return ""
	}
	return "What never worked: " + text.List(kinds, 4) + "."
}

func (a Analysis) noise() string {
	switch {
	case a.Noise == nil:
		return "The noise is unknown, since the log has too few repeats, so a small gain may be luck."
	case *a.Noise == 0:
		return "The metric repeats exactly, so no keep is due to noise."
	case *a.NoiseFrom == NearMisses:
		return fmt.Sprintf("The noise may be as much as %s, going by the discarded changes nearest the incumbent; only repeats could show it to be less.", rough(*a.Noise))
	}
	return fmt.Sprintf("The noise is about %s, going by repeats of the same code.", rough(*a.Noise))
}

func (a Analysis) withinNoise() string {
	switch {
	case a.WithinNoise == nil || *a.Noise == 0 || a.Kept == 0:
		return ""
	case *a.WithinNoise == 0:
		return fmt.Sprintf("No keep's gain lies within the noise (±%s).", rough(a.band()))
	}
	s := fmt.Sprintf("Within the noise (±%s): %d of %s (%s).", rough(a.band()), *a.WithinNoise, text.Count(a.Kept, "keep"), list(a.doubted))
	if a.ours() {
		s += " That is the noise of one measurement, and a verdict takes as many as it needs."
	}
	return s
}

func (a Analysis) claim() string {
	c := a.log.Claim
	if c == nil {
		return ""
	}
	if c.On == journal.Judge {
		return fmt.Sprintf("In a fresh blind vote, %g of %d judges preferred the result.", c.Result, c.Samples)
	}
	if c.Low == c.High {
		return fmt.Sprintf("Measured afresh on %s, the gain is %s.", c.On, text.Number(c.Gain))
	}
	return fmt.Sprintf("Measured afresh on %s, the gain is %s (95%% interval %s to %s).", c.On, text.Number(c.Gain), text.Number(c.Low), text.Number(c.High))
}

func list(ids []string) string { return "#" + strings.ReplaceAll(text.List(ids, 6), ", ", ", #") }

// rough shows three digits of an estimate.
func rough(v float64) string { return text.Rough(v, 3) }

func orUnknown(v *float64) string {
	if v == nil {
		return "unknown"
	}
	return text.Number(*v)
}
