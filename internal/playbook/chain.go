package playbook

import (
	"errors"
	"fmt"
	"slices"

	"autoresearch/internal/journal"
	"autoresearch/internal/report"
	"autoresearch/internal/text"
)

// A Library is the playbooks by name. The plain run is a link too, and has no Definition.
type Library map[string]*Definition

// A Link is one run of a chain, before it has begun.
type Link struct {
	journal.Play
	Chain journal.Chain
	From  journal.Version // the zero Version for the checkout
}

// Before names the playbooks that came before it.
func (l Link) Before() (names []string) {
	for _, link := range l.Chain.Links {
		names = append(names, link.Playbook)
	}
	return names
}

// Upcoming names the links after a run that has finished, none if the chain ends there.
func (lib Library) Upcoming(ended report.Run) []string {
	play := ended.Terms.Play
	if play == nil || ended.Finish == nil {
		return nil
	}
	then := play.Then
	if d := lib[play.Name]; d != nil && d.Then != nil && ended.Finish.Outcome != nil {
		then = slices.Concat(d.Then(ended.State), then)
	}
	if o := ended.Outcome(); o != nil && o.Ends {
		return nil
	} else if o != nil {
		then = slices.Concat(o.Then, then)
	}
	if len(then) > 0 && then[0] == journal.Auto && ended.Handoff().Status != journal.UserInterrupt { // it decides what a failure means
		return then
	}
	goesOn := slices.Contains([]string{journal.Complete, journal.Converged, journal.Saturated, journal.Bounded}, ended.Handoff().Status)
	if len(then) == 0 || !goesOn {
		return nil
	}
	if o, next := ended.Finish.Outcome, lib[then[0]]; o != nil && o.SaysNo && (next == nil || !next.Mends) {
		return nil
	}
	return then
}

// Next returns the link after a run that has finished, nil if there is none. It starts from the
// run's result, with the findings in its handoff, and with what is left of the one budget.
func (lib Library) Next(ended report.Run) (*Link, error) {
	then := lib.Upcoming(ended)
	if then == nil {
		return nil, nil
	}
	h, err := readHandoff(ended.HandoffFile())
	if err == nil && h.Commit != ended.Result().Commit {
		err = errors.New("its commit is not the run's result")
	}
	if err != nil {
		return nil, fmt.Errorf("the chain stops before %s, since %s is invalid: %w\nhint: `autoresearch report` writes it anew, and --fresh begins again", then[0], ended.HandoffFile(), err)
	}
	play, spent := ended.Terms.Play, ended.Spending.Total.Plus(ended.Spending.Doubt)
	link := &Link{
		Play: journal.Play{Name: then[0], Flags: play.Flags, Then: then[1:], SpentUSD: play.SpentUSD + spent.USD(), SpentTokens: play.SpentTokens + spent.Tokens()},
		From: ended.Result(),
	}
	if len(link.Then) == 0 {
		link.Then = nil // as it reads back from the journal
	}
	this := journal.Link{Run: ended.Start.Run, Playbook: play.Name, Status: h.Status, Summary: text.Head(ended.Gist(), 300), Seconds: ended.Elapsed}
	if o := ended.Outcome(); o != nil && len(o.Gives) > 0 {
		link.Handed = o.Gives
	}
	for _, f := range Actionable(h.Findings) {
		link.Chain.Findings, this.Findings = append(link.Chain.Findings, f), append(this.Findings, f.ID)
	}
	link.Chain.Links = append(slices.Clone(ended.Start.Chain.Links), this)
	// What a playbook with steps adds, such as a contract, is no kept change: it belongs to the next link's base.
	history := ended.History()
	link.Chain.Earlier = history[:len(history)-1]
	return link, nil
}
