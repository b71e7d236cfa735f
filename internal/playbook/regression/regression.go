// Package regression is the gate that needs no model. It runs the project's own commands on a base
// and on the working tree, and counts only what has gone from green to red.
package regression

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/playbook"
	"autoresearch/internal/refuse"
	"autoresearch/internal/screen"
	"autoresearch/internal/toolchain"
)

// The verdicts.
const (
	Stable      = "STABLE"
	Unstable    = "UNSTABLE"
	Unavailable = "BASELINE_UNAVAILABLE"
)

const (
	name        = "regression"
	mostCycles  = 3
	defaultRuns = 5
)

// Definition is `regression`.
var Definition = &playbook.Definition{
	Name: name, Short: "Say whether the working tree has broken what worked on a base; exits with 3 if so",
	Example: "  autoresearch regression --base main --yes\n  autoresearch regression --test 'make check' --size 'wc -c < dist/app.js' --fix",
	Flags: []playbook.Flag{
		{Name: "base", Usage: "compare with the merge base of HEAD and this `ref` (default: the main branch)",
			Offer: "the git ref to compare with; default: the main branch"},
		{Name: "test", Usage: "the `command` that runs the tests; like the next seven it may be repeated, or be none",
			Offer: "the command that runs the tests; default: the project's own"},
		{Name: "build", Usage: "a `command` to run before them"},
		{Name: "api", Usage: "the `command` that checks the API contract"},
		{Name: "migration", Usage: "the `command` that migrates a test database"},
		{Name: "e2e", Usage: "the `command` that runs the end-to-end tests"},
		{Name: "perf", Usage: "a `command` that prints timings, or is itself timed"},
		{Name: "size", Usage: "a `command` that prints a size, or memory used"},
		{Name: "visual", Usage: "the `command` that runs the visual tests"},
		{Name: "runs", Usage: "run the tests `N` times on each side, to find flaky ones (default: up to 5, where they differ)"},
		{Name: "tolerance", Usage: "the `percent` by which a time or a size may grow (default 1)"},
		{Name: "fix", Usage: "have an agent mend the regressions, in up to three cycles; it takes the flags of fix", Switch: true},
	},
	Common:  "guard setup",
	Prepare: prepare, Play: play, Then: cycle, MayAdd: mend,
}

// Settings are the flags that are numbers.
type Settings struct {
	Runs      int // 0 to rerun only where the two sides differ
	Tolerance float64
}

func settings(flags journal.Flags) (s Settings, err error) {
	if runs := flags.One("runs"); runs != "" {
		if s.Runs, err = strconv.Atoi(runs); err != nil || s.Runs < 2 || s.Runs > 100 {
			return s, refuse.Errorf("--runs: %q is not a whole number from 2 to 100", runs)
		}
	}
	percent := cmp.Or(flags.One("tolerance"), "1")
	if s.Tolerance, err = strconv.ParseFloat(strings.TrimSuffix(percent, "%"), 64); err != nil || !(s.Tolerance >= 0 && s.Tolerance <= 100) {
		return s, refuse.Errorf("--tolerance: %q is not a percentage from 0 to 100", percent)
	}
	s.Tolerance /= 100
	return s, nil
}

