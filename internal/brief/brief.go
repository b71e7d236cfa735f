// Package brief writes what an agent is told before each attempt. Each part has
// a size, so the brief of the thousandth iteration is no longer than that of the
// hundredth, and with a short program it stays under 24,000 bytes.
package brief

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"autoresearch/internal/cases"
	"autoresearch/internal/contract"
	"autoresearch/internal/evidence"
	"autoresearch/internal/journal"
	"autoresearch/internal/proc"
	"autoresearch/internal/prompt"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
)

// The size of each part, in bytes.
const (
	lessonsSize  = 2000
	notesSize    = 1200
	digestSize   = 4500
	recentSize   = 1800 // for each of the recent iterations
	outputSize   = 2000
	researchSize = 2500
	hintsSize    = 2000
	// HookSize is how much of the before hook's output is passed on.
	HookSize = 2000
	// MaxHint is the longest hint.
	MaxHint = 1000
)

const (
	recentCount = 3
	longest     = 23_000 // a brief, without its program
)

// A Writer writes the briefs of one run.
type Writer struct {
	Contract *contract.Contract
	State    *journal.State
	Project  string // its folder
	Secrets  *screen.Redactor
	Prompts  prompt.Set
	Patch    func(from, to journal.Version) (string, error)
	Suite    *cases.Suite     // optional; for the tasks of the cases
	Ledger   *evidence.Ledger // optional; saves reading the scores again

	// Failing is for `fix` and `learn`. It lists what fails, with what the iteration is to mend first.
	Failing func(*journal.Iteration) ([]string, error)

	recent map[int]string // saves asking git again for each of three briefs
}

// A Mend asks for another attempt at a candidate that failed.
type Mend struct {
	Attempt *journal.Attempt
	Verdict journal.Verdict
}

// Next returns the brief for whoever looks at the run from outside: that of the oldest open iteration, or else of the next.
func (w *Writer) Next() (Brief, error) {
	if open := w.State.Open(); len(open) > 0 {
		return w.Write(open[0], nil)
	}
	return w.Write(w.State.Next(), nil)
}

// Write returns the brief for an iteration's next attempt: a new idea, or with mend a repair.
func (w *Writer) Write(it *journal.Iteration, mend *Mend) (Brief, error) {
	c, s := w.Contract, w.State
	done := s.Done()
	split := max(0, len(done)-recentCount)
	p := page{
		Contract: c, N: it.N, Of: max(0, s.LastIteration(c.Limits.Iterations)), Manual: s.Terms.Manual, Program: s.Terms.Program,
		Standing:  standing(c, s),
		Scope:     strings.Join(c.Scope, ", "),
		Protected: protected(c),
		Lessons:   Lessons(w.Project, s.Start.Run),
		History:   s.Terms.History,
		Digest:    digest(s, done[:split]),
		Notes:     notes(s.Notes),
		Research:  research(s.Inquiry.Findings),
		secrets:   w.Secrets,
		prompts:   w.Prompts,
		Hints:     hints(s.Hints),
		Advice:    advice(s, it, c.Metric.Direction) + w.direction(it),
		Others:    w.others(it), Hook: it.Begin.Hook, Wide: len(it.Begin.Parents) > 0,
	}
	if mend != nil {
		p.Advice, p.Trouble = w.mendAdvice(mend), w.output(mend.Attempt)
	} else {
		p.Output = w.output(s.Decided(s.Ended()).Judged)
	}
	if s.Start.Suite != nil && s.Baseline.Verdict != nil {
		var met map[string]bool
		p.Skills, met = w.skills(w.ledger())
		p.Cases = w.cases(it, met)
	}
	var err error
	if p.Task, err = w.docsTask(c.Docs()); err != nil {
		return Brief{}, err
	}
	if p.Recent, err = w.describeRecent(done[split:]); err != nil {
		return Brief{}, err
	}
	if w.Failing != nil {
		if err := w.addFailures(&p, it, mend); err != nil {
			return Brief{}, err
		}
	}
	if p.Wide && mend == nil {
		if p.Advice, p.Parents, err = w.parents(it); err != nil {
			return Brief{}, err
		}
	}
	b := Brief{page: p}
	if b.Text, err = p.render(""); err != nil {
		return Brief{}, err
	}
	if s.Start.Suite != nil || p.History != "" || p.Others != "" || p.Wide || p.Failing != nil || p.Research != "" { // these come on top of the other parts
		b.Text = b.Within(longest + len(p.Program) + len(s.Terms.Prompts[journal.Researcher]))
	}
	if stable, err := p.render("stable"); err == nil && strings.HasPrefix(b.Text, stable) {
		b.Stable = len(stable)
	}
	return b, nil
}

func protected(c *contract.Contract) string {
	names := append([]string{contract.File, c.ProgramFile()}, c.Protect...)
	if c.Play != nil && c.Docs() == nil {
		names = append(names, "the settings and scripts of the checks")
	}
	if c.ProtectsTests() {
		names = append(names, "tests and benchmarks, unless the scope names them, which ** does not")
	}
	return strings.Join(names, ", ")
}

func standing(c *contract.Contract, s *journal.State) string {
	if c.Votes {
		return fmt.Sprintf("Changes that have won their vote so far: %d.", len(s.Kept))
	}
	if s.Baseline.Verdict == nil {
		return "It has not been measured yet."
	}
	return fmt.Sprintf("Baseline: %s. Best so far: %s.", text.Number(*s.Baseline.Verdict.Value), text.Number(*s.Best().Verdict.Value))
}

// output is the end of what decided an attempt, if the agent may see it.
func (w *Writer) output(a *journal.Attempt) string {
	if a == nil || w.Contract.ScoreOnly || a.DecidingLog() == "" {
		return ""
	}
	return proc.LogGist(filepath.Join(w.State.Dir, a.DecidingLog()), outputSize)
}

func hints(all []journal.Hint) []string {
	var latest []string
	room := hintsSize
	for _, h := range slices.Backward(all) {
		if room -= len(h.Text) + len("\n- "); room < 0 {
			latest = append(latest, "(earlier hints are cut)")
			break
		}
		latest = append(latest, h.Text)
	}
	slices.Reverse(latest)
	return latest
}
