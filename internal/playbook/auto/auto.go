// Package auto is the orchestrator. It places a goal, pins a predicate that says when that is met, and chooses playbooks until it holds.
//
// It is a link of its own chain, before and after each hop: it reads the last handoff, measures, and asks the rules in route.go
// for the next hop. So each hop is an ordinary run, and the one budget and resuming are the chain's.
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
	"autoresearch/internal/playbook/inquiry"
	shipping "autoresearch/internal/playbook/ship"
	"autoresearch/internal/refuse"
)

// Definition is `auto`.
var Definition = &playbook.Definition{
	Name: journal.Auto, Argument: "GOAL", Short: "Say what you want; it chains playbooks until a check says that the goal is met",
	Example: "  autoresearch auto \"the nightly build is broken\"\n  autoresearch auto \"add CSV export to the reports\" --budget-usd 10 --ship\n  autoresearch auto \"harden the upload endpoint\" --dry-run",
	Flags: []playbook.Flag{
		{Name: "dry-run", Usage: "print the plan, and call and run nothing", Switch: true,
			Offer: "only say what kind of goal it is, and what would be done"},
		{Name: "archetype", Usage: "the `kind` of goal, in place of what the rules say: " + strings.Join(archetypeNames(), ", ")},
		{Name: "max-cycles", Usage: "take at most `N` hops, or unlimited (default 50)"},
		{Name: "adversarial", Usage: "have a high-impact change checked by predict's hostile reviewers, and not by reason", Switch: true},
	},
	Common:  "scope guard setup agent iterations evals parallel metric verify",
	Prepare: prepare, Play: play, Preview: preview, Covers: covers,
}

func ceiling(flags journal.Flags) (int, error) {
	n, err := contract.ParseLimit(cmp.Or(flags.One("max-cycles"), fmt.Sprint(usualCeiling)))
	if err != nil || n == 0 {
		return 0, refuse.Errorf("--max-cycles: %q is neither a whole number from 1 nor unlimited", flags.One("max-cycles"))
	}
	return n, nil
}

// place says what kind of goal it is, and who says so.
func place(r *playbook.Request) (intent.Placing, error) {
	goal, err := inquiry.Goal(r, `auto "the nightly build is broken"`)
	_, unclear := ceiling(r.Flags)
	if err = cmp.Or(err, unclear, playbook.VetFailOn(r.Flags)); err != nil {
		return intent.Placing{}, err
	}
	named := strings.ToLower(r.Flags.One("archetype"))
	switch {
	case named == "":
		return intent.Place(goal), nil
	case archetypeOf(named).Name == "":
		return intent.Placing{}, refuse.Errorf("--archetype: %q is none of %s", named, strings.Join(archetypeNames(), ", "))
	}
	return intent.Placing{Archetype: named, Because: cmp.Or(r.Flags.One(placedBy), "you said so")}, nil
}

// placedBy is a flag that the orchestrator gives itself, along with an archetype that the rules could not find.
const placedBy = "placed-by"

func prepare(r *playbook.Request) (s playbook.Setup, err error) {
	s = playbook.Setup{Goal: r.Flags.One("goal"), Agent: playbook.Always}
	placing, err := place(r)
	if err != nil {
		return s, err
	}
	past, err := recall(r.Project.Dir, r.From)
	if err != nil {
		return s, err
	}
	p := past.predicate
	switch {
	case p.Archetype == "" && placing.Archetype == "":
		s.Agent, s.Drafting = playbook.Perhaps, true
		s.Notes = [][2]string{{"Archetype", "the rules cannot place this goal, so you or an agent will; the plan for that is shown then"}}
		return s, nil
	case p.Archetype == "":
		p, err = predicate{Archetype: placing.Archetype}.derive(r)
	case past.planned() != nil:
		s.Anew = p.Says != ""
		p, err = p.adopt(past.planned())
	}
	a := archetypeOf(p.Archetype)
	if a.once() && slices.Contains(r.Rest, ship) {
		err = refuse.Errorf("a goal of the kind %s runs once, and has no ship gate\nhint: run `ship` afterwards", a.Name)
	}
	if err = cmp.Or(err, p.screen(r.Flags)); err != nil {
		return s, err
	}
	if past.hop == nil && (a.Name == intent.Ship || slices.Contains(r.Rest, ship)) {
		r.Warnings = shipping.Lacks(r)
	}
	source, err := json.Marshal(p)
	s.Pinned, s.Commands, s.Notes = string(source), p.Commands, describe(a, p, placing, r)
	switch {
	case a.once():
		s.Ahead = a.Pipeline
	case p.Says == "":
		s.Drafting = true
	case p.Contract != "" && (past.hop == nil || past.planned() != nil):
		s.Ahead = []string{run}
	}
	if p.Contract != "" { // the tuner may do
		s.Agent = playbook.Perhaps
	}
	return s, err
}

func describe(a archetype, p predicate, placing intent.Placing, r *playbook.Request) [][2]string {
	kind := a.Name + ", to " + a.Means
	if placing.Archetype == a.Name {
		kind += "; " + placing.Because
	}
	pipeline := strings.Join(a.Pipeline, " → ")
	if p.Contract != "" && !p.Drafted {
		pipeline += "; plan is left out, since the project has a contract, unless you give --replace"
	}
	notes := [][2]string{{"Archetype", kind}, {"Pipeline", pipeline}}
	switch {
	case a.once():
		return notes
	case p.Says == "":
		return append(notes, [2]string{"Done when", "plan works that out, and it is shown before any other hop"})
	}
	hops := "up to " + cmp.Or(r.Flags.One("max-cycles"), fmt.Sprint(usualCeiling)) + " cycles; besides the pipeline they may be fix, debug, regression, probe, reason or predict"
	return append(append(notes, p.notes()...), [2]string{"Hops", hops + "\nchanges go to a branch, and it never ships by itself"})
}

func preview(r *playbook.Request) ([][2]string, any, error) {
	placing, err := place(r)
	document := map[string]any{"goal": r.Flags.One("goal"), "archetype": nil, "pipeline": []string{}, "predicate": nil, "near": append([]string{}, placing.Near...)}
	if err != nil || placing.Archetype == "" {
		return [][2]string{
			{"Archetype", "the rules cannot place this goal; a run would ask you or an agent, and --archetype names one"}, {"Nearest", strings.Join(placing.Near, ", ")},
		}, document, err
	}
	a := archetypeOf(placing.Archetype)
	p, obstacle := predicate{Archetype: a.Name}.derive(r)
	facts := describe(a, p, placing, r)
	for _, c := range p.Commands {
		facts = append(facts, [2]string{"Check", c.Line})
	}
	if document["archetype"], document["pipeline"], document["because"] = a.Name, a.Pipeline, placing.Because; p.Says != "" {
		document["predicate"] = p
	}
	if obstacle != nil {
		facts, document["obstacle"] = append(facts, [2]string{"But", obstacle.Error()}), obstacle.Error()
	}
	return facts, document, nil
}