func prepare(r *playbook.Request) (playbook.Setup, error) {
	s := playbook.Setup{Goal: "Nothing that worked on the base is broken", Commands: r.Tests()}
	if _, err := settings(r.Flags); err != nil {
		return s, err
	}
	if base := r.Flags.One("base"); base != "" || !follows(r.Before) {
		if _, err := r.Project.MergeBase(base); err != nil {
			return s, err
		}
	}
	for _, kind := range []toolchain.Kind{toolchain.API, toolchain.Migration, toolchain.E2E, toolchain.Perf, toolchain.Size, toolchain.Visual} {
		s.Commands = append(s.Commands, r.Commands(kind)...)
	}
	for _, line := range r.Flags["migration"] {
		if _, why := screen.Database(line, os.Environ()); why != "" {
			return s, refuse.Errorf("--migration %s\nhint: point it at localhost, a container, or a database whose name ends in _test or _ci", why)
		}
	}
	switch c, has := r.Own, func(c journal.Command) bool { return c.Key == string(toolchain.Perf) }; {
	case len(r.Flags["perf"]) > 0 || len(r.Flags["test"]) > 0 && !follows(r.Before):
	case c != nil && c.Verify != "" && c.Metric.IsTime() && c.Metric.Pattern == nil && c.Slurm == nil:
		s.Commands = append(slices.DeleteFunc(s.Commands, has), journal.Command{Key: string(toolchain.Perf), Line: c.Verify})
		s.Keys = map[string]any{"metric": map[string]any{"name": c.Metric.Name, "direction": c.Metric.Direction, "timed": c.Metric.Timed}, "verify": c.Verify}
	case !slices.ContainsFunc(s.Commands, has) && hasGoBenchmarks(r):
		s.Commands = append(s.Commands, journal.Command{Key: string(toolchain.Perf), Line: goBenchmarks})
	}
	guards := r.Flags["guard"]
	if r.Own != nil && !slices.ContainsFunc(s.Commands, func(c journal.Command) bool { return c.Key == "test" }) && r.Flags.One("test") != "none" {
		guards = slices.Concat(r.Own.Guards, guards)
	}
	for _, line := range guards {
		if guard := (journal.Command{Key: "test", Line: line}); !slices.Contains(s.Commands, guard) {
			s.Commands = append(s.Commands, guard)
		}
	}
	if len(s.Commands) == 0 {
		return s, refuse.Errorf("no test command was found in %s\nhint: name one, as in --test 'make check'", r.Project.Dir)
	}
	return s, nil
}

// follows reports whether the gate judges what a chain has changed, and not what the user has.
func follows(before []string) bool { return len(before) > 0 && before[0] != name }

func play(ctx context.Context, p *playbook.Play) (journal.Outcome, error) {
	s, err := settings(p.Flags)
	if err != nil {
		return journal.Outcome{}, err
	}
	g := Gate{Play: p, Settings: s, Head: p.Start.Base, Bisect: true}
	if g.Base, err = findBase(p); err != nil {
		return journal.Outcome{}, err
	}
	result, err := g.Run(ctx)
	if err != nil {
		return journal.Outcome{}, err
	}
	o, err := result.Outcome()
	if result.Verdict == Unstable && !p.Flags.On("fix") && len(p.Start.Chain.Links) == 0 {
		o.Next = [][2]string{{"Have an agent mend it", name + " --fix" + p.Flags.Spell("chain")}}
	}
	return o, err
}

// cycle has `--fix` mend and look again, for as long as each cycle leaves fewer regressions and no new one.
func cycle(ended *journal.State) []string {
	o := ended.Finish.Outcome
	if o.Verdict != Unstable {
		return nil
	}
	gates := slices.DeleteFunc(slices.Clone(ended.Start.Chain.Links), func(l journal.Link) bool { return l.Playbook != name })
	if len(gates) > 0 {
		before, now := gates[len(gates)-1].Findings, playbook.Actionable(o.Findings)
		isNew := func(f journal.Finding) bool { return !slices.Contains(before, f.ID) }
		if len(gates) >= mostCycles || len(now) >= len(before) || slices.ContainsFunc(now, isNew) {
			return nil
		}
	}
	return mend(ended.Terms.Play.Flags)
}

func mend(flags journal.Flags) []string {
	if !flags.On("fix") {
		return nil
	}
	return []string{"fix", name}
}

func percent(share float64) string { return fmt.Sprintf("%.4g", 100*share) }

// metric is how a command's numbers are read: by the project's own metric if it is the project's verify.
func metric(c *contract.Contract, line string) contract.Metric {
	if line == c.Verify {
		return c.Metric
	}
	return contract.Metric{}
}
