package web

import (
	"autoresearch/internal/journal"
	"autoresearch/internal/report"
)

// The phases, as the page names and colours them.
const (
	baseline = iota
	proposing
	measuring
	guarding
	waiting
	claiming
)

var phaseNames = [...]string{"baseline", "proposing", "measuring", "guards", "waiting", "claim"}

// phases says where a run's time went. The time before an event belongs to the work that it ends.
type phases struct {
	spells  []spell
	elapsed float64
	waits   bool
}

type spell struct {
	kind    int
	seconds float64
}

func (p *phases) add(s *journal.State, e journal.Event) {
	kind := measuring
	switch {
	case p.waits:
		kind = waiting
	case s.Stop != nil:
		kind = claiming
	case s.Baseline.Verdict == nil || e.Verdict != nil && e.N == 0:
		kind = baseline
	case e.Guard != nil:
		kind = guarding
	case e.Proposal != nil, e.Begin != nil, len(s.Open()) > 0 && len(s.Open()[0].Attempts) == 0:
		kind = proposing
	}
	if len(p.spells) == 0 || p.spells[len(p.spells)-1].kind != kind {
		p.spells = append(p.spells, spell{kind: kind})
	}
	p.spells[len(p.spells)-1].seconds += max(0, e.Elapsed-p.elapsed)
	p.elapsed, p.waits = e.Elapsed, e.Wait != nil
}

// A phase is all the time of one kind.
type phase struct{ Name, Time string }

// A span is a stretch of the timeline, in parts of its length.
type span struct {
	Name  string
	Parts int
}

// view gives each of a fixed number of moments the phase that it falls in.
func (p *phases) view() (totals []phase, timeline []span) {
	const moments = 300
	var seconds [len(phaseNames)]float64
	total := 0.0
	for _, s := range p.spells {
		seconds[s.kind], total = seconds[s.kind]+s.seconds, total+s.seconds
	}
	for kind, s := range seconds {
		if s > 0 {
			totals = append(totals, phase{phaseNames[kind], report.Seconds(s)})
		}
	}
	at, placed := 0.0, 0
	for _, s := range p.spells {
		at += s.seconds
		if parts := int(moments*at/max(total, 1e-9)+0.5) - placed; parts > 0 {
			timeline, placed = append(timeline, span{phaseNames[s.kind], parts}), placed+parts
		}
	}
	return totals, timeline
}
