package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"autoresearch/internal/evidence"
	"autoresearch/internal/journal"
	"autoresearch/internal/proc"
	"autoresearch/internal/suite"
	"autoresearch/internal/text"
	"autoresearch/internal/verdict/paired"
)

// progress is how far a pass over the cases has come, "" if none is under way.
func (r Run) progress() string {
	pass := r.Trials.Pass
	if pass == nil || len(r.Open()) == 1 && len(r.Open()[0].Attempts) == 0 {
		return ""
	}
	what := map[string]string{
		journal.ForBaseline: "Baseline", journal.ForTarget: "Confirming the target", journal.ForClaim: "Claim", journal.ForHealth: "Checking the set-up", journal.ForCompare: "Comparing",
	}[pass.For]
	step, at := "case", pass.Done+max(pass.Produced, 1)
	if what == "" {
		what = "Iteration " + r.ordinal(r.Lane(0).N)
	}
	if pass.Produced > 0 && pass.For != journal.ForBaseline {
		step = journal.Judge
	}
	if pass.Set == journal.Holdout {
		step = "holdout " + step
	}
	if pass.Again {
		what += ", repeats"
	}
	return fmt.Sprintf("%s: %s %d/%d", what, step, min(at, pass.Of), pass.Of)
}

// milestone reports whether a pass has come far enough for another line in a log, of which it gets about six.
func (r Run) milestone(e journal.Event) bool {
	pass := r.Trials.Pass
	if pass == nil || e.Output == nil && (e.Score == nil || len(r.Contract.Suite.Skills) > 0) {
		return false
	}
	at := min(pass.Done+max(pass.Produced, 1), pass.Of)
	return at%((pass.Of+5)/6) == 0
}

// Targets is the target, or each skill's, "" if there is none.
func (r Run) Targets() string {
	var targets []string
	for _, s := range r.Contract.Suite.Skills {
		if target := r.Contract.TargetOf(s.Name); s.Target != nil || target != nil && len(r.Contract.Suite.Skills) > 1 {
			targets = append(targets, s.Name+" "+target.String())
		}
	}
	if target := r.Contract.Metric.Target; targets == nil && target != nil {
		return target.String()
	}
	return strings.Join(targets, ", ")
}

// skills is each one's score, "" unless there are several.
func (r Run) skills() string {
	if r.Baseline.Verdict == nil {
		return ""
	}
	var lines []string
	base, best := r.Baseline.Verdict.Skills, r.Best().Verdict.Skills
	for _, name := range slices.Sorted(maps.Keys(base)) {
		lines = append(lines, fmt.Sprintf("%s %.3f → %.3f", name, base[name], best[name]))
	}
	return strings.Join(lines, ", ")
}

// A CaseResult is a case's mean score for a version, and for what that is held against.
type CaseResult struct {
	ID     string   `json:"id"`
	Skill  string   `json:"skill,omitempty"`
	Set    string   `json:"set"`
	Before *float64 `json:"before"`
	After  float64  `json:"after"`
}

func (r Run) caseResults(tried []*journal.Score, known *paired.Scores, ours, theirs journal.Editions) (results []CaseResult) {
	own := evidence.Gather(tried)
	for _, c := range cmp.Or(r.Start.Suite, &journal.Suite{}).Cases {
		after, ok := own.Mean(paired.Trial{Case: c.ID, Edition: ours.Of(c)})
		result := CaseResult{ID: c.ID, Skill: c.Skill, Set: c.Set, After: after}
		if before, known := known.Mean(paired.Trial{Case: c.ID, Edition: theirs.Of(c)}); known && theirs != nil {
			result.Before = &before
		}
		if ok {
			results = append(results, result)
		}
	}
	return results
}

func (r Run) attemptCases(it *journal.Iteration, a *journal.Attempt) []CaseResult {
	return r.caseResults(a.Scores, (&evidence.Ledger{State: r.State}).Scores(), a.Editions, it.Rival)
}

