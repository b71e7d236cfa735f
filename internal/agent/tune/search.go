package tune

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// These favour short runs. bench/peers shows what a change does.
const (
	warmUp  = 3   // trials before the model is trusted
	draws   = 128 // near the leaders, and as many again near the most promising of those
	leaders = 3

	keptGain = 2.0 // in units of noise; a verdict would not keep much less, so less is not worth a trial

	// What is expected far from any trial, as a quantile of their losses. Always wary, the search
	// stays in the first valley that it finds; always bold, it spends itself on the corners.
	wary, bold = 0.9, 0.25
	boldEvery  = 3

	usualMoves          = 4.0  // values that a draw moves, if there are many
	jumpChance          = 0.35 // that a value moves to anywhere in its range
	leastStep, mostStep = 0.005, 0.3
)

// propose returns a point that has not been tried, if there is one. The first is the middle, which is never far from the best.
func (s space) propose(h history, rng *rand.Rand) (point, bool) {
	if middle := s.middle(); len(h.tried) == 1 && !h.tried[s.id(middle)] {
		return middle, true
	}
	if len(h.ranked) > warmUp && !math.IsInf(h.ranked[0].loss, 1) {
		if p := s.promising(h, rng); p != nil {
			return p, true
		}
	}
	return s.untried(h, rng)
}

// promising looks near the best trials for the point with the greatest expected gain, and then near the best that it has found.
func (s space) promising(h history, rng *rand.Rand) (best point) {
	far := wary
	if trials := len(h.tried); trials%boldEvery == 0 && trials > warmUp+2*len(s) {
		far = bold
	}
	m := fit(s, h.ranked, far)
	order := make([]int, len(h.ranked))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(m.smoothed(a), m.smoothed(b)) })
	bar, most := m.smoothed(order[0]), math.Inf(-1)
	if h.noise > 0 { // the model's own noise is too large where the surface is rough
		here, _ := m.at(s.current())
		bar = min(bar, here-keptGain*min(h.noise*m.perLoss, math.Sqrt(m.noise)))
	}
	bar = min(bar, m.expect(h.pending))
	for i := range 2 * draws {
		from := best
		if i < draws || best == nil {
			from = h.ranked[order[rng.IntN(min(leaders, len(order)))]].point
		}
		p := s.near(from, rng)
		if promise := m.promise(p, bar); promise > most && !h.tried[s.id(p)] {
			best, most = p, promise
		}
	}
	return best
}

// near moves some of a point's values, by a small step or a large one.
func (s space) near(from point, rng *rand.Rand) point {
	certain, chance := rng.IntN(len(s)), rng.Float64()*min(1, 2*usualMoves/float64(len(s)))
	step := leastStep * math.Pow(mostStep/leastStep, rng.Float64())
	p := slices.Clone(from)
	for i, mark := range s {
		switch d := mark.domain; {
		case i != certain && rng.Float64() > chance && d.contains(p[i]):
		case !d.ordered() || math.IsNaN(p[i]) || rng.Float64() < jumpChance:
			p[i] = d.at(rng.Float64())
		default: // any shorter, and it would never reach the next integer
			p[i] = d.at(min(max(d.unit(p[i])+max(step, d.cell(p[i]))*rng.NormFloat64(), 0), 1))
		}
	}
	return p
}

// untried picks a point at random. Only in a space that is nearly used up does
// it come to counting, which takes at most one step for each trial.
func (s space) untried(h history, rng *rand.Rand) (point, bool) {
	for range draws {
		if p := s.random(rng); !h.tried[s.id(p)] {
			return p, true
		}
	}
	for p := range s.all() {
		if !h.tried[s.id(p)] {
			return p, true
		}
	}
	return nil, false
}
