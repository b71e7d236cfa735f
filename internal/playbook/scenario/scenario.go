// Package scenario lists what can happen in a flow, over twelve dimensions.
package scenario

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/prompt"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// Definition is `scenario`.
var Definition = &playbook.Definition{
	Name: "scenario", Argument: "FLOW", Short: "List a flow's edge cases over twelve dimensions, each tied to the code",
	Example: "  autoresearch scenario \"a user resets their password\"\n  autoresearch scenario checkout --format gherkin --output features/checkout.feature",
	Flags: []playbook.Flag{
		{Name: "format", Usage: "the `format` to write: markdown, json or gherkin (default: by the output's name, else markdown)",
			Offer: "markdown, json or gherkin"},
		{Name: "output", Usage: "also write the scenarios to this `file`"},
	},
	Common:  "scope agent iterations evals",
	Prepare: prepare, Play: play,
}

var dimensions = inquiry.Topics{
	{"happy path", "the ordinary ways in which it succeeds"},
	{"validation", "input that is missing, malformed, or just at and past a limit"},
	{"permissions", "the wrong user, no user, and rights that change on the way"},
	{"concurrency", "two at once, the same request twice, and things out of order"},
	{"state", "each step taken from a state that it was not meant for; what has expired or gone"},
	{"scale", "none, one, and very many or very large"},
	{"failure", "the disk, the network or the process fails at each step"},
	{"security", "input that is hostile, and what is given away"},
	{"integration", "another system is slow, wrong, or of another version"},
	{"data", "encodings, time zones, rounding, nulls, and records from before"},
	{"UX", "what a person sees, misreads, repeats or abandons"},
	{"recovery", "retrying, undoing and resuming after it went wrong"},
}

const (
	patience  = 3 // looks at a dimension that bring nothing new
	usualLook = 4 // dimensions for one agent
	mostEach  = 2 // scenarios for a dimension, in one look
)

func format(flags journal.Flags) (string, error) {
	name := strings.ToLower(flags.One("format"))
	for known, f := range formats {
		if name == known || name == "" && strings.HasSuffix(flags.One("output"), f.ending) {
			return known, nil
		}
	}
	if name != "" {
		return "", refuse.Errorf("--format: %q is none of %s", name, strings.Join(slices.Sorted(maps.Keys(formats)), ", "))
	}
	return "markdown", nil
}

func prepare(r *playbook.Request) (playbook.Setup, error) {
	flow, err := inquiry.Goal(r, `scenario "a user resets their password"`)
	_, unknown := format(r.Flags)
	s := playbook.Setup{Goal: flow, Rounds: 20, Reads: true}
	if err = cmp.Or(err, unknown, s.Output(r.Flags, "output")); err != nil {
		return s, err
	}
	return inquiry.Prepare(r, s)
}

type scenario struct {
	Dimension string `json:"dimension" jsonschema:"One of those that you were given"`
	Title     string `json:"title" jsonschema:"What sets it apart, in a few words"`
	Given     string `json:"given" jsonschema:"The state before, with concrete values"`
	When      string `json:"when" jsonschema:"The one thing that happens"`
	Then      string `json:"then" jsonschema:"What should be seen, so that a test could assert it"`
	Severity  string `json:"severity" enum:"critical high medium low" jsonschema:"The harm if it goes wrong"`
	inquiry.Citation
	Gap string `json:"gap,omitempty" jsonschema:"What the cited code does instead, if it does not do what it should; else empty"`
}

type exploring struct{ *inquiry.Inquiry }

