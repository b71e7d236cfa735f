package security

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/brief"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/prompt"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
)

type threatModel struct {
	System     string   `json:"system" jsonschema:"What it is, who uses it and where it runs, in two sentences"`
	Assets     []string `json:"assets" jsonschema:"What an attacker would want"`
	Boundaries []string `json:"boundaries" jsonschema:"Where data or control passes from someone who is not trusted"`
	Files      []string `json:"files" jsonschema:"The paths of the files that most need a review, the gravest first"`
}

func (m threatModel) facts() [][2]string {
	list := func(items []string) string { return text.Clip(strings.Join(items, "; "), 600) }
	return [][2]string{{"Assets", list(m.Assets)}, {"Boundaries", list(m.Boundaries)}}
}

func (m threatModel) String() string {
	if m.System == "" {
		return ""
	}
	return fmt.Sprintf("%s\nAssets: %s\nBoundaries: %s", text.Head(m.System, 600), m.facts()[0][1], m.facts()[1][1])
}

// modelThreats decides what is read first. The review can do without.
func (r *review) modelThreats(ctx context.Context) error {
	m, err := inquiry.Ask[threatModel](ctx, r.Inquiry, inquiry.Call{
		Key: "threats", Title: "Model the threats", Question: loop.Question{Role: "modeller"},
		Data: prompt.Data{"Focus": r.flags.One("goal"), "Outline": r.Code.Outline(), "Code": r.Code.Show(r.Code.Pieces[0])},
	})
	if m != nil {
		r.model = *m
		r.Code.Pack(inquiry.Few(m.Files, 100))
	}
	return err
}

// A look is a piece from a viewpoint.
type look struct{ piece, viewpoint int }

// plan gives each piece to all four viewpoints, and only then goes back to where they found something.
func (r *review) plan(context.Context) (visits []inquiry.Visit, _ error) {
	rejected := r.Count(journal.Rejected) // a citation that was only misplaced gets a second chance
	for _, again := range []bool{false, true} {
		for piece := range r.Code.Pieces {
			for i, v := range viewpoints {
				at := look{piece, i}
				if quiet, seen := r.looked[at]; seen == again && !quiet {
					visits = append(visits, inquiry.Visit{
						Items: v.Items.Names(), After: func(fresh int) { r.looked[at] = fresh == 0 && (again || r.Count(journal.Rejected) == rejected) },
						Ask: func(ctx context.Context) ([]inquiry.Lead, bool, error) { return r.audit(ctx, at) },
					})
				}
			}
			if visits != nil {
				return visits, nil
			}
		}
	}
	return nil, nil
}

type flaw struct {
	Summary  string `json:"summary" jsonschema:"One sentence: who can do what, and by what fault"`
	Severity string `json:"severity" enum:"critical high medium low"`
	OWASP    string `json:"owasp" enum:"A01 A02 A03 A04 A05 A06 A07 A08 A09 A10"`
	STRIDE   string `json:"stride" enum:"spoofing tampering repudiation information denial elevation"`
	CWE      int    `json:"cwe,omitempty" jsonschema:"The number of its weakness, such as 89"`
	inquiry.Citation
	Attack string `json:"attack" jsonschema:"How the attacker's input gets from where it enters to the cited line, and what it does there"`
	Remedy string `json:"remedy"`
	Secret bool   `json:"secret,omitempty" jsonschema:"True if the flaw is a secret that stands in the quoted code"`
}

type audit struct {
	Flaws []flaw `json:"flaws"`
}

const mostFlaws = 15 // in an answer

func (r *review) audit(ctx context.Context, at look) (leads []inquiry.Lead, _ bool, _ error) {
	v, piece := viewpoints[at.viewpoint], r.Code.Pieces[at.piece]
	a, err := inquiry.AskFor(ctx, r.Inquiry, inquiry.Call{
		Key: r.Key(fmt.Sprint("audit-", at.viewpoint+1)), Title: fmt.Sprintf("Review piece %d of %d as %s", at.piece+1, len(r.Code.Pieces), v.Name),
		Question: loop.Question{Role: "auditor", Unkept: true},
		Data: prompt.Data{
			"Viewpoint": v, "Focus": r.flags.One("goal"), "Model": r.model.String(), "Known": inquiry.Known(r.Findings), "Code": r.Code.Show(piece), "Most": mostFlaws,
		},
	}, r.masked)
	if a == nil {
		return nil, false, err
	}
	piece.Give()
	for _, found := range a.Flaws {
		f := journal.Finding{
			Type: "vulnerability", Severity: found.Severity, Summary: found.Summary, Tags: tags(found.OWASP, found.STRIDE),
			Details: [][2]string{{"Attack", found.Attack}, {"Remedy", found.Remedy}},
		}
		if found.CWE > 0 {
			f.Details = append(f.Details, [2]string{weakness, fmt.Sprint("CWE-", found.CWE)})
		}
		if !r.Code.Cite(&f, found.Citation) || r.covers(inquiry.CitationOf(f).File) {
			leads = append(leads, inquiry.Lead{Finding: f, Check: r.refute})
		}
	}
	return leads, true, nil
}

