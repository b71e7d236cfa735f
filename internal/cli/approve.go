package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/refuse"
	"autoresearch/internal/report"
)

func (a *app) showPlan(out io.Writer, p *plan.Plan, background bool) {
	report.Plan(io.MultiWriter(out, &a.shown), p, background)
	for _, warning := range p.Warnings {
		report.Warn(io.MultiWriter(a.stderr, &a.shown), warning)
	}
	fmt.Fprintln(a.stderr)
}

// propose shows a plan with the rest of its chain, and has all of that approved at once.
func (a *app) propose(ctx context.Context, p *plan.Plan, background bool) error {
	later, err := library.Later(p)
	if err != nil {
		return err
	}
	a.shown.Reset()
	a.showPlan(a.stderr, p, background)
	for _, next := range later {
		report.Then(io.MultiWriter(a.stderr, &a.shown), next)
		for _, warning := range next.Warnings {
			if !slices.Contains(p.Warnings, warning) {
				report.Warn(io.MultiWriter(a.stderr, &a.shown), warning)
			}
		}
		fmt.Fprintln(a.stderr)
	}
	// Whoever types `plan` is asked about the contract, and not about drafting it in a sandbox.
	if d := library[p.Terms.Playbook()]; d != nil && (d.Drafts && len(p.Chain.Links) == 0 || p.Terms.Play.Drafting) && a.interactive() && p.Confined() && !p.Resumes {
		if err := plan.Approve(p.Project.Dir, p.Terms); err != nil {
			return err
		}
	}
	return a.approve(ctx, true, append([]*plan.Plan{p}, later...)...)
}

// approve returns nil once the user has agreed to the plans that they were shown, now or before, and nothing that those need is missing.
func (a *app) approve(ctx context.Context, needsAgent bool, plans ...*plan.Plan) (err error) {
	var open []journal.Terms
	var unready error
	dir := plans[0].Project.Dir
	for _, p := range plans {
		if err := p.Require(); err != nil {
			return err
		}
		switch unready = cmp.Or(unready, p.AgentReady()); {
		case plan.Approved(dir, p.Terms):
		case library.Covered(p):
			err = cmp.Or(err, plan.Approve(dir, p.Terms)) // so that it can resume
		default:
			open = append(open, p.Terms)
		}
	}
	switch {
	case open != nil && !a.yes && !a.interactive():
		return errors.Join(a.leaveQuestion(dir, open), refuse.Errorf("the plan is not approved, so nothing was run\n"+
			"hint: read it above, and repeat the command with --yes; a coding agent first shows it to its user, and waits for their word"))
	case unready != nil && needsAgent:
		return unready
	case open != nil && !a.yes && !a.confirm(ctx, "Run these commands?"):
		return refuse.Errorf("the plan is not approved, so nothing was run")
	}
	for _, terms := range open {
		err = cmp.Or(err, plan.Approve(dir, terms))
	}
	return err
}

// trust has the user approve commands that a playbook has come up with.
func (a *app) trust(ctx context.Context, p *plan.Plan) (err error) {
	a.beat.Aside(func() {
		a.showPlan(a.stderr, p, false)
		err = a.approve(ctx, false, p)
	})
	return err
}
