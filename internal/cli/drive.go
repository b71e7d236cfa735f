package cli

import (
	"errors"
	"fmt"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/plan"
	"autoresearch/internal/refuse"
	"autoresearch/internal/report"
	"autoresearch/internal/text"
)

// A handle is a run to take hold of, and the terms on which to go on with it.
type handle struct {
	site   *plan.Site
	dir    string
	silent bool
	evals  checkpoints
}

// drive does work on a run whose project the caller has locked, and returns the run as that leaves it.
func (a *app) drive(s handle, work func(*loop.Loop) error) (report.Run, error) {
	w := &watcher{Heartbeat: a.heartbeat(), run: report.Run{Contract: s.site.Contract, Held: true, Command: a.command}, silent: s.silent}
	defer w.Close()
	a.beat = w.Heartbeat
	w.evals, w.checkpoint = s.evals, a.printCheckpoint
	s.site.Dial = a.dial
	l, err := loop.Open(s.site, s.dir, w)
	if err != nil {
		return report.Run{}, err
	}
	w.Recorded(l.State(), journal.Event{})
	err = errors.Join(work(l), l.Close())
	w.run.Held = false
	return w.run, err
}

// driveApproved does work on an unfinished run under the terms in its journal, whatever the checkout says now.
func (a *app) driveApproved(dir string, run report.Run, work func(*loop.Loop) error) (report.Run, error) {
	if !plan.Approved(dir, run.Terms) { // a journal can come with a clone
		return run, refuse.Errorf("the commands of the run %s have not been approved here\nhint: begin a new run with --fresh", run.Start.Run)
	}
	if changed := plan.Drift(dir, run.Terms); len(changed) > 0 {
		report.Warn(a.stderr, fmt.Sprintf("changed since the run was approved, which goes on with its own copy: %s", text.List(changed, 5)))
	}
	project, err := plan.OpenProject(dir, run.State)
	if err != nil {
		return run, err
	}
	defer project.Close()
	site, err := plan.Survey(project, run.Terms)
	if err == nil {
		err = site.Require()
	}
	if err != nil {
		return run, err
	}
	lock, err := journal.Lock(dir)
	if err != nil {
		return run, err
	}
	defer lock.Close()
	return a.drive(handle{site: site, dir: run.Dir, silent: true}, work)
}
