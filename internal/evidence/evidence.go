// Package evidence puts a journal's samples before package verdict, which wants
// them as bare numbers with higher being better.
package evidence

import (
	"math"
	"slices"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/verdict"
	"autoresearch/internal/verdict/paired"
)

// slow is the time of a sample, in seconds, beyond which `certainty: auto` means quick.
const slow = 60

// A Ledger follows a run's samples, with a Record for each set on each lane.
type Ledger struct {
	State    *journal.State
	Contract *contract.Contract

	read    int
	records map[place]*verdict.Record
	pools   map[string]*verdict.Pool
	scored  int
	scores  paired.Scores
}

type place struct {
	set  string
	lane int
}

// Record returns all of a lane's evidence on a set so far.
func (l *Ledger) Record(set string, lane int) *verdict.Record {
	l.Follow()
	return l.record(place{set, lane})
}

// Follow takes in the new samples, as it must before the State forgets them.
func (l *Ledger) Follow() { l.readTo(len(l.State.Samples)) }

func (l *Ledger) readTo(end int) {
	gone := l.State.Forgotten.Samples
	for l.read = max(l.read, gone); l.read < gone+end; l.read++ {
		if s := l.State.Samples[l.read-gone]; s.Evidence() {
			l.record(place{s.Set, s.Lane}).Add(verdict.Sample{Version: s.Files, Seed: s.Seed, Value: l.Flip(*s.Value), AfterBreak: s.AfterBreak})
		}
	}
}

func (l *Ledger) record(p place) *verdict.Record {
	if l.records == nil {
		l.records, l.pools = map[place]*verdict.Record{}, map[string]*verdict.Pool{}
	}
	if l.pools[p.set] == nil {
		l.pools[p.set] = &verdict.Pool{}
	}
	if l.records[p] == nil {
		l.records[p] = &verdict.Record{Pool: l.pools[p.set]}
	}
	return l.records[p]
}

// Scale returns what puts a lane's values on the scale of the first, going by how the baseline measured
// on each. That is for showing and for ranking: no verdict rests on it. Lanes that agree within the noise stay as they are.
func (l *Ledger) Scale(lane int) func(float64) float64 {
	var own verdict.Record
	for _, s := range l.State.Levels {
		if s.Lane == lane && s.Value != nil {
			own.Add(verdict.Sample{Version: s.Files, Value: *s.Value})
		}
	}
	base, rule := l.State.Start.Base.Files, l.Rule()
	first, here := *l.State.Baseline.Verdict.Value, own.Baseline(rule, base).Value
	switch sigma, _ := own.Spread(rule, base); {
	case own.Len() == 0 || math.Abs(first-here) <= 2*sigma:
		return func(v float64) float64 { return v }
	case first*here > 0:
		return func(v float64) float64 { return v * first / here }
	}
	return func(v float64) float64 { return v + first - here }
}

// Flip turns a value of the metric into one where higher is better, and back.
func (l *Ledger) Flip(value float64) float64 {
	return l.Contract.Metric.Direction.Sign()*value + 0 // adding zero turns -0 into 0
}

// Rule is what the contract asks of each verdict.
func (l *Ledger) Rule() verdict.Rule {
	m := l.Contract.Metric
	rule := verdict.Rule{Certainty: Certainty(l.Contract), MinGain: verdict.Amount(m.MinGain), Noise: (*verdict.Amount)(m.Noise), InLanes: len(l.Contract.Lanes) > 1}
	if m.Certainty == "auto" && l.Slow() {
		rule.Certainty = verdict.Quick
	}
	return rule
}

// Noise is that of one sample of an attempt, on the lane that measured it. It is 0 for an exact metric.
func (l *Ledger) Noise(a *journal.Attempt) float64 {
	sigma, _ := l.Record(journal.Verify, max(0, a.Lane)).Spread(l.Rule(), a.Version.Files)
	return sigma
}

// Slow reports whether a sample takes more than a minute.
func (l *Ledger) Slow() bool {
	samples := l.State.Baseline.Judged.Samples
	brisk := func(s *journal.Sample) bool { return s.Evidence() && s.Seconds <= slow }
	return slices.ContainsFunc(samples, (*journal.Sample).Evidence) && !slices.ContainsFunc(samples, brisk)
}

// Certainty is what the contract says, before anything has been timed.
func Certainty(c *contract.Contract) verdict.Certainty {
	return map[string]verdict.Certainty{"high": verdict.High, "quick": verdict.Quick}[c.Metric.Certainty]
}

// Since is where a question's own samples, which are the latest on their set, begin in its Record.
func Since(r *verdict.Record, own []*journal.Sample) int {
	since := r.Len()
	for _, s := range own {
		if s.Evidence() {
			since--
		}
	}
	return since
}

// Contest sets an attempt against its incumbent, given the samples taken for that.
func Contest(r *verdict.Record, it *journal.Iteration, a *journal.Attempt, own []*journal.Sample) verdict.Contest {
	return verdict.Contest{Incumbent: it.Base.Files, Candidate: a.Version.Files, Anchor: it.Anchor, Since: Since(r, own), Growth: a.Growth, Free: a.Tuned()}
}

// Recompute decides an iteration again from the journal alone, under the contract
// that was in force then. It reports false for one that its samples did not decide.
func Recompute(s *journal.State, c *contract.Contract, it *journal.Iteration) (verdict.Verdict, bool) {
	a := it.Judged
	if it.N == 0 || !a.Measured() || c.Play != nil || c.Votes {
		return verdict.Verdict{}, false
	}
	l := &Ledger{State: s, Contract: c}
	if s.Start.Suite != nil {
		v := l.recomputeCases(it).Verdict
		return v, v.Outcome != verdict.Undecided
	}
	l.readTo(slices.Index(s.Samples, a.Samples[len(a.Samples)-1]) + 1)
	r := l.record(place{journal.Verify, a.Lane})
	v := r.Judge(l.Rule(), Contest(r, it, a, a.Samples))
	return v, v.Outcome != verdict.Undecided
}