func play(ctx context.Context, p *playbook.Play) (o journal.Outcome, err error) {
	var e exploring
	e.Inquiry = &inquiry.Inquiry{
		Stage: p.Stage, Prefix: "SC", Checklist: dimensions.Names(), Plan: func(context.Context) ([]inquiry.Visit, error) { return e.plan(), nil },
		Closes: func(_ journal.Item, quiet int) bool { return quiet >= patience },
		Same: func(lead, had journal.Finding) bool {
			return inquiry.Alike(lead.Summary, had.Summary) && inquiry.Alike(lead.Detail("When"), had.Detail("When")) ||
				inquiry.Alike(lead.Detail("Given"), had.Detail("Given")) && inquiry.Alike(lead.Detail("When"), had.Detail("When")) ||
				strings.EqualFold(lead.Summary, had.Summary)
		},
	}
	if err := e.Read(nil, inquiry.About(p.Contract.Goal)); err != nil {
		return o, err
	}
	if err := e.Run(ctx); err != nil {
		return o, err
	}
	all, _ := e.Sift()
	gaps := slices.DeleteFunc(slices.Clone(all), func(f journal.Finding) bool { return f.Advice })
	o.Summary = fmt.Sprintf("%s: %d tied to code, %d assumed; %s in the code", text.Count(len(all), "scenario"), e.Count(journal.Confirmed), e.Count(journal.Assumed), text.Count(len(gaps), "gap"))
	if len(gaps) > 0 {
		o.Next = playbook.ToFix(p.Stage, "Mend the gaps")
	}
	name, _ := format(p.Flags) // it was vetted
	file, err := playbook.Deliver(p.Stage, "scenarios"+formats[name].ending, p.Flags.One("output"), formats[name].write(p.Contract.Goal, all))
	if err == nil {
		o.Data, err = json.Marshal(map[string]string{"scenarios": file})
	}
	if o.Facts = [][2]string{{"Scenarios", file}}; err != nil {
		return o, err
	}
	return e.Conclude(o)
}

func (e exploring) plan() []inquiry.Visit {
	open := e.Open(e.Share(usualLook))
	return []inquiry.Visit{{Items: open, Ask: func(ctx context.Context) ([]inquiry.Lead, bool, error) { return e.ask(ctx, open) }}}
}

func (e exploring) ask(ctx context.Context, open []string) (leads []inquiry.Lead, _ bool, _ error) {
	piece := e.Code.Turn()
	a, err := inquiry.Ask[struct {
		Scenarios []scenario `json:"scenarios"`
	}](ctx, e.Inquiry, inquiry.Call{
		Key: e.Key("ask"), Title: "Explore " + text.List(open, usualLook), Question: loop.Question{Role: "explorer", Advised: true},
		Data: prompt.Data{
			"Flow": e.Contract.Goal, "Dimensions": dimensions.Only(open), "Most": mostEach,
			"Known": inquiry.Known(e.Findings), "Earlier": inquiry.Known(e.Start.Chain.Findings), "Code": e.Code.Show(piece),
		},
	})
	if a == nil {
		return nil, false, err
	}
	piece.Give()
	for _, s := range inquiry.Few(a.Scenarios, mostEach*len(dimensions)) {
		f := journal.Finding{
			Type: "scenario", Severity: s.Severity, Summary: s.Title, Tags: dimensions.Only([]string{s.Dimension}).Names(), Advice: true,
			Details: [][2]string{{"Given", s.Given}, {"When", s.When}, {"Then", s.Then}, {gap, s.Gap}},
		}
		switch {
		case f.Tags == nil:
			inquiry.Rule(&f, journal.Rejected, "%q is none of the twelve dimensions.", s.Dimension)
		case text.Line(s.Given) == "" || text.Line(s.When) == "" || text.Line(s.Then) == "":
			inquiry.Rule(&f, journal.Rejected, "It lacks its given, its when or its then.")
		case !s.Citation.Given():
			inquiry.Rule(&f, journal.Assumed, "It cites no code, so nothing but its form was checked.")
		case e.Code.Cite(&f, s.Citation) && text.Line(s.Gap) != "":
			f.Type, f.Advice = "gap", false
			inquiry.Rule(&f, journal.Confirmed, "That this code falls short is the agent's reading: the scenario was not run.")
		case f.Status == "":
			f.Status = journal.Confirmed
		}
		leads = append(leads, inquiry.Lead{Finding: f})
	}
	return leads, true, nil
}

const gap = "Gap"
