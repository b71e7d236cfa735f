// Package inquiry is the engine of the playbooks that find things out. In each round fresh agents, who
// change nothing and do not meet, bring leads. The program drops those that it has, checks the evidence
// of the rest, and counts what has been covered. It ends when that is all, or rounds bring nothing new.
//
// A playbook says who is asked what, and how a lead is checked. All else is here.
package inquiry

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/text"
)

// An Inquiry is a playbook's rules, and what it has found so far.
type Inquiry struct {
	*loop.Stage
	Prefix    string // of its findings' ids and its steps' keys
	Checklist []string
	Rounds    int // by default limits.iterations
	Width     int // agents at once; by default `parallel`

	// Plan returns the next round's visits, none if there is nothing left to look at.
	Plan func(context.Context) ([]Visit, error)
	// Closes says when an item needs no more looks, given how many in a row brought nothing new. By default none does.
	Closes func(item journal.Item, quiet int) bool
	// Done, if set, says why it has finished; "" while it has not.
	Done func() string
	// Same says whether a lead repeats a finding. By default it does if it is worded Alike.
	Same func(lead, had journal.Finding) bool
	// Edit, if set, goes over a round's leads before they are checked.
	Edit func(context.Context, []Lead) ([]Lead, error)
	// Patience is how many rounds in a row may bring fewer than Enough new findings, which is 1 by default. Zero is any number.
	Patience, Enough int
	// Partial says that agents choose their own items, so it may end with some that have had no look.
	Partial bool

	Round    int // from 1
	Findings []journal.Finding
	Taken    []journal.Finding // of an earlier run, whose ids are not to be used again
	Code     *Code             // nil unless it reads the project

	items    []journal.Item
	quiet    map[string]int
	repeats  int
	ended    string // why, for the report
	status   string
	halt     error
	looks    int          // visits that were answered
	failures atomic.Int64 // in a row, and since this process began
	mu       sync.Mutex   // over Findings while leads are checked
}

// A Visit is one agent's part of a round.
type Visit struct {
	Items []string // of the checklist
	// Ask returns its leads. It is false if the agent gave no answer, and then nothing counts as covered.
	Ask func(context.Context) ([]Lead, bool, error)
	// After, if set, learns how many new findings it brought.
	After func(fresh int)
}

// A Lead is what an agent claims. If its Status is not settled yet, Check settles it.
type Lead struct {
	journal.Finding
	Check   func(context.Context, *journal.Finding) error
	Repeats string // a finding's id, if it is known to be that one again
	visit   int
}

// mostFindings keeps a report readable, and a handoff within its size.
const mostFindings = 500

// Run takes the rounds. A stop, such as the budget's, is no error here: what was found until then is kept.
func (q *Inquiry) Run(ctx context.Context) error {
	q.quiet = map[string]int{}
	for _, name := range q.Checklist {
		q.Add(name)
	}
	limit := cmp.Or(q.Rounds, q.Contract.Limits.Iterations)
	for lean := 0; !q.Halted(); {
		switch {
		case q.Done != nil && q.Done() != "":
			return q.end(journal.Complete, q.Done())
		case len(q.Open(1)) == 0 && len(q.items) > 0:
			return q.end(journal.Complete, "the checklist is covered")
		case q.Patience > 0 && lean >= q.Patience && (q.Partial || !slices.ContainsFunc(q.items, func(i journal.Item) bool { return i.Looks == 0 })):
			brought := "nothing new"
			if q.Enough > 1 {
				brought = "little that was new"
			}
			return q.end(journal.Saturated, text.Count(lean, "round")+" in a row brought "+brought)
		case len(q.Findings) >= mostFindings:
			return q.end(journal.Bounded, fmt.Sprintf("it has %d findings, which is the limit", len(q.Findings)))
		case limit != contract.Unlimited && q.Round >= limit:
			return q.end(journal.Bounded, "it used up its rounds")
		}
		q.Round++
		visits, err := q.Plan(ctx)
		if err != nil || len(visits) == 0 {
			q.Round--
			return cmp.Or(q.end(journal.Complete, "nothing is left to look at"), q.Absorb(err))
		}
		fresh, err := q.round(ctx, visits)
		if err != nil {
			return err
		}
		if lean++; fresh >= max(1, q.Enough) {
			lean = 0
		}
	}
	return nil
}

