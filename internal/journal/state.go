package journal

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"autoresearch/internal/text"
)

// State is a run so far: the fold of its events.
type State struct {
	Dir     string // the run's folder
	Start   Start
	Terms   Terms
	Began   time.Time
	Updated time.Time
	Elapsed float64

	Baseline   *Iteration
	Iterations []*Iteration // from 1; nil where forgotten
	Kept       []*Iteration
	Samples    []*Sample      // in order
	Levels     []*Sample      // those that are ForLane
	Tried      map[string]int // the iteration that first measured each Files tree
	Tally      map[string]int // iterations by Outcome
	Hints      []Hint
	Notes      []string // the researcher's, without those that repeat a recent one
	Trials     Trials
	Spending   Spending
	Cluster    *Cluster
	Steps      []*Step // that have ended
	Doing      *Step
	Inquiry    Tally
	Wait       *Wait // until the next event
	Forgotten  Forgotten

	Target        *Target // of the incumbent; nil until that is known
	TargetSamples []*Sample
	PastTarget    bool // --force was given, and the target was already met
	forcing       bool
	anchor        *Attempt
	terms         *Terms
	lanes         []*Lane
	open, done    []*Iteration

	Misses        int      // iterations since the last keep
	AgentFailures int      // in a row
	AgentFailure  *Attempt // the latest
	pivots        int      // since the last keep
	sinceKeep     Sum      // what those iterations cost
	told          int      // iterations that were done when an error last interrupted the run

	ToUndo *Iteration // a try that was not kept, and may still be in the checkout

	Pause        *Pause
	Stop         *Stop
	ClaimSamples []*Sample
	Finish       *Finish
}

// Apply folds one more event into s.
func (s *State) Apply(e Event) error {
	if (e.Start != nil) != (s.Baseline == nil) {
		return errors.New("a journal has one start, on its first line")
	}
	if e.Lane < 0 || e.Lane >= MaxLanes {
		return fmt.Errorf("there is no lane %d", e.Lane)
	}
	s.Updated, s.Elapsed, s.Wait = e.Time, e.Elapsed, e.Wait
	switch {
	case e.Start != nil:
		s.start(e)
	case e.Terms != nil:
		s.resume(*e.Terms)
	case e.Hint != nil:
		s.Hints = append(s.Hints, *e.Hint)
	case e.Begin != nil:
		return s.begin(e)
	case e.Wait != nil:
	case e.Bill != nil:
		return s.Spending.bill(e.Bill)
	case e.Call != nil, e.Proposal != nil, e.Rematch != nil, e.Job != nil, e.Sample != nil, e.Guard != nil,
		e.Pass != nil, e.Output != nil, e.Score != nil, e.Setback != nil, e.Verdict != nil:
		return s.applyToCandidate(e)
	case e.Step != nil:
		s.step(e.Step)
	case e.Target != nil:
		s.target(e.Target)
	case e.Undone != nil:
		s.ToUndo = nil
	case e.Healthy != nil:
		s.Lane(e.Lane).Failures, s.Lane(e.Lane).Job = nil, nil
	case e.Cluster != nil:
		s.Cluster, s.Lane(0).Job = e.Cluster, nil
	case e.Pause != nil:
		s.pause(e.Pause)
	case e.Stop != nil:
		s.Stop = e.Stop
		for _, l := range s.lanes {
			l.Job = nil
		}
	case e.Finish != nil && s.Stop != nil:
		s.Finish = e.Finish
	default:
		return errors.New("an event of no known kind")
	}
	return nil
}

func (s *State) start(e Event) {
	s.Start, s.Terms, s.Began = *e.Start, e.Start.Terms, e.Time
	s.terms = &s.Start.Terms
	base := &Attempt{Proposal: Proposal{Hypothesis: "baseline", Candidate: Candidate{Version: s.Start.Base}}}
	if s.Start.Suite != nil {
		base.Editions = s.Start.Suite.Base
	}
	s.Baseline = &Iteration{Base: s.Start.Base, Attempts: []*Attempt{base}, Judged: base}
	s.Tried = map[string]int{s.Start.Base.Files: 0}
	s.Tally = map[string]int{}
	s.forcing, s.anchor = s.Terms.Force, base
}

