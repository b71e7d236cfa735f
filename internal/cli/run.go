package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"autoresearch/internal/journal"
	"autoresearch/internal/migrate"
	"autoresearch/internal/plan"
	"autoresearch/internal/playbook"
	"autoresearch/internal/refuse"
)

type runOptions struct {
	overrides
	chainFlags
	typed                                    journal.Flags
	evals                                    checkpoints
	fresh, extend, background, requireTarget bool
}

func (a *app) runCommand() *cobra.Command {
	var o runOptions
	c := &cobra.Command{
		Use:     `run [DIR] ["Goal: … Scope: … Metric: … Verify: …"]`,
		Short:   "Run the loop, or resume an unfinished run",
		Example: "  autoresearch run --iterations 50 --background\n  autoresearch run --chain regression,ship",
		Args:    a.takeProject,
		RunE: func(c *cobra.Command, _ []string) (err error) {
			if o.typed, err = a.typed(c, &o); err != nil {
				return err
			}
			return a.run(c.Context(), o)
		},
	}
	a.addYesFlag(c)
	a.addRunFlag(c)
	o.addAgent(c)
	o.addIterations(c)
	o.addParallel(c)
	o.addForce(c)
	o.evals.addFlags(c)
	c.Flags().BoolVar(&o.fresh, "fresh", false, "begin a new run, even if the last is unfinished")
	c.Flags().BoolVar(&o.extend, "continue", false, "extend a finished run")
	c.Flags().BoolVar(&o.background, "background", false, "detach from the terminal")
	c.Flags().BoolVar(&o.requireTarget, "require-target", false, "exit with 3 unless the target is reached")
	o.addChain(c, nil)
	return c
}

func (a *app) run(ctx context.Context, o runOptions) error {
	switch {
	case o.fresh && (o.extend || a.runID != ""):
		return refuse.Errorf("--fresh begins a new run, so it does not go with --continue or --run")
	case o.background && o.requireTarget:
		return refuse.Errorf("--require-target needs the run's end, so it does not go with --background")
	}
	if err := o.evals.check(o.background); err != nil {
		return err
	}
	dir, err := a.projectDir()
	if err != nil {
		return err
	}
	if link, err := a.linkToResume(dir, o); err != nil {
		return err
	} else if link != nil {
		return a.resumeChain(ctx, dir, link, o)
	}
	launch := launchOptions{fresh: o.fresh, background: o.background, vet: o.vet}
	if launch.flags, err = o.flags(); err != nil {
		return err
	}
	if o.links != nil {
		launch.flags.Play = new(playbook.First(journal.Loop, o.typed).Play)
	}
	if launch.latest, err = a.latestRun(dir, journal.FindLoop, o.fresh); err != nil {
		return err
	}
	if launch.earlier, err = a.toResume(launch.latest, o); err != nil {
		return err
	}
	return a.launch(ctx, dir, launch, func(p *plan.Plan, s handle) error { return a.follow(ctx, p, s, o) })
}

// linkToResume returns the playbook's run, or the link of a chain, that `run` is to go on with; nil for a plain run.
// Unless it is named, a gate that stood alone is not meant, and neither is what would keep the user's own contract from running.
func (a *app) linkToResume(dir string, o runOptions) (*journal.State, error) {
	var passedOver *journal.State
	for _, find := range []finder{journal.Find, journal.FindLoop} {
		s, err := a.latestRun(dir, find, o.fresh)
		if s == nil || o.fresh {
			return nil, err
		}
		alone := s.Terms.Play == nil || len(s.Start.Chain.Links)+len(s.Terms.Play.Then) == 0
		switch {
		case o.links != nil && !playbook.Repeats(s, journal.Loop, o.typed), migrate.Spell(a.given(o.given)) != "" && o.links == nil:
		case o.extend && s.Finish != nil && s.Terms.Play != nil && s.Terms.Play.OnLoop && s.Terms.Playbook() != journal.Loop:
			return s, nil
		case o.extend && (s.Finish != nil || s.Terms.HasSteps()), s.Terms.HasSteps() && alone && a.runID == "", !a.unfinished(dir, s):
		case o.extend || a.runID != "" || hasLoop(s) || !canRun(dir):
			return s, nil
		default:
			passedOver = cmp.Or(passedOver, s)
		}
	}
	if s := passedOver; s != nil {
		fmt.Fprintf(a.stderr, "The run %s of %s is left unfinished; `%s` resumes it.\n", s.Start.Run, s.First(), a.command("run --run "+s.Start.Run))
	}
	return nil, nil
}

// hasLoop reports whether a link's chain is one that runs the project's contract.
func hasLoop(s *journal.State) bool {
	before := playbook.Link{Chain: s.Start.Chain}.Before()
	return slices.Contains(slices.Concat(before, []string{s.Terms.Playbook()}, s.Terms.Play.Then), journal.Loop)
}

func (o runOptions) vet(p *plan.Plan) error {
	if o.requireTarget && p.Terms.Playbook() == journal.Loop && !p.Contract.HasTarget() {
		return refuse.Errorf("--require-target: the contract has no target\nhint: add `target:` under `metric:`")
	}
	return p.NeedAgent()
}

// toResume returns the run to go on with, nil to begin a new one.
func (a *app) toResume(latest *journal.State, o runOptions) (*journal.State, error) {
	switch {
	case o.fresh:
		return nil, nil
	case latest == nil && o.extend:
		return nil, refuse.Errorf("--continue: this project has had no run\nhint: leave the flag out")
	case latest == nil:
		return nil, nil
	case latest.Terms.Playbook() != journal.Loop && (o.extend || a.runID != ""):
		return nil, refuse.Errorf("the run %s is of `%s`, and cannot go on in that way\nhint: begin a new run with --fresh", latest.Start.Run, latest.Terms.Playbook())
	case latest.Terms.Playbook() != journal.Loop:
		return nil, nil
	case latest.Finish != nil && o.extend:
		return latest, nil
	case latest.Finish != nil && a.runID != "":
		return nil, refuse.Errorf("the run %s has finished\nhint: --continue extends it", a.runID)
	case latest.Finish != nil:
		return nil, nil
	case latest.Terms.Manual && latest.Baseline.Verdict != nil:
		return nil, fmt.Errorf("the run %s is being driven by hand\nhint: end it with `%s`; `run --continue` then hands it to the agent",
			latest.Start.Run, a.command("finish"))
	case latest.Baseline.Verdict == nil && a.runID == "":
		return nil, nil // the user may have mended the checkout, so it is snapshotted again
	}
	return latest, nil
}
