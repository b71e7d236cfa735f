// Package probe questions a topic's requirements from eight viewpoints, and ends in a draft contract.
package probe

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"autoresearch/internal/journal"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

const name = "probe"

// Definition is `probe`.
var Definition = &playbook.Definition{
	Name: name, Argument: "TOPIC", Short: "Question the requirements from eight viewpoints, and draft a contract from the answers",
	Example: "  autoresearch probe \"rate limits for the public API\"\n  autoresearch probe --from-drift",
	Flags:   []playbook.Flag{{Name: "from-drift", Usage: "first mark each constraint of the last probe as confirmed, revised or obsolete", Switch: true}},
	Common:  "scope guard setup agent iterations evals metric verify",
	Prepare: prepare, Play: play,
}

var viewpoints = inquiry.Topics{
	{"domain expert", "the rules of the field that everyone in it takes for granted"},
	{"end user", "what they are trying to get done, and what would surprise them"},
	{"sceptic", "whether this is needed at all, and how anyone would know that it worked"},
	{"edge cases", "the limits, the empty case, and two at once"},
	{"operations", "rolling it out, watching it, paying for it and taking it back"},
	{"security", "who may do what, and what must not get out"},
	{"contradictions", "constraints that cannot both be met, or that the code already breaks"},
	{"scope", "what is left out, and what must stay as it is"},
}

// The types of its findings.
const (
	constraint = "constraint"
	conflict   = "conflict"
)

func prepare(r *playbook.Request) (playbook.Setup, error) {
	topic, err := inquiry.Goal(r, `probe "rate limits for the public API"`)
	if r.Flags.On("from-drift") && ofType(r.From.Findings, constraint) == nil {
		var last *journal.State
		if last, err = lastProbe(r.Project.Dir, topic); err == nil && last == nil {
			err = refuse.Errorf("--from-drift: this project has had no probe that found a constraint\nhint: run `probe \"TOPIC\"` first")
		} else if err == nil {
			topic = cmp.Or(topic, topicOf(last))
		}
	}
	if err != nil {
		return playbook.Setup{}, err
	}
	return inquiry.Prepare(r, playbook.Setup{
		Goal: topic, Rounds: 15, Notes: [][2]string{{"Draft", "the commands of a contract that the agent drafts are screened, and then tried on a clean copy"}},
	})
}

type probing struct {
	*inquiry.Inquiry
	play   *playbook.Play
	person playbook.Person // nil once they have had enough
}

func play(ctx context.Context, p *playbook.Play) (o journal.Outcome, err error) {
	w := &probing{play: p, person: p.Person}
	w.Inquiry = &inquiry.Inquiry{Stage: p.Stage, Prefix: "C", Checklist: viewpoints.Names(), Width: 1, Patience: 3, Enough: 2, Plan: w.plan, Same: same}
	if err := w.Read(nil, inquiry.About(p.Contract.Goal)); err != nil {
		return o, err
	}
	data := map[string]any{}
	if p.Flags.On("from-drift") {
		marks, err := w.drift(ctx)
		if err = w.Absorb(err); err != nil {
			return o, err
		}
		o.Verdict, o.Facts, data["drift"] = marks.verdict(), marks.facts(), marks
	}
	if err := w.Run(ctx); err != nil {
		return o, err
	}
	standing, _ := w.Sift()
	constraints := ofType(standing, constraint)
	o.Summary = fmt.Sprintf("%s, of which %d assumed; %s", text.Count(len(constraints), constraint), w.Count(journal.Assumed), text.Count(len(standing)-len(constraints), conflict))
	if slices.Contains(p.Terms.Play.Then, "plan") {
		o.Facts = append(o.Facts, [2]string{"Draft", "left to plan, later in the chain"})
	} else if len(constraints) > 0 && !slices.Contains(p.Terms.Play.Then, journal.Auto) {
		facts, file, err := w.draft(ctx, standing)
		if err != nil {
			return o, err
		}
		o.Facts, data["draft"] = append(o.Facts, facts...), file
	}
	if o.Data, err = json.Marshal(data); err != nil {
		return o, err
	}
	return w.Conclude(o)
}

func ofType(findings []journal.Finding, kind string) (found []journal.Finding) {
	for _, f := range findings {
		if f.Type == kind {
			found = append(found, f)
		}
	}
	return found
}
