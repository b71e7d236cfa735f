package loop

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/verdict"
)

// baseline measures the snapshot, and tries each of the contract's commands and lanes before an agent is paid for anything.
func (l *Loop) baseline(ctx context.Context) error {
	if err := l.openLanes(ctx); err != nil {
		return err
	}
	if err := l.lanes[0].baseline(ctx); err != nil {
		return err
	}
	return l.onEveryLane(ctx, (*lane).calibrate)
}

// calibrate gives a lane the same start as the first: it learns its own noise, and the baseline warms its caches.
func (l *lane) calibrate(ctx context.Context) error {
	for l.index > 0 && l.status().N == 0 {
		v := l.evidence(journal.Verify).Baseline(l.ledger.Rule(), l.state.Start.Base.Files)
		if v.Outcome != verdict.Undecided {
			break
		}
		purpose := journal.ForLane
		if l.contract.Metric.Timed && l.status().Steps == 0 {
			purpose = journal.ForHealth // a warm-up
		}
		if err := l.sampleKnownGood(ctx, order{set: journal.Verify, purpose: purpose}, v.Next); err != nil {
			return err
		}
	}
	return nil
}

func (l *lane) baseline(ctx context.Context) error {
	if l.state.Baseline.Verdict != nil {
		return nil
	}
	a := l.state.Baseline.Judged
	v, err := l.meter.level(ctx)
	if err != nil {
		return err
	}
	v.Status = journal.Baseline
	if unmet, missing := l.unmet(a); missing {
		return l.baselineError(&journal.Failure{Status: journal.MetricError, Reason: unmet}, a.DecidingLog())
	} else if unmet != "" {
		l.warnf("the baseline does not meet `require` (%s), so a gain will be kept only if it also mends that", unmet)
	}
	if l.passAlone() {
		v.Flags = []string{"the evaluator prints no score, so each change that passes is kept, no target applies, and the metric only says whether it passes"}
		l.warnf("%s", v.Flags[0])
	}
	if err := l.guardBaseline(ctx); err != nil {
		return err
	}
	if a.Guard != nil && a.Guard.Unrun != "" {
		v.Flags = append(v.Flags, "some tests gave no result at the baseline, so they guard nothing: "+a.Guard.Unrun)
		l.warnf("%s", v.Flags[len(v.Flags)-1])
	}
	flags, err := l.meter.proof(ctx, l.ledger.Flip(*v.Value))
	if err != nil {
		return err
	}
	v.Flags = append(v.Flags, flags...)
	return l.record(journal.Event{Verdict: &v})
}

func (l *lane) guardBaseline(ctx context.Context) error {
	a := l.state.Baseline.Judged
	if !l.guarded() || a.Guard != nil && a.Guard.Failed == "" {
		return nil
	}
	if err := l.guard(ctx, 0, a); err != nil || a.Guard.Failed == "" {
		return err
	}
	return l.baselineError(&journal.Failure{Reason: journal.FailedGuard, Detail: a.Guard.Failed}, a.Guard.Log)
}

func (l byCommand) level(ctx context.Context) (journal.Verdict, error) {
	for a := l.state.Baseline.Judged; ; {
		v := l.evidence(journal.Verify).Baseline(l.ledger.Rule(), a.Version.Files)
		purpose := journal.ForBaseline
		switch {
		case v.Outcome != verdict.Undecided:
			return journal.Verdict{Value: new(l.ledger.Flip(v.Value)), Samples: v.Samples}, nil
		case l.contract.Metric.Timed && l.firstSample(journal.Verify) == nil:
			purpose = journal.ForWarmUp
		}
		if err := l.sampleBaseline(ctx, order{set: journal.Verify, purpose: purpose}, v.Next); err != nil {
			return journal.Verdict{}, err
		}
		if err := l.guardBaseline(ctx); err != nil { // before the repeats, which may be slow
			return journal.Verdict{}, err
		}
	}
}

