package paired

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"

	"autoresearch/internal/verdict"
)

// An effort is what a certainty spends.
type effort struct {
	keepAt float64 // standard errors by which a gain must clear zero
	rounds int     // the most trials of a case on each side, in a suite that has enough
	trials int     // the most on each side, in one that has few
}

var efforts = [...]effort{verdict.Normal: {1.8, 3, 12}, verdict.High: {2.7, 5, 24}, verdict.Quick: {1.6, 2, 6}}

// MostTrials bounds a question on so many cases, or on some of them, both sides counted.
func MostTrials(certainty verdict.Certainty, cases int) int {
	if cases == 0 {
		return 0
	}
	return 2 * (cases*mostRounds(certainty, cases) + spotChecks)
}

// mostRounds is how often a question on so many cases can try each.
func mostRounds(certainty verdict.Certainty, cases int) int {
	e := efforts[certainty]
	return max(e.rounds, (e.trials+cases-1)/max(1, cases))
}

const (
	plainAt     = 4.5 // standard errors from which a gain needs no second pass
	firstLook   = 4   // cases
	spotChecks  = 4   // cases that are tried again before a plain gain is believed
	oneSided    = 1.645
	leastMargin = 0.02 // a loss of score that is too small to matter
	leastSaving = 0.05 // the share of its size that a candidate must save to be worth measuring for that alone
)

// A Contest sets a candidate against the incumbent, on all the working cases.
type Contest struct {
	Pairs   []Pair
	Anchor  []Pair  // the same against the latest version that was kept as better
	Price   float64 // the gain, on the cases that it affects, that pays for the candidate's growth
	Smaller float64 // the share of its size that it saves
}

// A match is a contest on the cases that can tell the two apart.
type match struct {
	*Scores
	rule  verdict.Rule
	all   []Pair
	pairs []Pair // in an order of their own, so that no case always comes first
	noise noise
	most  int
}

func (s *Scores) match(rule verdict.Rule, all []Pair) *match {
	m := &match{Scores: s, rule: rule, all: all}
	order := map[string][]byte{}
	for _, p := range all {
		if p.Ours != p.Theirs {
			hash := sha256.Sum256([]byte(p.Ours + p.Case))
			m.pairs, order[p.Case] = append(m.pairs, p), hash[:]
		}
	}
	slices.SortFunc(m.pairs, func(a, b Pair) int { return bytes.Compare(order[a.Case], order[b.Case]) })
	if m.most = mostRounds(rule.Certainty, len(m.pairs)); !trusts(rule) {
		m.noise = s.noise(m.pairs, s.prior(rule, m.pairs))
	}
	return m
}

func trusts(rule verdict.Rule) bool { return rule.Noise != nil && rule.Noise.Value == 0 }

// Judge decides a contest: Better, Simpler, Worse or Noise.
func (s *Scores) Judge(rule verdict.Rule, c Contest) Answer {
	m := s.match(rule, c.Pairs)
	if len(m.pairs) == 0 {
		return Answer{Verdict: verdict.Verdict{Outcome: verdict.Noise, Value: s.Level(c.Pairs), Why: "No working case can tell this change from the best so far."}}
	}
	if a, early := m.firstPass(); early {
		return a
	}
	round, gain, keepAt := m.rounds(m.pairs), m.gain(m.pairs, m.noise), efforts[rule.Certainty].keepAt
	if ask := m.lacking(m.pairs, min(round, m.most)); ask != nil {
		return Answer{Ask: ask}
	}
	bar := rule.MinGain.Value * weight(m.all) / weight(m.pairs)
	if rule.MinGain.Relative {
		bar *= s.Level(Flipped(c.Pairs))
	}
	bar = tidy(max(bar, c.Price))
	// Where the repeats have all agreed, that may be the luck of a coarse score.
	if worthwhile := gain.value > 0 && gain.value >= bar || c.Smaller > 0; worthwhile && !trusts(rule) && (m.noise.variance == 0 || gain.value > gain.margin(plainAt)) {
		if ask := m.spotCheck(); ask != nil {
			return Answer{Ask: ask}
		}
	}
	if round == 1 && gain.err > 0 {
		keepAt = plainAt
	}
	if gain.value > gain.margin(keepAt) && gain.value >= bar {
		return m.conclude(verdict.Better, m.pairs, "")
	}
	hopeful := gain.value > gain.err*efforts[rule.Certainty].keepAt*(1.5*math.Sqrt(float64(round)/float64(m.most))-0.5) && gain.value+gain.err >= bar
	simpler, undecided := m.simpler(c, gain)
	switch {
	case (hopeful || undecided) && gain.err > 0 && round < m.most:
		return Answer{Ask: m.lacking(m.pairs, round+1)}
	case simpler:
		return m.conclude(verdict.Simpler, m.pairs, fmt.Sprintf(" It is %.0f%% shorter, and no worse.", 100*c.Smaller))
	case gain.interval().High < 0:
		return m.conclude(verdict.Worse, m.pairs, "")
	case gain.value > 0 && gain.value < bar:
		return m.conclude(verdict.Noise, m.pairs, fmt.Sprintf(" To be worth keeping, at its length, it needs %.3g.", bar))
	case c.Smaller >= leastSaving:
		return m.conclude(verdict.Noise, m.pairs, fmt.Sprintf(" It is %.0f%% shorter, but a loss was not ruled out.", 100*c.Smaller))
	case c.Smaller > 0 && gain.err > 0:
		return m.conclude(verdict.Noise, m.pairs, fmt.Sprintf(" That is not clearly better, and it is under %.0f%% shorter.", 100*leastSaving))
	}
	return m.conclude(verdict.Noise, m.pairs, " That is not clearly better.")
}

