package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"autoresearch/internal/journal"
	"autoresearch/internal/measure"
	"autoresearch/internal/proc"
	"autoresearch/internal/verdict"
)

const (
	firstTimeout = 10 * time.Minute // until the baseline has been timed
	leastTimeout = 30 * time.Second
	maxFailures  = 3    // in a row, before the set-up is suspected
	errorTail    = 2000 // bytes of a log in an error
)

// An order says what a sample is for: which candidate, on which set, to what purpose.
type order struct {
	n, attempt   int
	set, purpose string
}

// sample measures a version once and records the result.
func (l *lane) sample(ctx context.Context, o order, next verdict.Request) (*journal.Sample, error) {
	step := fmt.Sprint(l.status().Steps + 1)
	if l.index > 0 {
		step += fmt.Sprint("-lane", l.index)
	}
	log := logName(o.n, o.attempt, fmt.Sprintf("%s-%s-%s.log", o.set, o.purpose, step))
	request := l.request(o, next, log)
	request.WarmUp = l.contract.Metric.Timed && l.startsCold()
	s, err := l.measure(ctx, o, request)
	if err != nil {
		return nil, err
	}
	s.For, s.Seed, s.Log = o.purpose, next.Seed, log
	return &s, l.record(journal.Event{N: o.n, Attempt: o.attempt, Lane: l.index, Sample: &s})
}

func (l *lane) measure(ctx context.Context, o order, r measure.Request) (s journal.Sample, err error) {
	quiet := l.needsQuiet()
	node, err := l.use(ctx, o, "", r, func() (err error) {
		if quiet {
			defer l.runner.Pause()()
		}
		s, err = l.bench.Measure(ctx, r)
		return err
	})
	s.Node = node
	return s, err
}

// needsQuiet reports whether an agent's build could change the metric. Any noise may be the machine's, but a
// measurement that takes minutes and is not a time is more likely a training run, which agents should not have to sit out.
func (l *lane) needsQuiet() bool {
	m := l.contract.Metric
	switch {
	case l.contract.Slurm != nil || l.contract.Parallel == 1 || m.Quiet == "never":
		return false
	case m.Quiet == "always" || m.IsTime():
		return true
	}
	sigma, _ := l.evidence(journal.Verify).Spread(l.ledger.Rule(), l.state.Start.Base.Files)
	return sigma > 0 && !l.ledger.Slow()
}

func (l *lane) request(o order, next verdict.Request, log string) measure.Request {
	return measure.Request{
		Set: o.set, Files: next.Version, Seed: seed(l.state.Start.Seed, o.set, next.Seed),
		Like: l.firstSample(o.set), Timeout: l.timeout(o.set), Log: l.path(log),
	}
}

// seed gives each index of each set its own number below 2^31, which any language takes as a seed.
func seed(run uint32, set string, index int) int {
	const odd = 2654435761 // so that no two collide
	sets := []string{journal.Verify, journal.Holdout, journal.Final}
	return int((run + uint32(index*len(sets)+slices.Index(sets, set))*odd) % (1 << 31))
}

// errBroken means that a version which has worked before does not now.
var errBroken = errors.New("the set-up is broken")

// sampleKnownGood measures a version that has worked before, allowing for a rare failure.
func (l *lane) sampleKnownGood(ctx context.Context, o order, next verdict.Request) error {
	for tries := 1; ; tries++ {
		s, err := l.sample(ctx, o, next)
		if err != nil || s.Failure == nil {
			return err
		}
		if tries == maxFailures {
			return l.broken(s.Failure.String(), s.Log)
		}
	}
}

func (l *lane) broken(how, log string) error {
	if len(l.lanes) > 1 {
		how = fmt.Sprintf("in lane %d, %s", l.index, how)
	}
	return fmt.Errorf("%w: on a version that worked before, %s%s\nhint: mend what has changed on this machine, and %s resumes",
		errBroken, how, LastWords(l.path(log)), l.again())
}

