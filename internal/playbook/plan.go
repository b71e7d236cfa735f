package playbook

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/prompt"
	"autoresearch/internal/refuse"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// First is the link that was typed.
func First(name string, flags journal.Flags) Link {
	link := Link{Play: journal.Play{Name: name, Flags: flags}}
	if chain := flags.One("chain"); chain != "" {
		link.Then = strings.Split(chain, ",")
	}
	return link
}

// Plan works out what a link that has not begun would do.
func (lib Library) Plan(project *workspace.Project, link Link) (p *plan.Plan, err error) {
	d := lib[link.Name]
	if d == nil {
		terms, err := loopTerms(project.Dir, link.Play, nil)
		if err != nil {
			return nil, err
		}
		return planOf(project, terms, link.From, link.Chain)
	}
	if from := link.Flags.One("from"); from != "" && d.Takes("from") && !slices.Contains(link.Before(), d.Name) {
		if link.Chain.Findings, err = withFindingsIn(from, link.Chain.Findings); err != nil {
			return nil, err
		}
	}
	r, err := d.read(project, link.All(), link.Before())
	if err != nil {
		return nil, err
	}
	r.From = link.Chain
	terms, err := d.Terms(r, link.Play)
	switch {
	case err != nil:
		return nil, err
	case d.Mends:
		link.Chain.Findings = slices.DeleteFunc(slices.Clone(link.Chain.Findings), func(f journal.Finding) bool { return f.Advice })
		p, err = planToMend(project, terms, link)
	default:
		p, err = planOf(project, terms, link.From, link.Chain)
	}
	if err == nil {
		p.Warnings = append(p.Warnings, r.Warnings...)
	}
	return p, err
}

// Resume plans to go on with a link. Of the flags, only the overrides count.
func (lib Library) Resume(project *workspace.Project, s *journal.State, flags journal.Flags) (*plan.Plan, error) {
	terms, play := s.Terms, *s.Terms.Play
	play.Flags = Overridden(play.Flags, flags)
	if terms.Play = &play; journal.Followed(project.Dir, s.Start.Run) { // its chain has gone on without it
		play.Then = nil
	}
	o, err := Overrides(play.All())
	switch {
	case err != nil:
	case play.Name == journal.Loop:
		terms, err = loopTerms(project.Dir, play, s)
	case lib[play.Name] == nil:
		err = refuse.Errorf("the run %s is of %q, which this version does not have\nhint: begin a new run with --fresh", s.Start.Run, play.Name)
	default:
		if terms.USD = o.USD; o.Agent != "" && !play.Agentless {
			terms.Agent, terms.Found = o.Agent, ""
		}
		if play.OnLoop || play.InRounds {
			terms.Iterations, terms.Parallel = o.Iterations, o.Parallel
		}
		if terms.Prompts, err = prompt.Read(project.Dir); err == nil { // again, so that one which failed can be mended
			err = plan.Renew(&terms, s)
		}
	}
	if err != nil {
		return nil, err
	}
	p, err := planOf(project, terms, s.Start.Base, s.Start.Chain)
	if err == nil {
		p.Resumes = true
	}
	return p, err
}

// Later plans the links that may follow one, so that they can be approved with it. Those after a draft have to wait for the contract.
func (lib Library) Later(p *plan.Plan) (plans []*plan.Plan, err error) {
	if p.Terms.Play == nil {
		return nil, nil
	}
	link := Link{Play: *p.Terms.Play, Chain: journal.Chain{Links: slices.Clone(p.Chain.Links)}}
	for names := slices.Concat(link.Ahead, link.Then); ; names = names[1:] {
		d := lib[link.Name]
		if d != nil && d.MayAdd != nil && !slices.Contains(link.Before(), d.Name) {
			names = slices.Concat(d.MayAdd(link.Flags), names)
		}
		if len(names) == 0 || d != nil && d.Drafts || names[0] == journal.Auto || p.Terms.Play.Drafting {
			return plans, nil
		}
		link.Chain.Links = append(link.Chain.Links, journal.Link{Playbook: link.Name})
		link.Play = journal.Play{Name: names[0], Flags: link.Flags}
		next, err := lib.Plan(p.Project, link)
		if err != nil {
			return nil, fmt.Errorf("%s, later in the chain: %w", link.Name, err)
		}
		plans = append(plans, next)
	}
}

