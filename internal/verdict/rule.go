package verdict

import "math"

// Certainty trades measurements for fewer mistakes.
type Certainty int

// The levels of certainty.
const (
	Normal Certainty = iota
	High
	Quick // for measurements that take over a minute
)

// An Amount is in the metric's units or, if Relative, a fraction of the size of the incumbent's value.
type Amount struct {
	Value    float64
	Relative bool
}

func (a Amount) at(level float64) float64 {
	if a.Relative {
		return a.Value * math.Abs(level)
	}
	return a.Value
}

// A Rule is what the user asked for. The zero value is the default.
type Rule struct {
	Certainty Certainty
	Noise     *Amount // nil to learn it, zero to trust one sample, else the standard deviation of a sample, until repeats refute it
	MinGain   Amount  // smaller gains are not worth a commit
	InLanes   bool    // the samples are divided among Records, so each knows its incumbent less well
}

func (r Rule) trustsOneSample() bool { return r.Noise != nil && r.Noise.Value == 0 }

// An effort holds the thresholds of one level of certainty. They were tuned with the simulator in bench.
type effort struct {
	baseline   int     // samples of the baseline
	keepAt     float64 // standard errors by which a gain must clear zero
	giveUpAt   float64 // log of the odds on no gain, against the gain sought, at which a candidate is dropped
	least      int     // samples of a candidate before a noisy keep, with one of the incumbent for each gap between them
	most       int     // samples of both sides at which a contest ends undecided
	staleAfter int     // samples of others after which a discard waits for the incumbent to be measured again
	wary       bool    // whether to spend samples on doubting a discard
	exactAfter int     // equal repeats after which an exact gain is kept on one sample
	claimLeast int     // pairs for the claim of a gain that dwarfs the noise
	claimMost  int     // pairs for any other claim
	detects    float64 // the gain, in units of noise, that is kept about nine times in ten
}

var efforts = [...]effort{
	Normal: {
		baseline: 5, keepAt: 2.68, giveUpAt: 1.9, least: 2, most: 24, staleAfter: 12, wary: true,
		exactAfter: 10, claimLeast: 3, claimMost: 10, detects: 2,
	},
	High: {
		baseline: 8, keepAt: 3.6, giveUpAt: 2.5, least: 4, most: 40, staleAfter: 6, wary: true,
		exactAfter: 14, claimLeast: 6, claimMost: 16, detects: 2,
	},
	Quick: {
		baseline: 4, keepAt: 1.61, giveUpAt: 0.4, least: 1, most: 8, staleAfter: 16,
		exactAfter: 5, claimLeast: 2, claimMost: 4, detects: 3,
	},
}

func (r Rule) effort() effort {
	e := efforts[r.Certainty]
	if r.InLanes {
		e.keepAt += 0.15
	}
	return e
}

// effortOn lets a free candidate go as soon as Quick would: if it was a gain, one like it will follow. A keep takes as much as ever.
func (r Rule) effortOn(c Contest) effort {
	e := r.effort()
	if quick := efforts[Quick]; c.Free && r.Certainty == Normal {
		e.giveUpAt, e.staleAfter, e.wary = quick.giveUpAt, quick.staleAfter, quick.wary
	}
	return e
}

// A large diff must earn its place, but gently: it never needs more than half a percent.
const (
	largeDiff    = 200  // added lines from which a gain has a price
	pricePerLine = 1e-5 // as a fraction of the incumbent's value
	highestPrice = 0.005
)

// bar is the smallest gain worth keeping for a change that adds growth lines.
func (r Rule) bar(level float64, growth int) float64 {
	bar := r.MinGain.at(level)
	if growth >= largeDiff {
		bar = max(bar, min(pricePerLine*float64(growth), highestPrice)*math.Abs(level))
	}
	return bar
}
