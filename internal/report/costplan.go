package report

import (
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/text"
	"autoresearch/internal/vote"
)

// describeCost adds to a plan what its agent may spend.
func describeCost(facts rows, p *plan.Plan) {
	cost, limits := p.Cost(), p.Contract.Limits
	if cost == nil {
		return
	}
	var calls string
	switch {
	case p.Comparing != nil, p.Terms.HasSteps():
	case cost.MostCalls == nil:
		calls = "there is no limit, since there is none on iterations"
	case p.Contract.Votes:
		calls = fmt.Sprintf("at most %d, of which each vote takes %d", *cost.MostCalls, vote.Ballots)
	case p.Suite != nil:
		calls = fmt.Sprintf("at most %d, by all roles; a change that plainly loses takes far fewer than one that wins", *cost.MostCalls)
	default:
		calls = fmt.Sprintf("%d of the agent, and up to %d with repairs; each makes several requests to the model", limits.Iterations, *cost.MostCalls)
	}
	facts.add("Calls", calls)
	facts.add("Cost", describeEstimate(p, cost))
	facts.add("Cap", describeCap(p, cost))
	facts.add("Paid by", cost.Payer)
}

func between(low, high float64) string { return text.Dollars(low) + " to " + text.Dollars(high) }

func describeEstimate(p *plan.Plan, cost *plan.Cost) string {
	var prices []string
	for _, player := range p.Players() {
		offer, source := player.Offer, "the table of "+contract.PricesDate
		switch {
		case offer == nil:
			continue
		case !offer.Price.Known && offer.Priced:
			return "not known beforehand; " + player.Agent.Name() + " reports it as it goes"
		case !offer.Price.Known:
			return "not known, since " + player.Agent.Name() + " has no price; give the agent `price: {input: …, output: …}`"
		case player.Agent.Price.Known || p.Prices.Find(player.Agent.Name()).Own:
			source = "your price"
		case offer.Like != "":
			source += ", if the model that it chooses costs what " + offer.Like + " does"
		}
		if line := fmt.Sprintf("at $%g in and $%g out for a million tokens, by %s", offer.Price.Input, offer.Price.Output, source); !slices.Contains(prices, line) {
			prices = append(prices, line)
		}
	}
	each, once := cost.Iteration, cost.Once
	s := "roughly " + between(each.Low, each.High) + " an iteration"
	switch {
	case each.High+once.High == 0:
		return "nothing"
	case p.Terms.HasSteps():
		s = "roughly " + between(each.Low, each.High) + " a call of the agent"
	case p.Comparing != nil:
		s = "roughly " + between(once.Low, once.High)
	case once.High > 0 && p.Contract.Votes:
		s += " and " + between(once.Low, once.High) + " for the closing vote"
	case once.High > 0:
		s += " and " + between(once.Low, once.High) + " for the baseline and the claim"
	}
	if n := float64(p.Contract.Limits.Iterations); cost.MostCalls != nil && !p.Terms.HasSteps() {
		s += ", so " + between(once.Low+n*each.Low, once.High+n*each.High) + " for all"
	}
	return s + "\n" + strings.Join(prices, "\n")
}

func describeCap(p *plan.Plan, cost *plan.Cost) string {
	s := caps(p.Contract.Limits.Caps)
	switch {
	case s == "" && cost.Iteration != nil && cost.Iteration.High+cost.Once.High == 0:
		return ""
	case s == "":
		return "none: this run has no cap on what it spends; set one with --budget-usd or limits.tokens"
	case cost.Buys != nil && cost.Buys.High == 0:
		s += ", which is unlikely to buy even one iteration"
	case cost.Buys != nil:
		s += fmt.Sprintf(", which buys roughly %.0f to %.0f iterations", cost.Buys.Low, cost.Buys.High)
	}
	for _, player := range p.Players() {
		if player.Offer != nil && player.Offer.Overshoot != "" && player.Role == journal.Researcher {
			if s += "\n" + player.Agent.CLI + " can overshoot it by " + player.Offer.Overshoot; p.Contract.Parallel > 1 {
				s += fmt.Sprintf(" for each of the %d iterations in flight", p.Contract.Parallel)
			}
		} else if player.Offer != nil && player.Offer.Overshoot != "" {
			return s + fmt.Sprintf("\n%s can overshoot it by %s for each of the %d cases in flight", player.Agent.CLI, player.Offer.Overshoot, p.Contract.Limits.Concurrency)
		}
	}
	if !strings.Contains(s, "\n") {
		s += "\nit cannot be passed: each request's worst case is set aside first"
	}
	return s
}
