package improve

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"autoresearch/internal/brief"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/prompt"
	"autoresearch/internal/report"
	"autoresearch/internal/text"
)

type prd struct {
	Problem      string   `json:"problem" jsonschema:"Whose it is and what it costs them, with the ids of the claims in parentheses"`
	Solution     string   `json:"solution" jsonschema:"The smallest thing that would solve it"`
	Requirements []string `json:"requirements" jsonschema:"Each so that a test could tell whether it is met"`
	NonGoals     []string `json:"non_goals"`
	Measures     []string `json:"measures" jsonschema:"What to count, to know that it worked"`
	Risks        []string `json:"risks" jsonschema:"Risks, and what the evidence leaves open"`
}

// writePRDs returns the files, also those so far if it fails.
func (w *improving) writePRDs(ctx context.Context, ideas []journal.Finding) (files []string, err error) {
	chosen, err := w.chosen(ctx, ideas)
	if err != nil {
		return nil, err
	}
	for _, idea := range chosen {
		var claims []journal.Finding
		for id := range strings.SplitSeq(idea.Detail(restsOn), ", ") {
			c, _ := w.Find(id) // it is why the idea stands
			claims = append(claims, c)
		}
		doc, err := inquiry.Ask[prd](ctx, w.Inquiry, inquiry.Call{
			Key: "prd-" + idea.ID, Title: "Write the PRD of " + idea.ID, Question: loop.Question{Role: "specifier", Bare: true},
			Data: prompt.Data{"Topic": w.Topic, "Product": w.product, "Idea": brief.Finding(idea), "Claims": evidence(claims)},
		})
		if doc != nil {
			var file string
			file, err = w.Save("prd/"+idea.ID+".md", doc.markdown(idea, w.customer, claims))
			files = append(files, file)
		}
		if err != nil {
			return files, err
		}
	}
	return files, nil
}

func (w *improving) chosen(ctx context.Context, ideas []journal.Finding) ([]journal.Finding, error) {
	said, err := loop.Step(w.Stage, "choose", "Choose the ideas", func(step *journal.Step) (string, error) {
		said := w.play.Flags.One("choose")
		var list strings.Builder
		for i, f := range ideas {
			fmt.Fprintf(&list, "%d. %s (%s; confidence %s)\n", i+1, f.Summary, f.Detail(tier), f.Confidence)
		}
		for asks := said == "" && w.play.Person != nil; asks; {
			said = w.play.Person.Ask(ctx, list.String()+"Which get a PRD? Give their numbers, all or none.", "takes the must-haves")
			_, unclear := choose(said, ideas)
			asks = unclear != nil
		}
		step.Detail = said
		return said, context.Cause(ctx)
	})
	if err != nil {
		return nil, err
	}
	return choose(said, ideas)
}

// markdown has the program write the evidence, so that each claim is there with its source and its date.
func (p prd) markdown(idea journal.Finding, customer string, claims []journal.Finding) []byte {
	b := bytes.NewBufferString("# " + text.Markdown(idea.Summary) + "\n\n")
	fmt.Fprintf(b, "Ranked %s, for %s. Only what is under Evidence has been checked; the rest is an agent's proposal.\n", idea.Detail(tier), text.Markdown(strings.TrimSuffix(customer, ".")))
	fmt.Fprintf(b, "\n## Problem\n\n%s\n\n## Solution\n\n%s\n", text.Markdown(p.Problem), text.Markdown(p.Solution))
	for _, section := range []struct {
		title string
		items []string
	}{{"Requirements", p.Requirements}, {"Not goals", p.NonGoals}, {"Measures of success", p.Measures}, {"Risks and open questions", p.Risks}} {
		fmt.Fprintf(b, "\n## %s\n\n", section.title)
		for _, item := range section.items {
			fmt.Fprintf(b, "- %s\n", text.Markdown(item))
		}
	}
	b.WriteString("\n## Evidence\n")
	for _, c := range claims {
		fmt.Fprintf(b, "\n**%s**, with %s confidence: %s\n\n%s", c.ID, c.Confidence, text.Markdown(c.Summary), report.Sources(c.Sources))
	}
	return b.Bytes()
}