func (q *Inquiry) end(status, why string) error {
	q.status, q.ended = status, why
	return nil
}

// Absorb returns nil for an error that is only a stop, after which the inquiry is Halted.
func (q *Inquiry) Absorb(err error) error {
	if loop.Halted(err) == "" {
		return err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.halt = cmp.Or(q.halt, err)
	return nil
}

// Halted reports whether it is to call no more agents.
func (q *Inquiry) Halted() bool { return q.halt != nil }

// Open returns up to so many items that are not closed, those with the fewest looks first.
func (q *Inquiry) Open(most int) (names []string) {
	for _, item := range slices.SortedStableFunc(slices.Values(q.items), func(a, b journal.Item) int { return a.Looks - b.Looks }) {
		if !item.Closed && len(names) < most {
			names = append(names, item.Name)
		}
	}
	return names
}

// Share is how many items to give an agent in a round: so many, or more if the rounds would not reach them all otherwise.
func (q *Inquiry) Share(usual int) int {
	if rounds := q.Contract.Limits.Iterations; rounds != contract.Unlimited {
		return max(usual, (len(q.items)+rounds-1)/rounds)
	}
	return usual
}

// Add puts an item on the checklist, for an inquiry that makes its own as it goes.
func (q *Inquiry) Add(name string) { q.items = append(q.items, journal.Item{Name: name}) }

// Key names a step of this round.
func (q *Inquiry) Key(name string) string {
	return fmt.Sprintf("%s-%d-%s", strings.ToLower(q.Prefix), q.Round, name)
}

// each does so many pieces of work, several at once. An error that is no stop ends them all.
func (q *Inquiry) each(ctx context.Context, n int, work func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(q.Width, q.Contract.Parallel))
	for i := range n {
		group.Go(func() error { return cmp.Or(q.Absorb(context.Cause(ctx)), q.Absorb(work(ctx, i))) })
	}
	return group.Wait()
}

// round returns how many new findings it brought.
func (q *Inquiry) round(ctx context.Context, visits []Visit) (int, error) {
	brought, answered := make([][]Lead, len(visits)), make([]bool, len(visits))
	err := q.each(ctx, len(visits), func(ctx context.Context, i int) (err error) {
		brought[i], answered[i], err = visits[i].Ask(ctx)
		for j := range brought[i] {
			brought[i][j].visit = i
		}
		return err
	})
	leads := slices.Concat(brought...)
	if err == nil && q.Edit != nil && len(leads) > 0 {
		leads, err = q.Edit(ctx, leads)
	}
	if err = q.Absorb(err); err != nil {
		return 0, err
	}
	before, repeats := slices.Clone(q.Findings), q.repeats
	fresh, err := q.Settle(ctx, leads)
	if err != nil {
		return 0, err
	}
	for i, v := range visits {
		if answered[i] {
			q.cover(v, slices.DeleteFunc(slices.Clone(fresh), func(l Lead) bool { return l.visit != i }))
		}
	}
	return len(fresh), q.Record(q.Key("tally"), fmt.Sprint("Round ", q.Round), before, q.repeats-repeats)
}

func (q *Inquiry) cover(v Visit, fresh []Lead) {
	q.looks++
	for i := range q.items {
		item := &q.items[i]
		isNew := slices.ContainsFunc(fresh, func(l Lead) bool { return slices.Contains(l.Tags, item.Name) })
		if !slices.Contains(v.Items, item.Name) && (!q.Partial || !isNew) {
			continue
		}
		item.Looks++
		if q.quiet[item.Name]++; isNew {
			q.quiet[item.Name] = 0
		}
		item.Closed = q.Closes != nil && q.Closes(*item, q.quiet[item.Name])
	}
	if v.After != nil {
		v.After(len(fresh))
	}
}

// Tagged returns the findings that stand, of an item of the checklist.
func (q *Inquiry) Tagged(item string) []journal.Finding {
	return slices.DeleteFunc(slices.Clone(q.Findings), func(f journal.Finding) bool { return !f.Stands() || !slices.Contains(f.Tags, item) })
}

func (q *Inquiry) coverage() []journal.Item {
	items := slices.Clone(q.items)
	for i := range items {
		items[i].Found = len(q.Tagged(items[i].Name))
	}
	return items
}
