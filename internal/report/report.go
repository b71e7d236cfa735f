// Package report turns a journal into what people read: the heartbeat, the
// summary, results.tsv and report.md. All of it can be derived again at any time.
package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/sandbox"
	"autoresearch/internal/text"
)

// A Run is a journal's state with what is needed to speak of it.
type Run struct {
	*journal.State
	Contract *contract.Contract
	Held     bool
	Followed bool // by another link, which will list the hops
	// Command spells a command of ours so that the reader can paste it.
	Command func(args string) string
}

// Describe returns s as a Run.
func Describe(s *journal.State, held bool, command func(string) string) (Run, error) {
	c, err := plan.Contract(s.Terms)
	return Run{State: s, Contract: c, Held: held, Command: command}, err
}

func (r Run) metric() string { return text.Line(r.Start.Metric.Name) }

func (r Run) samples(n int) string {
	if r.Contract.Votes {
		return text.Count(n, "ballot")
	}
	if r.Contract.Judged() {
		return text.Count(n, "trial")
	}
	return text.Count(n, "sample")
}

// set is what a set is called in this kind of run.
func (r Run) set(name string) string {
	switch {
	case len(r.Contract.Suite.Skills) > 0:
		return "the " + strings.Replace(name, journal.Verify, "working", 1) + " cases"
	case r.Contract.Judged():
		return "the criteria"
	}
	return name
}

// limit is the last iteration, or contract.Unlimited.
func (r Run) limit() int { return r.LastIteration(r.Contract.Limits.Iterations) }

func (r Run) spent() bool { return r.limit() != contract.Unlimited && r.Ended() >= r.limit() }

