// Package loop is the cycle: an agent proposes, a meter measures, the verdict is
// recorded, and a gain moves the branch. Each step asks the journal's state what
// is already done, so resuming is nothing but running again.
package loop

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"sync"
	"time"

	"autoresearch/internal/agent"
	"autoresearch/internal/brief"
	"autoresearch/internal/budget"
	"autoresearch/internal/contract"
	"autoresearch/internal/evidence"
	"autoresearch/internal/journal"
	"autoresearch/internal/measure"
	"autoresearch/internal/plan"
	"autoresearch/internal/proc"
	"autoresearch/internal/slurm"
	"autoresearch/internal/suite"
	"autoresearch/internal/workspace"
)

// An Observer is told what happens, and derives whatever people read.
type Observer interface {
	Recorded(s *journal.State, e journal.Event)
	Warn(message string)
}

// A Loop is a run that this process holds.
//
// Each iteration in flight has a goroutine, and they take turns: whoever runs the loop's code holds mu, and
// lets go of it only within meanwhile or await. So the code reads as if it were alone, but for those two.
type Loop struct {
	// WhenStuck, if set before Run, may look for advice outside.
	WhenStuck func(context.Context, *Stage, Stuck) error
	advised   *journal.Iteration // the incumbent that it was last called for

	plan     *plan.Plan // of Run
	site     *plan.Site
	project  *workspace.Project
	contract *contract.Contract
	observer Observer
	runner   *proc.Runner
	copies   string

	mu      sync.Mutex
	changed sync.Cond // a lane was freed, or an iteration ended
	journal *journal.Journal
	state   *journal.State
	ledger  *evidence.Ledger
	budget  *budget.Budget

	agent        agent.Agent
	briefed      bool // the agent reads briefs and runs commands; the tuner goes by numbers alone
	briefs       *brief.Writer
	trials       []agent.Trial
	trialled     int  // iterations that trials covers
	tuning       bool // the tuner is at work
	drafts       []*draft
	draftView    *workspace.View
	firstWave    int // how many may be in flight before any has shown what one costs
	warnedOfWait time.Time

	flying map[*journal.Iteration]bool
	flown  map[*journal.Iteration]bool // the open ones that this process has had in flight
	lanes  []*lane
	slurm  *slurm.Cluster
	queue  []*journal.Iteration // for a lane
	suite  *suite.Meter         // nil unless the contract has cases or criteria

	ignored []string // for fix, the tests that do not count
	docs    docs     // for learn

	hooking bool                      // a hook is running
	spare   map[string]*measure.Bench // benches that belong to no lane
}

// Run searches with the plan's agent until a limit is reached, and then makes the claim.
func (l *Loop) Run(ctx context.Context, p *plan.Plan) error {
	return l.attend(ctx, func() error {
		l.plan, l.agent, l.briefed, l.firstWave = p, p.Researcher(), !p.Agent.Tune, l.contract.Parallel
		if cost := p.Cost(); cost != nil && cost.Buys != nil {
			l.firstWave = int(cost.Buys.Low)
		}
		if l.state.Stop == nil {
			if err := l.stopWhen(ctx, l.search); err != nil {
				return err
			}
		}
		return l.finish(ctx)
	})
}

// meanwhile does slow work while the other iterations take their turns. The work must not read the state.
func (l *Loop) meanwhile(work func()) {
	l.mu.Unlock()
	defer l.mu.Lock()
	work()
}

// inTurn is for work within meanwhile that needs the state after all.
func (l *Loop) inTurn(work func() error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return work()
}

// await lets the other iterations take their turns until they have made ready true.
func (l *Loop) await(ctx context.Context, ready func() bool) error {
	defer context.AfterFunc(ctx, func() {
		l.mu.Lock() // so that the call cannot come between the check and the wait
		defer l.mu.Unlock()
		l.changed.Broadcast()
	})()
	for ctx.Err() == nil && !ready() {
		l.changed.Wait()
	}
	return context.Cause(ctx)
}

// alone keeps others from what busy stands for, until done is called.
func (l *Loop) alone(ctx context.Context, busy *bool) (done func(), err error) {
	if err := l.await(ctx, func() bool { return !*busy }); err != nil {
		return nil, err
	}
	*busy = true
	return func() {
		*busy = false
		l.changed.Broadcast()
	}, nil
}

