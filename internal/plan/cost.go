package plan

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/evidence"
	"autoresearch/internal/journal"
	"autoresearch/internal/verdict/paired"
	"autoresearch/internal/vote"
)

// A load is what one call of a role takes.
type load struct {
	requests int
	journal.Usage
}

// A small and a large call of each role. They are assumed, not measured: the heartbeat shows what a project really costs.
var loads = map[string][2]load{
	journal.Researcher: {{3, journal.Usage{CacheWrite: 6_000, CacheRead: 9_000, Output: 1_000}}, {25, journal.Usage{CacheWrite: 60_000, CacheRead: 750_000, Output: 15_000}}},
	journal.Producer:   {{1, journal.Usage{CacheWrite: 2_000, Output: 500}}, {4, journal.Usage{CacheWrite: 10_000, CacheRead: 20_000, Output: 3_000}}},
	journal.Judge:      {{1, journal.Usage{CacheWrite: 2_000, Output: 200}}, {1, journal.Usage{CacheWrite: 8_000, Output: 1_000}}},
}

// programPrompt is the tokens that an agent program puts before the brief.
const programPrompt = 10_000

// A Range is from what small calls come to, to what large ones do.
type Range struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// A Cost is what the agents that are paid for may spend.
type Cost struct {
	Payer     string `json:"payer"`
	MostCalls *int   `json:"most_calls"`    // of agents; null for no limit
	Iteration *Range `json:"iteration_usd"` // null without a price
	Once      *Range `json:"once_usd"`      // for a suite's baseline and claim, or for all of compare
	Buys      *Range `json:"cap_buys"`      // iterations; null if no cap would end the run
}

// mostAttempts is how often one iteration can call the researcher: to propose, to repair a crash, and to rework.
func mostAttempts(c *contract.Contract) int {
	switch {
	case c.Limits.Rework == 0:
		return 1
	case c.Play == nil && len(c.Guards) == 0 && c.Tests == "" && len(c.Suite.Skills) == 0:
		return 2
	}
	return 2 + c.Limits.Rework
}

// MostCalls bounds the calls of agents in so many iterations and in the claim, but for those that fail and are made again.
func MostCalls(c *contract.Contract, suite *journal.Suite, iterations int) int {
	calls := iterations * mostAttempts(c)
	if c.Votes { // with guards, each rework is voted on again
		return calls + vote.Ballots*(1+iterations*max(1, mostAttempts(c)-1))
	}
	if suite == nil {
		return calls
	}
	roles, sizes := len(c.Roles())-1, map[string]int{}
	for _, c := range suite.Cases {
		sizes[c.Set]++
	}
	contest := func(set string) int { return paired.MostTrials(evidence.Certainty(c), sizes[set]) }
	trials := contest(journal.Verify) + contest(journal.Holdout)
	if len(c.Guards) > 0 || c.Tests != "" { // each rework is measured again
		trials *= mostAttempts(c)
	}
	claim := contest(journal.Final)
	if claim == 0 {
		claim = contest(journal.Verify)
	}
	return calls + roles*(iterations*trials+claim)
}

// calls is how many each player makes, at the least and as a rule at the most: in an iteration, and once.
func (p *Plan) calls(role string) (each, once [2]float64) {
	if role == journal.Researcher {
		share := 1 / float64(max(1, len(p.Contract.Members))) // they take turns
		return [2]float64{share, share}, once
	}
	if p.Contract.Votes {
		return [2]float64{vote.Ballots, vote.Ballots}, [2]float64{vote.Ballots, vote.Ballots}
	}
	sizes := map[string]float64{}
	for _, c := range p.Suite.Cases {
		if (role == journal.Producer || len(c.Criteria) > 0) && (p.Comparing == nil || c.Trigger == nil) {
			sizes[c.Set]++
		}
	}
	working, all := sizes[journal.Verify], sizes[journal.Verify]+sizes[journal.Holdout]+sizes[journal.Final]
	if cast := p.Comparing; cast != nil {
		trials := 2 * all * float64(cast.Repeats)
		if role == journal.Judge {
			trials *= float64(len(cast.Producers))
		}
		return each, [2]float64{trials, trials}
	}
	baseline, claimed := max(0, working+4-float64(len(p.Known))), cmp.Or(sizes[journal.Final], sizes[journal.Holdout], working)
	return [2]float64{working, 3*working + 2*sizes[journal.Holdout] + 4}, [2]float64{baseline + 2*claimed, baseline + 2*max(claimed+6, 12)}
}

// Cost estimates a run. It is nil unless an agent is paid for.
func (p *Plan) Cost() *Cost {
	var payers []string
	var each, once [2]struct{ usd, tokens float64 }
	priced, paid := true, false
	for _, player := range p.Players() {
		if player.Offer == nil {
			continue
		}
		if paid, priced = true, priced && player.Offer.Price.Known; player.Offer.Payer != "" && !slices.Contains(payers, player.Offer.Payer) {
			payers = append(payers, player.Offer.Payer)
		}
		inEach, inAll := p.calls(player.Role)
		for i, load := range loads[player.Role] {
			if player.Agent.CLI != "" {
				load.Usage = load.Plus(journal.Usage{CacheWrite: programPrompt, CacheRead: (load.requests - 1) * programPrompt})
			}
			usd, tokens := player.Offer.Price.Charge(load.Usage).USD, float64(load.Prompt()+load.Output)
			each[i].usd, each[i].tokens = each[i].usd+inEach[i]*usd, each[i].tokens+inEach[i]*tokens
			once[i].usd, once[i].tokens = once[i].usd+inAll[i]*usd, once[i].tokens+inAll[i]*tokens
		}
	}
	if !paid {
		return nil
	}
	cost, limits := &Cost{Payer: strings.Join(payers, "; ")}, p.Contract.Limits
	if limits.Iterations != contract.Unlimited && p.Comparing == nil {
		cost.MostCalls = new(MostCalls(p.Contract, p.Summary, limits.Iterations))
	}
	if priced {
		cost.Iteration, cost.Once = &Range{each[0].usd, each[1].usd}, &Range{once[0].usd, once[1].usd}
	}
	usd, tokens := limits.Left(&journal.Spending{})
	buys := func(i int) float64 {
		return math.Floor(max(0, min((usd-once[i].usd)/each[i].usd, (tokens-once[i].tokens)/each[i].tokens)))
	}
	if most := buys(0); !math.IsInf(most, 1) && p.Comparing == nil && !p.Terms.HasSteps() {
		cost.Buys = &Range{buys(1), most}
	}
	return cost
}
