package verdict

import (
	"fmt"
	"math"
	"slices"

	"autoresearch/internal/text"
)

// A comparison is the evidence so far on a candidate against a rival: the incumbent or the anchor.
type comparison struct {
	record           *Record
	rule             Rule
	effort           effort
	candidate, rival string
	since            int

	spread       spread
	ours, theirs []point // the samples that count, of the candidate and of the rival
	unscreened   []point // the candidate's samples with those that settle set aside
	doubtful     bool    // a side rests on one sample that is at odds with those before it
	level        float64 // the rival's value
	gain, err    float64 // the gain and its standard error
}

func (r *Record) compare(rule Rule, c Contest, rival string) *comparison {
	m := &comparison{record: r, rule: rule, effort: rule.effortOn(c), candidate: c.Candidate, rival: rival, since: c.Since}
	theirs := r.current(rival, 0)
	m.spread = r.spreadAt(rule, mean(theirs))
	var theyShifted, weShifted bool
	m.theirs, theyShifted = settle(theirs, m.spread)
	m.level = mean(m.theirs)

	ours := r.current(c.Candidate, c.Since)
	if theyShifted {
		ours = from(ours, m.theirs[0].at) // earlier ones may belong to the old level
	}
	m.unscreened = ours
	m.ours, weShifted = settle(ours, r.spreadBeside(rule, m.spread, m.level, ours))
	m.doubtful = theyShifted && len(m.theirs) == 1 || weShifted && len(m.ours) == 1
	if m.started() {
		m.estimate()
	}
	return m
}

// spreadBeside is the spread for screening the candidate's samples. One that multiplied
// the metric may have multiplied its noise too.
func (r *Record) spreadBeside(rule Rule, s spread, level float64, ours []point) spread {
	if own := mean(ours); len(ours) > 1 && math.Abs(own) > math.Abs(level)+plainAt*s.sigma {
		return r.spreadAt(rule, own)
	}
	return s
}

func (m *comparison) started() bool { return len(m.ours) > 0 && len(m.theirs) > 0 }

// estimate takes the difference of the means, less the luck of the candidate's seeds, as
// the rival showed it. With nothing shared that is the unpaired test, with everything the paired one.
func (m *comparison) estimate() {
	n, shared, luck := float64(len(m.ours)), m.spread.shared, 0.0
	for _, p := range m.ours {
		i := slices.IndexFunc(m.theirs, func(q point) bool { return q.seed == p.seed })
		if i < 0 {
			shared = 0
			break
		}
		luck += (m.theirs[i].value - m.level) / n
	}
	m.gain = mean(m.ours) - m.level - shared*luck
	m.err = m.spread.sigma * math.Sqrt((1-shared*shared)/n+(1-shared)*(1-shared)/float64(len(m.theirs)))
}

// above reports whether the gain is shown to exceed floor by z standard errors.
func (m *comparison) above(floor, z float64) bool {
	lead := m.gain - floor
	// The first test only saves time.
	return lead > z*m.err && lead > m.spread.widen(z)*m.err && m.borneOut(floor, z)
}

func (m *comparison) verdict() Verdict {
	v := Verdict{Value: mean(m.ours), Samples: len(m.record.recent(m.candidate, m.since))}
	if m.started() {
		margin := m.spread.widen(z95) * m.err
		v.Gain = Interval{m.gain, m.gain - margin, m.gain + margin}
	}
	return v
}

// describe gives the gain or loss in words.
func (m *comparison) describe() string {
	change := "It gained " + text.Rough(m.gain, 4)
	if m.gain < 0 {
		change = "It lost " + text.Rough(-m.gain, 4)
	}
	switch {
	case m.spread.exact() && m.gain == 0:
		return "It measured exactly the same."
	case m.spread.exact():
		return change + "."
	}
	return fmt.Sprintf("%s, give or take %s; the noise of one measurement is %s.", change, text.Rough(m.spread.widen(z95)*m.err, 2), text.Rough(m.spread.sigma, 2))
}
