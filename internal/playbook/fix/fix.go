// Package fix removes a project's failures one at a time. It runs on the loop, whose meter for it is in loop/checks.go.
package fix

import (
	"cmp"
	"slices"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/playbook"
	"autoresearch/internal/refuse"
	"autoresearch/internal/toolchain"
)

// Definition is `fix`.
var Definition = &playbook.Definition{
	Name: "fix", Argument: "[GOAL]", Short: "Remove failing tests and build, type and lint errors, one at a time",
	Example: "  autoresearch fix\n  autoresearch fix --test 'make check' --lint none --chain regression",
	Flags: []playbook.Flag{
		{Name: "build", Usage: "the `command` that builds; like the next three it may be repeated, or be none"},
		{Name: "types", Usage: "the `command` that checks types"},
		{Name: "test", Usage: "the `command` that runs the tests",
			Offer: "the command that fails; default: the project's own build, type, test and lint commands"},
		{Name: "lint", Usage: "the `command` that lints"},
		{Name: "from", Usage: "a handoff.json `file` whose findings are to be mended too"},
	},
	Common:  "scope guard setup agent iterations evals parallel verify",
	Prepare: prepare, Mends: true,
}

func prepare(r *playbook.Request) (playbook.Setup, error) {
	s := playbook.Setup{
		Goal: cmp.Or(r.Flags.One("goal"), "Make the build, the tests and the checkers pass"), Agent: playbook.Always, Protect: slices.Clone(r.Found.Settings),
		Keys: map[string]any{
			"metric": map[string]any{"name": "failures", "direction": "minimize", "target": 0, "noise": "none"},
			"limits": map[string]any{"iterations": 20}, "search": contract.Climb, "feedback": "log",
		},
	}
	// Whoever names a command means those alone, and a gate that came before has said what is wrong.
	kinds := []toolchain.Kind{toolchain.Build, toolchain.Types, toolchain.Test, toolchain.Lint}
	named := slices.ContainsFunc(kinds, func(kind toolchain.Kind) bool {
		return len(r.Flags[string(kind)]) > 0 && r.Flags.One(string(kind)) != "none"
	})
	afterGate, verify := slices.Contains(r.Before, "regression") && !slices.Contains(r.Before, journal.Auto), r.Flags["verify"]
	if slices.Contains(r.Before, "plan") || slices.Contains(r.Before, journal.Loop) { // it was the metric's
		verify = nil
	}
	for _, kind := range kinds {
		if !afterGate && (len(r.Flags[string(kind)]) > 0 || !named && verify == nil) {
			s.Commands = append(s.Commands, r.Commands(kind)...)
		}
	}
	if afterGate {
		s.Commands = r.Tests()
		for _, kind := range []toolchain.Kind{toolchain.API, toolchain.E2E} {
			for _, c := range r.Commands(kind) {
				s.Commands = append(s.Commands, journal.Command{Key: "test", Line: c.Line})
			}
		}
	}
	for _, line := range verify {
		s.Commands = append(s.Commands, journal.Command{Key: "test", Line: line})
	}
	for _, line := range r.Flags["guard"] {
		s.Commands = append(s.Commands, journal.Command{Key: "guard", Line: line})
	}
	if len(s.Commands) == 0 && len(r.Before) == 0 && r.Flags.One("from") == "" {
		return s, refuse.Errorf("no build, test, type or lint command was found in %s\nhint: name one, as in --test 'make check'", r.Project.Dir)
	}
	// A script that a check runs is part of the check, unless the user has put it in scope.
	for _, c := range s.Commands {
		for _, script := range (contract.Command{Line: c.Line}).Scripts(r.Project.Dir) {
			if !slices.Contains(r.Flags["scope"], script) && (c.Key == "test" || c.Key == "guard" || !compiled(script)) {
				s.Protect = append(s.Protect, script)
			}
		}
	}
	if r.Own != nil {
		s.Protect = append(s.Protect, r.Own.Protect...)
	}
	return s, nil
}

// compiled reports whether a checker that names the file is more likely to check it than to run it.
func compiled(name string) bool {
	return contract.IsScript(name) && !contract.Globs{"**/*.sh", "**/*.bash", "**/*.mk"}.Match(name)
}