func listCases(results []CaseResult) string {
	var lines []string
	for _, c := range results[:min(len(results), mostListed)] {
		line := fmt.Sprintf("%.2f  %s", c.After, c.ID)
		if c.Before != nil {
			line = fmt.Sprintf("%.2f → %s", *c.Before, line)
		}
		if c.Set != journal.Verify {
			line += " (" + c.Set + ")"
		}
		lines = append(lines, line)
	}
	if len(results) > len(lines) {
		lines = append(lines, fmt.Sprintf("and %d more, which --json has", len(results)-len(lines)))
	}
	return strings.Join(lines, "\n")
}

// claimedCases is the report's section on the cases behind the claim.
func (r Run) claimedCases(b *strings.Builder) {
	results := r.caseResults(r.Trials.Claimed, evidence.Gather(r.Trials.Claimed), r.Best().Judged.Editions, r.Baseline.Judged.Editions)
	if len(results) == 0 || r.Finish == nil || r.Finish.Claim == nil {
		return
	}
	b.WriteString("\n## The cases of the claim\n\n`show 0 --case ID` has their outputs and the judge's reasons.\n\n| Case | Baseline | Result |\n|---|--:|--:|\n")
	for _, c := range results[:min(len(results), mostListed)] {
		if c.Before != nil {
			fmt.Fprintf(b, "| %s | %.2f | %.2f |\n", text.Markdown(c.ID), *c.Before, c.After)
		}
	}
}

// A Trial is a score, with the ends of its files.
type Trial struct {
	*journal.Score
	Version string         `json:"version"` // "this", or "other" for the one that it is held against
	Output  string         `json:"output"`
	Logs    map[string]Log `json:"logs"`
}

// TrialsOf returns an iteration's trials of a case. The baseline has the claim's too.
func (r Run) TrialsOf(it *journal.Iteration, id string) (trials []Trial) {
	var scores []*journal.Score
	ours := map[string]bool{}
	for _, a := range it.Attempts {
		scores = append(scores, a.Scores...)
		for _, edition := range a.Editions {
			ours[edition] = true
		}
	}
	if it.N == 0 {
		scores = append(scores, r.Trials.Claimed...)
	}
	for _, s := range scores {
		if s.Case == id {
			t := r.Trial(s)
			t.Version = map[bool]string{true: "this", false: "other"}[ours[s.Edition]]
			trials = append(trials, t)
		}
	}
	return trials
}

// Trial reads a score's files.
func (r Run) Trial(s *journal.Score) Trial {
	t, folder := Trial{Score: s, Logs: map[string]Log{}}, r.Folder(s)
	if folder == "" || !r.inside(folder) { // an imported score has none
		return t
	}
	t.Output = suite.Excerpt(folder, shownLog)
	entries, _ := os.ReadDir(folder)
	for _, e := range entries {
		if path := filepath.Join(folder, e.Name()); e.Type().IsRegular() && e.Name() != suite.ReplyFile {
			t.Logs[e.Name()] = Log{Path: path, Tail: proc.LogTail(path, shownLog/4)}
		}
	}
	return t
}

// ShowTrials prints them for a person, with the end of each transcript and the place of each prompt.
func ShowTrials(out io.Writer, trials []Trial) {
	for _, t := range trials {
		fmt.Fprintln(out, bold.Render(fmt.Sprintf("%s, on %s version, for the %s", text.Line(t.Case), map[string]string{"this": "this", "other": "the other"}[t.Version], t.For)))
		facts := rows{out, 12}
		if t.Failure != nil {
			facts.add("Failed", t.Failure.String())
		} else {
			facts.add("Score", text.Number(*t.Value))
		}
		for _, m := range t.Marks {
			facts.add(text.Clip(m.ID, 12), strings.TrimSpace(fmt.Sprintf("%g of %g. %s", m.Score, m.Max, m.Rationale)))
		}
		facts.add("Output", t.Output)
		for _, name := range slices.Sorted(maps.Keys(t.Logs)) {
			if strings.HasSuffix(name, ".md") || strings.HasSuffix(name, "-events.log") {
				facts.add(text.Head(name, 12), t.Logs[name].Path)
			} else {
				showLog(facts, text.Head(name, 12), t.Logs[name])
			}
		}
		fmt.Fprintln(out)
	}
}
