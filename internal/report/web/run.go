package web

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"autoresearch/internal/analysis"
	"autoresearch/internal/journal"
	"autoresearch/internal/report"
	"autoresearch/internal/results"
	"autoresearch/internal/text"
)

// A Project is where runs are, and what the page needs of it besides.
type Project struct {
	Dir     string
	Command func(run, args string) string // as the reader can paste it
	Patch   func(s *journal.State, from, to journal.Version) (string, error)
	Steer   func(runDir, hint string) error
}

// A run follows a journal.
type run struct {
	report.Run
	project *Project
	reader  *journal.Reader
	events  int
	plotter report.Plotter
	phases  phases
}

func (p *Project) follow(dir string) *run { return &run{project: p, reader: journal.NewReader(dir)} }

func (r *run) refresh() (string, error) {
	s, seen := r.reader.State, r.events
	held := journal.Held(s.Dir) // asked first, or a run that ends in between would look interrupted
	err := r.reader.Advance(func(e journal.Event) {
		r.events++
		r.phases.add(s, e)
	})
	if err == nil && (r.events != seen || r.State == nil) {
		r.Run, err = report.Describe(s, held, func(args string) string { return r.project.Command(s.Start.Run, args) })
	}
	if r.Held = held; held { // its clocks move between events
		return fmt.Sprint(r.events, "-", time.Now().Unix()/5), err
	}
	return fmt.Sprint(r.events), err
}

func (r *run) lines() int {
	if r.Terms.HasSteps() {
		return len(r.Steps)
	} else if r.Baseline.Verdict == nil {
		return 0
	}
	return r.Ended() + 1
}

func (r *run) line(n int) report.Line {
	if r.Terms.HasSteps() {
		return r.StepLine(n + 1)
	}
	return report.LineOf(r.Decided(n))
}

// A roleCost is a row of the table of costs.
type roleCost struct {
	journal.Sum
	Role, Cost string
}

func (r *run) overview() *overview {
	o := &overview{Glance: r.Glance(), ID: r.Start.Run, Ours: true, Held: r.Held, Data: r.plotter.Data(r.Run), Hints: r.Hints[max(0, len(r.Hints)-3):]}
	o.Analysis = analysis.Of(results.FromRun(r.State))
	o.Flight = r.Flight()
	o.Phases, o.Timeline = r.phases.view()
	for _, role := range slices.Sorted(maps.Keys(r.Spending.ByRole)) {
		row := roleCost{Sum: *r.Spending.ByRole[role], Role: role, Cost: "unknown"}
		if row.Priced() && (row.Tokens() > 0 || r.Contract.Roles()[role].Command == "") {
			row.Cost = text.Dollars(row.USD())
		}
		o.Roles = append(o.Roles, row)
	}
	if r.Start.Suite != nil {
		r.addCases(o)
	}
	return o
}

// A detail is one iteration in full.
type detail struct {
	report.Line
	Step     bool
	Facts    [][2]string
	Flags    []string
	Files    []fileDiff
	Attempts []attempt
}

type attempt struct {
	report.AttemptDetail
	Own, Rival []string // samples
}

func (r *run) detail(n int) *detail {
	it := r.Iteration(n)
	if r.Terms.HasSteps() && n > 0 && n <= len(r.Steps) {
		log := attempt{AttemptDetail: report.AttemptDetail{Log: r.StepDetail(n).Log}}
		return &detail{Line: r.StepLine(n), Step: true, Attempts: []attempt{log}}
	} else if it == nil || r.Terms.HasSteps() {
		return nil
	}
	it = r.AsItStands(it)
	d := &detail{Line: report.LineOf(it), Flags: it.Verdict.Flags}
	diff := ""
	if version := it.Version(); version.Commit != "" && n > 0 {
		var err error
		if diff, err = r.project.Patch(r.State, it.Base, version); err != nil {
			d.Flags = append(slices.Clone(d.Flags), "its diff cannot be read: "+text.Line(err.Error()))
		}
	}
	full := r.Detail(it, "")
	d.Words, d.Files = text.Line(full.Hypothesis), highlight(diff)
	d.Facts = [][2]string{{"Why", text.Line(it.Verdict.Explanation())}, {"Origin", text.Line(full.Origin)}, {"Commit", text.Head(it.Version().Commit, 64)}}
	if !strings.HasSuffix(full.Recomputed, ": "+it.Verdict.Detail) {
		d.Facts = append(d.Facts, [2]string{"On verify", full.Recomputed})
	}
	if it.Spend.Tokens() > 0 {
		d.Facts = append(d.Facts, [2]string{"Cost", report.DescribeSum(it.Spend)})
	}
	for _, a := range full.Attempts {
		shown := attempt{AttemptDetail: a}
		for _, s := range a.Samples {
			said := ""
			if s.Failure != nil {
				said = text.Line(s.Failure.String())
			} else {
				said = text.Number(*s.Value)
			}
			switch s.For {
			case journal.ForIncumbent:
				shown.Rival = append(shown.Rival, said)
			case journal.ForCandidate, journal.ForBaseline:
				shown.Own = append(shown.Own, said)
			}
		}
		shown.Cases = shown.Cases[:min(len(shown.Cases), mostCases)]
		d.Attempts = append(d.Attempts, shown)
	}
	return d
}