// Open takes hold of the run in dir, to go on under the site's terms. The caller holds the project's lock.
func Open(site *plan.Site, dir string, observer Observer) (*Loop, error) {
	l, err := hold(site, dir, observer)
	if err != nil {
		return nil, err
	}
	if err := l.resume(site.Terms); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func hold(site *plan.Site, dir string, observer Observer) (_ *Loop, err error) {
	l := &Loop{site: site, project: site.Project, contract: site.Contract, copies: site.Copies, observer: observer, spare: map[string]*measure.Bench{}}
	if l.runner, err = proc.NewRunner(site.Secrets); err != nil {
		return nil, err
	}
	if l.journal, err = journal.Open(dir); err != nil {
		return nil, errors.Join(err, l.runner.Close())
	}
	l.state, l.changed.L = l.journal.State, &l.mu
	l.ledger = &evidence.Ledger{State: l.state, Contract: l.contract}
	l.budget = budget.New(l.contract.Limits.Caps, &l.state.Spending, l.record, &l.mu)
	l.briefs = &brief.Writer{Contract: l.contract, State: l.state, Project: l.project.Dir, Secrets: site.Secrets, Prompts: site.Prompts, Patch: l.project.Patch, Ledger: l.ledger}
	if l.contract.Docs() != nil {
		l.briefs.Failing = l.docsFailing
	} else if l.fixes() {
		l.briefs.Failing = l.failing
	}
	return l, nil
}

// resume records the terms, and redoes the effects that a kill may have cut off from their events.
func (l *Loop) resume(terms journal.Terms) error {
	s := l.state
	if err := errors.Join(l.project.Init(), l.project.Unlock(s.Start.Run)); err != nil {
		return err
	}
	if s.Finish != nil || s.Stop != nil { // any request to stop has been met
		if err := journal.InboxOf(s.Dir).ClearStop(); err != nil {
			return err
		}
	}
	if len(terms.Scripts) == 0 {
		terms.Scripts = nil // as it reads back from the journal
	}
	if s.Pause != nil || s.Finish != nil || !reflect.DeepEqual(s.Terms, terms) {
		if err := l.record(journal.Event{Terms: &terms}); err != nil {
			return err
		}
	}
	if terms.HasSteps() { // it has no branch
		return nil
	}
	_, err := l.advance()
	return errors.Join(err, l.undo())
}

// State is the run so far. It must not be read while another method runs.
func (l *Loop) State() *journal.State { return l.state }

// Close lets go of the run.
func (l *Loop) Close() error {
	l.eachCopy((*workspace.Copy).Close)
	return errors.Join(l.runner.Close(), l.journal.Close())
}

// attend takes the loop's turn to do work. If that fails, it leaves word of why for whoever comes in the morning.
func (l *Loop) attend(ctx context.Context, work func() error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	err := l.openSuite()
	if err == nil && l.fixes() {
		err = l.recallIgnored()
	} else if err == nil && l.contract.Docs() != nil && l.contract.Play.OnLoop {
		err = l.openDocs()
	}
	if err == nil {
		err = work()
	}
	if err == nil || ctx.Err() != nil && l.state.Terms.Manual {
		return err
	}
	if errors.Is(err, errBroken) || ctx.Err() == nil && l.state.Baseline.Verdict == nil {
		l.eachCopy((*workspace.Copy).Forget) // the remedy may be in what setup and link put there
	}
	pause := &journal.Pause{Error: l.site.Secrets.String(err.Error()), Broken: errors.Is(err, errBroken)}
	if ctx.Err() != nil {
		pause = &journal.Pause{}
	}
	if l.state.Finish == nil && l.record(journal.Event{Pause: pause}) == nil { // the journal may be what failed
		l.saveLessons()
	}
	if ctx.Err() == nil {
		l.notify(ctx, "done", l.contract.Hooks.Done, 0)
	}
	return err
}

func (l *Loop) record(e journal.Event) error {
	if err := l.journal.Append(e); err != nil {
		return err
	}
	l.observer.Recorded(l.state, e)
	return nil
}

func (l *Loop) warnf(format string, args ...any) { l.observer.Warn(fmt.Sprintf(format, args...)) }

func (l *Loop) saveLessons() {
	if err := brief.SaveLessons(l.project.Dir, l.contract, l.state, l.site.Secrets); err != nil {
		l.warnf("save the lessons: %v", err)
	}
}

// logName is where a step of an attempt writes, relative to the run's folder.
func logName(n, attempt int, step string) string {
	return fmt.Sprintf("logs/%d.%d-%s", n, attempt, step)
}

func (l *Loop) path(log string) string { return filepath.Join(l.state.Dir, log) }
