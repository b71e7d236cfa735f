package plan

import (
	"cmp"
	"slices"

	"autoresearch/internal/cases"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
	"autoresearch/internal/skill"
)

// A Cast is who `compare` tries in each role, and how often on each case.
type Cast struct {
	Producers, Judges []contract.Agent
	Repeats           int
}

// findCast fills in from the contract the roles that `compare` was given none for.
func (p *Plan) findCast() error {
	cast, roles := p.Comparing, p.Contract.Roles()
	switch {
	case cast == nil:
		return nil
	case len(p.Contract.Suite.Skills) == 0:
		return refuse.Errorf("compare needs a contract with `skills` and `cases`\nhint: `autoresearch init --skill PATH` writes one")
	case p.Suite.Count(func(c *cases.Case) bool { return c.Trigger == nil }) == 0:
		return refuse.Errorf("compare needs cases with a task, and these are all triggers")
	case slices.ContainsFunc(p.Version.Skills, func(s *skill.Skill) bool { return len(s.Files) == 0 }):
		return refuse.Errorf("compare needs every skill to exist\nhint: `run` writes one from nothing, and `apply` brings it here")
	case cast.Producers == nil:
		cast.Producers = []contract.Agent{roles[journal.Producer]}
	}
	if cast.Judges == nil || !p.Judges() {
		cast.Judges = []contract.Agent{roles[journal.Judge]}
	}
	return nil
}

func parseCast(written *journal.Cast) (*Cast, error) {
	if written == nil {
		return nil, nil
	}
	producers, err := parseAgents("--producer", written.Producers)
	judges, wrong := parseAgents("--judge", written.Judges)
	return &Cast{producers, judges, written.Repeats}, cmp.Or(err, wrong)
}

func parseAgents(flag string, names []string) (agents []contract.Agent, err error) {
	for _, name := range names {
		a, err := contract.ParseAgentOf(flag, name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(agents, a) {
			agents = append(agents, a)
		}
	}
	return agents, nil
}
