package report

import (
	"strings"
	"time"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

// A pulse is the heartbeat at one event, apart from the state, which the loop goes on changing.
type pulse struct {
	words    string
	since    time.Time // when the phase began
	deadline time.Time // zero if nothing ends the run
	estimate bool
}

func (r Run) pulse() pulse {
	p := pulse{since: r.Updated}
	parts := []string{r.phase()}
	if r.Baseline.Verdict != nil {
		best := "best " + text.Number(*r.Best().Verdict.Value)
		if target := r.Targets(); target != "" {
			best += ", target " + text.Line(target)
		}
		parts = append(parts, best)
	}
	if outlay := r.outlay(); outlay != "" {
		parts = append(parts, outlay)
	}
	p.words = strings.Join(parts, " · ")
	if r.Stop != nil {
		return p
	}
	after := func(seconds float64) time.Time { return r.Updated.Add(journal.Duration(seconds)) }
	if limit := r.Contract.Limits.Time; limit > 0 {
		p.deadline = after(r.Terms.FromElapsed + limit.Seconds() - r.Elapsed)
	}
	if done := r.Ended(); done > 0 && r.limit() != contract.Unlimited && !r.Terms.Manual {
		if end := after(r.Elapsed / float64(done) * float64(r.limit()-done)); p.deadline.IsZero() || end.Before(p.deadline) {
			p.deadline, p.estimate = end, true
		}
	}
	return p
}

func (r Run) phase() string {
	iteration := "iteration " + r.ordinal(r.Ended()+1) + " · "
	if r.Terms.HasSteps() {
		iteration = ""
	}
	switch {
	case r.Wait != nil:
		return iteration + "waiting for the provider until " + r.Wait.Until.Local().Format(time.TimeOnly)
	case r.Doing != nil:
		return text.Line(r.Doing.Title)
	case r.Terms.HasSteps():
		return r.Terms.Playbook()
	case r.progress() != "":
		return r.progress()
	case r.Stop != nil:
		return "measuring the claim"
	case r.Baseline.Verdict == nil:
		return "measuring the baseline"
	case r.Target == nil && len(r.TargetSamples) > 0:
		return "confirming the target"
	case r.spent():
		return "all iterations are done"
	case len(r.Open()) > 1:
		return r.ordinal(r.Ended()) + " done · " + r.inFlight()
	case len(r.Open()) == 1:
		return "iteration " + r.ordinal(r.Open()[0].N) + " · " + r.doing(r.Open()[0])
	}
	return iteration + r.doing(r.Next())
}

func (p pulse) String(now time.Time) string {
	line := p.words
	if quiet := now.Sub(p.since); quiet >= 10*time.Second {
		line += " · " + text.Duration(quiet) + " in this step"
	}
	if left := p.deadline.Sub(now); !p.deadline.IsZero() && left >= time.Second {
		line += " · "
		if p.estimate {
			line += "about "
		}
		line += text.Duration(left.Round(time.Second)) + " left"
	}
	return line
}
