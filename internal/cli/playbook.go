package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"autoresearch/internal/journal"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/auto"
	"autoresearch/internal/playbook/debug"
	"autoresearch/internal/playbook/draft"
	"autoresearch/internal/playbook/fix"
	"autoresearch/internal/playbook/improve"
	"autoresearch/internal/playbook/learn"
	"autoresearch/internal/playbook/predict"
	"autoresearch/internal/playbook/probe"
	"autoresearch/internal/playbook/reason"
	"autoresearch/internal/playbook/regression"
	"autoresearch/internal/playbook/research"
	"autoresearch/internal/playbook/scenario"
	"autoresearch/internal/playbook/security"
	"autoresearch/internal/playbook/ship"
	"autoresearch/internal/refuse"
	"autoresearch/internal/report"
	"autoresearch/internal/workspace"
)

// playbooks are in the order of the help. One that is added here has its command, and may be a link of any chain.
var playbooks = []*playbook.Definition{
	draft.Definition, fix.Definition, learn.Definition, regression.Definition, ship.Definition,
	debug.Definition, security.Definition, scenario.Definition, probe.Definition, research.Definition, improve.Definition,
	predict.Definition, reason.Definition,
	auto.Definition,
}

var library = func() playbook.Library {
	lib := playbook.Library{}
	for _, d := range playbooks {
		lib[d.Name] = d
	}
	return lib
}()

func (a *app) playbookCommands() (commands []*cobra.Command) {
	for _, d := range playbooks {
		commands = append(commands, a.playbookCommand(d))
	}
	return commands
}

func (a *app) playbookCommand(d *playbook.Definition) *cobra.Command {
	var o runOptions
	c := &cobra.Command{
		Use: strings.TrimSpace(d.Name + " " + d.Argument), Short: d.Short, Example: d.Example,
		Args: func(c *cobra.Command, args []string) error {
			args, err := a.takeInline(c, args)
			if err == nil && len(args) > 0 && slices.Contains(d.Modes, args[0]) {
				args, err = args[1:], c.Flags().Set("mode", args[0])
			}
			switch {
			case err != nil:
				a.parsed = true // the error has its own hint
				return err
			case d.Argument == "":
				return cobra.NoArgs(c, args)
			case len(args) > 0 && o.given.Goal+a.inline.Goal != "":
				return refuse.Errorf("the goal is given twice")
			case len(args) > 0:
				o.given.Goal = strings.Join(args, " ")
			}
			return nil
		},
		RunE: func(c *cobra.Command, _ []string) (err error) {
			if o.typed, err = a.typed(c, &o); err != nil {
				return err
			}
			a.warnOfIdleFlags(c, d, o)
			return a.play(c.Context(), d, o)
		},
	}
	c.Flags().SortFlags = false // its own come first
	for _, flag := range d.Flags {
		o.add(c, flag, false)
	}
	a.addYesFlag(c)
	o.addAgent(c)
	o.addIterations(c)
	o.addParallel(c)
	o.evals.addFlags(c)
	c.Flags().BoolVar(&o.fresh, "fresh", false, "begin anew, even if the same command is unfinished")
	c.Flags().BoolVar(&o.background, "background", false, "detach from the terminal")
	o.addChain(c, d)
	for name := range playbook.Common { // the others are for later links
		c.Flag(name).Hidden = !d.ActsOn(name)
	}
	c.Flag("score").Hidden, c.Flag("goal").Hidden, c.Flag("background").Hidden = true, true, d.Drafts
	return c
}

// play begins a playbook's chain, or goes on with it if the same command was cut off.
func (a *app) play(ctx context.Context, d *playbook.Definition, o runOptions) error {
	first := playbook.First(d.Name, o.typed)
	drafts := func(name string) bool { return library[name] != nil && library[name].Drafts }
	switch {
	case o.background && (d.Drafts || slices.ContainsFunc(first.Then, drafts)):
		return refuse.Errorf("a drafted contract needs your approval, so plan does not go with --background\nhint: run `plan`, and then `run --background`")
	case o.background && o.approve:
		return refuse.Errorf("--approve holds for this process alone, so it does not go with --background")
	}
	if err := o.evals.check(o.background); err != nil {
		return err
	}
	dir, err := a.projectDir()
	if err != nil {
		return err
	}
	if d.Preview != nil && o.typed.On("dry-run") {
		return a.preview(dir, d, o.typed)
	}
	if learn.OnlyChecks(d, o.typed) {
		return a.checkDocs(dir, o.typed)
	}
	latest, err := a.latestRun(dir, journal.Find, true)
	if err != nil {
		return err
	}
	if !o.fresh && latest != nil && latest.First() == d.Name && a.unfinished(dir, latest) {
		if playbook.Repeats(latest, d.Name, o.typed) {
			return a.resumeChain(ctx, dir, latest, o)
		}
		fmt.Fprintf(a.stderr, "The run %s is unfinished, but it was given other flags, so this one begins anew.\n", latest.Start.Run)
	}
	project, err := workspace.Find(dir)
	if err != nil {
		return err
	}
	defer project.Close()
	p, err := library.Plan(project, first)
	if err != nil {
		return err
	}
	return a.launchChain(ctx, p, nil, o)
}

// preview calls no model, runs nothing and leaves no run.
func (a *app) preview(dir string, d *playbook.Definition, flags journal.Flags) error {
	project, err := workspace.Find(dir)
	if err != nil {
		return err
	}
	defer project.Close()
	r, err := playbook.Read(project, flags, nil)
	if err != nil {
		return err
	}
	facts, document, err := d.Preview(r)
	if err != nil {
		return err
	} else if a.json {
		return a.printJSON(document)
	}
	report.Facts(a.stdout, facts)
	return nil
}
