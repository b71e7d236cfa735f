package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"autoresearch/internal/budget"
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

func caps(c budget.Caps) string {
	var caps []string
	if c.USD > 0 {
		caps = append(caps, text.Dollars(c.USD))
	}
	if c.Tokens > 0 {
		caps = append(caps, text.Count(c.Tokens, "token"))
	}
	return strings.Join(caps, " and ")
}

// paid reports whether the run's agent sends bills, or an earlier one did.
func (r Run) paid() bool {
	return r.Spending.LastCall > 0 || !r.Terms.Manual && r.Contract.Agent.Paid()
}

// amount is in dollars if those say anything, else in tokens.
func amount(s journal.Sum) string {
	if !s.Priced() || s.USD() == 0 && s.Tokens() > 0 {
		return text.Count(s.Tokens(), "token")
	}
	return text.Dollars(s.USD())
}

// Spent is the spend against its caps, "" for an agent that sends no bills.
func (r Run) Spent() string {
	total, limits := r.Spending.Total, r.Contract.Limits
	if r.Held || r.Terms.Compare != nil { // the worst cases of the calls in flight would make it jump about
		total = r.Spending.Settled()
	}
	switch {
	case !r.paid():
		return ""
	case limits.USD > 0:
		return text.Dollars(total.USD()) + " of " + text.Dollars(limits.USD)
	case limits.Tokens > 0:
		return fmt.Sprintf("%d of %s", total.Tokens(), text.Count(limits.Tokens, "token"))
	}
	return amount(total)
}

// outlay is the spend, and the most calls of the agent that remain.
func (r Run) outlay() string {
	if !r.paid() || r.limit() == contract.Unlimited || r.Stop != nil || r.Terms.Compare != nil || r.Terms.HasSteps() {
		return r.Spent()
	}
	left := plan.MostCalls(r.Contract, r.Start.Suite, max(0, r.limit()-len(r.Done())))
	for _, it := range r.Open() {
		for _, a := range it.Attempts {
			left = max(0, left-1-len(a.Scores)*(len(r.Contract.Roles())-1))
		}
	}
	if left == 0 {
		return r.Spent()
	}
	return r.Spent() + ", at most " + text.Count(left, "call") + " left"
}

// DescribeSum is a cost, with the requests and the tokens that it paid for.
func DescribeSum(s journal.Sum) string {
	cost := text.Dollars(s.USD())
	if !s.Priced() {
		cost = "an unknown amount"
	}
	return fmt.Sprintf("%s for %s, %s in and %d out", cost, text.Count(s.Calls, "request"), text.Count(s.Input, "token"), s.Output)
}

// cost is all that the run has paid, "" if it has had no bill.
func (r Run) cost() string {
	if r.Spending.LastCall == 0 {
		return ""
	}
	s := DescribeSum(r.Spending.Total)
	if limit := caps(r.Contract.Limits.Caps); limit != "" {
		s += "; the cap is " + limit
	}
	return s
}

// costs is the report's section on money. A kept change is charged with the misses that led up to it too.
func (r Run) costs(b *strings.Builder) {
	if r.Spending.LastCall == 0 {
		return
	}
	b.WriteString("\n## Cost\n\n| Role | Cost | Requests | Tokens in | Tokens out |\n|---|--:|--:|--:|--:|\n")
	for _, role := range slices.Sorted(maps.Keys(r.Spending.ByRole)) {
		s := r.Spending.ByRole[role]
		cost := "unknown"
		if s.Priced() {
			cost = text.Dollars(s.USD())
		}
		fmt.Fprintf(b, "| %s | %s | %d | %d | %d |\n", text.Markdown(role), text.Markdown(cost), s.Calls, s.Input, s.Output)
	}
	if len(r.Kept) == 0 {
		return
	}
	withMisses, since := map[int]journal.Sum{}, journal.Sum{}
	for _, it := range r.Done() {
		if since = since.Plus(it.Spend); it.Verdict.Status == journal.Keep {
			withMisses[it.N], since = since, journal.Sum{}
		}
	}
	b.WriteString("\n")
	table(b, r.Kept, "| Kept change | Its own cost | With the misses before it |\n|--:|--:|--:|", func(it *journal.Iteration) string {
		return fmt.Sprintf("| %d | %s | %s |", it.N, text.Markdown(amount(it.Spend)), text.Markdown(amount(withMisses[it.N])))
	})
}

// moreMoney is the step after a stop on the budget.
func (r Run) moreMoney() step {
	limits := r.Contract.Limits
	if usd, tokens := limits.Left(&r.Spending); limits.Tokens > 0 && (limits.USD == 0 || tokens/float64(limits.Tokens) < usd/limits.USD) {
		return step{"Raise limits.tokens", "run --continue"}
	}
	return step{"Spend as much again", fmt.Sprintf("run --continue --budget-usd %g", 2*limits.USD)}
}
