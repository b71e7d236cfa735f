// Package measure runs the contract's commands on a bench, a copy that the agent never had.
package measure

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strconv"
	"time"

	"golang.org/x/text/transform"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/proc"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// A Request names what to measure.
type Request struct {
	Set     string // journal.Verify, Holdout or Final
	Files   string // the version's tree
	Seed    int
	Like    *journal.Sample // the baseline's first on this set, which others must be comparable with; nil for that one
	WarmUp  bool            // the first run of a version pays for a build, which is not to be timed
	Own     bool            // the version is as good as the user's own, and may warm the caches
	Offline bool
	Env     []string
	Timeout time.Duration
	Log     string
}

// A Bench runs the contract's commands on one version at a time.
type Bench struct {
	Contract *contract.Contract
	Copy     *workspace.Copy
	Views    map[string]*workspace.View // by set
	Base     string                     // the baseline's tree

	ran [2]string // the set and the tree whose command has left its outputs here
}

// Measure runs a set's command on a bench that no earlier command has left a trace on, but for the cache. When the
// version is at fault the sample has a Failure and no Value; an error is never its fault, and interrupts the run.
func (b *Bench) Measure(ctx context.Context, r Request) (journal.Sample, error) {
	if r.WarmUp {
		if sample, err := b.measure(ctx, r, workspace.WarmUp); err != nil || sample.Failure != nil {
			return sample, err
		}
	}
	return b.measure(ctx, r, workspace.Sample)
}

func (b *Bench) measure(ctx context.Context, r Request, layer workspace.Layer) (journal.Sample, error) {
	sample := journal.Sample{Set: r.Set, Files: r.Files}
	err := b.load(ctx, r)
	if setup, ok := errors.AsType[*workspace.SetupError](err); ok {
		sample.Failure = crash(setup.Result, setup.Error())
		return sample, nil
	}
	if err != nil {
		return sample, err
	}
	c := b.Contract
	line := map[string]string{journal.Verify: c.Verify, journal.Holdout: c.Holdout.Command, journal.Final: c.Final.Command}[r.Set]
	output := newOutput(c, r.Set)
	decoded := transform.NewWriter(output, text.Decoder()) // verify may print a file that Windows saved
	result, err := b.run(ctx, r, layer, line, decoded)
	if err = cmp.Or(err, decoded.Close()); err != nil {
		return sample, err
	}
	b.ran, sample.Seconds = [2]string{r.Set, r.Files}, journal.Seconds(result.Duration)
	if result.OK() {
		output.fill(&sample, result.Duration, r.Like)
	} else {
		sample.Failure = crash(result, r.Set+" "+result.String())
	}
	return sample, nil
}

// Load puts a version on the bench as verify sees it. If setup has to run, it writes to log.
func (b *Bench) Load(ctx context.Context, files, log string) error {
	b.ran = [2]string{}
	limits := workspace.Limits{View: b.Views[journal.Verify], Layer: workspace.Setup, Anywhere: true}
	if files == b.Base {
		limits.Layer = workspace.Shared
	}
	return b.Copy.Load(ctx, limits, files, files, log)
}

// load adds a set's own files only after setup, which could otherwise keep a copy of them.
func (b *Bench) load(ctx context.Context, r Request) error {
	if err := b.Load(ctx, r.Files, r.Log); err != nil || r.Set == journal.Verify {
		return err
	}
	return b.Copy.Show(b.Views[r.Set], r.Files, r.Set)
}

func (b *Bench) run(ctx context.Context, r Request, layer workspace.Layer, line string, stdout io.Writer) (proc.Result, error) {
	// The baseline, which is the user's own code, warms the caches for all. No other version leaves anything there.
	if r.Own || r.Files == b.Base && r.Set == journal.Verify {
		layer = workspace.Shared
	}
	limits := workspace.Limits{View: b.Views[r.Set], Layer: layer, Offline: r.Offline || !b.Contract.Sandbox.Network, Anywhere: true}
	command := proc.Command{Line: line, Env: append([]string{"AUTORESEARCH_SEED=" + strconv.Itoa(r.Seed)}, r.Env...), Stdout: stdout, Log: r.Log, Timeout: r.Timeout}
	return b.Copy.Run(ctx, command, limits)
}

func crash(result proc.Result, detail string) *journal.Failure {
	if result.TimedOut {
		return &journal.Failure{Status: journal.Crash, Reason: journal.Timeout, Detail: detail}
	}
	return &journal.Failure{Status: journal.Crash, Reason: journal.Exit, Detail: detail}
}
