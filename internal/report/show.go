package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"autoresearch/internal/evidence"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/plan"
	"autoresearch/internal/proc"
	"autoresearch/internal/sandbox"
	"autoresearch/internal/text"
)

// shownLog is how much of a log `show` prints; it names the file that has the rest.
const shownLog = 8 << 10

// A Detail is all that is known of one iteration.
type Detail struct {
	journal.Entry
	// Recomputed is the verdict on its samples, decided again from the journal, in plain words.
	Recomputed string          `json:"recomputed,omitempty"`
	Origin     string          `json:"origin,omitempty"`
	Diff       string          `json:"diff"`
	Spend      journal.Spend   `json:"spend"`
	Attempts   []AttemptDetail `json:"attempts"`
}

// An AttemptDetail is one attempt, with the end of its logs.
type AttemptDetail struct {
	Attempt    int               `json:"attempt"`
	Hypothesis string            `json:"hypothesis"`
	Gaps       string            `json:"gaps,omitempty"`
	Cases      []CaseResult      `json:"cases,omitempty"`
	Notes      []string          `json:"notes,omitempty"`
	Commit     string            `json:"commit,omitempty"`
	Samples    []*journal.Sample `json:"samples"`
	Guard      *journal.Guard    `json:"guard,omitempty"`
	Log        Log               `json:"log,omitzero"`
	Transcript Log               `json:"transcript,omitzero"`
}

// A Log is a file and its end.
type Log struct {
	Path string `json:"path"`
	Tail string `json:"tail"`
}

// inside reports whether a path leads to a file of one of the project's runs. A run's folder may have come from anywhere.
func (r Run) inside(path string) bool {
	runs, err := filepath.EvalSymlinks(filepath.Dir(r.Dir))
	path, missing := filepath.EvalSymlinks(path)
	return err == nil && missing == nil && sandbox.Within(path, runs)
}

// log holds as much of a file as cut leaves.
func (r Run) log(name string, cut func(path string, limit int) string) Log {
	path := filepath.Join(r.Dir, name)
	if name == "" || !r.inside(path) {
		return Log{}
	}
	return Log{Path: path, Tail: cut(path, shownLog)}
}

// AsItStands lets an iteration that has no verdict be shown, with the attempt that was under way.
func (r Run) AsItStands(it *journal.Iteration) *journal.Iteration {
	if it.Verdict != nil {
		return it
	}
	open := *it
	open.Verdict, open.Terms = &journal.Verdict{Status: "unfinished"}, &r.Terms
	if n := len(it.Attempts); n > 0 {
		open.Judged = it.Attempts[n-1]
	}
	next := &journal.Attempt{Number: len(it.Attempts) + 1}
	if next.Log = loop.AgentLog(it.N, next.Number); r.log(next.Log, proc.LogTail).Tail != "" {
		open.Attempts = append(slices.Clone(it.Attempts), next)
	}
	return &open
}

// Detail gathers an iteration that has its verdict, given its diff.
func (r Run) Detail(it *journal.Iteration, diff string) Detail {
	d := Detail{Entry: it.Entry(), Origin: r.Origin(it), Diff: diff, Spend: it.Spend.Spend(), Attempts: []AttemptDetail{}}
	if c, err := plan.Contract(*it.Terms); err == nil {
		if v, ok := evidence.Recompute(r.State, c, it); ok {
			d.Recomputed = strings.ToLower(v.Outcome.String()) + ": " + v.Why
		}
	}
	for _, a := range it.Attempts {
		d.Attempts = append(d.Attempts, AttemptDetail{
			Attempt: a.Number, Hypothesis: a.Hypothesis, Notes: a.Notes, Gaps: a.Gaps, Cases: r.attemptCases(it, a), Commit: a.Version.Commit, Samples: append([]*journal.Sample{}, a.Samples...),
			Guard: a.Guard, Log: r.log(a.DecidingLog(), proc.LogGist), Transcript: r.log(a.Log, proc.LogTail),
		})
	}
	return d
}

// Show prints an iteration for a person.
func (r Run) Show(out io.Writer, it *journal.Iteration, diff string) {
	d, v := r.Detail(it, diff), it.Verdict
	fmt.Fprintln(out, bold.Render(fmt.Sprintf("Iteration %d: %s", it.N, v.Outcome())))
	facts := rows{out, 10}
	facts.add("Hypothesis", d.Hypothesis)
	switch {
	case v.Delta != nil:
		facts.add("Result", r.metric()+" "+r.effect(it))
	case v.Value != nil:
		facts.add("Result", r.metric()+" "+text.Number(*v.Value))
	}
	facts.add("Why", v.Explanation())
	facts.add("Origin", d.Origin)
	if !strings.HasSuffix(d.Recomputed, ": "+v.Detail) || v.Detail == "" {
		facts.add("On verify", d.Recomputed)
	}
	facts.add("Look at", strings.Join(v.Flags, "\n"))
	if it.Spend.Tokens() > 0 {
		facts.add("Cost", DescribeSum(it.Spend))
	}
	facts.add("Commit", it.Version().Commit)
	if diff != "" {
		fmt.Fprintf(out, "\n%s\n", text.Visible(diff))
	}
	for _, a := range d.Attempts {
		fmt.Fprintln(out)
		if len(d.Attempts) > 1 {
			fmt.Fprintln(out, bold.Render(fmt.Sprintf("Attempt %d", a.Attempt)))
			facts.add("Said", a.Hypothesis)
			facts.add("Commit", a.Commit)
		}
		facts.add("Notes", strings.Join(a.Notes, "\n"))
		facts.add("Gaps", a.Gaps)
		facts.add("Cases", listCases(a.Cases))
		if !r.Contract.Votes { // whose log has the judges' reasons
			facts.add("Samples", listSamples(a.Samples, journal.ForBaseline)+listSamples(a.Samples, journal.ForCandidate))
		}
		facts.add("Incumbent", listSamples(a.Samples, journal.ForIncumbent))
		if a.Guard != nil && a.Guard.Failed == "" {
			facts.add("Guards", "passed")
		} else if a.Guard != nil {
			facts.add("Guards", a.Guard.Failed)
		}
		showLog(facts, "Log", a.Log)
		showLog(facts, "Transcript", a.Transcript)
	}
}

func listSamples(samples []*journal.Sample, purpose string) string {
	var words []string
	for _, s := range samples {
		switch {
		case s.For != purpose:
		case s.Failure != nil:
			words = append(words, s.Failure.String())
		default:
			words = append(words, text.Number(*s.Value))
		}
	}
	return strings.Join(words, ", ")
}

func showLog(facts rows, label string, log Log) {
	if log.Tail != "" {
		facts.add(label, log.Path+"\n│ "+strings.ReplaceAll(log.Tail, "\n", "\n│ "))
	}
}