func (r Run) ordinal(n int) string {
	if r.limit() == contract.Unlimited {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%d/%d", n, r.limit())
}

// movement is "52.1 → 44 (-15.5%)".
func (r Run) movement(from, to float64) string {
	s := text.Number(from) + " → " + text.Number(to)
	if share := percent(from, to-from); share != "" && !r.Contract.Votes { // a share of wins means nothing
		s += " (" + share + ")"
	}
	return s
}

// effect is what an iteration that has a delta did to the metric.
func (r Run) effect(it *journal.Iteration) string {
	v := it.Verdict
	if v.Reason == journal.Simpler {
		return text.Number(*v.Value) + " (" + r.Simplified(it.Judged) + ")"
	}
	return r.movement(*v.Value-*v.Delta, *v.Value)
}

// Gist is what the run has to show, in a sentence.
func (r Run) Gist() string {
	switch {
	case r.Outcome() != nil:
		return text.Line(r.Outcome().Summary)
	case r.Terms.HasSteps() && r.Inquiry.Round > 0:
		return Progress(journal.Tally{Findings: r.Inquiry.Findings})
	case r.Terms.HasSteps():
		return "none yet, after " + text.Count(len(r.Steps), "step")
	case r.Contract.Votes:
		return r.votesWon()
	case r.Baseline.Verdict == nil:
		return "the baseline has not been measured"
	}
	base, best := *r.Baseline.Verdict.Value, *r.Best().Verdict.Value
	switch {
	case r.Contract.Docs() != nil && base == 0:
		return "nothing is wrong or missing that the agent may mend"
	case r.Contract.Play != nil && base == 0:
		return "nothing fails, so there is nothing to mend"
	case len(r.Kept) == 0 && r.Finish == nil:
		return fmt.Sprintf("%s is %s, and nothing has been kept yet", r.metric(), text.Number(base))
	case len(r.Kept) == 0:
		return fmt.Sprintf("no gain shown; %s stays at %s", r.metric(), text.Number(base))
	case r.Finish == nil || r.Finish.Claim == nil:
		return fmt.Sprintf("%s %s so far", r.metric(), r.movement(base, best))
	}
	claim := r.Finish.Claim
	if claim.On != journal.Verify {
		return fmt.Sprintf("%s %s on %s, and %s on %s", r.metric(), r.movement(claim.Baseline, claim.Result), r.set(claim.On), r.movement(base, best), r.set(journal.Verify))
	}
	return r.metric() + " " + r.movement(claim.Baseline, claim.Result)
}

// tried counts the iterations by their outcomes, "" if there are none.
func (r Run) tried() string {
	if r.Ended() == 0 {
		return ""
	}
	return text.Count(r.Ended(), "iteration") + ": " + r.Totals()
}

// Cautions are what a person should look into before believing the result.
func (r Run) Cautions() []string {
	var cautions []string
	if v := r.Baseline.Verdict; v != nil {
		cautions = slices.Clone(v.Flags)
	}
	for _, it := range r.Kept {
		for _, flag := range it.Verdict.Flags {
			cautions = append(cautions, fmt.Sprintf("iteration %d: %s", it.N, flag))
		}
	}
	if len(r.Contract.Suite.Skills) > 0 && r.Finish != nil && r.Finish.Claim != nil && r.Finish.Claim.On == journal.Verify {
		cautions = append(cautions, seenCases+", so the gain may not carry over; add cases, or mark some `split: final`")
	}
	switch c := r.Contract; {
	case r.Terms.HasSteps():
	case len(c.Suite.Skills)+len(c.Hide)+len(c.Holdout.Files)+len(c.Final.Files) == 0 && c.Holdout.Command+c.Final.Command == "":
	case r.Start.Terms.Manual || r.Terms.Manual:
		cautions = append(cautions, "the changes were made in the checkout with try, where nothing can be hidden")
	case r.Sandbox() == sandbox.None:
		cautions = append(cautions, "there was no sandbox, so the agent could have read what was meant to be hidden")
	}
	return cautions
}

// claim says how far the result can be believed, "" if there is none to make.
func (r Run) claim() string {
	switch {
	case r.Finish != nil && r.Finish.Failure != "":
		return "no gain shown: " + text.Line(r.Finish.Failure)
	case r.Finish == nil || r.Finish.Claim == nil:
		return ""
	case r.Contract.Docs() != nil:
		return "the validator leaves " + text.Count(int(r.Finish.Claim.Result), "problem") + " to mend; it checks names and links, and not what is said of them"
	case r.Contract.Votes:
		return closingVote(r.Finish.Claim)
	case r.Contract.Play != nil:
		return "a fresh run of the checks finds " + text.Count(int(r.Finish.Claim.Result), "failure")
	}
	c := r.Finish.Claim
	gain := fmt.Sprintf("%s (95%% interval %s to %s)", text.Number(c.Gain), text.Number(c.Low), text.Number(c.High))
	if c.Low == c.High && r.Contract.Judged() { // a model may yet do otherwise
		gain = text.Number(c.Gain) + ", with every repeat agreeing,"
	} else if c.Low == c.High {
		gain = "exactly " + text.Number(c.Gain)
	}
	return fmt.Sprintf("%s: a gain of %s in %s of each version on %s", shown(c), gain, strings.Replace(r.samples(c.Samples), " ", " fresh ", 1), r.set(c.On))
}

// ending says where the run stands, or why it stopped.
func (r Run) ending() string {
	switch state := r.RunState(r.Held); {
	case state == journal.Running:
		return "running: " + r.pulse().String(time.Now())
	case state == journal.Interrupted && r.Pause != nil && r.Pause.Error != "":
		return "interrupted by an error"
	case state == journal.Interrupted:
		return state
	}
	why := map[string]string{
		journal.StopTarget:     "it reached the target",
		journal.StopIterations: "it used up its iterations",
		journal.StopBudget:     "what is left of its budget does not pay for another call",
		journal.StopTime:       "it used up its time",
		journal.StopStalled:    fmt.Sprintf("it stalled, with nothing kept in the last %s", text.Count(r.Misses, "iteration")),
		journal.StopStopped:    "it was told to stop",
	}[r.Stop.Reason]
	if r.Stop.Reason == journal.StopStopped && r.Terms.Manual {
		why = "it was closed by hand"
	}
	if r.Stop.Reason == journal.StopDone {
		took := r.RunningTime(false)
		for _, link := range r.Start.Chain.Links {
			if r.Terms.Playbook() == journal.Auto { // it speaks for them all
				took += journal.Duration(link.Seconds)
			}
		}
		return "finished after " + text.Duration(took)
	}
	if r.Stop.Detail != "" {
		why = text.Line(r.Stop.Detail)
	}
	return fmt.Sprintf("finished after %s: %s", text.Duration(r.RunningTime(false)), why)
}

// Ref is where git has the result.
func (r Run) Ref() string {
	if r.Finish != nil && r.Finish.Ref != "" {
		return r.Finish.Ref
	}
	return journal.Branch(r.Start.Run)
}
