package learn

import (
	"context"
	"fmt"

	"autoresearch/internal/doccheck"
	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/playbook"
	"autoresearch/internal/refuse"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// OnlyChecks reports whether a command line is `learn check` with no chain. That needs no run, so it is answered by Check.
func OnlyChecks(d *playbook.Definition, flags journal.Flags) bool {
	return d == Definition && flags.One("mode") == doccheck.Check && flags.One("chain") == ""
}

// Check validates the checkout. It runs nothing and writes nothing.
func Check(project *workspace.Project, flags journal.Flags) (*doccheck.Report, error) {
	if flags.One("goal") != "" {
		return nil, refuse.Errorf("check takes no goal\nhint: to have an agent work on one, put all of it in quotes and name no mode")
	}
	r, err := playbook.Read(project, flags, nil)
	if err != nil {
		return nil, err
	}
	d, _, err := task(r)
	if err != nil {
		return nil, err
	}
	tree, err := project.Checkout()
	if err != nil {
		return nil, err
	}
	return check(tree, d, screen.SecretFile, plan.Secrets(project.Dir))
}

func check(tree *workspace.Tree, d journal.Docs, hidden func(string) bool, secrets *screen.Redactor) (*doccheck.Report, error) {
	checker, err := doccheck.New(tree, d, hidden, secrets)
	if err != nil {
		return nil, err
	}
	return checker.Check(tree)
}

// Summary is a report in a line.
func Summary(r *doccheck.Report) string {
	return fmt.Sprintf("%s in %s", text.Count(len(r.Problems), "problem"), text.Count(len(r.Pages), "page"))
}

// play is the check as a link of a chain. The other modes run on the loop.
func play(_ context.Context, p *playbook.Play) (o journal.Outcome, err error) {
	tree, err := p.Project.Tree(p.Start.Base.Files)
	if err != nil {
		return o, err
	}
	r, err := check(tree, *p.Contract.Docs(), p.Contract.Hidden, p.Secrets)
	if err != nil {
		return o, err
	}
	return journal.Outcome{Status: journal.Complete, Summary: Summary(r), SaysNo: len(r.Problems) > 0, Findings: doccheck.Findings(r.Problems)}, nil
}
