package report

import (
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/journal"
)

// A todo is something for the user to do next.
type todo struct{ what, args string }

func (r Run) todos() []todo {
	if r.Terms.HasSteps() {
		return r.todosAfterSteps()
	}
	var all []todo
	switch {
	case len(r.Kept) == 0 || r.Terms.Manual:
	case r.Finish != nil && (r.Finish.Claim == nil || !r.Finish.Claim.Confirmed) && len(r.Kept) > r.Tally[journal.Keep+":"+journal.Simpler]:
		all = append(all, todo{"Apply it even so", "apply"})
	default:
		all = append(all, todo{"Apply the result", "apply"})
	}
	switch state := r.RunState(r.Held); {
	case r.Terms.Manual && state != journal.Finished && r.Baseline.Verdict == nil:
		return append(all, todo{"Measure the baseline", "start"})
	case r.Terms.Manual && state != journal.Finished && r.spent():
		return append(all, todo{"End the run", "finish"})
	case r.Terms.Manual && state != journal.Finished:
		return append(all, todo{"Read the brief", "brief"}, todo{"Measure an edit", `try -m "hypothesis"`}, todo{"End the run", "finish"})
	case r.Terms.Manual:
		return append(all, todo{"Begin another", "start"})
	case state == journal.Running:
		return append(all, todo{"Follow it", "status --watch"}, todo{"End it", "stop"})
	case state == journal.Interrupted:
		return append(all, todo{"Resume it", r.again()})
	case r.Stop.Reason == journal.StopBudget:
		return append(all, r.moreMoney())
	case r.Stop.Reason == journal.StopTarget && r.Contract.Play != nil:
		return all
	case r.Stop.Reason == journal.StopTarget:
		return append(all, todo{"Go past the target", "run --continue --force"})
	}
	return append(all, todo{"Search further", "run --continue"})
}

func (r Run) todosAfterSteps() (all []todo) {
	switch r.RunState(r.Held) {
	case journal.Running:
		return []todo{{"Follow it", "status --watch"}, {"End it", "stop"}}
	case journal.Interrupted:
		return []todo{{"Resume it", r.again()}}
	}
	o := r.Outcome()
	if then := r.Terms.Play.Then; o != nil && slices.Contains(slices.Concat(o.Then, then), journal.Auto) { // it is one of auto's, and not the last
		return []todo{{"See where auto is now", "status"}, {"If it is waiting, go on", r.again()}}
	} else if o != nil {
		for _, next := range o.Next {
			all = append(all, todo{next[0], next[1]})
		}
	}
	switch {
	case len(r.History()) <= 1:
	case o != nil && o.SaysNo:
		all = append(all, todo{"Apply it even so", "apply"})
	default:
		all = append(all, todo{"Apply the result", "apply"})
	}
	return all
}

// again is the command that resumes the run.
func (r Run) again() string {
	if r.Terms.Playbook() == journal.Loop {
		return journal.Loop
	}
	return r.First() + r.Terms.Play.Flags.Spell()
}

// moreMoney is what to do after a stop on the budget.
func (r Run) moreMoney() todo {
	limits := r.Contract.Limits
	if usd, tokens := limits.Left(&r.Spending); limits.Tokens > 0 && (limits.USD == 0 || tokens/float64(limits.Tokens) < usd/limits.USD) {
		return todo{"Raise limits.tokens", "run --continue"}
	}
	return todo{"Spend as much again", fmt.Sprintf("run --continue --budget-usd %g", 2*limits.USD)}
}

// TakesRun reports whether a command of ours is about a run that exists, and so takes --run.
func TakesRun(args string) bool {
	name, _, _ := strings.Cut(args, " ")
	return slices.Contains([]string{"run", "status", "stop", "steer", "brief", "try", "finish", "show", "apply", "report", "serve", "analyze"}, name)
}
