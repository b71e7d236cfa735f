// Package draft is `plan`: from a sentence to a contract that has been seen to work.
package draft

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"autoresearch/internal/contract"
	"autoresearch/internal/git"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook"
	"autoresearch/internal/refuse"
	"autoresearch/internal/scaffold"
	"autoresearch/internal/text"
	"autoresearch/internal/toolchain"
	"autoresearch/internal/workspace"
)

// Definition is `plan`.
var Definition = &playbook.Definition{
	Name: "plan", Argument: "GOAL", Short: "Turn a sentence into a contract, and see that it works",
	Example: "  autoresearch plan \"raise the test coverage to 80%\"\n  autoresearch plan \"make the importer faster\" --chain run,regression,ship",
	Flags: []playbook.Flag{
		{Name: "replace", Usage: "replace the project's " + contract.File + ", which is kept in the run's folder", Switch: true},
		{Name: "acceptance", Usage: "write acceptance tests for a feature, for fix to make pass, in place of a contract", Switch: true},
	},
	Common:  "scope guard setup agent iterations metric verify",
	Prepare: prepare, Play: play, Drafts: true,
}

// A draft is a contract and the new files that it needs.
type draft struct {
	scaffold.Answers
	Files       []workspace.File
	By          string
	Assumptions []string
}

func prepare(r *playbook.Request) (playbook.Setup, error) {
	s := playbook.Setup{Goal: r.Flags.One("goal"), Agent: playbook.Always}
	switch {
	case s.Goal == "":
		return s, refuse.Errorf("plan needs a goal\nhint: autoresearch plan \"make the importer faster\"")
	case r.Flags.On("acceptance"):
		return s, nil
	case r.HasContract() && !r.Flags.On("replace"):
		return s, refuse.Errorf("%s already has an %s\nhint: `run` acts on it, and --replace drafts another", r.Project.Dir, contract.File)
	}
	example := draft{Answers: scaffold.Answers{Metric: "m", Direction: "minimize", Verify: "v", Scope: []string{"s"}}}
	_, invalid := scaffold.Contract(example.with(r.Flags).Answers)
	if err := cmp.Or(r.VetDrafting(), invalid); err != nil {
		return s, err
	}
	if d := withoutModel(r); d != nil {
		s.Agent = playbook.Perhaps
		for _, c := range d.commands() {
			s.Commands = append(s.Commands, journal.Command{Key: "try", Line: c})
		}
	}
	return s, nil
}

// withoutModel returns the draft that the flags or a recipe give, nil if neither does.
func withoutModel(r *playbook.Request) *draft {
	f, found := r.Flags, r.Found
	if f.One("verify") != "" && f.One("direction") != "" && len(f["scope"])+len(found.Scope) > 0 {
		d := draft{By: "your flags", Answers: scaffold.Answers{Metric: "score", Scope: found.Scope, Setup: setupLine(found.Setup), Link: found.Link, Cache: found.Cache}}
		if len(f["guard"]) == 0 {
			d.Guards = toolchain.Sketch(r.Project.Dir, r.Files).Tests
		}
		return new(d.with(f))
	}
	recipe, ok := toolchain.Recipe(f.One("goal"), r.Project.Dir, r.Files)
	if !ok || f.One("verify") != "" {
		return nil
	}
	d := draft{By: "a recipe (" + recipe.Title + "), with no model", Answers: scaffold.Answers{
		Metric: recipe.Metric, Direction: recipe.Direction, Pattern: recipe.Pattern, Target: recipe.Target, Timed: recipe.Timed, Verify: recipe.Verify,
		Guards: recipe.Guards, Tests: recipe.Tests, Scope: recipe.Scope, Protect: recipe.Protect, Setup: setupLine(recipe.Setup), Link: recipe.Link, Cache: recipe.Cache,
	}}
	for name, script := range recipe.Files {
		d.Files = append(d.Files, workspace.File{Path: name, Mode: git.Regular, Data: []byte(script)})
	}
	d = d.with(f)
	d.Metric = recipe.Metric // which is what its script prints
	return &d
}

func setupLine(lines []string) string { return strings.Join(lines, " && ") }

// with lays what the user has said over a draft.
func (d draft) with(f journal.Flags) draft {
	for flag, field := range map[string]*string{
		"goal": &d.Goal, "metric": &d.Metric, "direction": &d.Direction, "target": &d.Target, "verify": &d.Verify, "agent": &d.Agent, "iterations": &d.Iterations,
	} {
		*field = cmp.Or(f.One(flag), *field)
	}
	if d.Setup = cmp.Or(setupLine(f["setup"]), d.Setup); len(f["scope"]) > 0 {
		d.Scope = f["scope"]
	}
	for _, guard := range f["guard"] {
		if !slices.Contains(d.Guards, guard) {
			d.Guards = append(slices.Clip(d.Guards), guard)
		}
	}
	return d
}

func (d draft) commands() []string {
	return slices.DeleteFunc(slices.Concat([]string{d.Setup, d.Verify, d.Tests}, d.Guards), func(line string) bool { return line == "" })
}

// mostDrafts is how many of an agent's are tried.
const mostDrafts = 3

type drafting struct {
	*playbook.Play
	*playbook.Request
	said     []exchange // with the user
	findings []journal.Finding
}

