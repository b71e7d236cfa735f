// Package improve says what to build next. It goes through research, ranks the ideas that the evidence bears, and writes PRDs.
package improve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/playbook/research"
	"autoresearch/internal/prompt"
	"autoresearch/internal/text"
)

// Definition is `improve`.
var Definition = &playbook.Definition{
	Name: "improve", Argument: "AREA", Short: "Research what to build next, rank the ideas, and write a PRD for each one chosen",
	Example: "  autoresearch improve onboarding --icp \"accountants at firms of under ten people\"\n  autoresearch improve reporting --choose all --since 2026",
	Flags: append([]playbook.Flag{
		{Name: "icp", Usage: "the ideal `customer`, in words (default: whom the project seems to be for)",
			Offer: "the ideal customer"},
		{Name: "choose", Usage: "the `ideas` that get a PRD: ranks such as 1,3, or must-have, all or none (default: ask on a terminal, else must-have)"},
	}, research.Flags...),
	Common:  "scope agent iterations evals parallel",
	Prepare: prepare, Play: play,
}

var areas = inquiry.Topics{
	{"customer problems", "what such customers complain of, and work around, in their own words"},
	{"competitors", "what the alternatives have, lack and charge"},
	{"market", "what is changing in rules, technology and demand"},
	{"experience", "where people get stuck in such products, and what has been shown to help"},
	{"growth", "why such customers adopt, pay, stay and leave"},
}

const enoughSites = 3 // for an area to be covered

func prepare(r *playbook.Request) (playbook.Setup, error) {
	area, err := inquiry.Goal(r, `improve onboarding --icp "accountants at small firms"`)
	if err == nil {
		_, err = choose(r.Flags.One("choose"), nil)
	}
	if err != nil {
		return playbook.Setup{}, err
	}
	return research.Prepare(r, playbook.Setup{Goal: area, Rounds: 15})
}

type product struct {
	What     string   `json:"what" jsonschema:"What kind of product it is and what it does, in two sentences"`
	Users    string   `json:"users" jsonschema:"Whom it seems to be for"`
	Features []string `json:"features" jsonschema:"What it can do today in the area, a few words each"`
}

type improving struct {
	*research.Desk
	play              *playbook.Play
	product, customer string
}

func play(ctx context.Context, p *playbook.Play) (o journal.Outcome, err error) {
	w := &improving{play: p, customer: p.Flags.One("icp")}
	if w.Desk, err = research.Open(p.Stage, "R", p.Contract.Goal, p.Flags); err != nil {
		return o, err
	}
	if err := w.Absorb(w.describe(ctx)); err != nil {
		return o, err
	}
	w.customer = cmp.Or(w.customer, "the product's users")
	w.Topic = fmt.Sprintf("How to improve %s, for %s", p.Contract.Goal, w.customer)
	w.Areas, w.Checklist, w.Patience, w.Closes = areas, areas.Names(), 3, w.covered
	w.Private, w.Public = cmp.Or(w.product, "Nothing is known of the product."), p.Contract.Goal+" "+p.Flags.One("icp")
	if err := w.Run(ctx); err != nil {
		return o, err
	}
	o.Summary = w.Summary()
	ideas, err := w.rank(ctx)
	var prds, ranking []string
	if err == nil && len(ideas) > 0 {
		prds, err = w.writePRDs(ctx, ideas)
	}
	if err = w.Absorb(err); err != nil {
		return o, err
	}
	for i, f := range ideas {
		ranking = append(ranking, fmt.Sprintf("%d. %s", i+1, f.ID))
	}
	if len(ideas) > 0 {
		o.Facts = [][2]string{{"Ranking", strings.Join(ranking, ", ")}, {"PRDs", strings.Join(prds, "\n")}, {"Evidence", o.Summary}}
		o.Summary = fmt.Sprintf("%s and %s. The first: %s", text.Count(len(ideas), "idea"), text.Count(len(prds), "PRD"), ideas[0].Summary)
	} else {
		o.Summary = "No idea has evidence, so there is no PRD. " + o.Summary
	}
	if p.Flags.One("icp") == "" {
		o.Facts = append(o.Facts, [2]string{"Assumed", "it is for " + text.Line(w.customer) + "; --icp names the customer"})
	}
	o, err = w.Conclude(o, map[string]any{"prds": append([]string{}, prds...)})
	o.Findings = slices.Concat(ideas, slices.DeleteFunc(o.Findings, func(f journal.Finding) bool { return f.Type == ideaType }))
	return o, err
}

func (w *improving) covered(area journal.Item, quiet int) bool {
	var sources []journal.Source
	for _, f := range w.Tagged(area.Name) {
		sources = append(sources, f.Sources...)
	}
	return journal.Sites(sources) >= enoughSites || quiet >= 2
}

// describe is the one call that sees the project. It sees no page, and no agent that does sees the project.
func (w *improving) describe(ctx context.Context) error {
	if err := w.Read(nil, inquiry.About(w.Contract.Goal+" readme")); err != nil {
		return err
	}
	piece := w.Code.First()
	p, err := inquiry.Ask[product](ctx, w.Inquiry, inquiry.Call{
		Key: "product", Title: "Describe the product", Question: loop.Question{Role: "describer", Advised: true},
		Data: prompt.Data{"Area": w.Contract.Goal, "Outline": w.Code.Outline(), "Code": w.Code.Show(piece)},
	})
	if p != nil {
		piece.Give()
		w.customer = cmp.Or(w.customer, text.Head(p.Users, 300))
		w.product = text.Head(p.What+"\nToday it has: "+strings.Join(p.Features, "; "), 3000)
	}
	return err
}
