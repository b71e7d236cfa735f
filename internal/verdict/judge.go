package verdict

import (
	"fmt"

	"autoresearch/internal/text"
)

// Distances from the incumbent, in units of one sample's noise.
const (
	soughtGain = 2.0  // the gain that the test is built to find
	retryAt    = 1.0  // a loss that gets a second sample where outliers have been seen
	suspectAt  = 2.0  // a loss that a slower machine might explain
	plainAt    = 12.0 // a difference that no outlier explains
)

const (
	rounding         = 1e-9 // slack, so that a gain from 0.2 to 0.3 meets a MinGain of 0.1
	barAt            = 1.5  // standard errors by which a gain must clear the bar, while there are samples to spend
	longestUnchecked = 25   // the most samples between two checks that an exact metric still repeats
)

// Judge decides a contest: Better, Simpler, Worse or Noise.
func (r *Record) Judge(rule Rule, c Contest) Verdict {
	m := r.compare(rule, c, c.Incumbent)
	if v, unready := m.ready(); unready {
		return v
	}
	bar := rule.bar(m.level, c.Growth)
	if m.above(0, m.effort.keepAt) && m.reaches(bar) {
		if v, needed := m.confirm(); needed {
			return v
		}
		if !m.rivalRose() {
			return m.verdict().conclude(Better, m.describe())
		}
		if !m.spent() {
			return m.askRival()
		}
	}
	switch {
	case !m.spent() && !m.hopeless(bar):
		return m.askEither()
	case c.Growth < 0:
		return r.judgeSimpler(m, c)
	}
	return m.discard(bar)
}

// reaches reports whether the gain is worth keeping. Stopping at the first estimate
// over the bar would let a smaller gain through on its luckiest sample.
func (m *comparison) reaches(bar float64) bool {
	return m.gain >= bar*(1-rounding) && (m.spread.exact() || m.spent() || m.gain-bar > barAt*m.err)
}

// hopeless is Wald's test of no gain against the gain sought, or a gain shown to be under the bar.
func (m *comparison) hopeless(bar float64) bool {
	if m.spread.exact() || m.gain+z95*m.err < bar {
		return true
	}
	sought := soughtGain * m.spread.unit()
	return (sought/m.err)*((sought/2-m.gain)/m.err) > m.effort.giveUpAt
}

// rivalRose reports whether the rival's samples in this contest show half of the gain themselves.
// That catches a shift of level too small for settle to be sure of.
func (m *comparison) rivalRose() bool {
	rise := mean(from(m.theirs, m.since)) - m.level
	return !m.spread.exact() && rise*(1-m.spread.shared) > m.gain/2
}

// discard ends the contest, unless the fault may lie with the measurement and not the candidate.
func (m *comparison) discard(bar float64) Verdict {
	if !m.spent() {
		if m.rivalInDoubt() {
			return m.askRival()
		}
		if m.candidateInDoubt() {
			return m.askCandidate()
		}
	}
	v := m.verdict()
	switch {
	case v.Gain.High < 0:
		return v.conclude(Worse, m.describe())
	case m.gain > 0 && m.gain < bar:
		return v.conclude(Noise, m.describe()+fmt.Sprintf(" This change needs a gain of %s to be worth keeping.", text.Rough(bar, 4)))
	case m.spread.exact():
		return v.conclude(Noise, m.describe())
	}
	return v.conclude(Noise, m.describe()+" That is not clearly better.")
}

// candidateInDoubt reports whether the candidate's only sample may be an outlier, as others have been.
func (m *comparison) candidateInDoubt() bool {
	loss := -m.gain
	return m.effort.wary && m.spread.wild > 0 && len(m.ours) == 1 &&
		loss > retryAt*m.spread.sigma && loss < plainAt*m.spread.sigma
}

// rivalInDoubt reports whether to measure the rival again before a discard:
// a machine that slowed down would otherwise block every later gain.
func (m *comparison) rivalInDoubt() bool {
	r, at := m.record, last(m.theirs).at
	if m.rule.trustsOneSample() || at >= m.since {
		return false
	}
	if m.spread.exact() {
		// The checks thin out as the belief in exactness grows.
		return r.Len()-r.lastRepeat > min(max(r.confirmed, m.effort.baseline), longestUnchecked)
	}
	if r.Len()-at > m.effort.staleAfter {
		return true
	}
	if !m.effort.wary || m.gain < -plainAt*m.spread.sigma {
		return false
	}
	// Two poor results running may be the machine's doing. So may one, if it has been unsteady before.
	suspect := suspectAt * m.spread.sigma
	afterLoser := m.since-1 > at && r.sampleAt(m.since-1).Value < m.level-suspect
	return m.gain < -suspect && (afterLoser || m.spread.wild > 0)
}
