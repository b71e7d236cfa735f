package plan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/agent"
	"autoresearch/internal/agent/model"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/migrate"
	"autoresearch/internal/prompt"
	"autoresearch/internal/refuse"
	"autoresearch/internal/sandbox"
	"autoresearch/internal/screen"
	"autoresearch/internal/slurm"
	"autoresearch/internal/workspace"
)

// A Site is a contract on this machine: where its commands would run, and what they would get.
type Site struct {
	Project  *workspace.Project
	Terms    journal.Terms
	Contract *contract.Contract
	Prompts  prompt.Set

	Comparing *Cast                           // nil but for `compare`
	Offers    map[contract.Agent]*agent.Offer // of the agents that are paid for
	Prices    contract.Prices
	Dial      model.Dial // for whoever runs it to set

	Copies   string
	Sandbox  *sandbox.Sandbox
	Secrets  *screen.Redactor
	Links    []workspace.Link
	Imports  []string
	Warnings []string
}

// Survey looks at the machine on behalf of the terms.
func Survey(project *workspace.Project, terms journal.Terms) (*Site, error) {
	c, err := Contract(terms)
	if err != nil {
		return nil, err
	}
	s := &Site{Project: project, Terms: terms, Contract: c, Sandbox: sandbox.Off()}
	if s.Comparing, err = parseCast(terms.Compare); err != nil {
		return nil, err
	}
	if s.Prompts, err = prompt.Parse(terms.Prompts); err != nil {
		return nil, err
	}
	offer, err := s.findOffers()
	if err != nil {
		return nil, err
	}
	s.Secrets = Secrets(project.Dir, offer.Secrets...)
	if s.Secrets.Contains([]byte(terms.Contract + terms.Agent)) {
		return nil, refuse.Errorf("the contract holds the value of a secret variable, and would put it in the journal\n" +
			"hint: write $NAME in its place, and list NAME under `sandbox.env`")
	}
	for name, source := range terms.Prompts {
		if s.Secrets.Contains([]byte(source)) {
			return nil, refuse.Errorf("%s holds the value of a secret variable, and would put it in the journal\nhint: take it out", prompt.File(name))
		}
	}
	if s.Copies, err = workspace.Copies(project.Dir, c.Workdir); err != nil {
		return nil, err
	}
	if c.Sandbox.Mode != "off" {
		s.Sandbox = sandbox.Probe(filepath.Dir(s.Copies), c.Sandbox.Env)
	}
	// The agent's keys are for the agent alone, even with the sandbox off.
	s.Sandbox.Withhold(slices.DeleteFunc(slices.Clone(offer.Variables), func(name string) bool { return slices.Contains(c.Sandbox.Env, name) }))
	s.Terms.Sandbox, s.Terms.Program = s.Sandbox.Kind, s.Secrets.String(terms.Program)
	s.Terms.History = s.Secrets.String(terms.History)
	return s, s.findLinks()
}

// Confined reports whether commands run in a sandbox.
func (s *Site) Confined() bool { return s.Sandbox.Kind != sandbox.None }

// Require fails if the contract insists on a sandbox or a cluster that the machine lacks.
func (s *Site) Require() error {
	if s.Contract.Sandbox.Mode == "required" && !s.Confined() {
		return fmt.Errorf("the contract requires a sandbox, and there is none\nhint: %s; or set `sandbox.mode` to auto to go on without", s.Sandbox.Missing)
	}
	if s.Contract.Slurm != nil {
		return slurm.Missing()
	}
	return nil
}

// OnNodes returns the site as a cluster's nodes have it.
func (s *Site) OnNodes(found *journal.Cluster) (*Site, error) {
	there := *s
	there.Sandbox, there.Links, there.Warnings = &sandbox.Sandbox{Kind: found.Sandbox, Missing: "on the node " + found.Node + ", " + found.Missing}, nil, nil
	return &there, cmp.Or(there.Require(), there.findLinks())
}

// Named lists the files that the copies need even if git ignores them.
func (s *Site) Named() []string {
	return append(migrate.Files(s.Project.Dir), contract.File, s.Contract.ProgramFile())
}

func (s *Site) warnf(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

func (s *Site) findLinks() error {
	c := s.Contract
	for _, name := range c.Link {
		link, err := s.Project.Link(name, !s.Confined())
		if errors.Is(err, fs.ErrNotExist) {
			return c.Errorf("link", "%s does not exist\nhint: create it first, or have `setup` make it in each copy", name)
		}
		if err != nil {
			return err
		}
		s.Links = append(s.Links, link)
	}
	for _, name := range c.Sandbox.Write {
		link, err := s.Project.Link(name, false)
		if link.Writable = true; err == nil {
			s.Links = append(s.Links, link)
		} else {
			s.warnf("sandbox.write: %v; create it first", err)
		}
	}
	s.findPython()
	return nil
}

// findPython brings along an environment that lies in the checkout, which commands would otherwise not find.
func (s *Site) findPython() {
	var lines []string
	for _, command := range s.Contract.Commands() {
		lines = append(lines, command.Line)
	}
	environments := s.Project.Environments(lines)
	s.Imports = s.Project.Imports(environments)
	setup := strings.Join(s.Contract.Setup, "\n")
	for _, root := range environments {
		link, err := s.Project.Link(root, false)
		link.Aside = makesEnvironment.MatchString(strings.ReplaceAll(setup, filepath.Base(root)+"/bin/", "")) ||
			strings.Contains(setup, "pip install")
		covered := slices.ContainsFunc(s.Links, func(l workspace.Link) bool { return sandbox.Within(link.Source, l.Source) })
		// Elsewhere it is in sight anyway, unless the sandbox has had to empty the temporary folders.
		if err == nil && !covered && (link.Path != "" || s.Confined() && !s.Sandbox.Layered) {
			s.Links = append(s.Links, link)
		}
	}
}

var makesEnvironment = regexp.MustCompile(`\b(venv|virtualenv|uv|poetry|pdm|pipenv)\b`)
