package verdict

import (
	"fmt"
	"math"

	"autoresearch/internal/text"
)

const (
	// The claim's seeds start here, so that they are new to the result even if it was chosen on another Record.
	firstClaimSeed = 1_000_000

	leastPairs = 3  // for an exact claim, or for any whose noise is not well known
	wellKnown  = 10 // degrees of freedom from which the known noise stands in for the third pair
)

// Claim measures the result against the baseline afresh, in pairs on new seeds, and answers Yes when done.
// Samples before since tell only of the noise, which sets the number of pairs and may widen the interval.
func (r *Record) Claim(rule Rule, baseline, result string, since int) Verdict {
	if rule.trustsOneSample() && !learn(r.repeats, 0).exact() {
		rule.Noise = nil // the repeats differ, so one pair would pass luck off as exact
	}
	gains, results := r.pairs(baseline, result, since)
	value, _, s := r.level(rule, results)
	gain, n, e := mean(gains), len(gains), rule.effort()
	atBaseline := r.spreadAt(rule, value-gain) // a result that divided the metric may have divided its noise too
	v := Verdict{Value: value, Gain: Interval{gain, gain, gain}, Samples: n}

	// Stopping when the interval looks narrow would break its coverage, so only the size of the gain may end it early.
	need := e.claimMost
	switch {
	case rule.trustsOneSample():
		need = 1
	case s.exact():
		need = leastPairs
	case math.Abs(gain) > plainAt*max(s.sigma, atBaseline.sigma):
		need = e.claimLeast
		if s.freedom < wellKnown {
			need = max(need, leastPairs)
		}
	}
	if n < need {
		return v.ask(r.nextOfPair(baseline, result, since, n))
	}
	if s.exact() && (n == 1 || deviation(gains) == 0) {
		return v.conclude(Yes, fmt.Sprintf("Measured afresh, the gain is exactly %s.", text.Number(gain)))
	}

	// Student's interval, but never narrower than the known noise allows: a few gains can agree by luck.
	scatter := spread{sigma: deviation(gains), freedom: float64(max(n, leastPairs) - 1)}
	expected := math.Hypot(s.unit(), atBaseline.unit())
	margin := max(scatter.widen(z95)*scatter.sigma, z95*expected) / math.Sqrt(float64(n))
	v.Gain.Low, v.Gain.High = gain-margin, gain+margin
	why := fmt.Sprintf("Over %d fresh pairs of measurements the gain is %s, give or take %s.", n, text.Rough(gain, 4), text.Rough(margin, 2))
	if v.Gain.Low <= 0 {
		why += " No gain is shown."
	}
	return v.conclude(Yes, why)
}

// pairs returns the gain and the result's sample on each seed that both sides have had, with no break between them.
func (r *Record) pairs(baseline, result string, since int) (gains, results []point) {
	for _, p := range r.recent(result, since) {
		q, ok := r.bySeed[Request{baseline, p.seed}]
		if ok && q.at >= since && !r.sampleAt(max(p.at, q.at)).AfterBreak {
			gains, results = append(gains, point{value: p.value - q.value}), append(results, p)
		}
	}
	return gains, results
}

// nextOfPair finishes the open pair or starts another. The sides take turns to go first, so that a steady drift cancels.
func (r *Record) nextOfPair(baseline, result string, since, done int) Request {
	if r.Len() > since {
		seed := last(r.samples).Seed
		for _, version := range []string{baseline, result} {
			if !r.has(version, seed) {
				return Request{version, seed}
			}
		}
	}
	seed := max(r.nextSeed, firstClaimSeed)
	if done%2 == 0 {
		return Request{baseline, seed}
	}
	return Request{result, seed}
}
