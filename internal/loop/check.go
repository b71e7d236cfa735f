package loop

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/sandbox"
	"autoresearch/internal/text"
)

// A Checkup is what a trial of the contract found.
type Checkup struct {
	Value   float64 `json:"value"`
	Samples int     `json:"samples"`
	Seconds float64 `json:"seconds"` // of the last sample
	// Noise is the standard deviation of a sample, and Detectable the smallest gain that would usually be kept.
	Noise      float64          `json:"noise"`
	Detectable float64          `json:"detectable"`
	Blind      bool             `json:"-"` // verify gave its usual number with the scope broken
	Cluster    *journal.Cluster `json:"cluster,omitempty"`
}

// String says what the noise means for a run.
func (c Checkup) String() string {
	switch {
	case c.Noise == 0 && c.Samples == 1:
		return "Noise is taken to be none, so a run would keep any gain."
	case c.Noise == 0:
		return fmt.Sprintf("No noise: %d samples agree exactly, so a run could detect any gain.", c.Samples)
	}
	share := func(v float64) string {
		if c.Value == 0 {
			return text.Rough(v, 3)
		}
		return fmt.Sprintf("%s (%s%%)", text.Rough(v, 3), text.Rough(100*v/math.Abs(c.Value), 2))
	}
	return fmt.Sprintf("Noise is about %s, going by %s; the smallest gain that a run could detect is about %s.",
		share(c.Noise), text.Count(c.Samples, "sample"), share(c.Detectable))
}

// aside does work on a run in a folder of the copies, which is not one of the project's runs.
// If one was left there unfinished, and had the same start, it goes on.
func aside(p *plan.Plan, name string, observer Observer, work func(*Loop) error) (err error) {
	scratch := filepath.Join(p.Copies, name)
	if err := errors.Join(p.Project.Init(), os.MkdirAll(scratch, 0o777)); err != nil {
		return err
	}
	defer sandbox.Sweep()
	begun, err := start(p)
	if err != nil {
		return err
	}
	begun.Run = name
	dir := journal.RunFolder(scratch, name)
	if left, err := journal.Read(dir); err != nil || left.Stop != nil || !reflect.DeepEqual(left.Start.Suite, begun.Suite) {
		if err := sandbox.RemoveAll(dir); err != nil {
			return err
		}
		if _, err := journal.Create(scratch, begun); err != nil {
			return err
		}
	}
	l, err := hold(p.Site, dir, observer)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.Close()) }()
	l.copies = scratch
	return l.inTurn(func() error { return work(l) })
}

// briefly is aside for work that leaves nothing behind.
func briefly(p *plan.Plan, observer Observer, work func(*Loop) error) error {
	name := "check-" + strings.ToLower(rand.Text()[:8])
	defer sandbox.Sweep()
	return errors.Join(aside(p, name, observer, work), sandbox.RemoveAll(filepath.Join(p.Copies, name)))
}

// Check measures a baseline as a run would, and leaves no run behind. With cases or a vote that would call a model, so it only runs the guards.
func Check(ctx context.Context, p *plan.Plan, observer Observer) (checkup *Checkup, err error) {
	err = briefly(p, observer, func(l *Loop) error {
		defer func() { // nothing will attach to them
			if l.slurm != nil {
				l.meanwhile(func() { _ = l.slurm.CancelAll(context.WithoutCancel(ctx)) })
			}
		}()
		if err := cmp.Or(l.openSuite(), l.openLanes(ctx)); err != nil {
			return err
		}
		if l.suite != nil || l.contract.Votes {
			return l.lanes[0].guardBaseline(ctx)
		}
		if err := l.baseline(ctx); err != nil {
			return err
		}
		v, samples := l.state.Baseline.Verdict, l.baselineSamples(journal.Verify)
		checkup = &Checkup{Value: *v.Value, Samples: v.Samples, Seconds: samples[len(samples)-1].Seconds, Cluster: l.state.Cluster, Blind: slices.Contains(v.Flags, blind)}
		checkup.Noise, checkup.Detectable = l.ledger.Record(journal.Verify, 0).Spread(l.ledger.Rule(), l.state.Start.Base.Files)
		return nil
	})
	return checkup, err
}