const weakness = "Weakness"

// masked takes the secrets that an agent has copied out of its answer, before that is stored.
func (r *review) masked(a audit, _ loop.Answer) audit {
	a.Flaws = inquiry.Few(a.Flaws, mostFlaws)
	var pairs []string
	for _, f := range a.Flaws {
		if isSecret := f.Secret || slices.Contains([]int{259, 321, 798}, f.CWE); isSecret && !strings.Contains(f.Quote, screen.Mark) {
			for _, secret := range screen.Given(f.Quote) {
				r.Secrets.Learn(secret)
				pairs = append(pairs, secret, screen.Mark)
			}
		}
	}
	mask := strings.NewReplacer(pairs...)
	for i := range a.Flaws {
		f := &a.Flaws[i]
		for _, field := range []*string{&f.Summary, &f.Quote, &f.Attack, &f.Remedy} {
			*field = screen.Mask(mask.Replace(*field))
		}
	}
	return a
}

// gravestFirst has a flaw that several reviewers bring be known by its worst harm.
func gravestFirst(_ context.Context, leads []inquiry.Lead) ([]inquiry.Lead, error) {
	slices.SortStableFunc(leads, func(a, b inquiry.Lead) int { return a.Rank() - b.Rank() })
	return leads, nil
}

// same is true of one weakness at one place. Two lines may well have flaws that are worded alike.
func same(lead, had journal.Finding) bool {
	if !inquiry.CitationOf(lead).Overlaps(inquiry.CitationOf(had)) {
		return false
	}
	if cwe := lead.Detail(weakness); cwe != "" && had.Detail(weakness) != "" {
		return cwe == had.Detail(weakness) || inquiry.Alike(lead.Summary, had.Summary)
	}
	return lead.Tags[0] == had.Tags[0] || inquiry.Alike(lead.Summary, had.Summary)
}

type refutation struct {
	Reason   string `json:"reason" jsonschema:"What you found on the path from the attacker to the cited line, with files and lines"`
	Stands   bool   `json:"stands"`
	Severity string `json:"severity,omitempty" enum:"critical high medium low" jsonschema:"If it stands, the severity that it deserves"`
	SameAs   string `json:"same_as,omitempty" jsonschema:"The id of a listed finding, if one and the same edit would mend both"`
}

// refute has a second agent, which sees none of the first one's work but the claim, try to show that it is false.
func (r *review) refute(ctx context.Context, f *journal.Finding) error {
	said, err := inquiry.Ask[refutation](ctx, r.Inquiry, inquiry.Call{
		Key: "refute-" + f.ID, Title: "Try to refute " + f.ID, Question: loop.Question{Role: "refuter"},
		Data: prompt.Data{"Finding": brief.Finding(*f), "Model": r.model.String(), "Others": inquiry.Known(r.Confirmed()), "Code": r.Code.Around(f.FileLine)},
	})
	if said == nil {
		inquiry.Rule(f, journal.Unverified, "The second agent gave no answer.")
		return err
	}
	switch other, known := r.Find(said.SameAs); {
	case !said.Stands:
		inquiry.Rule(f, journal.Refuted, "A second agent refuted it: %s", said.Reason)
	case known && other.Rank() <= (journal.Finding{Severity: cmp.Or(said.Severity, f.Severity)}).Rank(): // the graver of the two is never dropped
		f.Status = inquiry.Duplicate
	default:
		if inquiry.Rule(f, journal.Confirmed, "A second agent tried to refute it, and could not: %s", said.Reason); said.Severity != "" && said.Severity != f.Severity {
			inquiry.Rule(f, journal.Confirmed, "It rated it %s, where the first said %s.", said.Severity, f.Severity)
			f.Severity = said.Severity
		}
	}
	return nil
}
