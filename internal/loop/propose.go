package loop

import (
	"context"
	"errors"
	"slices"
	"time"

	"autoresearch/internal/agent"
	"autoresearch/internal/brief"
	"autoresearch/internal/budget"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/proc"
	"autoresearch/internal/sandbox"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// What is kept of a researcher's reply. The sizes are in bytes.
const (
	maxHypothesis = 1000
	maxNote       = 300
	maxNotes      = 3
)

// propose has the agent make an attempt in a draft, and records what came of it.
func (l *Loop) propose(ctx context.Context, it *journal.Iteration, mend *brief.Mend) error {
	number, from := len(it.Attempts)+1, it.Start()
	if mend != nil {
		from = mend.Attempt.Version
	}
	if !l.briefed { // the tuner is quick, and each of its points must know those before it
		done, err := l.alone(ctx, &l.tuning)
		if err != nil {
			return err
		}
		defer done()
	}
	d, err := l.takeDraft()
	if err != nil {
		return err
	}
	defer func() { d.taken = false }()
	var reply agent.Reply
	var took time.Duration
	l.meanwhile(func() {
		reply, took, err = agent.Persist(ctx, l.agent, func() (agent.Task, error) { return l.prepare(ctx, d, it, from, mend) })
	})
	p := journal.Proposal{Mends: mend != nil, Answer: reply.Answer, Seconds: journal.Seconds(took), Log: AgentLog(it.N, number)}
	switch {
	case errors.Is(err, agent.ErrFailed):
		p.Rejected = &journal.Failure{Status: journal.Crash, Reason: journal.FailedAgent, Detail: l.oneLine(err.Error(), maxHypothesis)}
		return l.record(journal.Event{N: it.N, Attempt: number, Proposal: &p})
	case errors.Is(err, agent.ErrExhausted):
		return &stop{Reason: journal.StopStalled, Detail: err.Error()}
	case err != nil:
		return err
	}
	notes, rest := agent.SplitNotes(reply.Text)
	for _, note := range notes[max(0, len(notes)-maxNotes):] {
		p.Notes = append(p.Notes, l.oneLine(note, maxNote))
	}
	gaps, rest := agent.SplitGaps(rest)
	p.Gaps, p.Hypothesis = l.oneLine(gaps, maxHypothesis), l.oneLine(agent.Hypothesis(rest), maxHypothesis)
	e := edit{from: from, dir: d.Dir}
	l.meanwhile(func() { e.changes, e.err = d.Changes() })
	if e.err == nil && l.suite != nil {
		e.err = l.keepDescriptions(it, e.changes)
	} else if e.err == nil && l.contract.Docs() != nil {
		e.err = l.markPages(it, e.changes)
	}
	return l.submit(it, p, e)
}

// prepare puts the version in the draft, and returns the task for the agent. It runs within meanwhile.
func (l *Loop) prepare(ctx context.Context, d *draft, it *journal.Iteration, from journal.Version, mend *brief.Mend) (task agent.Task, err error) {
	number := len(it.Attempts) + 1 // only this goroutine changes its iteration
	if err := l.loadDraft(ctx, d, from, it.Base, logName(it.N, number, "draft-setup.log")); err != nil {
		return task, err
	}
	err = l.inTurn(func() error {
		if task = l.task(d, it, l.contract.Agent); !l.briefed {
			task.Seed, task.Loss, task.Trials = uint64(l.state.Start.Seed), l.loss(*it.Incumbent.Verdict.Value), l.updateTrials()
			task.Noise = l.ledger.Noise(it.Incumbent.Judged)
			return nil
		}
		written, err := l.briefs.Write(it, mend)
		task.Brief, task.Stable, task.Shorten = written.Text, written.Stable, written.Within
		return err
	})
	if err != nil || !l.briefed {
		return task, err
	}
	return task, saveBrief(l.path(logName(it.N, number, "brief.md")), task.Brief)
}

// loadDraft makes `git diff` there show how from differs from head.
func (l *Loop) loadDraft(ctx context.Context, d *draft, from, head journal.Version, log string) error {
	err := d.Load(ctx, workspace.Limits{View: l.draftView, Layer: workspace.Shared}, from.Files, head.Files, l.path(log))
	if _, ok := errors.AsType[*workspace.SetupError](err); ok { // an agent can still edit
		l.warnf("in the draft, %v; see %s", err, l.path(log))
		return d.Settle()
	}
	return err
}

// task is the iteration's next attempt, but for its brief.
func (l *Loop) task(d *draft, it *journal.Iteration, named contract.Agent) agent.Task {
	c, number, scratch := l.contract, len(it.Attempts)+1, d.Scratch()
	return agent.Task{
		Role: agent.Researcher, Iteration: it.N, Attempt: number, Timeout: c.Limits.Agent,
		Dir: d.Dir, InScope: l.inScope, Scratch: scratch, Confined: l.site.Confined(), Paused: l.runner.Paused,
		Run: func(ctx context.Context, command proc.Command, mounts ...sandbox.Mount) (proc.Result, error) {
			return d.Run(ctx, command, workspace.Limits{
				View: l.draftView, Layer: workspace.Shared,
				Mounts:  append(mounts, sandbox.Mount{From: scratch, To: scratch, Access: sandbox.Write}),
				Offline: !c.Sandbox.Network && named.Provider != "", // the built-in agent's commands need no provider
			})
		},
		Account: budget.Account{Budget: l.budget, Role: agent.Researcher, Agent: named.Name(), N: it.N, Attempt: number},
		Wait:    l.wait, Secrets: l.site.Secrets, Transcript: l.path(AgentLog(it.N, number)),
	}
}

// AgentLog is the file with an attempt's transcript, relative to the run's folder.
func AgentLog(n, attempt int) string { return logName(n, attempt, "agent.log") }

func (l *Loop) loss(value float64) float64 { return -l.ledger.Flip(value) }

func (l *Loop) oneLine(said string, size int) string {
	return text.Clip(l.site.Secrets.String(said), size)
}

// updateTrials returns the agent's earlier answers with how they did, and then those in flight.
func (l *Loop) updateTrials() []agent.Trial {
	for ; l.trialled < l.state.Ended(); l.trialled++ {
		it := l.state.Decided(l.trialled + 1)
		if it.Judged == nil || !it.Judged.Tuned() {
			continue
		}
		trial := agent.Trial{Answer: it.Judged.Answer, Failed: !it.Verdict.Sound()}
		if !trial.Failed {
			trial.Loss = l.loss(*it.Verdict.Value)
		}
		l.trials = append(l.trials, trial)
	}
	all := slices.Clip(l.trials)
	for _, it := range l.state.Open() {
		if len(it.Attempts) > 0 && it.Attempts[0].Tuned() {
			all = append(all, agent.Trial{Answer: it.Attempts[0].Answer, Pending: true})
		}
	}
	return all
}
