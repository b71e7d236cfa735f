package improve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/prompt"
	"autoresearch/internal/refuse"
	"autoresearch/internal/report"
)

const (
	ideaType  = "idea"
	tier      = report.Tier
	restsOn   = "Rests on"
	mustHave  = "must-have"
	mostIdeas = 12
)

var severities = map[string]string{mustHave: "high", "nice": "medium", "moonshot": "low"}

type idea struct {
	Title  string   `json:"title" jsonschema:"What to build, in one sentence"`
	Tier   string   `json:"tier" enum:"must-have nice moonshot"`
	Why    string   `json:"why" jsonschema:"How the claims lead to it, with no facts but theirs"`
	Claims []string `json:"claims" jsonschema:"The ids of the claims that it rests on"`
}

// rank returns the ideas that rest on confirmed claims: by their tier, and then by how many sites bear them out.
func (w *improving) rank(ctx context.Context) ([]journal.Finding, error) {
	claims := w.Confirmed()
	if len(claims) == 0 || w.Halted() {
		return nil, nil
	}
	a, err := inquiry.Ask[struct {
		Ideas []idea `json:"ideas"`
	}](ctx, w.Inquiry, inquiry.Call{
		Key: "ideas", Title: "Draw ideas from the claims", Question: loop.Question{Role: "strategist", Bare: true},
		Data: prompt.Data{"Topic": w.Topic, "Product": w.product, "Claims": evidence(claims), "Most": mostIdeas},
	})
	if a == nil {
		return nil, err
	}
	var leads []inquiry.Lead
	for _, idea := range inquiry.Few(a.Ideas, mostIdeas) {
		f := w.weigh(idea)
		f.ID = fmt.Sprint("IDEA-", len(leads)+1)
		if !slices.ContainsFunc(leads, func(l inquiry.Lead) bool { return l.Stands() && inquiry.Alike(l.Summary, f.Summary) }) {
			leads = append(leads, inquiry.Lead{Finding: f})
		}
	}
	before := slices.Clone(w.Findings)
	if _, err := w.Settle(ctx, leads); err != nil {
		return nil, err
	}
	ideas, _ := journal.Sift(w.Findings[len(before):])
	return ideas, w.Record("ranking", "Rank the ideas", before, 0)
}

func (w *improving) weigh(i idea) journal.Finding {
	f := journal.Finding{Type: ideaType, Severity: severities[i.Tier], Summary: i.Title, Advice: true}
	var held, void []string
	for _, id := range inquiry.Few(i.Claims, 10) {
		if c, ok := w.Find(id); !ok {
			void = append(void, id)
		} else if !slices.Contains(held, c.ID) {
			f, held = inquiry.Join(f, journal.Finding{Sources: c.Sources}), append(held, c.ID)
		}
	}
	if held == nil {
		inquiry.Rule(&f, journal.Unverified, "It rests on no claim that was confirmed.")
	} else {
		inquiry.Rule(&f, journal.Confirmed, "It rests on confirmed claims, whose quotes the program found on their pages. The idea itself is the agent's.")
	}
	if held != nil && void != nil {
		inquiry.Rule(&f, f.Status, "It also cited %s, which is no such claim.", strings.Join(void, ", "))
	}
	f.Details = [][2]string{{tier, i.Tier}, {"Why", i.Why}, {restsOn, strings.Join(held, ", ")}}
	return f
}

func evidence(claims []journal.Finding) string {
	claims, _ = journal.Sift(claims)
	var b strings.Builder
	for _, c := range inquiry.Few(claims, 80) {
		fmt.Fprintf(&b, "%s (%s; confidence %s; %s) %s\n", c.ID, strings.Join(c.Tags, ", "), c.Confidence, c.Sources[0].Dated(), c.Summary)
	}
	return b.String()
}

// choose returns the ideas that the user's words name.
func choose(said string, ideas []journal.Finding) (chosen []journal.Finding, err error) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(cmp.Or(said, mustHave)), func(r rune) bool { return r == ',' || r == ' ' }) {
		rank, _ := strconv.Atoi(strings.TrimSuffix(word, "."))
		if rank < 1 && word != "all" && word != "none" && severities[word] == "" {
			return nil, refuse.Errorf("--choose: %q is no rank, and none of must-have, nice, moonshot, all, none", word)
		}
		for i, f := range ideas {
			if (word == "all" || rank == i+1 || word == f.Detail(tier)) && !slices.ContainsFunc(chosen, func(had journal.Finding) bool { return had.ID == f.ID }) {
				chosen = append(chosen, f)
			}
		}
	}
	return chosen, nil
}
