package cli

import (
	"context"
	"fmt"
	"slices"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/migrate"
	"autoresearch/internal/plan"
	"autoresearch/internal/report"
	"autoresearch/internal/text"
)

type launchOptions struct {
	flags      plan.Flags
	earlier    *journal.State // the run to go on with
	latest     *journal.State // else the one before the new run, if it can be read
	vet        func(*plan.Plan) error
	fresh      bool
	background bool
}

// inherit adds what was given for the run that goes on, or, for a bare command, for one that never got its baseline.
func (o launchOptions) inherit(dir string, given journal.Given) journal.Given {
	from := o.earlier
	if from == nil && !o.fresh && o.latest != nil && o.latest.Baseline.Verdict == nil && migrate.Spell(given) == "" {
		from = o.latest
	}
	if from == nil {
		return given
	}
	return migrate.Inherit(dir, from.Terms.Given, given)
}

// launch plans a run, gets it approved, and has work go on with earlier, or with a new run for nil.
// The plan is shown again on each resume, since its limits may have changed.
func (a *app) launch(ctx context.Context, dir string, o launchOptions, work func(*plan.Plan, handle) error) (err error) {
	if o.flags.Given, err = a.fillGaps(ctx, dir, o.inherit(dir, a.given(o.flags.Given))); err != nil {
		return err
	}
	p, err := plan.For(dir, o.flags, o.earlier)
	if err != nil {
		return err
	}
	defer p.Project.Close()
	if o.vet != nil {
		if err := o.vet(p); err != nil {
			return err
		}
	}
	return a.begin(ctx, p, o, work)
}

// begin is launch for a run that has its plan.
func (a *app) begin(ctx context.Context, p *plan.Plan, o launchOptions, work func(*plan.Plan, handle) error) error {
	if err := a.propose(ctx, p, o.background); err != nil {
		return err
	}
	dir := p.Project.Dir
	lock, err := journal.Lock(dir)
	if err != nil {
		return err
	}
	defer lock.Close()
	s := handle{site: p.Site}
	if o.earlier != nil {
		s.dir = o.earlier.Dir
		a.noteResume(p, o.earlier)
	} else if s.dir, err = loop.Begin(p, o.latest, o.fresh); err != nil {
		return err
	}
	if !o.background {
		return work(p, s)
	}
	if _, err := a.drive(s, func(*loop.Loop) error { return nil }); err != nil { // records the terms for the child
		return err
	}
	if err := lock.Close(); err != nil {
		return err
	}
	return a.detach(ctx, dir, s.dir)
}

func (a *app) noteResume(p *plan.Plan, earlier *journal.State) {
	done := text.Count(earlier.Ended(), "iteration")
	if earlier.Terms.HasSteps() {
		done = text.Count(len(earlier.Steps), "step")
	}
	if name := earlier.Terms.Playbook(); name != journal.Loop {
		done += " of " + name + ", on your files as they were when it began; --fresh begins anew"
	}
	fmt.Fprintf(a.stderr, "Run %s goes on after %s.\n", earlier.Start.Run, done)
	if spent := (report.Run{State: earlier, Contract: p.Contract}).Spent(); spent != "" {
		fmt.Fprintf(a.stderr, "It has spent %s.\n", spent)
	}
	if p.Summary != nil && earlier.Start.Suite != nil && !slices.Equal(p.Summary.Cases, earlier.Start.Suite.Cases) {
		report.Warn(a.stderr, "the run keeps the cases that it began with, without your changes since; --fresh takes them in")
	}
	changed := plan.ChangedScripts(earlier.Start.Terms.Scripts, p.Terms.Scripts)
	changed = slices.DeleteFunc(changed, func(name string) bool { return !slices.Contains(p.Contract.MeasuringScripts(p.Project.Dir), name) })
	if len(changed) > 0 {
		report.Warn(a.stderr, fmt.Sprintf("the run's copies are of the checkout as it began, without the changes to %s; --fresh takes them in",
			text.List(changed, 5)))
	}
}