func (s *State) resume(terms Terms) {
	changed := terms.Contract != s.Terms.Contract
	if changed { // it may have another target
		s.Target, s.TargetSamples, s.PastTarget = nil, nil, false
	}
	if s.forcing = terms.Force && (s.forcing || changed || !s.Terms.Force || s.Finish != nil); s.Target != nil {
		s.target(s.Target)
	}
	for _, l := range s.lanes {
		l.broke = l.broke || changed || s.Finish != nil || s.Pause != nil && s.Pause.Error != ""
	}
	s.Terms, s.terms, s.Pause = terms, &terms, nil
	if s.Finish != nil {
		s.Stop, s.ClaimSamples, s.Trials.Claimed, s.Finish, s.Misses, s.pivots = nil, nil, nil, nil, 0, 0
	}
}

// target takes --force to be about the incumbent that it was given for.
func (s *State) target(t *Target) {
	s.Target, s.TargetSamples, s.Trials.Pass = t, nil, nil
	s.PastTarget, s.forcing = s.PastTarget || s.forcing && t.Reached, false
}

func (s *State) pause(p *Pause) {
	s.Pause = p
	if p.Error != "" {
		s.AgentFailures, s.told = 0, s.Ended() // the user has been told, and may have mended it
	}
	for _, l := range s.lanes {
		for _, it := range l.Failures {
			if p.Broken {
				delete(s.Tried, it.Judged.Version.Files)
			}
		}
	}
}

// AtTarget reports whether the incumbent has been shown to meet the target.
func (s *State) AtTarget() bool { return s.Target != nil && s.Target.Reached }

// LastIteration is the number of the last that the limit allows, which is negative for no limit.
func (s *State) LastIteration(limit int) int {
	if limit < 0 {
		return limit
	}
	return s.Terms.FromIteration + limit
}

// Iteration returns iteration n, the baseline for 0, or nil.
func (s *State) Iteration(n int) *Iteration {
	switch {
	case n == 0:
		return s.Baseline
	case n < 0 || n > len(s.Iterations):
		return nil
	}
	return s.Iterations[n-1]
}

// Open returns the iterations that have begun and have no verdict, oldest first.
func (s *State) Open() []*Iteration { return s.open }

// Done returns the iterations that have a verdict, in the order that they got it; after Forget, the latest of them.
func (s *State) Done() []*Iteration { return s.done }

// Ended counts the iterations that have a verdict.
func (s *State) Ended() int { return s.Forgotten.Done + len(s.done) }

// SinceError returns those of Done that came after the last error that interrupted the run.
func (s *State) SinceError() []*Iteration { return s.done[max(0, s.told-s.Forgotten.Done):] }

// Decided returns the baseline for 0, and otherwise the iteration that was the ith to get its verdict.
func (s *State) Decided(i int) *Iteration {
	if i == 0 {
		return s.Baseline
	}
	return s.done[i-1-s.Forgotten.Done]
}

// Best returns the incumbent: the latest keep, else the baseline.
func (s *State) Best() *Iteration {
	if len(s.Kept) == 0 {
		return s.Baseline
	}
	return s.Kept[len(s.Kept)-1]
}

// History returns the snapshot, and then each version that this run or its chain has kept.
func (s *State) History() []Version {
	history := slices.Clone(s.Start.Chain.Earlier)
	if s.Start.Unseeded.Commit != "" {
		if history = append(history, s.Start.Unseeded); s.onlyReproduces() {
			return history
		}
	}
	history = append(history, s.Start.Base)
	for _, it := range s.Kept {
		history = append(history, it.Version())
	}
	return history
}

// onlyReproduces is true of a run that has added a failing reproduction, and mended nothing. That is no result.
func (s *State) onlyReproduces() bool {
	return s.Start.Unseeded.Commit != "" && s.Start.Suite == nil && len(s.Kept) == 0
}

// Simplified is what a keep for being simpler comes to. It stands in for the verdict's delta, which is only noise.
func (s *State) Simplified(a *Attempt) string {
	unit := "line"
	if s.Start.Suite != nil {
		unit = "token"
	}
	return "no change shown, " + text.Count(-a.Growth, unit) + " fewer"
}

// Totals counts the iterations by outcome: "9 discard:worse, 3 keep:better".
func (s *State) Totals() string {
	var totals []string
	for _, outcome := range slices.Sorted(maps.Keys(s.Tally)) {
		totals = append(totals, fmt.Sprintf("%d %s", s.Tally[outcome], outcome))
	}
	return strings.Join(totals, ", ")
}
