package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/plan"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/research"
	"autoresearch/internal/refuse"
	"autoresearch/internal/report"
)

// unfinished reports whether a playbook's run, or its chain, has more to do.
func (a *app) unfinished(dir string, s *journal.State) bool {
	if s.Terms.Play == nil {
		return false
	}
	run, err := report.Describe(s, false, a.command)
	return s.Finish == nil || err == nil && library.Upcoming(run) != nil && !journal.Followed(dir, s.Start.Run)
}

// resumeChain goes on where a chain was cut off: in a link, or between two. If the user has
// changed their files since, and nothing that was tried would be lost, it takes the change in.
func (a *app) resumeChain(ctx context.Context, dir string, s *journal.State, o runOptions) error {
	project, err := plan.OpenProject(dir, s)
	if err != nil {
		return err
	}
	defer project.Close()
	link, earlier := &playbook.Link{Play: *s.Terms.Play, Chain: s.Start.Chain}, s
	if s.Finish != nil && !o.extend {
		run, err := report.Describe(s, false, a.command)
		if err == nil && run.Stale() { // it was cut off between its last event and its handoff
			err = run.WriteFiles()
		}
		if err == nil {
			link, err = library.Next(run)
		}
		if earlier = nil; err != nil {
			return err
		}
	}
	link.Flags = playbook.Overridden(link.Flags, o.typed)
	outdated, err := loop.Outdated(project, s)
	if err != nil {
		return err
	}
	if outdated && a.runID == "" && !o.extend {
		fmt.Fprintf(a.stderr, "Your files have changed since the run %s, so it begins anew from them.\n", s.Start.Run)
		if d := library[s.First()]; d != nil && d.Drafts && len(link.Chain.Links) > 0 { // the draft is among them
			link.From, link.Chain.Earlier = journal.Version{}, nil
		} else {
			link = new(playbook.First(s.First(), link.Flags))
		}
		earlier = nil
	}
	var p *plan.Plan
	if earlier != nil {
		p, err = library.Resume(project, s, o.typed)
	} else {
		a.runID = ""
		p, err = library.Plan(project, *link)
	}
	if err != nil {
		return err
	}
	return a.launchChain(ctx, p, earlier, o)
}

func (a *app) launchChain(ctx context.Context, p *plan.Plan, earlier *journal.State, o runOptions) error {
	if err := o.vet(p); err != nil {
		return err
	} else if o.background && p.Terms.Play.Drafting {
		return refuse.Errorf("when this goal is met has yet to be worked out and approved, so it does not go with --background\nhint: leave the flag out; after Ctrl-C in a later hop, the same command goes on, also with it")
	}
	return a.begin(ctx, p, launchOptions{earlier: earlier, fresh: true, background: o.background}, func(p *plan.Plan, s handle) error {
		return a.follow(ctx, p, s, o)
	})
}

// follow takes a run to its end, and then each further link of its chain. The caller holds the project's lock throughout.
func (a *app) follow(ctx context.Context, p *plan.Plan, s handle, o runOptions) error {
	var missed error
	for s.evals = o.evals; ; o.approve = false {
		run, err := a.drive(s, func(l *loop.Loop) error { return a.work(ctx, l, p, o.approve && len(p.Chain.Links) == 0) })
		if err == nil && o.requireTarget && p.Terms.Playbook() == journal.Loop && !run.AtTarget() {
			missed = fmt.Errorf("%w: the target %s was not reached", errGate, run.Targets())
		}
		var link *playbook.Link
		if err == nil && missed == nil {
			link, err = library.Next(run)
		}
		if link == nil {
			return errors.Join(a.conclude(ctx, p, run, err), missed)
		}
		if fmt.Fprintln(a.stderr); run.Terms.Playbook() != journal.Auto || run.Outcome().Verdict != "" { // else its last step has said it
			run.Followed = true
			run.Ending(a.stderr)
			fmt.Fprintln(a.stderr)
		}
		if p, err = a.planNext(ctx, p, *link); err != nil {
			return err
		}
		if s.dir, err = loop.Begin(p, nil, true); err != nil {
			return err
		}
		s.site, a.runID = p.Site, ""
	}
}

