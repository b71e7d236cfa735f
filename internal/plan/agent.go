package plan

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"autoresearch/internal/agent"
	"autoresearch/internal/agent/builtin"
	"autoresearch/internal/agent/command"
	"autoresearch/internal/agent/model"
	"autoresearch/internal/agent/program"
	"autoresearch/internal/agent/tune"
	"autoresearch/internal/budget"
	"autoresearch/internal/cases"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
)

// Installed lists the agents that need only be named: the agent programs on the PATH, and then a model for each provider's key.
func Installed() []string {
	var names []string
	for _, name := range contract.Programs {
		if _, err := exec.LookPath(name); err == nil {
			names = append(names, name)
		}
	}
	return append(names, model.Available(os.Getenv)...)
}

// A Player is an agent in a role.
type Player struct {
	Role  string
	Agent contract.Agent
	Offer *agent.Offer // nil unless it is paid for
}

// NewAgent returns any agent but the tuner, and nil for none.
func (s *Site) NewAgent(a contract.Agent) agent.Agent {
	switch {
	case a.CLI != "":
		return program.New(a, s.Prices)
	case a.Provider != "":
		b := builtin.New(a, s.Prices, s.Dial)
		b.Prompts = s.Prompts
		return b
	case a.Command != "":
		return command.Agent{Line: a.Command}
	}
	return nil
}

// Fit is how many bytes of an agent's brief may be material to read: so many, unless its window is small.
func (s *Site) Fit(a contract.Agent, most int) int {
	if offer := s.Offers[a]; offer != nil && offer.Window > 0 {
		return min(most, offer.Window*3/4) // a quarter of it, at three bytes a token
	}
	return most
}

// findOffers asks each agent that is paid for what it would cost. It returns all their variables and secrets.
func (s *Site) findOffers() (all agent.Offer, err error) {
	named := slices.AppendSeq(slices.Clone(s.Contract.Members), maps.Values(s.Contract.Roles()))
	if s.Comparing != nil {
		named = slices.Concat(named, s.Comparing.Producers, s.Comparing.Judges)
	}
	if named = slices.DeleteFunc(named, func(a contract.Agent) bool { return !a.Paid() }); len(named) > 0 {
		s.Prices, err = contract.LoadPrices()
	}
	s.Offers = map[contract.Agent]*agent.Offer{}
	for _, a := range named {
		if paid, ok := s.NewAgent(a).(agent.Paid); ok {
			s.Offers[a] = new(paid.Offer())
			all.Variables, all.Secrets = append(all.Variables, s.Offers[a].Variables...), append(all.Secrets, s.Offers[a].Secrets...)
		}
	}
	return all, err
}

func (p *Plan) findAgent() error {
	limits := p.Contract.Limits
	var warnings []string
	for _, player := range p.Players() {
		switch a, offer := player.Agent, player.Offer; {
		case offer != nil && limits.USD > 0 && !offer.Priced:
			return refuse.Errorf("a cap in dollars needs a price, and there is none for %s\n"+
				"hint: write the agent as {%s, price: {input: 3, output: 15}}, in dollars for a million tokens; "+
				"or name a model that has a price; or set limits.tokens, which needs none", offer.Name, strings.Trim(a.Mapping(), "{}"))
		case offer != nil:
			warnings = append(warnings, offer.Warnings...)
		case a.Command != "" && limits.Caps != budget.Caps{}:
			warnings = append(warnings, "a command agent pays for itself, so limits.usd and limits.tokens do not hold it")
		case a.Tune && p.Terms.Playbook() == journal.Auto && !p.Terms.Play.Drafting: // it may need no hop but the loop
		case a.Tune && p.Contract.Play != nil:
			return refuse.Errorf("%s needs an agent that reads, and tune does not\nhint: name one with --agent", p.Contract.Play.Name)
		case a.Tune && player.Role != journal.Researcher:
			return refuse.Errorf("tune cannot be the %s\nhint: name an agent for it under `roles:`", player.Role)
		case a.Tune || a.Command == "" && p.Suite == nil && p.Contract.Play == nil && player.Role == journal.Researcher:
			if err := p.findMarks(); err != nil {
				return err
			}
		}
	}
	slices.Sort(warnings)
	p.Warnings = append(p.Warnings, slices.Compact(warnings)...)
	return nil
}

