// Package suite is the Meter for a skill. A trial has the producer do one case, code
// run its checks, and the judge score the rest. Each role is called afresh, in a room
// that holds only what it may see. Each step is in the journal before the next begins,
// so a trial that is cut off goes on where it was.
package suite

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"autoresearch/internal/agent"
	"autoresearch/internal/cases"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// A Meter scores trials.
type Meter struct {
	Stage
	Suite *cases.Suite
}

// An Order is a trial to be scored.
type Order struct {
	journal.Trial
	N, Attempt int
	For        string

	Version         *cases.Version
	Producer, Judge Player
	// Output is the trial whose output is judged. That is this one, unless several judges share it.
	Output journal.Trial
}

// Score works through the orders, several at once. After an error or a failure it
// begins no more, but lets those that are being paid for finish. It returns the failures.
func (m *Meter) Score(ctx context.Context, orders []Order) (failed []*journal.Score, _ error) {
	var (
		workers errgroup.Group
		next    atomic.Int64
		mu      sync.Mutex
	)
	for slot := range min(m.Contract.Limits.Concurrency, len(orders)) {
		workers.Go(func() error {
			defer next.Add(int64(len(orders)))
			for i := int(next.Add(1)) - 1; i < len(orders); i = int(next.Add(1)) - 1 {
				t := &trial{Meter: m, Order: orders[i], c: m.Suite.Find(orders[i].Case), room: fmt.Sprint(slot)}
				score, err := t.score(ctx)
				if err != nil {
					return err
				}
				if err := m.Record(journal.Event{N: t.N, Attempt: t.Attempt, Score: score}); err != nil {
					return err
				}
				if score.Failure != nil {
					mu.Lock()
					failed = append(failed, score)
					mu.Unlock()
					break
				}
			}
			return nil
		})
	}
	err := workers.Wait()
	return failed, err
}

type trial struct {
	*Meter
	Order
	c    *cases.Case
	room string
	log  string // its folder, within the run's
}

func (t *trial) score(ctx context.Context) (*journal.Score, error) {
	t.log = folderOf(t.Output)
	score := &journal.Score{Trial: t.Trial, For: t.For, Set: t.c.Set, Log: t.log}
	fail := func(role string, err error) (*journal.Score, error) {
		if !errors.Is(err, agent.ErrFailed) {
			return nil, err
		}
		why := text.Clip(t.Shared.Secrets.String(fmt.Sprintf("as %s, %v", role, err)), 600)
		if score.Failure = (&journal.Failure{Status: journal.Crash, Reason: journal.FailedAgent, Detail: why}); role == journal.Judge {
			score.Failure = &journal.Failure{Status: journal.MetricError, Reason: why}
		}
		return score, nil
	}

	t.Lock.Lock()
	made := t.State.Trials.Outputs[t.Output]
	t.Lock.Unlock()
	if made == nil && t.Producer.Agent != nil {
		var err error
		if made, err = t.produce(ctx); err != nil {
			return fail(journal.Producer, err)
		}
		if err := t.Record(journal.Event{N: t.N, Attempt: t.Attempt, Output: made}); err != nil {
			return nil, err
		}
	}
	if made != nil {
		score.Marks = append(score.Marks, made.Checks...)
	}
	if len(t.c.Criteria) > 0 {
		marks, err := t.judge(ctx)
		if err != nil {
			return fail(journal.Judge, err)
		}
		score.Marks = append(score.Marks, marks...)
	}
	earned := 0.0
	for _, mark := range score.Marks {
		earned += mark.Score
	}
	score.Value = new(earned / t.c.Points())
	return score, nil
}

var notInName = regexp.MustCompile(`[^\pL\d._-]+`)

// folderOf is readable, and by its hash unlike that of any other trial.
func folderOf(t journal.Trial) string {
	name := strings.TrimLeft(text.Head(notInName.ReplaceAllString(t.Case, "-"), 60), ".")
	return fmt.Sprintf("cases/%s/%s-%d-%.3x", cmp.Or(name, "case"), t.Edition, t.Repeat+1, sha256.Sum256([]byte(t.Case+t.Cast)))
}

func (t *trial) path(name string) string { return filepath.Join(t.State.Dir, t.log, name) }

func (m *Meter) read(files []cases.File) ([]workspace.File, error) {
	read := make([]workspace.File, len(files))
	for i, f := range files {
		var err error
		if read[i], err = m.Suite.Read(f); err != nil {
			return nil, err
		}
	}
	return read, nil
}
