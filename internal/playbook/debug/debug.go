// Package debug finds the cause of a symptom. Each round an agent stakes one hypothesis on an experiment, and the program runs that.
package debug

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/prompt"
	"autoresearch/internal/text"
	"autoresearch/internal/toolchain"
)

// Definition is `debug`.
var Definition = &playbook.Definition{
	Name: "debug", Argument: "SYMPTOM", Short: "Find the cause of a symptom, with a reproduction that is seen to fail",
	Example: "  autoresearch debug \"the importer drops the last row\"\n  autoresearch debug \"totals are a cent off\" --scope 'billing/**' --chain fix",
	Common:  "scope setup agent iterations evals",
	Prepare: prepare, Play: play,
}

// kinds are those of a cause. The answer's schema has them too.
var kinds = []string{"input", "logic", "state", "errors", "environment", "interface"}

func prepare(r *playbook.Request) (playbook.Setup, error) {
	symptom, err := inquiry.Goal(r, `debug "the importer drops the last row"`)
	if err != nil && len(r.Before) == 0 {
		return playbook.Setup{}, err
	} else if err != nil {
		symptom = "Find the cause of what the last step found"
	}
	return inquiry.Prepare(r, playbook.Setup{
		Goal: symptom, Rounds: 15, Notes: [][2]string{{"Experiments", "commands that the agent writes are screened, and then run on a clean copy"}},
	})
}

type answer struct {
	Hypothesis string `json:"hypothesis" jsonschema:"One sentence: which code does what wrong, and how that gives the symptom. Empty if you have none left"`
	Kind       string `json:"kind" enum:"input logic state errors environment interface"`
	Severity   string `json:"severity" enum:"critical high medium low"`
	inquiry.Citation
	Reproduction string   `json:"reproduction" jsonschema:"A command for sh that fails if the hypothesis is true, and passes if it is false"`
	Expect       string   `json:"expect" jsonschema:"A few words that the command prints when it fails for this reason"`
	Files        []string `json:"files,omitempty" jsonschema:"The new files that you wrote, and that the command needs"`
	Remedy       string   `json:"remedy,omitempty" jsonschema:"What would mend the cause"`
	Partial      bool     `json:"partial,omitempty" jsonschema:"True if some of the symptom is explained neither by this cause nor by those confirmed already"`
}

type debugging struct {
	*inquiry.Inquiry
	found     toolchain.Found
	explained string // set once a cause is
}

func play(ctx context.Context, p *playbook.Play) (journal.Outcome, error) {
	r, err := playbook.Read(p.Project, p.Flags, nil)
	if err != nil {
		return journal.Outcome{}, err
	}
	d := &debugging{found: r.Found}
	d.Inquiry = &inquiry.Inquiry{
		Stage: p.Stage, Prefix: "H", Checklist: kinds, Patience: 3, Partial: true, Plan: d.plan, Done: func() string { return d.explained },
		// One hypothesis may well be tried again with a better experiment.
		Same: func(lead, had journal.Finding) bool {
			return lead.Reproduction == had.Reproduction && reflect.DeepEqual(lead.Files, had.Files) && inquiry.Alike(lead.Summary, had.Summary) ||
				had.Status == journal.Confirmed && (lead.FileLine == had.FileLine || inquiry.Alike(lead.Summary, had.Summary))
		},
	}
	if err := d.Read(nil, inquiry.About(p.Contract.Goal)); err != nil {
		return journal.Outcome{}, err
	}
	if err := d.Run(ctx); err != nil {
		return journal.Outcome{}, err
	}
	o := journal.Outcome{Summary: "No cause was confirmed"}
	if causes, _ := d.Sift(); len(causes) > 0 {
		o.Summary = fmt.Sprintf("The cause is at %s: %s", causes[0].FileLine, causes[0].Summary)
		o.Next = playbook.ToFix(p.Stage, "Mend it")
		if len(causes) > 1 {
			o.Summary = fmt.Sprintf("%d causes were reproduced; the worst is at %s: %s", len(causes), causes[0].FileLine, causes[0].Summary)
		}
	}
	return d.Conclude(o)
}

func (d *debugging) plan(context.Context) ([]inquiry.Visit, error) {
	return []inquiry.Visit{{Ask: d.ask}}, nil
}

func (d *debugging) ask(ctx context.Context) ([]inquiry.Lead, bool, error) {
	piece := d.Code.Turn()
	untried := slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool {
		return slices.ContainsFunc(d.Findings, func(f journal.Finding) bool { return slices.Contains(f.Tags, kind) })
	})
	e, err := inquiry.AskFor(ctx, d.Inquiry, inquiry.Call{
		Key: d.Key("ask"), Title: "Ask for a hypothesis", Question: loop.Question{Role: "debugger", Advised: true, Writes: true},
		Data: prompt.Data{
			"Symptom": d.Contract.Goal, "Known": inquiry.Known(d.Findings), "Earlier": inquiry.Known(d.Start.Chain.Findings),
			"Untried": untried, "Commands": d.found.Commands, "Code": d.Code.Show(piece), "Limit": text.Duration(playbook.ReproductionTime),
		},
	}, d.design)
	if e == nil {
		return nil, false, err
	}
	if piece.Give(); e.Hypothesis == "" {
		return nil, true, nil
	}
	return []inquiry.Lead{d.lead(*e)}, true, nil
}