func planOf(project *workspace.Project, terms journal.Terms, from journal.Version, chain journal.Chain) (*plan.Plan, error) {
	for _, f := range chain.Findings { // a model may have written it, and it may have been read back from a journal
		if why := Refused(f); why != "" {
			return nil, refuse.Errorf("the reproduction of %s is refused: %s", f.ID, why)
		}
	}
	if play := terms.Play; len(chain.Links) > 0 && chain.Links[0].Playbook == journal.Auto { // nobody is shown these again
		for _, c := range play.Commands {
			if err := Screen(c.Line, play.Flags); err != nil {
				return nil, err
			}
		}
	}
	p, err := plan.MakeFrom(project, terms, from)
	if err != nil {
		return nil, err
	}
	p.Chain = chain
	hush(p)
	return p, p.NeedAgent()
}

// loopTerms are those of a plain run that is a link. Flags stand in for the contract only if there is none.
func loopTerms(dir string, play journal.Play, earlier *journal.State) (journal.Terms, error) {
	flags, err := Overrides(play.Flags)
	if err != nil {
		return journal.Terms{}, err
	}
	flags.Play = &play
	if _, absent := os.Stat(filepath.Join(dir, contract.File)); errors.Is(absent, os.ErrNotExist) && earlier != nil {
		flags.Given = earlier.Terms.Given
	} else if f := play.Flags; errors.Is(absent, os.ErrNotExist) {
		flags.Given = journal.Given{
			Goal: f.One("goal"), Metric: f.One("metric"), Direction: f.One("direction"), Target: f.One("target"), Verify: f.One("verify"),
			Score: f.One("score"), Guards: f["guard"], Scope: f["scope"],
		}
	}
	return plan.Terms(dir, flags, earlier)
}

// Covered reports whether a link that has not begun was approved with the orchestrator's run that chose it.
func (lib Library) Covered(p *plan.Plan) bool {
	auto, err := Latest(p.Project.Dir, p.Chain, journal.Auto)
	return err == nil && auto != nil && !p.Resumes && plan.Approved(p.Project.Dir, auto.Terms) && lib[journal.Auto].Covers(auto.Terms, p.Terms)
}

// Screen refuses a risky command that was saved or found, and not typed.
func Screen(line string, typed journal.Flags) error {
	refused := screen.Command(line)
	if len(refused) == 0 || slices.Contains(slices.Concat(slices.Collect(maps.Values(typed))...), line) {
		return nil
	}
	return refuse.Errorf("`%s` is refused: %s\nhint: begin anew with --fresh; a command that you name with a flag is yours to approve", line, refused[0].Reason)
}

// hush has a link mask the secrets that its findings point to. A handoff does not hold them, so they are read from the code.
func hush(p *plan.Plan) {
	for _, f := range p.Chain.Findings {
		if name, n := f.Place(); f.Quote != "" && filepath.IsLocal(name) {
			source, _ := text.ReadFile(filepath.Join(p.Project.Dir, name), 1<<20) // it may have gone, and its secrets with it
			p.Secrets.Hush(screen.Literals(source)...)
			if lines := strings.Split(source, "\n"); strings.Contains(f.Quote, screen.Mark) && n >= 1 && n <= len(lines) {
				p.Secrets.Hush(screen.Given(strings.Join(lines[n-1:min(len(lines), n+strings.Count(f.Quote, "\n"))], "\n"))...)
			}
		}
	}
}
