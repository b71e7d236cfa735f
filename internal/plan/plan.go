// Package plan holds a contract against the project that it is for, works out
// what a run would do there, and remembers what the user has approved. It runs
// none of the project's commands.
package plan

import (
	"os"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"autoresearch/internal/agent/tune"
	"autoresearch/internal/cases"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/migrate"
	"autoresearch/internal/sandbox"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// A Plan is what a run on these terms would do.
type Plan struct {
	*Site

	Agent     contract.Agent // the zero value if none is named or found
	Marks     []tune.Mark    // for the tuner
	Scope     []string       // the files that may change
	Protected []string       // the files in scope that may not
	Hidden    []string       // the files that the agent does not get

	// For a contract with cases or criteria.
	Suite   *cases.Suite
	Version *cases.Version
	Summary *journal.Suite
	Known   []journal.Score  // of the baseline
	Seeds   []workspace.File // to be added to the snapshot

	Resumes bool // a run that has begun
	From    journal.Version
	Chain   journal.Chain

	files []string
}

// For plans a run of the project in dir: to go on with earlier, or for nil to begin a new one.
func For(dir string, flags Flags, earlier *journal.State) (*Plan, error) {
	terms, err := Terms(dir, flags, earlier)
	if err != nil {
		return nil, err
	}
	project, err := OpenProject(dir, earlier)
	if err != nil {
		return nil, err
	}
	p, err := Make(project, terms)
	if err == nil {
		p.Resumes = earlier != nil
	}
	return p, err
}

// OpenProject returns the project with the repository that a run used, or for nil that a new one would.
func OpenProject(dir string, run *journal.State) (*workspace.Project, error) {
	if run != nil && run.Start.Private {
		return workspace.Outside(dir), nil
	}
	return workspace.Find(dir)
}

// Make checks the terms against the project. What stands in the way of a run is a refusal.
func Make(project *workspace.Project, terms journal.Terms) (*Plan, error) {
	return MakeFrom(project, terms, journal.Version{})
}

// MakeFrom is Make for a run that begins from a version, or for the zero Version from the checkout.
func MakeFrom(project *workspace.Project, terms journal.Terms, from journal.Version) (*Plan, error) {
	site, err := Survey(project, terms)
	if err != nil {
		return nil, err
	}
	p := &Plan{Site: site, Agent: site.Contract.Agent, From: from}
	steps := []func() error{p.findFiles, p.findOrigin, p.findScope, p.findHidden, p.findSuite, p.findCast, p.findAgent, p.findSearch}
	if terms.HasSteps() { // it changes nothing, so it has no scope to check
		steps = []func() error{p.findAgent, p.findSearch}
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	for _, command := range p.Contract.Commands() {
		for _, f := range screen.Command(command.Line) {
			p.warnf("%s is risky: %s", command.Key, f.Reason)
		}
	}
	return p, nil
}

func (p *Plan) findFiles() (err error) {
	if p.From.Commit == "" {
		p.files, err = p.Project.Files()
		return err
	}
	tree, err := p.Project.Tree(p.From.Files)
	p.files = tree.Names
	return err
}

// findOrigin says how another tool's project was read, and what of it is not acted on.
func (p *Plan) findOrigin() error {
	c := p.Contract
	if c.Play != nil {
		return nil
	}
	project, err := migrate.Find(p.Project.Dir, p.Terms.Given)
	if err != nil {
		return err
	}
	if project != nil {
		p.Warnings = append(p.Warnings, project.Remarks()...)
	}
	if c.Keep == contract.KeepPassing {
		p.warnf("each change that passes is kept, even if %s gets worse; the result is the last of them, and the claim says how it compares", c.Metric.Name)
	}
	past, err := migrate.ReadPast(p.Project.Dir, c)
	p.Warnings = append(p.Warnings, past.Warnings...)
	return err
}

func (p *Plan) findScope() error {
	c := p.Contract
	files := p.files
	nested := ""
	for _, name := range files {
		switch {
		case !c.Scope.Match(name):
		case c.Protected(name):
			p.Protected = append(p.Protected, name)
		case p.Project.Nested(name) != "":
			nested = p.Project.Nested(name)
		case p.linkOver(name) != nil:
			return c.Errorf("scope", "%s would cover %s, so changes to that would not be measured\nhint: keep `link` and `sandbox.write` apart from the scope",
				p.linkOver(name).Name, name)
		default:
			p.Scope = append(p.Scope, name)
		}
	}
	globs := text.List(c.Scope, 5)
	switch {
	case c.Docs() != nil: // there may be no page yet
		return nil
	case len(p.Scope) > 0 || len(c.Suite.Skills) > 0:
	case nested != "":
		return c.Errorf("scope", "%s lies in %s, which is a repository of its own\nhint: put the contract in that folder, and run it there", globs, nested)
	case len(p.Protected) > 0:
		return c.Errorf("scope", "all that %s matches is protected\nhint: tests and benchmarks are by default; name them in `scope`, or give `protect` yourself", globs)
	default:
		return c.Errorf("scope", "%s matches no file\nhint: globs are relative to %s, use /, and skip what git ignores; ** crosses folders", globs, p.Project.Dir)
	}
	if nested != "" {
		p.warnf("%s is a repository of its own, so its files stay out of scope", nested)
	}
	for _, glob := range c.Scope {
		if !slices.ContainsFunc(files, contract.Globs{glob}.Match) && len(c.Suite.Skills) == 0 {
			p.warnf("scope: %s matches no file yet", glob)
		}
	}
	for _, script := range c.MeasuringScripts(p.Project.Dir) {
		if c.InScope(script) {
			p.warnf("the commands run %s, which is in scope; if that file does the measuring, the agent can change the measurement", script)
		}
	}
	if i := slices.IndexFunc(p.Scope, c.Cache.Match); i >= 0 {
		p.warnf("cache covers %s, which is in scope; a new file there would be left behind", p.Scope[i])
	}
	return nil
}

// findHidden also makes sure that no glob misses its files, which would leave them in plain sight.
func (p *Plan) findHidden() error {
	c := p.Contract
	p.Hidden = slices.DeleteFunc(slices.Clone(p.files), func(name string) bool { return !c.Hidden(name) })
	for key, globs := range map[string]contract.Globs{"hide": c.Hide, "holdout.files": c.Holdout.Files, "final.files": c.Final.Files} {
		for _, glob := range globs {
			if slices.ContainsFunc(p.files, contract.Globs{glob}.Match) {
				continue
			}
			ignored, _ := doublestar.Glob(os.DirFS(p.Project.Dir), glob)
			switch {
			case len(ignored) == 0:
				return c.Errorf(key, "%s matches no file\nhint: globs are relative to %s", glob, p.Project.Dir)
			case p.linkOver(ignored[0]) == nil && key != "hide":
				return c.Errorf(key, "git ignores %s, so the copies would lack it\nhint: name it under `link` too", glob)
			case p.linkOver(ignored[0]) != nil && !p.Confined():
				p.warnf("%s is linked, so with no sandbox it cannot be hidden", glob)
			}
		}
	}
	return nil
}

// linkOver returns the link that stands in the place of a path of the project, nil if none does.
func (p *Plan) linkOver(rel string) *workspace.Link {
	for i, link := range p.Links {
		if at := p.Project.Rel(link.Path); link.Path != "" && !link.Aside && (at == "." || sandbox.Within(rel, at)) {
			return &p.Links[i]
		}
	}
	return nil
}

// Metric is the metric as the journal has it.
func (p *Plan) Metric() journal.Metric {
	return journal.Metric{Name: p.Contract.Metric.Name, Direction: string(p.Contract.Metric.Direction)}
}
