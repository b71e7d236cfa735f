package journal

import (
	"cmp"
	"slices"
	"time"
)

// An Iteration is one idea: a first attempt, any that mend it, and a verdict.
type Iteration struct {
	N     int
	Order int // among those that have a verdict, from 1
	// The incumbent that it is set against, which is that of its beginning until a Rematch; and that one's version.
	Incumbent *Iteration
	Base      Version
	Begin     Begin
	Attempts  []*Attempt
	Verdict   *Verdict
	Judged    *Attempt // the one that the verdict is about; nil if there was none
	Time      time.Time
	Spend     Sum
	Terms     *Terms // under which it was judged
	Anchor    string // the Files of the last version before it that was kept as better, else of the baseline
	// The Editions of its Base, and of its Anchor.
	Rival, Anchored Editions

	Misses   int  // as they stood when it began
	Pivots   bool // it is the one to change direction
	Children int  // iterations that build on it

	WithMisses Sum // for a keep, its Spend and that of the iterations since the keep before
}

// An Attempt is one candidate and what is known of it.
type Attempt struct {
	Number    int
	Proposal             // with the Candidate of the latest Rematch
	Proposed  Version    // as the agent left it
	On        *Iteration // the incumbent then
	Time      time.Time  // likewise
	Conflicts []string
	behind    *Iteration // of what it was made from
	Won       bool
	Lane      int // or NoLane

	Samples []*Sample // its own, and the incumbent's beside them
	Sealed  []*Sample // likewise, on the holdout and final sets
	Scores  []*Score  // for a suite, in place of both
	Guard   *Guard
	Setback *Verdict
}

// NoLane is the lane of an attempt that none has worked on.
const NoLane = -1

// Undoes returns the incumbent whose later keeps the attempt lacks, for want of a merge; nil if it lacks none.
func (a *Attempt) Undoes() *Iteration {
	if a.behind == nil && a.Conflicts != nil {
		return a.On
	}
	return a.behind
}

// Measured reports whether anything was spent on measuring the attempt.
func (a *Attempt) Measured() bool { return a != nil && len(a.Samples)+len(a.Scores) > 0 }

func (it *Iteration) attempt(number int) *Attempt {
	for _, a := range it.Attempts {
		if a.Number == number {
			return a
		}
	}
	return nil
}

// Version returns what the verdict is about, the zero Version if the agent changed nothing.
func (it *Iteration) Version() Version {
	if it.Judged == nil {
		return Version{}
	}
	v := it.Judged.Version
	if it.Verdict != nil && it.Verdict.Commit != "" {
		v.Commit = it.Verdict.Commit
	}
	return v
}

// Start returns the version that its first attempt is made from.
func (it *Iteration) Start() Version { return cmp.Or(it.Begin.From, it.Base) }

// Hypothesis returns the iteration's idea.
func (it *Iteration) Hypothesis() string { return it.HypothesisOf(it.Judged) }

// HypothesisOf returns the idea behind an attempt. One that only mends has that of the first.
func (it *Iteration) HypothesisOf(a *Attempt) string {
	switch {
	case a == nil:
		return ""
	case a.Mends:
		return it.Attempts[0].Hypothesis
	}
	return a.Hypothesis
}

// Evidence reports whether the sample has a value that verdicts may rest on.
func (s *Sample) Evidence() bool {
	return s.Value != nil && s.For != ForWarmUp && s.For != ForProbe && s.For != ForHealth
}

// AgentFailed reports whether the call came to nothing by the agent's own fault.
func (p *Proposal) AgentFailed() bool { return p.Rejected != nil && p.Rejected.Reason == FailedAgent }

// Outcome is the status, with the reason where that is one of a fixed few: "discard:worse", "no-op".
func (v *Verdict) Outcome() string {
	if v.Status == Keep || v.Status == Discard || v.Status == Crash {
		return v.Status + ":" + v.Reason
	}
	return v.Status
}

// Failed reports whether the candidate did not work, as opposed to not being better.
func (v *Verdict) Failed() bool {
	return v.Status == Crash || v.Status == MetricError || v.Reason == FailedGuard
}

// Sound reports whether the candidate has a value, and broke no rule to get it.
func (v *Verdict) Sound() bool {
	return v.Value != nil && (v.Status == Keep || v.Reason == Worse || v.Reason == Noise)
}

// Verdict is the failure as an iteration's end.
func (f *Failure) Verdict() Verdict {
	return Verdict{Status: f.Status, Reason: f.Reason, Detail: f.Detail}
}

func (f *Failure) String() string {
	if f.Detail != "" {
		return f.Detail
	}
	return f.Reason
}

// Explanation is what there is to say beyond the Outcome, "" if nothing.
func (v *Verdict) Explanation() string {
	if v.Outcome() == v.Status {
		return v.Reason
	}
	return v.Detail
}

// DecidingLog is the log of the guard that failed, or else of the attempt's last sample; "" if nothing ran.
func (a *Attempt) DecidingLog() string {
	if a.Guard != nil && a.Guard.Failed != "" {
		return a.Guard.Log
	}
	for _, sample := range slices.Backward(a.Samples) {
		if sample.For == ForCandidate || sample.For == ForBaseline {
			return sample.Log
		}
	}
	return ""
}
