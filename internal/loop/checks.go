package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"autoresearch/internal/diagnose"
	"autoresearch/internal/journal"
	"autoresearch/internal/measure"
	"autoresearch/internal/prompt"
	"autoresearch/internal/verdict"
	"autoresearch/internal/workspace"
)

// byChecks is the meter of `fix`. Its number is a count of what fails, but it decides by what that is: see package diagnose.
type byChecks struct{ *lane }

func (l *Loop) fixes() bool { return l.contract.Play != nil && l.contract.Docs() == nil }

// steadyAfter is how often a failing test must fail at the baseline. One that passes meanwhile is flaky, and is left out.
const steadyAfter = 3

// reproduction is the key of a check that came with a finding.
const reproduction = "reproduction"

// A diagnosis is what the checks found in one run on a version.
type diagnosis struct {
	diagnose.Report
	Closed []string `json:"closed,omitempty"` // the findings that a fresh agent no longer confirms
}

// diagnosis returns an attempt's latest, without the tests that do not count.
func (l *Loop) diagnosis(a *journal.Attempt) (d diagnosis, err error) {
	if d, err = l.readDiagnosis(a.Samples[len(a.Samples)-1]); err == nil {
		d.Report = d.Without(l.ignored)
	}
	return d, err
}

func (l *Loop) readDiagnosis(s *journal.Sample) (d diagnosis, err error) {
	if s.Report != "" {
		err = l.load(s.Report, &d)
	}
	return d, err
}

// ignore leaves out the tests that have both passed and failed in an attempt.
func (l *Loop) ignore(a *journal.Attempt) error {
	var repeats []diagnose.Report
	for _, s := range a.Samples {
		d, err := l.readDiagnosis(s)
		if err != nil {
			return err
		}
		repeats = append(repeats, d.Report)
	}
	l.ignored = append(l.ignored, diagnose.Flaky(repeats...)...)
	// Given failing tests to mend, it leaves the others that fail as they are.
	given := l.state.Start.Chain.Findings
	if a.Number == 0 && len(repeats) > 0 && slices.ContainsFunc(given, func(f journal.Finding) bool { return f.Test != "" }) {
		for _, p := range repeats[0].Problems {
			if p.Test != "" && !slices.ContainsFunc(given, func(f journal.Finding) bool { return f.Test == p.Test }) {
				l.ignored = append(l.ignored, p.Test)
			}
		}
	}
	slices.Sort(l.ignored)
	l.ignored = slices.Compact(l.ignored)
	return nil
}

// recallIgnored finds them again when a run resumes.
func (l *Loop) recallIgnored() (err error) {
	for _, it := range slices.Concat([]*journal.Iteration{l.state.Baseline}, l.state.Done(), l.state.Open()) {
		for _, a := range it.Attempts {
			err = cmp.Or(err, l.ignore(a))
		}
	}
	return err
}

func (l *Loop) count(d diagnosis) float64 {
	return float64(len(d.Without(l.ignored).Problems) + len(l.openFindings(d)))
}

// check runs the project's commands on a version once, and records what fails.
func (l byChecks) check(ctx context.Context, o order, version journal.Version, closed []string) (*journal.Sample, error) {
	commands := slices.Clone(l.contract.Play.Commands)
	for _, f := range l.state.Start.Chain.Findings {
		if f.Reproduction != "" {
			commands = append(commands, journal.Command{Key: reproduction, Line: f.Reproduction})
		}
	}
	log := logName(o.n, o.attempt, fmt.Sprintf("check-%d.%d", l.index, l.status().Steps+1))
	r := l.request(o, verdict.Request{Version: version.Files}, log+".log")
	r.Timeout = cmp.Or(l.contract.Limits.Verify, firstTimeout) // a build that is mended has more to run
	var all []measure.Checked
	var err error
	l.meanwhile(func() { all, err = l.bench.Check(ctx, r, commands...) })
	s := &journal.Sample{For: o.purpose, Set: o.set, Files: version.Files, Log: log + ".log"}
	if setup, ok := errors.AsType[*workspace.SetupError](err); ok {
		s.Failure = &journal.Failure{Status: journal.Crash, Reason: journal.Exit, Detail: setup.Error()}
	} else if err := cmp.Or(err, l.diagnose(s, all, closed, log+".json")); err != nil {
		return nil, err
	}
	return s, l.record(journal.Event{N: o.n, Attempt: o.attempt, Lane: l.index, Sample: s})
}

func (l byChecks) diagnose(s *journal.Sample, all []measure.Checked, closed []string, file string) error {
	const notFound = 127
	var runs []diagnose.Run
	for _, c := range slices.Backward(all) { // so that the log is that of the first to fail
		if !c.OK() || s.Seconds == 0 {
			s.Log, _ = filepath.Rel(l.state.Dir, c.Log) // it lies there
		}
		if c.Exit == notFound && s.For == journal.ForBaseline {
			s.Failure = &journal.Failure{Status: journal.Crash, Reason: journal.Exit, Detail: fmt.Sprintf("`%s` cannot be run", c.Line)}
			return nil
		}
		s.Seconds += journal.Seconds(c.Duration)
		runs = append(runs, c.Run())
	}
	slices.Reverse(runs)
	d := diagnosis{diagnose.Read(runs), closed}
	s.Value, s.Report = new(l.count(d)), file
	return l.store(file, d)
}

