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
)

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
	left := plan.MostCalls(r.Contract, r.Start.Suite, max(0, r.limit()-r.Ended()))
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
	b.WriteString("\n")
	table(b, r.Kept, len(r.Kept), "| Kept change | Its own cost | With the misses before it |\n|--:|--:|--:|", func(it *journal.Iteration) string {
		return fmt.Sprintf("| %d | %s | %s |", it.N, text.Markdown(amount(it.Spend)), text.Markdown(amount(it.WithMisses)))
	})
}