// planNext asks only about a link that was not approved with an earlier one.
func (a *app) planNext(ctx context.Context, before *plan.Plan, link playbook.Link) (*plan.Plan, error) {
	p, err := library.Plan(before.Project, link)
	if err != nil {
		return nil, fmt.Errorf("%s, next in the chain: %w", link.Name, err)
	}
	if p.Terms.Play.Anew { // a yes that was given before the predicate changed is none for it
		a.yes = false
	}
	d := library[before.Terms.Playbook()]
	if d != nil && d.Drafts || !plan.Approved(p.Project.Dir, p.Terms) && !library.Covered(p) || link.Name == journal.Auto && d != nil && d.Name == link.Name {
		return p, a.propose(ctx, p, false)
	}
	if link.Name != journal.Auto {
		fmt.Fprintln(a.stderr, "Next:", link.Name)
	}
	return p, a.approve(ctx, true, p)
}

// work is one link's.
func (a *app) work(ctx context.Context, l *loop.Loop, p *plan.Plan, approved bool) error {
	var user playbook.Person
	if a.interactive() && (p.Terms.Play == nil || !p.Terms.Play.Handed.On(journal.Unattended)) {
		user = person{a}
	}
	if l.WhenStuck = research.ForStuck(user); !p.Terms.HasSteps() {
		return l.Run(ctx, p)
	}
	return l.Play(ctx, p, func(ctx context.Context, stage *loop.Stage) (journal.Outcome, error) {
		play := &playbook.Play{Stage: stage, Flags: p.Terms.Play.All(), Library: library, Person: user, Approved: approved, Trust: a.trust}
		return library[p.Terms.Playbook()].Play(ctx, play)
	})
}

// conclude prints the last link, and returns what the exit code is to say.
func (a *app) conclude(ctx context.Context, p *plan.Plan, run report.Run, err error) error {
	if run.State == nil || err != nil && !a.json {
		return err
	}
	o, d := run.Outcome(), library[p.Terms.Playbook()]
	if fmt.Fprintln(a.stderr); err == nil && o != nil && o.Version.Commit != "" && d.Drafts && !a.json {
		a.offerDraft(ctx, p.Project.Dir)
	}
	if err := errors.Join(err, a.printStatus(run)); err != nil || p.Terms.Play == nil {
		return err
	}
	var rest string
	if then := slices.DeleteFunc(slices.Clone(p.Terms.Play.Then), func(name string) bool { return name == journal.Auto }); len(then) > 0 {
		rest = ", so the chain stops before " + strings.Join(then, ", ")
	}
	switch {
	case o != nil && o.SaysNo:
		return fmt.Errorf("%w%s", errGate, rest)
	case o != nil && o.Ends && o.Status == journal.Failed:
		return fmt.Errorf("the goal is not met%s", rest)
	case o != nil && o.Status == journal.Failed, o == nil && p.Terms.HasSteps():
		return fmt.Errorf("%s came to no result%s", d.Name, rest)
	case rest != "":
		fmt.Fprintf(a.stderr, "It ended as %s%s.\n", run.Handoff().Status, rest)
	}
	return nil
}

// offerDraft shows a contract that nothing goes on to run. Approving it spares `run` the question; --yes does not reach so far.
func (a *app) offerDraft(ctx context.Context, dir string) {
	p, err := plan.For(dir, plan.Flags{}, nil)
	if err != nil {
		report.Warn(a.stderr, err.Error())
		return
	}
	defer p.Project.Close()
	fmt.Fprintln(a.stderr, "With this contract, `run` would do the following.")
	a.showPlan(a.stderr, p, false)
	if a.interactive() && !a.yes && a.confirm(ctx, "Approve this contract?") {
		if err := plan.Approve(dir, p.Terms); err != nil {
			report.Warn(a.stderr, err.Error())
		}
	}
}
