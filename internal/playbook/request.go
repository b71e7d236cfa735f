package playbook

import (
	"errors"
	"slices"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
	"autoresearch/internal/toolchain"
	"autoresearch/internal/workspace"
)

// A Request is what there is to prepare from.
type Request struct {
	Project *workspace.Project
	Flags   journal.Flags
	Before  []string // the playbooks earlier in the chain
	From    journal.Chain
	Rest    []string           // this one, and those after it
	Own     *contract.Contract // the project's, nil if it has none; it may be only settings
	Files   []string
	Found   toolchain.Found

	Warnings []string // that Prepare has for the plan
}

// Read returns what playbooks prepare from.
func Read(project *workspace.Project, flags journal.Flags, before []string) (*Request, error) {
	return new(Definition).read(project, flags, before)
}

func (d *Definition) read(project *workspace.Project, flags journal.Flags, before []string) (_ *Request, err error) {
	r := &Request{Project: project, Flags: flags, Before: before}
	if r.Own, err = contract.LoadSettings(project.Dir); errors.Is(err, contract.ErrMissing) {
		r.Own = nil
	} else if err != nil {
		return nil, err
	}
	if d.Blind { // it may be typed in any folder, however large
		return r, nil
	}
	if r.Files, err = project.Files(); err != nil {
		return nil, err
	}
	r.Found = toolchain.Find(project.Dir, r.Files)
	return r, nil
}

// HasContract reports whether the project has one that the loop could run.
func (r *Request) HasContract() bool { return r.Own != nil && !r.Own.OnlySettings() }

// VetDrafting refuses to have a contract drafted where it would take the place of the project's settings.
func (r *Request) VetDrafting() error {
	if r.Own == nil || r.HasContract() {
		return nil
	}
	return refuse.Errorf("the project's %s has only settings, which a drafted contract would lose\n"+
		"hint: add goal, metric, verify and scope to it; or move it away, and copy its keys into the draft", contract.File)
}

// Chain names all its links.
func (r *Request) Chain() []string { return slices.Concat(r.Before, r.Rest) }

// Commands returns those of a kind that the flag of its name gives, or else those that were found.
func (r *Request) Commands(kind toolchain.Kind) (commands []journal.Command) {
	for _, line := range r.Flags[string(kind)] {
		if line == "none" {
			return nil
		}
		commands = append(commands, journal.Command{Key: string(kind), Line: line})
	}
	for _, c := range r.Found.Commands {
		if c.Kind == kind && len(r.Flags[string(kind)]) == 0 {
			commands = append(commands, journal.Command{Key: string(kind), Line: c.Line})
		}
	}
	return commands
}

// Tests returns the test commands, after the build that they may need.
func (r *Request) Tests() []journal.Command {
	tests, build := r.Commands(toolchain.Test), r.Commands(toolchain.Build)
	switch {
	case len(r.Flags["test"]) == 0 && r.Own != nil && r.Own.Tests != "":
		tests, build = []journal.Command{{Key: "test", Line: r.Own.Tests}}, nil
	case len(r.Flags["test"]) > 0 && len(r.Flags["build"]) == 0: // whoever names the command has it build what it needs
		build = nil
	}
	if len(tests) == 0 {
		return nil
	}
	return append(build, tests...)
}
