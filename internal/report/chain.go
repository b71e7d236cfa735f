package report

import (
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

// chain says where the run stands among its links, "" if it is alone.
func (r Run) chain() string {
	if r.Terms.Play == nil || len(r.Start.Chain.Links)+len(r.Terms.Play.Then) == 0 {
		return ""
	}
	if r.First() == journal.Auto && r.Followed {
		return ""
	} else if r.First() == journal.Auto {
		return strings.Join(r.hopLines(), "\n")
	}
	var names []string
	for _, link := range r.Start.Chain.Links {
		names = append(names, link.Playbook)
	}
	names = append(append(names, "["+r.Terms.Playbook()+"]"), r.Terms.Play.Then...)
	if spent := r.Terms.Play.SpentUSD; spent > 0 {
		return fmt.Sprintf("%s; the earlier links spent %s", strings.Join(names, " → "), text.Dollars(spent))
	}
	return strings.Join(names, " → ")
}

// A Hop is a run that the orchestrator chose.
type Hop struct{ Playbook, Run, Status, Why, Result string }

// Hops are those of the run's chain so far, and the run itself if it is one.
func (r Run) Hops() (hops []Hop) {
	links := append(slices.Clip(r.Start.Chain.Links), journal.Link{Run: r.Start.Run, Playbook: r.Terms.Playbook(), Status: r.RunState(r.Held), Summary: r.Gist()})
	for i, link := range links {
		if link.Playbook != journal.Auto && r.First() == journal.Auto {
			hops = append(hops, Hop{link.Playbook, link.Run, link.Status, text.Line(links[i-1].Summary), text.Line(link.Summary)})
		}
	}
	return hops
}

func (r Run) hopLines() (lines []string) {
	const most = 12
	for i, hop := range r.Hops() {
		lines = append(lines, fmt.Sprintf("%d. %s (%s): %s", i+1, hop.Playbook, hop.Run, text.Head(hop.Result, 160)))
	}
	if cut := len(lines) - most; cut > 0 {
		lines = append([]string{text.Count(cut, "earlier hop") + ", which the dashboard lists"}, lines[cut:]...)
	}
	if spent := r.Terms.Play.SpentUSD; spent > 0 {
		lines = append(lines, "the earlier links spent "+text.Dollars(spent))
	}
	return lines
}
