package report

import (
	"strings"

	"autoresearch/internal/journal"
)

// need says what a run that got nowhere is missing, going by how most of its iterations ended.
func (r Run) need() string {
	if r.Finish == nil || r.Stop.Reason != journal.StopStalled && (len(r.Kept) > 0 || r.Ended() == 0) {
		return ""
	}
	commonest := ""
	for outcome, n := range r.Tally {
		if most := r.Tally[commonest]; n > most || n == most && outcome > commonest {
			commonest = outcome
		}
	}
	if r.Contract.Docs() != nil && strings.HasPrefix(commonest, journal.Discard) {
		return "No change mended the docs without harm; `show N` says why. Pages that people wrote need --force, and deleting one is for you to do."
	} else if r.Contract.Play != nil && strings.HasPrefix(commonest, journal.Discard) {
		return "No change mended a failure fairly; `show N` says why. If a test itself is wrong, that is for you to change."
	}
	if advice, ok := needsOfVotes[commonest]; ok && r.Contract.Votes {
		return advice
	}
	if advice, ok := needsOfCases[commonest]; ok && r.Contract.Judged() {
		return advice
	}
	if advice, ok := needs[commonest]; ok {
		return advice
	}
	return "The ideas have run dry. Name new directions in the program, widen the scope, or try another agent."
}

var needs = map[string]string{
	"crash:agent":       "The agent kept failing; its transcript says why.",
	"crash:exit":        "Most candidates crashed. Tell the agent in the program how to try a change before it ends its turn.",
	"crash:timeout":     "Most candidates timed out. Raise limits.verify if they need longer.",
	"discard:guard":     "Most gains broke a guard. Say in the program what behaviour must be kept.",
	"discard:holdout":   "Most gains did not hold on the holdout. Give verify more, or more varied, data.",
	"discard:require":   "Most gains broke a bound in require. Say in the program what it is for.",
	"discard:suspect":   "Candidates kept printing the metric themselves. Read their diffs.",
	"discard:scope":     "Most changes could not be taken; `show N` says why. Widen the scope, or say in the program what is off limits.",
	"discard:noise":     "Most changes made no measurable difference. Check that verify exercises the files in scope, or ask for bolder ones.",
	"discard:duplicate": "The agent kept repeating itself. Check that it reads the brief.",
	"no-op":             "The agent kept changing nothing. Check that it can write to its folder.",
	"metric-error":      "The metric could often not be read. Keep the code that prints it out of scope.",
	"hook-blocked":      "The before hook blocked most iterations.",
}

var needsOfCases = map[string]string{
	"discard:noise": "Most changes made no measurable difference. More cases, and criteria that a judge scores the same way twice, let smaller gains show.",
	"discard:guard": "Most changes broke a guard or a rule for skills; `show N` says which.",
	"crash:agent":   "The researcher or the producer kept failing; `show N` has the transcripts.",
	"metric-error":  "The judge often gave no valid scores. Try a more capable one.",
}

var needsOfVotes = map[string]string{
	"discard:noise": "The judges could seldom tell the versions apart. Say in `criteria` what matters, or ask for bolder changes.",
	"metric-error":  "The judge often gave no valid answer. Try a more capable one.",
}