func play(ctx context.Context, p *playbook.Play) (journal.Outcome, error) {
	if p.Flags.On("acceptance") {
		return acceptance(ctx, p)
	}
	w := &drafting{Play: p, findings: p.Start.Chain.Findings}
	d, t, err := w.find(ctx)
	switch {
	case err != nil:
		return journal.Outcome{}, err
	case d == nil:
		return failed(t.Trouble), nil
	}
	return w.adopt(*d, t)
}

// Propose is for another playbook. It returns the files of a contract that names a program and has been
// seen to work, and how that went; or none, and why. It writes nothing to the project.
func Propose(ctx context.Context, p *playbook.Play, findings []journal.Finding, program string) (_ []workspace.File, how string, _ error) {
	own := *p
	own.Flags = journal.Flags{"goal": {p.Contract.Goal}}
	for name, values := range p.Flags {
		if name != "iterations" { // those are its rounds
			own.Flags[name] = values
		}
	}
	d, t, err := (&drafting{Play: &own, findings: findings}).find(ctx)
	if d == nil {
		return nil, t.Trouble, err
	}
	d.Program = program
	c, err := scaffold.Contract(d.Answers)
	if err != nil {
		return nil, "", err
	}
	return d.filesWith(c), fmt.Sprintf("it was tried as `check` would: %s is %s, to %s", c.Metric.Name, text.Number(t.Value), c.Metric.Direction), nil
}

func (d draft) filesWith(c *contract.Contract) []workspace.File {
	return append(slices.Clip(d.Files), workspace.File{Path: contract.File, Mode: git.Regular, Data: []byte(c.Source)})
}

// find returns a draft that works, or nil and the checkup of the last.
func (w *drafting) find(ctx context.Context) (_ *draft, last checkup, err error) {
	p := w.Play
	if w.Request, err = playbook.Read(p.Project, p.Flags, nil); err != nil {
		return nil, last, err
	}
	d, err := loop.Step(p.Stage, "recipe", "Look for a recipe", func(step *journal.Step) (*draft, error) {
		d := withoutModel(w.Request)
		if step.Status, step.Detail = journal.StepSkipped, "none fits"; d != nil {
			step.Status, step.Detail = journal.StepOK, d.By
		}
		return d, nil
	})
	for n := 0; err == nil; n++ {
		if d != nil && last.Trouble == "" {
			if last, err = w.try(ctx, n, *d); err != nil {
				return nil, last, err
			} else if last.Trouble == "" {
				return d, last, nil
			}
		}
		if n == mostDrafts || p.Contract.Play.Agentless {
			return nil, last, nil
		}
		var silent bool
		if d, last.Trouble, silent, err = w.ask(ctx, n+1, d, last.Trouble); silent {
			break
		}
	}
	return nil, last, err
}

func failed(why string) journal.Outcome {
	return journal.Outcome{
		Status: journal.Failed, Summary: "No draft worked, so nothing was written", Facts: [][2]string{{playbook.Why, why}},
		Next: [][2]string{{"Write one yourself", "init"}},
	}
}

// adopt puts a draft that works into the checkout, and into the version that the next link starts from.
func (w *drafting) adopt(d draft, t checkup) (journal.Outcome, error) {
	c, err := scaffold.Contract(d.Answers)
	if err != nil {
		return journal.Outcome{}, err
	}
	files := d.filesWith(c)
	var names []string
	for _, f := range files {
		names = append(names, f.Path)
	}
	version, err := loop.Step(w.Stage, "write", "Write the contract", func(step *journal.Step) (journal.Version, error) {
		step.Detail = strings.Join(names, ", ")
		v, err := w.Play.Project.With(w.Start.Base, files, "Add the contract, and what it measures with")
		if err != nil {
			return v, err
		}
		return v, cmp.Or(w.Play.Project.Pin(w.Start.Run, "contract", v.Commit), w.write(files))
	})
	o := journal.Outcome{
		Status: journal.Complete, Version: version, Next: [][2]string{{"Run it", journal.Loop}},
		Summary: fmt.Sprintf("The contract works: %s is %s, to %s", c.Metric.Name, text.Number(t.Value), c.Metric.Direction),
		Config:  map[string]any{"metric": c.Metric.Name, "direction": c.Metric.Direction, "scope": c.Scope, "verify": c.Verify, "guard": append([]string{}, c.Guards...)},
		Facts: [][2]string{
			{"Drafted by", d.By}, {"Noise", t.String()}, {"Seen", "verify notices broken code, and the guards pass"},
			{"Assumed", strings.Join(d.Assumptions, "\n")}, {"Look at", strings.Join(t.Warnings, "\n")}, {"Wrote", strings.Join(names, ", ")},
		},
	}
	if err == nil {
		o.Data, err = json.Marshal(map[string]any{"contract": c.Source, "files": names, "checkup": t.Checkup})
	}
	return o, err
}

// write replaces nothing but the contract, and that only when told to. The contract comes last, so that it never lacks its files.
func (w *drafting) write(files []workspace.File) error {
	root, err := os.OpenRoot(w.Play.Project.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, f := range files {
		switch had, err := root.ReadFile(f.Path); {
		case errors.Is(err, os.ErrNotExist), err == nil && string(had) == string(f.Data):
		case err != nil:
			return err
		case f.Path != contract.File || !w.Play.Flags.On("replace"):
			return fmt.Errorf("%s has appeared since the draft was made\nhint: move it away, and repeat the command", f.Path)
		default:
			if err := renameio.WriteFile(filepath.Join(w.Dir, "replaced.yaml"), had, 0o666); err != nil {
				return err
			}
		}
		if err := workspace.Put(root, f); err != nil {
			return err
		}
	}
	return nil
}
