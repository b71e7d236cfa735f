package report

import (
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/journal"
)

// A step is something for the user to do next.
type step struct{ what, args string }

func (r Run) nextSteps() []step {
	if r.Terms.HasSteps() {
		return r.afterSteps()
	}
	var steps []step
	switch {
	case len(r.Kept) == 0 || r.Terms.Manual:
	case r.Finish != nil && (r.Finish.Claim == nil || !r.Finish.Claim.Confirmed) && len(r.Kept) > r.Tally[journal.Keep+":"+journal.Simpler]:
		steps = append(steps, step{"Apply it even so", "apply"})
	default:
		steps = append(steps, step{"Apply the result", "apply"})
	}
	switch stage := r.Stage(r.Held); {
	case r.Terms.Manual && stage != journal.Finished && r.spent():
		return append(steps, step{"End the run", "finish"})
	case r.Terms.Manual && stage != journal.Finished:
		return append(steps, step{"Read the brief", "brief"}, step{"Measure an edit", `try -m "hypothesis"`}, step{"End the run", "finish"})
	case r.Terms.Manual:
		return append(steps, step{"Begin another", "start"})
	case stage == journal.Running:
		return append(steps, step{"Follow it", "status --watch"}, step{"End it", "stop"})
	case stage == journal.Interrupted:
		return append(steps, step{"Resume it", "run"})
	case r.Stop.Reason == journal.StopBudget:
		return append(steps, r.moreMoney())
	case r.Stop.Reason == journal.StopTarget && r.Contract.Play != nil:
		return steps
	case r.Stop.Reason == journal.StopTarget:
		return append(steps, step{"Go past the target", "run --continue --force"})
	}
	return append(steps, step{"Search further", "run --continue"})
}

func (r Run) afterSteps() (steps []step) {
	switch r.Stage(r.Held) {
	case journal.Running:
		return []step{{"Follow it", "status --watch"}, {"End it", "stop"}}
	case journal.Interrupted:
		return []step{{"Resume it", r.First() + r.Terms.Play.Flags.Spell()}}
	}
	o := r.Outcome()
	if then := r.Terms.Play.Then; o != nil && slices.Contains(slices.Concat(o.Then, then), journal.Conductor) { // it is one of auto's, and not the last
		return []step{{"See where auto is now", "status"}, {"If it is waiting, go on", "run"}}
	} else if o != nil {
		for _, next := range o.Next {
			steps = append(steps, step{next[0], next[1]})
		}
	}
	switch {
	case len(r.History()) <= 1:
	case o != nil && o.SaysNo:
		steps = append(steps, step{"Apply it even so", "apply"})
	default:
		steps = append(steps, step{"Apply the result", "apply"})
	}
	return steps
}

// moreMoney is the step after a stop on the budget.
func (r Run) moreMoney() step {
	limits := r.Contract.Limits
	if usd, tokens := limits.Left(&r.Spending); limits.Tokens > 0 && (limits.USD == 0 || tokens/float64(limits.Tokens) < usd/limits.USD) {
		return step{"Raise limits.tokens", "run --continue"}
	}
	return step{"Spend as much again", fmt.Sprintf("run --continue --budget-usd %g", 2*limits.USD)}
}

// TakesRun reports whether a command of ours is about a run that exists, and so takes --run.
func TakesRun(args string) bool {
	name, _, _ := strings.Cut(args, " ")
	return slices.Contains([]string{"run", "status", "stop", "steer", "brief", "try", "finish", "show", "apply", "report", "serve", "analyze"}, name)
}