func (p *Plan) findMarks() (err error) {
	if p.Marks, err = tune.Find(p.Project.Dir, p.Scope); err != nil {
		return refuse.Errorf("%w", err)
	}
	if p.Agent.Tune && len(p.Marks) == 0 {
		return refuse.Errorf("the agent is tune, but no line in scope is marked\nhint: end a line with a comment such as  size = 8  # tune: 1..64")
	}
	p.Agent.Tune = len(p.Marks) > 0
	return nil
}

// NeedAgent refuses a plan that has nobody for one of its roles.
func (p *Plan) NeedAgent() error {
	hint := "hint: install one of " + strings.Join(contract.Programs, ", ") + "; set a key such as ANTHROPIC_API_KEY"
	for _, player := range p.Players() {
		switch {
		case player.Agent != contract.Agent{}:
		case p.Contract.Play != nil:
			return refuse.Errorf("%s needs an agent here, and no agent program or provider key was found\n%s; or name one with --agent", p.Contract.Play.Name, hint)
		case p.Suite != nil || p.Contract.Votes:
			return refuse.Errorf("the contract names no %s, and no agent program or provider key was found\n%s; or name an agent under `roles:`", player.Role, hint)
		default:
			return refuse.Errorf("the contract names no agent, no agent program or provider key was found, and no line in scope is marked for tune\n"+
				"%s; add `agent: ollama/MODEL` or `agent: {command: ./my-agent}`; "+
				"mark a value with a comment such as `# tune: 1..64`; or make the changes yourself after `autoresearch start`", hint)
		}
	}
	return nil
}

// AgentReady fails if an agent lacks its program or its key, or research has no search.
func (p *Plan) AgentReady() error {
	for _, player := range p.Players() {
		if player.Offer != nil && player.Offer.Missing != nil {
			return player.Offer.Missing
		}
	}
	if p.MustSearch() {
		_, err := p.Search()
		return err
	}
	return nil
}

// Researcher returns the agent that proposes, in a plan that has one.
func (p *Plan) Researcher() agent.Agent {
	if p.Agent.Tune {
		return tune.New(p.Marks)
	}
	return p.NewAgent(p.Agent)
}

// Judges reports whether a vote, or any case, needs the judge.
func (p *Plan) Judges() bool {
	return p.Contract.Votes || p.Suite != nil && slices.ContainsFunc(p.Suite.Cases, func(c *cases.Case) bool { return len(c.Criteria) > 0 })
}

// Players lists the agents that would be called, by role.
func (p *Plan) Players() []Player {
	var players []Player
	add := func(role string, agents ...contract.Agent) {
		for _, a := range agents {
			players = append(players, Player{Role: role, Agent: a, Offer: p.Offers[a]})
		}
	}
	roles := p.Contract.Roles()
	cast := cmp.Or(p.Comparing, &Cast{Producers: []contract.Agent{roles[journal.Producer]}, Judges: []contract.Agent{roles[journal.Judge]}})
	if members := p.Contract.Members; len(members) > 0 {
		add(journal.Researcher, members...)
	} else if p.Comparing == nil && !p.Terms.Manual && (p.Contract.Play == nil || !p.Contract.Play.Agentless) {
		add(journal.Researcher, p.Agent)
	}
	if p.Suite != nil && len(p.Contract.Suite.Skills) > 0 {
		add(journal.Producer, cast.Producers...)
	}
	if p.Judges() {
		add(journal.Judge, cast.Judges...)
	}
	return players
}