func (l byCommand) proof(ctx context.Context, level float64) ([]string, error) {
	flags, err := l.probe(ctx, l.state.Baseline.Judged, level)
	if err != nil {
		return nil, err
	}
	return flags, l.trySets(ctx)
}

// trySets runs the holdout and the final command once, so that a fault in one does not wait for the morning.
// What they print is also what later samples must be comparable with.
func (l *lane) trySets(ctx context.Context) error {
	for _, set := range l.sealedSets() {
		if l.firstSample(set) == nil {
			if err := l.sampleBaseline(ctx, order{set: set, purpose: journal.ForBaseline}, verdict.Request{Version: l.state.Start.Base.Files}); err != nil {
				return err
			}
		}
	}
	return nil
}

// sealedSets are those that the contract has besides verify, the better one for a claim last.
func (l *Loop) sealedSets() []string {
	var sets []string
	if l.contract.Holdout.Command != "" {
		sets = append(sets, journal.Holdout)
	}
	if l.contract.Final.Command != "" {
		sets = append(sets, journal.Final)
	}
	return sets
}

func (l *lane) sampleBaseline(ctx context.Context, o order, next verdict.Request) error {
	s, err := l.sample(ctx, o, next)
	if err == nil && s.Failure != nil {
		return l.baselineError(s.Failure, s.Log)
	}
	return err
}

// baselineError says how the project fails before anything has been changed, and what to do about it.
func (l *Loop) baselineError(f *journal.Failure, log string) error {
	hint := "commands run in a clean copy without ignored files; `setup` can make what is missing there, and `link` can bring it"
	if l.site.Confined() {
		hint += ". The sandbox withholds secret variables and writing elsewhere; see `sandbox.env` and `sandbox.write`"
	}
	switch {
	case f.Status == journal.MetricError:
		hint = "have the command print a line such as `METRIC name=1.5` on stdout, or give `metric.pattern`"
	case f.Reason == journal.Suspect:
		hint = "have the command print the metric once, or always as often"
	case f.Reason == journal.Timeout:
		hint = "raise `limits.verify`"
	case f.Reason == journal.FailedGuard:
		hint = "a guard must pass before any change, or none could be kept, so leave out a test that fails by chance; " + hint
	}
	return fmt.Errorf("the baseline fails: %s%s\nhint: %s", f, LastWords(l.path(log)), hint)
}

// rubble is valid in no language, and unlikely to have the size of what it replaces.
var rubble = []byte(strings.Repeat(")]} autoresearch broke this file on purpose {[(\n", 7))

const blind = "verify did not notice when every file in scope was broken, so it may never load them"

// probe breaks the files in scope, and flags a verify command that gives its usual number all the same.
func (l *lane) probe(ctx context.Context, a *journal.Attempt, level float64) (flags []string, err error) {
	i := slices.IndexFunc(a.Samples, func(s *journal.Sample) bool { return s.For == journal.ForProbe })
	if i < 0 {
		broken, err := l.project.Overwrite(a.Version.Files, l.inScope, rubble)
		if err != nil {
			return nil, err
		}
		if _, err := l.sample(ctx, order{set: journal.Verify, purpose: journal.ForProbe}, verdict.Request{Version: broken}); err != nil {
			return nil, err
		}
		i = len(a.Samples) - 1
	}
	sigma, _ := l.evidence(journal.Verify).Spread(l.ledger.Rule(), a.Version.Files)
	if v := a.Samples[i].Value; v == nil || math.Abs(l.ledger.Flip(*v)-level) > 5*sigma || l.passAlone() && notPassed(a) {
		return nil, nil
	}
	if !l.site.Confined() && (len(l.site.Imports) > 0 || strings.Contains(l.contract.Verify, l.project.Dir)) {
		return nil, errors.New(blind + ": it seems to measure your checkout and not the copy\n" +
			"hint: use relative paths, and have `setup` install the package into an environment of the copy's own")
	}
	l.warnf("%s; check `scope`, and that verify builds from the files in its own folder", blind)
	return []string{blind}, nil
}
