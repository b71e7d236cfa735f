package auto

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/intent"
	"autoresearch/internal/journal"
	"autoresearch/internal/playbook"
	mend "autoresearch/internal/playbook/fix"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// A predicate is what the user approves: when the goal counts as met. It is pinned in each of the orchestrator's runs, and the next takes it from there.
type predicate struct {
	Archetype  string            `json:"archetype"`
	Says       string            `json:"says,omitempty"` // "" until it is derived
	Commands   []journal.Command `json:"commands,omitempty"`
	Acceptance *journal.Finding  `json:"acceptance,omitempty"`
	Contract   string            `json:"contract,omitempty"`
	Drafted    bool              `json:"drafted,omitempty"` // a model wrote that contract
}

func pinned(terms journal.Terms) (p predicate) {
	_ = json.Unmarshal([]byte(terms.Play.Pinned), &p) // then it has no archetype, which is refused
	return p
}

// derive gives a predicate that has none what it says, unless that has to wait for plan.
func (p predicate) derive(r *playbook.Request) (predicate, error) {
	if slices.Contains([]string{intent.Fix, intent.Build, intent.Ship}, p.Archetype) {
		setup, _ := mend.Definition.Prepare(r) // it refuses only a project that has none
		p.Commands = slices.DeleteFunc(setup.Commands, func(c journal.Command) bool {
			return c.Key == "lint" && p.Archetype == intent.Build && r.Flags["lint"] == nil
		})
	}
	switch p.Archetype {
	case intent.Optimize:
		if r.HasContract() && !r.Flags.On("replace") {
			return p.onOwnContract(r)
		}
		return p, r.VetDrafting()
	case intent.Fix:
		p.Says = "something has been seen to fail, and then these checks pass, as does each reproduction that debug confirms"
	case intent.Harden:
		p.Says = fmt.Sprintf("a review of the result confirms no flaw that is %s or worse", cmp.Or(r.Flags.One(playbook.FailOn.Name), "high"))
	case intent.Ship:
		if p.Says = "these checks pass, and regression finds the result STABLE"; len(r.Tests()) == 0 {
			return p, refuse.Errorf("no test command was found in %s, so nothing could show that it is ready\nhint: name one, as in --test 'make check'", r.Project.Dir)
		}
	case intent.Explore:
		p.Says = "the requirements have been questioned, and the edge cases listed"
	}
	return p, nil
}

// onOwnContract takes the project's contract, and never passes its goal off as the one that was typed.
func (p predicate) onOwnContract(r *playbook.Request) (predicate, error) {
	for _, name := range []string{"verify", "score", "metric", "direction", "target"} {
		if r.Flags[name] != nil {
			return p, refuse.Errorf("--%s: the project's %s says how to measure\nhint: leave the flag out, or have a new contract drafted with --replace", name, contract.File)
		}
	}
	if p = p.onContract(r.Own, false); !inquiry.Alike(r.Own.Goal, r.Flags.One("goal")) {
		p.Says += fmt.Sprintf("; that is the project's contract, whose goal is %q, and --replace drafts one for yours", text.Clip(r.Own.Goal, 200))
	}
	return p, nil
}

func (p predicate) onContract(c *contract.Contract, drafted bool) predicate {
	p.Contract, p.Drafted = c.Source, drafted
	if p.Says = fmt.Sprintf("a gain in %s is confirmed on fresh samples", c.Metric.Name); c.Metric.Target != nil {
		p.Says = fmt.Sprintf("%s is %s", c.Metric.Name, c.Metric.Target)
	}
	return p
}

// adopt takes the predicate that a hop of plan has made.
func (p predicate) adopt(o *journal.Outcome) (predicate, error) {
	if len(o.Findings) > 0 {
		p.Acceptance, p.Says = &o.Findings[0], "the acceptance tests pass, which have been seen to fail, and so do the project's checks"
		return p, nil
	}
	var data struct{ Contract string }
	if err := json.Unmarshal(o.Data, &data); err != nil {
		return p, err
	}
	c, err := contract.Parse(data.Contract)
	if err != nil {
		return p, err
	}
	return p.onContract(c, true), nil
}

// screen refuses a saved command that the user did not write. Those of reproductions are screened as findings.
func (p predicate) screen(typed journal.Flags) error {
	lines := []string{}
	for _, c := range p.Commands {
		lines = append(lines, c.Line)
	}
	if c, err := contract.Parse(p.Contract); err == nil && p.Drafted {
		lines = slices.Concat(lines, c.Setup, c.Guards, []string{c.Verify, c.Tests})
	}
	for _, line := range lines {
		if err := playbook.Screen(line, typed); err != nil {
			return err
		}
	}
	return nil
}

// notes are what the plan says of it.
func (p predicate) notes() [][2]string {
	if p.Acceptance == nil {
		return [][2]string{{"Done when", p.Says}}
	}
	var files []string
	for _, f := range p.Acceptance.Files {
		files = append(files, f.Path)
	}
	return [][2]string{
		{"Done when", p.Says}, {"Acceptance", p.Acceptance.Reproduction + "\nin " + strings.Join(files, ", ") + ", which the last run's report shows"},
		{"Behaviour", p.Acceptance.Detail("Behaviour")}, {"Assumed", p.Acceptance.Detail("Assumed")},
	}
}

// reviewsOnly reports whether the project's checks are no part of it.
func (p predicate) reviewsOnly() bool { return p.Archetype == intent.Harden && p.Acceptance == nil }

// covers extends an approval to the hops, for as long as the predicate is the same.
func covers(approved, link journal.Terms) bool {
	switch link.Playbook() {
	case journal.Auto:
		return link.Play.Pinned == approved.Play.Pinned
	case run:
		return link.Contract == pinned(approved).Contract
	}
	return link.Agent == "" || link.Agent == approved.Agent
}
