package draft

import (
	"context"
	"fmt"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/prompt"
	"autoresearch/internal/text"
)

type tests struct {
	Command     string   `json:"command" jsonschema:"A command for sh that runs only these tests"`
	Files       []string `json:"files" jsonschema:"The new files that you wrote"`
	Expect      string   `json:"expect" jsonschema:"A few words that the command prints now, because the feature is missing"`
	Behaviour   string   `json:"behaviour" jsonschema:"What the tests ask for, with the names that they call, for whoever builds it"`
	Assumptions []string `json:"assumptions,omitempty" jsonschema:"What you decided that the goal left open"`
}

type written struct {
	journal.Finding
	Expect, Trouble string
}

// acceptance has an agent write tests for a feature, and sees them fail. They are handed on as a finding's reproduction.
func acceptance(ctx context.Context, p *playbook.Play) (o journal.Outcome, err error) {
	r, err := playbook.Read(p.Project, p.Flags, nil)
	if err != nil {
		return o, err
	}
	tree, err := p.Project.Tree(p.Start.Base.Files)
	if err != nil {
		return o, err
	}
	take := func(a tests, reply loop.Answer) written {
		w := written{Expect: a.Expect, Finding: journal.Finding{
			ID: "FEATURE", Type: "feature", Severity: "high", Summary: text.Line("Build this: " + p.Contract.Goal), Reproduction: strings.TrimSpace(a.Command),
			Details: [][2]string{{"Behaviour", text.Head(a.Behaviour, 1000)}, {"Assumed", text.Head(strings.Join(a.Assumptions, " "), 1000)}},
		}}
		w.Files, w.Trouble = playbook.TakeFiles(a.Files, reply.Changes, tree.Has, p.Secrets)
		return w
	}
	q, trouble := &inquiry.Inquiry{Stage: p.Stage}, ""
	for n := 1; n <= mostDrafts; n++ {
		w, err := inquiry.AskFor(ctx, q, inquiry.Call{
			Key: fmt.Sprint("tests-", n), Title: "Ask for acceptance tests", Question: loop.Question{Role: "tester", Attempt: n, Writes: true, Advised: true},
			Data: prompt.Data{"Goal": p.Contract.Goal, "Commands": r.Found.Commands, "Earlier": inquiry.Known(p.Start.Chain.Findings), "Trouble": trouble},
		}, take)
		if w == nil {
			return failed("the agent gave no answer"), err
		}
		if trouble, err = seeFail(ctx, p, n, w); err != nil {
			return o, err
		} else if trouble == "" {
			return journal.Outcome{
				Status: journal.Complete, Summary: "The acceptance tests fail, as they should until it is built", Findings: []journal.Finding{w.Finding},
				Next: playbook.ToFix(p.Stage, "Build it"),
			}, nil
		}
	}
	return failed(trouble), nil
}

// seeFail confirms the finding, or says why the tests are of no use.
func seeFail(ctx context.Context, p *playbook.Play, n int, w *written) (trouble string, err error) {
	switch why := playbook.Refused(w.Finding); {
	case w.Trouble != "":
		return w.Trouble, nil
	case w.Reproduction == "" || len(w.Files) == 0 || strings.TrimSpace(w.Expect) == "":
		return "It needs a command, a new file with the tests, and what that prints.", nil
	case why != "":
		return "The command is refused: " + why, nil
	}
	r, err := loop.Step(p.Stage, fmt.Sprint("fail-", n), "See them fail", func(step *journal.Step) (playbook.Reproduced, error) {
		return playbook.Reproduce(ctx, p.Stage, step, w.Finding, w.Expect)
	})
	switch {
	case r.Passed:
		return "They pass already, so they do not test what is missing.", err
	case !r.Ran || !r.Expected:
		return fmt.Sprintf("`%s` %s, and did not fail with %q:\n%s", w.Reproduction, r.How, w.Expect, r.Output), err
	}
	inquiry.Rule(&w.Finding, journal.Confirmed, "The program ran the tests on a clean copy; the command %s, and printed %q.", r.How, text.Head(w.Expect, 100))
	return "", nil
}
