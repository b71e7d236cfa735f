// Package learn writes and repairs a project's docs. It runs on the loop, whose meter for it is in loop/docs.go; package doccheck validates.
package learn

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/doccheck"
	"autoresearch/internal/journal"
	"autoresearch/internal/playbook"
	"autoresearch/internal/refuse"
)

// Definition is `learn`.
var Definition = &playbook.Definition{
	Name: "learn", Argument: "[MODE] [GOAL]", Short: "Write, repair or check the docs, so that all that they name exists",
	Example: "  autoresearch learn\n  autoresearch learn check\n  autoresearch learn wiki --scope 'src/**'   # here the scope is the code to describe\n" +
		"  autoresearch learn \"Document the public API\"",
	Flags: []playbook.Flag{
		{Name: "mode", Usage: "the `mode`: init, update, check, summarize or wiki; without one, init or update, by what the project has",
			Offer: "init, update, check, summarize or wiki; check needs no model"},
		{Name: "docs", Usage: "the `folder` of the docs, if it is neither docs nor doc"},
		{Name: "force", Usage: "let the agent change pages that people wrote", Switch: true},
	},
	Common: "scope guard setup agent iterations evals parallel",
	Modes:  doccheck.Modes, Prepare: prepare, Play: play,
}

var goals = map[string]string{
	doccheck.Init:      "Write the project's first docs",
	doccheck.Update:    "Bring the docs into line with the code",
	doccheck.Check:     "Check the docs against the code",
	doccheck.Summarize: "Sum up the project on one page",
	doccheck.Wiki:      "Write a wiki of the project",
}

func prepare(r *playbook.Request) (playbook.Setup, error) {
	d, mode, err := task(r)
	s := playbook.Setup{Goal: cmp.Or(d.Goal, goals[d.Mode]), Docs: &d, Reads: true}
	if err != nil || d.Mode == doccheck.Check {
		return s, err
	}
	theirs := "those that people wrote stay as they are; --force changes that"
	if d.Force {
		theirs = "those that people wrote may be changed too"
	}
	protect := []string{} // with no such key, docs/tests.md would be taken for a test
	if r.Own != nil {
		protect = append(protect, r.Own.Protect...)
	}
	s.Agent, s.OnLoop, s.Notes = playbook.Always, true, [][2]string{{"Mode", mode}, {"Pages", theirs}}
	s.Keys = map[string]any{
		"metric": map[string]any{"name": "problems", "direction": "minimize", "target": 0, "noise": "none"},
		"limits": map[string]any{"iterations": 10}, "search": contract.Climb, "scope": "**/*.{md,markdown}", "protect": protect,
	}
	if guards := r.Flags["guard"]; len(guards) > 0 {
		s.Keys["guard"], s.Reads = guards, false
	}
	return s, nil
}

// task is what the flags ask for. It also returns the mode in words, with the reason if nobody named it.
func task(r *playbook.Request) (d journal.Docs, mode string, err error) {
	d = journal.Docs{Mode: r.Flags.One("mode"), Dir: "docs", Code: r.Flags["scope"], Force: r.Flags.On("force")}
	if !slices.ContainsFunc(r.Before, func(name string) bool { return name == "plan" || name == journal.Loop || name == "fix" }) { // or it was about the code
		d.Goal = r.Flags.One("goal")
	}
	hasPages := func(dir string) bool {
		return slices.ContainsFunc(r.Files, func(name string) bool { return strings.HasPrefix(name, dir+"/") && doccheck.IsPage(dir, name) })
	}
	if given := r.Flags.One("docs"); given != "" {
		d.Dir = path.Clean(given)
	} else if !hasPages("docs") && hasPages("doc") {
		d.Dir = "doc"
	}
	switch {
	case !filepath.IsLocal(d.Dir) || d.Dir == ".":
		return d, "", refuse.Errorf("--docs: %s is no folder within the project\nhint: give one such as site/content", d.Dir)
	case len(d.Code) > 0 && !slices.ContainsFunc(r.Files, contract.Globs(d.Code).Match):
		return d, "", refuse.Errorf("--scope matches no file\nhint: it names the code to describe, as in --scope 'src/**'")
	case len(slices.Compact(slices.Clone(r.Flags["mode"]))) > 1:
		return d, "", refuse.Errorf("the mode is given twice")
	case slices.Contains(doccheck.Modes, d.Mode):
		return d, d.Mode, nil
	case d.Mode != "":
		return d, "", refuse.Errorf("--mode: %q is none of %s", d.Mode, strings.Join(doccheck.Modes, ", "))
	case hasPages(d.Dir):
		d.Mode = doccheck.Update
		return d, "update, since " + d.Dir + "/ has pages", nil
	}
	d.Mode = doccheck.Init
	return d, "init, since " + d.Dir + "/ has no pages yet", nil
}
