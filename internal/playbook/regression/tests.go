package regression

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
)

// A testRun is one run of a command whose results have names. One that prints none is a single test, named after the command.
type testRun struct {
	Passed, Failed map[string]int
	Why            map[string]string
	Ending         string // "" if it exited with 0
	Named          bool
	Broken         string // what kept some tests from running
}

// A side is a version with its runs of one command.
type side struct {
	name    string
	version journal.Version
	runs    []testRun
}

// failures counts the runs in which a test failed, or passed less often than it should: several may share a name.
func (s *side) failures(test string, want int) (n int) {
	for _, t := range s.runs {
		if t.Failed[test] > 0 || t.Passed[test] < want {
			n++
		}
	}
	return n
}

// uncached keeps Go from answering a rerun with the last result.
func uncached() []string {
	return []string{"GOFLAGS=" + strings.TrimSpace(os.Getenv("GOFLAGS")+" -count=1")}
}

func (g *Gate) try(ctx context.Context, s *side, c journal.Command, key string) error {
	n := len(s.runs) + 1
	title := fmt.Sprintf("Run %s on the %s", c.Key, s.name)
	if n > 1 {
		title += fmt.Sprint(", time ", n)
	}
	t, err := loop.Step(g.Stage, fmt.Sprintf("%s-%s-%d", key, strings.ReplaceAll(s.name, " ", "-"), n), title, func(step *journal.Step) (t testRun, err error) {
		// A migration whose database is not known gets no network, so it can reach only a file or a socket.
		known, _ := screen.Database(c.Line, os.Environ())
		bench, _, _ := strings.Cut(s.name, " ")
		checked, err := g.Check(ctx, step, loop.Batch{
			Bench: bench, Version: s.version, Commands: append(g.Lines("build"), c), Env: uncached(), Offline: c.Key == "migration" && !known,
		})
		if err != nil {
			return t, err
		}
		if !checked.OK() {
			t.Ending, step.Status = fmt.Sprintf("`%s` %s", checked.Line, checked.Result), journal.StepWarned
		}
		if tests := checked.Tests; tests != nil {
			t.Passed, t.Failed, t.Why, t.Named = tests.Passed, tests.Failed, tests.Why, len(tests.Passed)+len(tests.Failed) > 0
			t.Broken = text.Head(strings.Join(tests.Broken, "; "), 300)
		}
		if step.Detail = fmt.Sprintf("%d passed, %d failed", len(t.Passed), len(t.Failed)); !t.Named {
			t.Passed, t.Failed, step.Detail = map[string]int{}, map[string]int{}, t.Ending
		}
		// The command as a whole is a test too, if nothing else would show how it went.
		if checked.OK() && !t.Named {
			t.Passed[c.Line] = 1
		}
		return t, nil
	})
	s.runs = append(s.runs, t)
	return err
}

// byName counts a test as a regression only if it always passes on the base, and never on the change.
func (g *Gate) byName(ctx context.Context, d *Dimension, c journal.Command, key string) error {
	if known, why := screen.Database(c.Line, os.Environ()); c.Key == "migration" && (why != "" || !known && !g.Confined()) {
		if d.Why = "`" + c.Line + "` " + why; why == "" {
			d.Why += "names no database, and with no sandbox it could reach any; set DATABASE_URL"
		}
		return nil
	}
	base, head := &side{name: "base", version: g.Base}, &side{name: "change", version: g.Head}
	for len(base.runs) == 0 || len(base.runs) < 2 && len(base.runs[0].Passed)+len(base.runs[0].Failed) == 0 { // once may be chance
		if err := g.try(ctx, base, c, key); err != nil {
			return err
		}
	}
	first := base.runs[len(base.runs)-1]
	if len(first.Passed)+len(first.Failed) == 0 {
		d.broken, d.Why = true, strings.TrimSuffix("on the base, "+first.Ending+" and reported no test: "+first.Broken, ": ")
		return nil
	}
	green := maps.Clone(first.Passed)
	maps.DeleteFunc(green, func(test string, _ int) bool { return first.Failed[test] > 0 })
	suspects := func() (red []string) {
		for _, test := range slices.Sorted(maps.Keys(green)) {
			if head.failures(test, green[test]) == len(head.runs) && base.failures(test, green[test]) == 0 {
				red = append(red, test)
			}
		}
		// A crash after the last test, or a new file that does not load, fails no test by name.
		unexplained := func(t testRun) bool { return t.Ending != "" && len(t.Failed) == 0 }
		if red == nil && !slices.ContainsFunc(base.runs, func(t testRun) bool { return t.Ending != "" }) &&
			!slices.ContainsFunc(head.runs, func(t testRun) bool { return !unexplained(t) }) {
			red = []string{c.Line}
		}
		return red
	}
	for _, s := range []*side{head, base} {
		for len(s.runs) < max(1, g.Runs) || g.Runs == 0 && len(s.runs) < defaultRuns && suspects() != nil {
			if err := g.try(ctx, s, c, key); err != nil {
				return err
			}
		}
	}
	d.Ran, d.Items = true, d.Items+max(len(green), len(suspects()))
	g.sort(base, head, green)
	return g.blame(ctx, d, c, key, head, green, suspects())
}

