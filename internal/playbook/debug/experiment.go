package debug

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/report"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// An experiment is an answer with what the agent left in its copy.
type experiment struct {
	answer
	New     []journal.File   // what the reproduction needs
	Cure    []workspace.File // its changes to the project's own code
	Trouble string           // what keeps it from being run
}

func (d *debugging) design(a answer, reply loop.Answer) experiment {
	e := experiment{answer: a}
	e.New, e.Trouble = playbook.TakeFiles(a.Files, reply.Changes, d.Code.Has, d.Secrets)
	for _, f := range reply.Changes {
		if d.Code.Has(f.Path) && !contract.Globs(contract.TestGlobs).Match(f.Path) && len(f.Data) < 1<<20 && !d.Secrets.Contains(f.Data) {
			e.Cure = append(e.Cure, f)
		}
	}
	return e
}

func (d *debugging) lead(e experiment) inquiry.Lead {
	f := journal.Finding{
		Type: "bug", Severity: e.Severity, Summary: e.Hypothesis, Tags: []string{e.Kind},
		Reproduction: strings.TrimSpace(e.Reproduction), Files: e.New, Details: [][2]string{{"Remedy", e.Remedy}},
	}
	switch why := playbook.Refused(f); {
	case !d.Code.Cite(&f, e.Citation):
	case e.Trouble != "":
		inquiry.Rule(&f, journal.Inconclusive, "Its files were not taken: %s.", e.Trouble)
	case f.Reproduction == "" || strings.TrimSpace(e.Expect) == "":
		inquiry.Rule(&f, journal.Inconclusive, "It has no reproduction, or does not say what that prints.")
	case why != "" || len(f.Reproduction) > 4000:
		f.Reproduction, f.Files = "", nil
		inquiry.Rule(&f, journal.Inconclusive, "Its reproduction was not run: %s.", cmp.Or(why, "it is too long"))
	}
	return inquiry.Lead{Finding: f, Check: func(ctx context.Context, f *journal.Finding) error {
		err := d.check(ctx, f, e)
		if f.Status == journal.Confirmed && !e.Partial {
			d.explained = f.ID + " explains the symptom"
		}
		return err
	}}
}

// check confirms a hypothesis only if its reproduction fails as foretold, does so again, and depends on the code that it blames.
func (d *debugging) check(ctx context.Context, f *journal.Finding, e experiment) error {
	run := func(name, title string, more ...workspace.File) (playbook.Reproduced, error) {
		return loop.Step(d.Stage, d.Key(name), title, func(step *journal.Step) (playbook.Reproduced, error) {
			return playbook.Reproduce(ctx, d.Stage, step, *f, e.Expect, more...)
		})
	}
	first, err := run("run", "Run the reproduction of "+f.ID)
	if err != nil {
		return err
	}
	switch f.Details = append(f.Details, [2]string{report.Output, first.Output}); {
	case first.Passed:
		inquiry.Rule(f, journal.Disproven, "Its reproduction passed on a clean copy.")
	case !first.Ran:
		inquiry.Rule(f, journal.Inconclusive, "Its reproduction could not be run: %s. %s", first.How, text.Tail(first.Output, 200))
	case !first.Expected:
		inquiry.Rule(f, journal.Inconclusive, "Its reproduction failed, but did not print %q. It printed: %s", text.Head(e.Expect, 100), text.Tail(first.Output, 200))
	}
	if f.Status != "" {
		return nil
	}
	again, err := run("again", "Run it again")
	if err != nil {
		return err
	} else if again.Passed || !again.Expected {
		inquiry.Rule(f, journal.Inconclusive, "Its reproduction failed once, and not the second time; have it repeat the attempt until it is sure.")
		return nil
	}
	inquiry.Rule(f, "", "The program ran its reproduction twice on a clean copy; each time it %s, and printed %q.", first.How, text.Head(e.Expect, 100))
	cited := inquiry.CitationOf(*f).File
	if len(e.Cure) > 0 {
		cured, err := run("cured", "Run it with the agent's trial change", e.Cure...)
		switch {
		case err != nil:
			return err
		case !cured.Passed:
			inquiry.Rule(f, journal.Inconclusive, "It also fails with the change that was meant to remove the cause.")
		case !slices.ContainsFunc(e.Cure, func(c workspace.File) bool { return c.Path == cited }):
			inquiry.Rule(f, journal.Inconclusive, "It passes with a trial change, but that is to %s and not to %s.", e.Cure[0].Path, cited)
		default:
			inquiry.Rule(f, journal.Confirmed, "It passes with a trial change to %s, which was then thrown away.", cited)
		}
		return nil
	}
	if slip := slips.FindString(first.Output); slip != "" && !strings.Contains(e.Expect+e.Hypothesis, slip) {
		inquiry.Rule(f, journal.Inconclusive, "It prints %q, as a test does that is itself broken, and no trial change shows that it can pass.", slip)
		return nil
	}
	blind, err := run("blind", "Run it with "+cited+" broken", playbook.Broken(cited))
	if err != nil {
		return err
	}
	if blind.How == first.How && unsteady.ReplaceAllString(blind.Output, "") == unsteady.ReplaceAllString(first.Output, "") {
		inquiry.Rule(f, journal.Inconclusive, "It fails in just the same way when %s is broken, so it says nothing of that file.", cited)
	} else {
		inquiry.Rule(f, journal.Confirmed, "It goes otherwise when %s is broken, so it depends on that file. No remedy was tried.", cited)
	}
	return nil
}

var slips = regexp.MustCompile(`(Name|Import|ModuleNotFound|Syntax|Indentation|Reference)Error|undefined: |build failed|could not compile|Cannot find module|not found`)

// unsteady is what differs from run to run anyway: times and addresses.
var unsteady = regexp.MustCompile(`0x[0-9a-f]+|\d+[.:]\d[\d.:]*|\d+ ?[mµn]s|\d{4,}`)
