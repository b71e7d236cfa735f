package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"autoresearch/internal/testlog"
	"autoresearch/internal/text"
)

// A Run is one checker's command and what came of it.
type Run struct {
	Kind     string // build, types, test or lint; any other goes by its exit code
	Line     string // the command, by which two reports' checks are matched
	Exit     int
	TimedOut bool
	Output   string           // stdout and stderr
	Tests    *testlog.Results // for the kind "test"
	Root     string           // the folder that it ran in
}

// A Report is what is wrong with one version, and what is right.
type Report struct {
	Problems []Problem      `json:"problems"` // worst first
	Checks   []string       `json:"checks,omitempty"`
	Passed   map[string]int `json:"passed,omitempty"`
	Failed   map[string]int `json:"failed,omitempty"`
}

// kinds has the tier of a failure that says nothing more.
var kinds = map[string]Tier{"build": Compile, "types": Types, "test": Test, "lint": Lint}

func (run Run) tier() Tier {
	if tier, known := kinds[run.Kind]; known {
		return tier
	}
	return Test
}

// Read makes one report of the runs on a version.
func Read(runs []Run) Report {
	r := Report{Passed: map[string]int{}, Failed: map[string]int{}}
	var found []Problem
	for _, run := range slices.SortedStableFunc(slices.Values(runs), func(a, b Run) int { return cmp.Compare(a.tier(), b.tier()) }) {
		r.Checks = append(r.Checks, run.Line)
		found = append(found, run.problems()...)
		if run.Kind == "test" && run.Tests != nil {
			addCounts(r.Passed, run.Tests.Passed)
			addCounts(r.Failed, run.Tests.Failed)
		}
	}
	r.Problems = merge(found)
	for _, p := range r.Problems {
		if p.Test != "" { // one that took its process down has no result
			r.Failed[p.Test] = max(r.Failed[p.Test], 1)
		}
	}
	slices.SortStableFunc(r.Problems, worstFirst)
	return r.Without(nil)
}

func addCounts(sum, more map[string]int) {
	for name, n := range more {
		sum[name] += n
	}
}

const timedOut = "timed out"

func (run Run) problems() []Problem {
	run.Output = testlog.Relative(run.Root, text.StripEscapes(text.Decode([]byte(run.Output))))
	failed := run.Exit != 0 || run.TimedOut
	var found []Problem
	if run.Kind == "test" {
		found = run.testProblems()
	} else if _, known := kinds[run.Kind]; known && failed {
		found = run.diagnostics(run.Output)
	}
	if run.TimedOut || failed && len(found) == 0 {
		p := Problem{Message: timedOut, Detail: text.Tail(strings.TrimSpace(text.Plain(run.Output)), 1000), Tier: run.tier(), Blocks: true, Opaque: true}
		if !run.TimedOut {
			p.Message = strings.TrimSuffix(fmt.Sprintf("exited with %d: %s", run.Exit, text.Line(text.Tail(p.Detail, 200))), ": ")
		}
		found = append(found, p)
	}
	for i := range found {
		p := &found[i]
		p.Kind, p.Check = run.Kind, run.Line
		p.Message, p.Detail = strings.ToValidUTF8(text.Head(p.Message, 500), "?"), strings.ToValidUTF8(p.Detail, "?")
	}
	return found
}

// merge counts once what several checks, or several targets of one, report.
func merge(found []Problem) (merged []Problem) {
	// The compiler's own words come first, so that they are the ones kept.
	slices.SortStableFunc(found, func(a, b Problem) int { return cmp.Compare(a.hearsay(), b.hearsay()) })
	type place struct {
		file         string
		line, column int
	}
	byPlace, blocking := map[place][]int{}, map[[2]string][]int{} // the second by check and unit
	var checks []string
	for _, p := range found {
		if p.File == "" || p.Test != "" {
			merged = append(merged, p)
			continue
		}
		at, repeated := place{p.File, p.Line, p.Column}, false
		near := slices.Clip(byPlace[at])
		for _, check := range checks {
			if check != p.Check && (p.echo || p.Tier == Syntax) {
				near = append(near, blocking[[2]string{check, unit(p.File)}]...)
			}
		}
		for _, i := range near {
			if kept := &merged[i]; p.repeats(*kept) {
				repeated = true
				if !kept.reportedBy(p.Check) {
					kept.Also = append(kept.Also, p.Check)
				}
			}
		}
		if repeated {
			continue
		}
		if !slices.Contains(checks, p.Check) {
			checks = append(checks, p.Check)
		}
		byPlace[at] = append(byPlace[at], len(merged))
		if in := [2]string{p.Check, unit(p.File)}; p.Blocks {
			blocking[in] = append(blocking[in], len(merged))
		}
		p.echo = false
		merged = append(merged, p)
	}
	return merged
}

func (p Problem) hearsay() int {
	if p.echo {
		return 1
	}
	return 0
}

func (p Problem) repeats(kept Problem) bool {
	place := p.File == kept.File && p.Line == kept.Line && p.Column == kept.Column
	switch {
	case place && p.Message == kept.Message:
		return true
	case p.Check == kept.Check:
		return false
	case p.echo:
		return kept.Tier <= Compile
	case p.Tier == Syntax: // no two parsers word or place an error alike
		return kept.Tier == Syntax && p.File == kept.File
	}
	return place && (p.Tier == kept.Tier || kept.Tier <= Late)
}

// Flaky lists the tests that both passed and failed in reports of one version.
// Two tests of one name, of which one always fails, are not flaky.
func Flaky(repeats ...Report) []string {
	flaky := map[string]bool{}
	for _, a := range repeats {
		for name, failures := range a.Failed {
			if slices.ContainsFunc(repeats, func(b Report) bool { return b.Failed[name] < failures && b.Passed[name] > a.Passed[name] }) {
				flaky[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(flaky))
}

// Without is the report as if these tests did not exist.
func (r Report) Without(tests []string) Report {
	r.Problems = slices.DeleteFunc(slices.Clone(r.Problems), func(p Problem) bool { return p.Test != "" && slices.Contains(tests, p.Test) })
	r.Passed, r.Failed = countsWithout(r.Passed, tests), countsWithout(r.Failed, tests)
	return r
}

func countsWithout(counts map[string]int, tests []string) map[string]int {
	counts = maps.Clone(counts)
	for _, name := range tests {
		delete(counts, name)
	}
	if len(counts) == 0 { // as it comes back from JSON
		return nil
	}
	return counts
}
