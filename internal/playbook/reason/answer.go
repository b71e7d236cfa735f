package reason

import (
	"fmt"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/text"
)

// An answer has the same form whoever gave it, so that the form tells a judge nothing.
type answer struct {
	Points     []string    `json:"points" jsonschema:"The argument, and what to do: up to eight paragraphs of under 150 words"`
	Risks      string      `json:"risks,omitempty" jsonschema:"What it costs, and what would show it to be wrong"`
	Objections []objection `json:"objections,omitempty" jsonschema:"Concrete faults of the project's code as it is now"`
	Gist       string      `json:"gist" jsonschema:"The answer itself, in one or two sentences"`
}

type objection struct {
	Summary  string `json:"summary" jsonschema:"One sentence: what goes wrong, and when"`
	Severity string `json:"severity" enum:"critical high medium low"`
	inquiry.Citation
	Remedy string `json:"remedy,omitempty"`
}

const mostPoints, mostObjections = 8, 8

func (a *answer) details() (details [][2]string) {
	for i, point := range inquiry.Few(a.Points, mostPoints) {
		details = append(details, [2]string{fmt.Sprint("Point ", i+1), point})
	}
	return append(details, [2]string{"Risks", a.Risks})
}

func (c *contest) objections(a *answer) (leads []inquiry.Lead) {
	for _, o := range inquiry.Few(a.Objections, mostObjections) {
		f := journal.Finding{Type: "objection", Severity: o.Severity, Summary: o.Summary, Details: [][2]string{{"Remedy", o.Remedy}}}
		if c.Code.Cite(&f, o.Citation) {
			f.Status = journal.Confirmed
		}
		leads = append(leads, inquiry.Lead{Finding: f})
	}
	return leads
}

// show is an answer as the report would have it, with what the program found of each quote.
func (c *contest) show(a *answer) string {
	f := c.Tidy(journal.Finding{Summary: a.Gist, Details: a.details()})
	parts := []string{f.Summary}
	for _, d := range f.Details {
		parts = append(parts, d[0]+": "+d[1])
	}
	for _, lead := range c.objections(a) {
		o := c.Tidy(lead.Finding)
		parts = append(parts, fmt.Sprintf("Objection (%s): %s\n%s\n[Checked: %s]", o.Severity, o.Summary, text.Head(o.Quote, 400), strings.Join(o.Checks, " ")))
	}
	return text.Head(strings.Join(parts, "\n\n"), c.Room(48_000)/3)
}