// firstPass tries the cases a few at a time, and ends the contest if the rest are unlikely to make up for a loss.
func (m *match) firstPass() (Answer, bool) {
	n := len(m.pairs)
	if m.rounds(m.pairs) > 0 {
		return Answer{}, false
	}
	var seen []Pair
	for look := min(n, max(firstLook, n/20)); ; look = min(n, look+max(firstLook, look/2)) {
		if m.rounds(m.pairs[:look]) > 0 {
			seen = m.pairs[:look]
			continue
		}
		if ask := m.lacking(seen, 1); ask != nil {
			return Answer{Ask: ask, Later: len(m.lacking(m.pairs[len(seen):], 1))}, true
		}
		if seen != nil && m.loses(seen) {
			return m.conclude(verdict.Worse, seen, " The rest were not tried."), true
		}
		return Answer{Ask: m.lacking(m.pairs[:look], 1), Later: len(m.lacking(m.pairs[look:], 1))}, true
	}
}

// loses takes the cases seen for a sample of them all. Their scatter has both the noise and how cases differ.
func (m *match) loses(seen []Pair) bool {
	gain, scatter, k := m.gain(seen, m.noise), 0.0, float64(len(seen))
	for _, p := range seen {
		off := p.Weight * (m.cells[p.ours()].mean - m.cells[p.theirs()].mean - gain.value) / weight(seen)
		scatter += off * off * k / (k - 1)
	}
	gain.err, gain.freedom = max(gain.err, math.Sqrt(scatter)), gain.freedom+k-1
	return gain.value+gain.margin(oneSided) < 0
}

// spotCheck asks again for the cases that a gain rests on most.
func (m *match) spotCheck() []Trial {
	rise := func(p Pair) float64 { return p.Weight * (m.cells[p.ours()].mean - m.cells[p.theirs()].mean) }
	risen := slices.DeleteFunc(slices.Clone(m.pairs), func(p Pair) bool { return rise(p) <= 0 })
	slices.SortStableFunc(risen, func(a, b Pair) int { return cmp.Compare(rise(b), rise(a)) })
	if len(risen) == 0 {
		risen = m.pairs
	}
	risen = risen[:min(len(risen), spotChecks)]
	return m.lacking(risen, 1+(spotChecks+len(risen)-1)/len(risen))
}

// simpler reports whether a smaller candidate is shown to be no worse, or still might be. It is
// held against the anchor too, so that small losses cannot add up.
func (m *match) simpler(c Contest, gain estimate) (shown, undecided bool) {
	if c.Smaller <= 0 || gain.err > 0 && c.Smaller < leastSaving {
		return false, false
	}
	floor := 0.0
	if gain.err > 0 {
		floor = -max(leastMargin, math.Sqrt(m.noise.variance)/3)
	}
	drift := tidy((m.Level(c.Anchor) - m.Level(Flipped(c.Anchor))) * weight(m.all) / weight(m.pairs))
	least := min(gain.value, drift)
	shown = least-gain.margin(oneSided) >= floor
	return shown, !shown && least > floor/2
}

func (m *match) conclude(outcome verdict.Outcome, seen []Pair, more string) Answer {
	gain := m.gain(seen, m.noise)
	var better, worse, trials int
	for _, p := range seen {
		ours, theirs := m.cells[p.ours()], m.cells[p.theirs()]
		if trials += ours.n; tidy(ours.mean-theirs.mean) > 0 {
			better++
		} else if tidy(ours.mean-theirs.mean) < 0 {
			worse++
		}
	}
	why := fmt.Sprintf("On %d of the %d cases that it can affect, %d scored higher and %d lower: a change of %+.3f", len(seen), len(m.pairs), better, worse, gain.value)
	if len(seen) == len(m.pairs) {
		why = fmt.Sprintf("Of the %d cases that it can affect, %d scored higher and %d lower: a change of %+.3f", len(seen), better, worse, gain.value)
	}
	if gain.err > 0 {
		why += fmt.Sprintf(", give or take %.3f", gain.interval().High-gain.value)
	}
	overall := gain.times(weight(m.pairs) / weight(m.all))
	value := min(1, max(0, tidy(m.Level(Flipped(m.all))+overall.value)))
	return Answer{Verdict: verdict.Verdict{Outcome: outcome, Value: value, Gain: overall.interval(), Samples: trials, Why: why + "." + more}}
}

// NoWorse is the holdout's gate: Yes or No. The candidate has won elsewhere, so it gets the benefit of the doubt.
func (s *Scores) NoWorse(rule verdict.Rule, pairs []Pair) Answer {
	m := s.match(rule, pairs)
	if len(m.pairs) == 0 {
		return Answer{Verdict: verdict.Verdict{Outcome: verdict.Yes}}
	}
	round := min(max(1, m.rounds(m.pairs)), m.most)
	if ask := m.lacking(m.pairs, round); ask != nil {
		return Answer{Ask: ask}
	}
	switch gain := m.gain(m.pairs, m.noise); {
	case gain.value >= -gain.err/2:
	case trusts(rule) || round > 1 && gain.value+gain.margin(oneSided) < 0:
		return m.conclude(verdict.No, m.pairs, "")
	case round < m.most:
		return Answer{Ask: m.lacking(m.pairs, round+1)}
	}
	return m.conclude(verdict.Yes, m.pairs, "")
}
