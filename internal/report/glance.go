package report

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

// A Glance is what to know of a run in the morning, in words, for a page to lay out.
type Glance struct {
	Title, Metric, Direction string
	Stage, Ending            string
	From, To, Change         string // the result
	Gained                   bool
	Result, Skills, Tried    string
	Claim                    string
	Interval                 *journal.Claim
	Cost, Error, Need        string
	Cautions                 []string
	Gauges                   []Gauge
	Todos                    []Todo

	// For a playbook.
	HasSteps                      bool
	Taken                         int // steps
	Hops                          []Hop
	Chain                         string
	Facts                         [][2]string
	Findings, Unconfirmed, Advice []journal.Finding
	Coverage                      []journal.Item
}

// A Gauge is a condition on which the run stops, and how near it is.
type Gauge struct {
	Label, Text string
	Share       float64 // from 0 to 1
	Hit         bool
}

// A Todo is something for the reader to do next.
type Todo struct{ What, Command string }

// Headline fills in the result from its two numbers.
func (g *Glance) Headline(from, to float64) {
	g.From, g.To = text.Number(from), text.Number(to)
	if size := max(math.Abs(from), math.Abs(to)); size < 1000 && math.Abs(to-from) > size/100 { // more digits would only crowd it
		g.From, g.To = fmt.Sprintf("%.4g", from), fmt.Sprintf("%.4g", to)
	}
	if from != to {
		g.Change, g.Gained = percent(from, to-from), (to > from) == (g.Direction == string(contract.Maximize))
	}
}

// Glance sums the run up.
func (r Run) Glance() Glance {
	g := Glance{
		Title: text.Line(r.Contract.Goal), Metric: r.metric(), Direction: r.Start.Metric.Direction, Stage: r.RunState(r.Held), Ending: r.ending(),
		Result: r.Gist(), Skills: r.skills(), Tried: r.tried(), Claim: r.claim(), Cost: r.cost(), Need: r.need(), Cautions: r.Cautions(), Gauges: r.gauges(),
	}
	g.Ending = strings.TrimLeft(strings.TrimPrefix(g.Ending, g.Stage), ": ")
	g.HasSteps, g.Chain, g.Findings = r.Terms.HasSteps(), r.chain(), r.Findings()
	g.Unconfirmed, g.Advice, g.Coverage = r.Unconfirmed(), r.Advice(), r.Coverage()
	if g.Hops = r.Hops(); g.Hops != nil {
		g.Chain = ""
	}
	if g.HasSteps {
		g.Metric, g.Direction, g.Taken = r.Terms.Playbook(), "", len(r.Steps)
	}
	if o := r.Outcome(); o != nil {
		g.Facts = o.Facts
	}

	if r.Finish != nil && r.Finish.Claim != nil && !r.Contract.Votes { // whose claim counts judges, and has no interval
		g.Interval = r.Finish.Claim
		g.Headline(g.Interval.Baseline, g.Interval.Result)
		g.Gained = g.Interval.Confirmed
	} else if base := r.Baseline.Verdict; base != nil {
		g.Headline(*base.Value, *r.Best().Verdict.Value)
	}
	if r.Finish == nil && len(r.Kept) > 0 {
		g.Claim = "not confirmed yet: both versions are measured afresh when the run ends"
	}
	if g.Cost == "" && r.Contract.Agent.Command != "" {
		g.Cost = "not known here, since a command agent pays for itself"
	}
	if r.Pause != nil {
		g.Error = text.Plain(r.Pause.Error)
	}
	for _, s := range r.todos() {
		if s.args == "status --watch" {
			continue // the page does that
		}
		g.Todos = append(g.Todos, Todo{s.what, text.Visible(r.Command(s.args))})
	}
	return g
}

func (r Run) gauges() (all []Gauge) {
	add := func(reason, label, said string, share float64) {
		all = append(all, Gauge{label, said, min(1, max(0, share)), r.Stop != nil && r.Stop.Reason == reason})
	}
	limits, total := r.Contract.Limits, r.Spending.Total
	if target, base := r.Contract.Metric.Target, r.Baseline.Verdict; r.Targets() != "" && base != nil {
		best, share := *r.Best().Verdict.Value, *r.Best().Verdict.Value // a skill's score is a share already
		if target != nil {
			share = (best - *base.Value) / (target.Value - *base.Value)
		}
		if r.AtTarget() || math.IsNaN(share) {
			share = 1
		}
		add(journal.StopTarget, "Target", text.Number(best)+" against "+r.Targets(), share)
	}
	if done := r.Ended(); r.limit() != contract.Unlimited && !r.Terms.HasSteps() {
		add(journal.StopIterations, "Iterations", fmt.Sprintf("%d of %d", done, r.limit()), float64(done)/float64(max(1, r.limit())))
	}
	if play := r.Terms.Play; play != nil && play.InRounds && limits.Iterations > 0 {
		add(journal.StopIterations, "Rounds", fmt.Sprintf("%d of %d", r.Inquiry.Round, limits.Iterations), float64(r.Inquiry.Round)/float64(limits.Iterations))
	}
	if limits.USD > 0 {
		add(journal.StopBudget, "Budget", text.Dollars(total.USD())+" of "+text.Dollars(limits.USD), total.USD()/limits.USD)
	}
	if limits.Tokens > 0 {
		add(journal.StopBudget, "Tokens", fmt.Sprintf("%d of %d", total.Tokens(), limits.Tokens), float64(total.Tokens())/float64(limits.Tokens))
	}
	if limits.Time > 0 {
		used := r.RunningTime(r.Held) - journal.Duration(r.Terms.FromElapsed)
		add(journal.StopTime, "Time", text.Duration(used.Round(time.Second))+" of "+text.Duration(limits.Time), float64(used)/float64(limits.Time))
	}
	if limits.Stall != contract.Unlimited && !r.Terms.HasSteps() {
		add(journal.StopStalled, "Without a keep", fmt.Sprintf("%d of %d in a row", r.Misses, limits.Stall), float64(r.Misses)/float64(limits.Stall))
	}
	return all
}

// A Line is an iteration as a row of a table.
type Line struct {
	N                                 int
	ID, Outcome, Value, Change, Words string
	Kept, Failed                      bool
}

// LineOf describes an iteration that has its verdict.
func LineOf(it *journal.Iteration) Line {
	v := it.Verdict
	l := Line{N: it.N, ID: fmt.Sprint(it.N), Outcome: v.Outcome(), Value: "–", Kept: v.Status == journal.Keep, Failed: v.Failed()}
	if v.Value != nil {
		l.Value = text.Number(*v.Value)
	}
	if v.Delta != nil && v.Reason != journal.Simpler {
		l.Change = percent(*v.Value-*v.Delta, *v.Delta)
	}
	l.Words = text.Clip(cmp.Or(it.Hypothesis(), v.Explanation()), 300)
	return l
}