func (l byChecks) level(ctx context.Context) (journal.Verdict, error) {
	for a := l.state.Baseline.Judged; ; {
		if n := len(a.Samples); n > 0 && a.Samples[n-1].Failure == nil {
			err := l.ignore(a)
			d, unread := l.diagnosis(a)
			if err := cmp.Or(err, unread); err != nil || n >= steadyAfter || !slices.ContainsFunc(d.Problems, isTest) {
				return journal.Verdict{Value: new(l.count(d)), Samples: n}, err
			}
		}
		s, err := l.check(ctx, order{set: journal.Verify, purpose: journal.ForBaseline}, a.Version, nil)
		if err != nil {
			return journal.Verdict{}, err
		}
		if s.Failure != nil {
			return journal.Verdict{}, l.baselineError(s.Failure, s.Log)
		}
	}
}

func isTest(p diagnose.Problem) bool { return p.Test != "" }

func (l byChecks) proof(context.Context, float64) ([]string, error) {
	if len(l.ignored) == 0 {
		return nil, nil
	}
	return []string{"these tests are flaky, or are not among the findings, and are left out: " + listed(l.ignored)}, nil
}

// contest takes a change that turns a test red or green twice, since one of the two may be luck.
func (l byChecks) contest(ctx context.Context, it *journal.Iteration, a *journal.Attempt, _ string) (verdict.Verdict, *journal.Failure, error) {
	edits, err := l.edits(it.Base, a.Version)
	if err != nil {
		return verdict.Verdict{}, nil, err
	}
	o := order{it.N, a.Number, journal.Verify, journal.ForCandidate}
	tested := slices.ContainsFunc(l.contract.Play.Commands, func(c journal.Command) bool { return c.Key == "test" })
	for {
		before, err := l.diagnosis(it.Incumbent.Judged)
		if err != nil {
			return verdict.Verdict{}, nil, err
		}
		closed, n := before.Closed, len(a.Samples)
		if n > 0 {
			if failure := a.Samples[n-1].Failure; failure != nil {
				return verdict.Verdict{}, failure, nil
			}
			after, err := l.diagnosis(a)
			if err != nil {
				return verdict.Verdict{}, nil, err
			}
			outcome, why := diagnose.Judge(before.Report, after.Report, edits)
			v := verdict.Verdict{Outcome: verdict.Noise, Value: -l.count(after), Gain: verdict.Interval{Value: l.count(before) - l.count(after)}, Samples: n, Why: why}
			switch {
			case outcome == diagnose.Same && len(after.Closed) > len(closed):
				v.Outcome, v.Why = verdict.Better, "A fresh agent no longer confirms the finding "+it.Begin.Focus+"."
				return v, nil, nil
			case outcome == diagnose.Same && it.Begin.Focus != "" && !slices.Contains(closed, it.Begin.Focus):
				var failure *journal.Failure
				if v.Why, failure, err = l.review(ctx, it, a, "reviewer", prompt.Data{"Finding": l.finding(it.Begin.Focus)}, "A fresh agent still confirms the finding: "); err != nil || failure != nil || v.Why != "" {
					return v, failure, err
				}
				closed = append(closed, it.Begin.Focus)
			case outcome == diagnose.Same:
				return v, nil, nil
			case tested && n < 2:
			case outcome == diagnose.Worse:
				return v, &journal.Failure{Status: journal.Discard, Reason: journal.FailedGuard, Detail: l.oneLine(why, maxHypothesis)}, nil
			default:
				v.Outcome = verdict.Better
				return v, nil, nil
			}
		}
		if _, err := l.check(ctx, o, a.Version, closed); err != nil {
			return verdict.Verdict{}, nil, err
		}
		if err := l.ignore(a); err != nil {
			return verdict.Verdict{}, nil, err
		}
	}
}

func (l *Loop) edits(from, to journal.Version) (edits []diagnose.Edit, err error) {
	err = l.project.Compare(from, to, func(before, after workspace.File) error {
		edits = append(edits, diagnose.Edit{Path: l.project.Rel(after.Path), Before: contents(before), After: contents(after)})
		return nil
	})
	return edits, err
}

// contents tells an empty file from none.
func contents(f workspace.File) []byte {
	if f.Mode == "" {
		return nil
	}
	return append([]byte{}, f.Data...)
}

// vetFix rejects, unmeasured, a change that hides a failure. The agent may mend that.
func (l *Loop) vetFix(base journal.Version, c *journal.Candidate) error {
	edits, err := l.edits(base, c.Version)
	before, unread := l.diagnosis(l.state.Best().Judged)
	if why := diagnose.Cheats(edits, before.Report); why != "" {
		c.Rejected = &journal.Failure{Status: journal.Discard, Reason: journal.FailedGuard, Detail: l.oneLine(why, maxHypothesis)}
	}
	return cmp.Or(err, unread)
}

func (l byChecks) reached(context.Context) (bool, error) {
	d, err := l.diagnosis(l.state.Best().Judged)
	return l.count(d) == 0, err
}

// health has nothing to find out, since here a failing command is a result.
func (byChecks) health(context.Context) error { return nil }

func (l byChecks) claim(ctx context.Context) (journal.Finish, error) {
	s := l.state
	base, err := l.diagnosis(s.Baseline.Judged)
	best, unread := l.diagnosis(s.Best().Judged)
	if err = cmp.Or(err, unread); err == nil && len(s.ClaimSamples) == 0 {
		_, err = l.check(ctx, order{set: journal.Verify, purpose: journal.ForClaim}, s.Best().Version(), best.Closed)
	}
	if err != nil {
		return journal.Finish{}, err
	}
	fresh := s.ClaimSamples[0]
	if fresh.Failure != nil {
		return journal.Finish{Failure: fresh.Failure.String()}, nil
	}
	gain := l.count(base) - *fresh.Value
	return journal.Finish{Claim: &journal.Claim{
		Gain: gain, Low: gain, High: gain, On: journal.Verify, Confirmed: gain > 0, Baseline: l.count(base), Result: *fresh.Value, Samples: 1,
	}}, nil
}
