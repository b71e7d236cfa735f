package regression

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook"
	"autoresearch/internal/text"
)

// A Gate sets two versions side by side, by the commands of its Play.
type Gate struct {
	*playbook.Play
	Settings
	Base, Head journal.Version
	Bisect     bool

	flaky  tally
	result Result
}

// A dimension is one way in which a change can do harm. One with no weight is hard: a single regression there decides.
type dimension struct {
	key, title string
	weight     float64
	run        func(*Gate, context.Context, *Dimension, journal.Command, string) error
}

var dimensions = []dimension{
	{"test", "Tests", 0, (*Gate).byName},
	{"api", "API contract", 0, (*Gate).byName},
	{"migration", "Migration", 0, (*Gate).byName},
	{"e2e", "End to end", 0, (*Gate).byName},
	{"flakiness", "Flakiness", 0.3, nil},
	{"perf", "Performance", 0.3, (*Gate).byNumber},
	{"size", "Size or memory", 0.2, (*Gate).byNumber},
	{"visual", "Visual", 0.2, (*Gate).byName},
}

// passMark is the score that STABLE needs.
const passMark = 95

// A Dimension is how one went.
type Dimension struct {
	Name   string   `json:"name"`
	Hard   bool     `json:"hard"`
	Ran    bool     `json:"ran"`
	Why    string   `json:"why,omitempty"` // it, or one of its commands, did not
	Items  int      `json:"items"`
	Worse  []string `json:"worse"`
	Score  *float64 `json:"score"`
	broken bool     // the base cannot run it
	idle   bool     // there was nothing for it to run
}

// A Result is the gate's answer, as --json has it.
type Result struct {
	Verdict        string            `json:"verdict"`
	Base           string            `json:"base"`
	Regressions    []string          `json:"regressions"`
	Score          *float64          `json:"score"` // null if no scored dimension ran
	Flaky          []string          `json:"flaky"`
	AlreadyFailing []string          `json:"already_failing"`
	NewFailing     []string          `json:"new_failing"`
	Culprits       map[string]string `json:"culprits"` // the first bad commit of each regression, or "uncommitted"
	Dimensions     []*Dimension      `json:"dimensions"`

	Findings []journal.Finding `json:"-"`
	subject  string
}

func findBase(p *playbook.Play) (journal.Version, error) {
	return loop.Step(p.Stage, "base", "Find the base", func(step *journal.Step) (journal.Version, error) {
		before, ref := playbook.Link{Chain: p.Start.Chain}.Before(), p.Flags.One("base")
		if ref == "" && follows(before) {
			step.Detail = "where the chain began"
			return append(p.Start.Chain.Earlier, p.Start.Base)[0], nil
		}
		commit, err := p.Project.MergeBase(ref)
		if err != nil {
			return journal.Version{}, err
		}
		if step.Detail = p.Project.Subject(commit); commit == p.Start.Base.Commit {
			step.Status, step.Detail = journal.StepWarned, step.Detail+"; the working tree is the same, so name an older one with --base"
		}
		return p.Project.At(commit, p.Start.Base)
	})
}

// Run goes through the dimensions.
func (g *Gate) Run(ctx context.Context) (*Result, error) {
	r := &g.result
	*r = Result{
		Base: g.Base.Commit, subject: g.Project.Subject(g.Base.Commit),
		Regressions: []string{}, Flaky: []string{}, AlreadyFailing: []string{}, NewFailing: []string{}, Culprits: map[string]string{},
	}
	for _, kind := range dimensions {
		d := &Dimension{Name: kind.key, Hard: kind.weight == 0, Worse: []string{}}
		if r.Dimensions = append(r.Dimensions, d); kind.run == nil {
			g.flakiness(d)
		} else if len(g.Lines(kind.key)) == 0 {
			d.idle, d.Why = true, "no command was named or found"
		}
		for i, c := range g.Lines(kind.key) {
			if err := kind.run(g, ctx, d, c, fmt.Sprint(kind.key, "-", i+1)); err != nil {
				return nil, err
			}
		}
	}
	r.decide()
	return r, nil
}

func (r *Result) decide() {
	var points, weights float64
	var scored []string
	broken, ran := false, false
	for i, d := range r.Dimensions {
		broken, ran = broken || d.broken && d.Name == "test", ran || d.Ran
		if d.Hard {
			r.Regressions = append(r.Regressions, d.Worse...)
		} else if d.Ran && d.Items > 0 {
			d.Score = new(100 * float64(d.Items-len(d.Worse)) / float64(d.Items))
			points, weights, scored = points+dimensions[i].weight**d.Score, weights+dimensions[i].weight, append(scored, d.Worse...)
		}
	}
	if weights > 0 {
		if r.Score = new(points / weights); *r.Score < passMark-1e-9 {
			r.Regressions = append(r.Regressions, scored...)
		}
	}
	switch {
	case len(r.Regressions) > 0:
		r.Verdict = Unstable
	case broken || !ran:
		r.Verdict = Unavailable
	default:
		r.Verdict = Stable
	}
}

// worse notes an item that has been shown to be.
func (g *Gate) worse(d *Dimension, item, how string, f journal.Finding) {
	f.ID, f.Type, f.Severity, f.Summary = d.Name+":"+item, "regression", "medium", item+" "+how
	if d.Hard {
		f.Severity = "high"
	}
	d.Worse, g.result.Findings = append(d.Worse, item), append(g.result.Findings, f)
}

// Summary is the verdict with its reason.
func (r *Result) Summary() string {
	switch r.Verdict {
	case Unstable:
		return fmt.Sprintf("%s: %s: %s", r.Verdict, text.Count(len(r.Regressions), "regression"), text.List(r.Regressions, 5))
	case Unavailable:
		for _, d := range r.Dimensions {
			if d.broken {
				return r.Verdict + ": " + d.Why
			}
		}
		return r.Verdict + ": no dimension could be run"
	}
	if len(r.Findings) > 0 {
		return fmt.Sprintf("%s: %s worse, within the score", r.Verdict, text.Count(len(r.Findings), "item"))
	}
	return r.Verdict + ": nothing that worked on the base is broken"
}

// Outcome is the result as a run's end.
func (r *Result) Outcome() (o journal.Outcome, err error) {
	o = journal.Outcome{Status: journal.Complete, Verdict: r.Verdict, Summary: r.Summary(), SaysNo: r.Verdict == Unstable, Findings: r.Findings}
	if r.Verdict == Unavailable {
		o.Status = journal.Failed
	}
	fact := func(label, value string) { o.Facts = append(o.Facts, [2]string{label, value}) }
	fact("Base", r.subject)
	var idle []string
	for i, d := range r.Dimensions {
		said := fmt.Sprintf("%d of %d worse", len(d.Worse), d.Items)
		switch title := dimensions[i].title; {
		case !d.Ran && !d.broken && d.idle:
			idle = append(idle, title)
		case !d.Ran:
			fact(title, "did not run: "+d.Why)
		default:
			fact(title, strings.TrimSuffix(said+"; "+d.Why, "; "))
		}
	}
	if r.Score != nil {
		fact("Score", fmt.Sprintf("%s, of the %d that it needs", text.Rough(*r.Score, 4), passMark))
	}
	fact("Not run", strings.Join(idle, ", "))
	fact("Flaky", text.List(r.Flaky, 5))
	fact("Already red", text.List(r.AlreadyFailing, 5))
	fact("New and red", text.List(r.NewFailing, 5))
	o.Data, err = json.Marshal(r)
	return o, err
}