// LastWords is the end of a log, set to follow the first line of an error.
func LastWords(log string) string {
	tail := proc.LogTail(log, errorTail)
	if tail == "" {
		return "; it printed nothing"
	}
	return "; the end of its output:\n" + tail
}

func (l *Loop) guarded() bool { return len(l.contract.Guards) > 0 || l.contract.Tests != "" }

func (l *lane) guard(ctx context.Context, n int, a *journal.Attempt) error {
	g, err := l.runGuards(ctx, order{n: n, attempt: a.Number, set: journal.Verify}, logName(n, a.Number, "guard.log"), a)
	if err != nil {
		return err
	}
	return l.record(journal.Event{N: n, Attempt: a.Number, Lane: l.index, Guard: &g})
}

func (l *lane) runGuards(ctx context.Context, o order, log string, a *journal.Attempt) (g journal.Guard, err error) {
	next := verdict.Request{Version: a.Version.Files}
	for _, s := range a.Samples {
		if s.Files == next.Version {
			next.Seed = s.Seed
		}
	}
	request := l.request(o, next, log)
	var passed map[string]int
	if g := l.state.Baseline.Judged.Guard; l.state.Baseline.Verdict != nil && g != nil {
		request.Timeout, passed = max(request.Timeout, 5*journal.Duration(g.Seconds)), g.Passed
	} else {
		request.Timeout = max(request.Timeout, firstTimeout)
	}
	_, err = l.use(ctx, o, "guards", request, func() (err error) {
		g, err = l.bench.Guard(ctx, request, passed)
		return err
	})
	g.Log, g.Failed, g.Unrun = log, l.site.Secrets.String(g.Failed), l.site.Secrets.String(g.Unrun) // a report in a file was not masked as output is
	return g, err
}

// baselineSamples are those of the baseline on a set that have a value.
func (l *Loop) baselineSamples(set string) []*journal.Sample {
	a := l.state.Baseline.Judged
	return slices.DeleteFunc(slices.Concat(a.Samples, a.Sealed), func(s *journal.Sample) bool {
		return s.Set != set || s.Value == nil || s.For == journal.ForProbe
	})
}

func (l *Loop) firstSample(set string) *journal.Sample {
	if samples := l.baselineSamples(set); len(samples) > 0 {
		return samples[0]
	}
	return nil
}

// timeout goes by the longest that the baseline took, which covers a build from nothing.
func (l *lane) timeout(set string) time.Duration {
	var longest time.Duration
	for _, s := range slices.Concat(l.baselineSamples(set), l.state.Levels) {
		longest = max(longest, journal.Duration(s.Seconds))
	}
	switch limit := l.contract.Limits.Verify; {
	case limit > 0:
		return limit
	case l.firstSample(set) == nil || l.evidence(journal.Verify).Len() == 0 || l.state.Baseline.Verdict == nil && l.state.Baseline.Judged.Guard == nil:
		return max(firstTimeout, 5*longest)
	}
	return max(leastTimeout, 5*longest)
}

// startsCold reports whether the baseline's first run was much slower than its others, as when it had to build.
func (l *Loop) startsCold() bool {
	samples := l.baselineSamples(journal.Verify)
	if l.state.Baseline.Verdict == nil || len(samples) < 2 {
		return false
	}
	slowest := slices.MaxFunc(samples[1:], func(a, b *journal.Sample) int { return cmp.Compare(a.Seconds, b.Seconds) })
	return samples[0].Seconds > 1.1*slowest.Seconds+0.05
}

// rewarm fills the caches of a bench that has been made anew in mid-run. Only the baseline may, so it runs once more.
func (l *lane) rewarm(ctx context.Context) error {
	if !l.site.Confined() || !l.bench.Copy.New || l.status().Steps == 0 || !l.startsCold() {
		return nil
	}
	l.bench.Copy.New = false
	_, err := l.measure(ctx, order{}, l.request(order{set: journal.Verify}, verdict.Request{Version: l.bench.Base}, logName(0, l.index, "warm-up.log")))
	return err
}