// sort lists the failures that do not count.
func (g *Gate) sort(base, head *side, green map[string]int) {
	r, first := &g.result, base.runs[0]
	names := maps.Clone(green)
	for _, t := range slices.Concat(base.runs, head.runs) {
		maps.Copy(names, t.Failed)
	}
	for _, test := range slices.Sorted(maps.Keys(names)) {
		before, now := base.failures(test, max(1, green[test])), head.failures(test, max(1, green[test]))
		switch {
		case before > 0 && before < len(base.runs), now > 0 && now < len(head.runs):
			r.Flaky = append(r.Flaky, test)
			if beyondChance(before, len(base.runs), now, len(head.runs)) {
				g.flaky.worse = append(g.flaky.worse, test)
			}
		case now == 0:
		case first.Failed[test] > 0:
			r.AlreadyFailing = append(r.AlreadyFailing, test)
		case green[test] == 0:
			r.NewFailing = append(r.NewFailing, test)
		}
	}
	if len(head.runs) > 1 {
		g.flaky.items += len(names)
	}
}

// A tally is the tests that were run more than once.
type tally struct {
	items int
	worse []string
}

// beyondChance is Fisher's exact test, at 1%, of whether the change fails more often than the base.
func beyondChance(before, ofBase, now, ofChange int) bool {
	ways := func(n, k int) float64 { return combin.GeneralizedBinomial(float64(n), float64(k)) }
	failures, p := before+now, 0.0
	for k := now; k <= min(failures, ofChange); k++ {
		p += ways(ofChange, k) * ways(ofBase, failures-k) / ways(ofBase+ofChange, failures)
	}
	return p < 0.01
}

func (g *Gate) flakiness(d *Dimension) {
	if d.Ran, d.Items = g.flaky.items > 0, g.flaky.items; !d.Ran {
		d.idle, d.Why = true, "no test needed a second run; --runs asks for more"
	}
	for _, test := range g.flaky.worse {
		g.worse(d, test, "fails far more often than on the base", journal.Finding{})
	}
}

func (g *Gate) blame(ctx context.Context, d *Dimension, c journal.Command, key string, head *side, green map[string]int, red []string) error {
	const mostBisected = 20
	last, tried := head.runs[len(head.runs)-1], map[string]*side{}
	for i, test := range red {
		how, f := "passed on the base, and has gone or is skipped", journal.Finding{Test: test}
		switch {
		case test == c.Line:
			how, f = strings.TrimSuffix("passed on the base, and now "+strings.TrimPrefix(last.Ending, "`"+c.Line+"` ")+": "+last.Broken, ": "), journal.Finding{Reproduction: c.Line}
		case last.Failed[test] > 0:
			how = strings.TrimSuffix("passed on the base, and fails: "+text.Clip(last.Why[test], 300), ": ")
		case last.Broken != "":
			how = "passed on the base, and no longer runs: " + last.Broken
		}
		if g.Bisect && d.Hard && i < mostBisected {
			commit, err := g.bisect(ctx, c, key, tried, func(t testRun) bool {
				return test == c.Line && t.Ending == "" || test != c.Line && t.Failed[test] == 0 && t.Passed[test] >= green[test]
			})
			if err != nil {
				return err
			}
			if g.result.Culprits[test] = commit; commit == uncommitted {
				how += " (since your uncommitted changes)"
			} else {
				how += " (since " + g.Project.Subject(commit) + ")"
			}
		}
		g.worse(d, test, how, f)
	}
	return nil
}
