package report

import (
	"cmp"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

// Findings are what a playbook has found so far, or left unmended.
func (r Run) Findings() []journal.Finding {
	switch {
	case r.Outcome() != nil:
		return r.Outcome().Findings
	case r.Terms.HasSteps():
		standing, _ := journal.Sift(r.Inquiry.Findings)
		return standing
	case r.Finish != nil:
		return r.Finish.Left
	}
	return nil
}

// Unconfirmed are what an inquiry's agents claimed, and its checks did not bear out.
func (r Run) Unconfirmed() []journal.Finding {
	if o := r.Outcome(); o != nil {
		return o.Unconfirmed
	}
	_, others := journal.Sift(r.Inquiry.Findings)
	return others
}

// Coverage is an inquiry's checklist.
func (r Run) Coverage() []journal.Item {
	if o := r.Outcome(); o != nil {
		return o.Coverage
	}
	return r.Inquiry.Coverage
}

// Advice is what a stuck loop has found on the web.
func (r Run) Advice() []journal.Finding {
	if r.Terms.HasSteps() {
		return nil
	}
	standing, _ := journal.Sift(r.Inquiry.Findings)
	return standing
}

// The details of a finding that a report sets apart from the rest.
const (
	Tier   = "Tier"   // of an idea
	Output = "Output" // of a reproduction
)

// Label is the one or two words by which to weigh a finding.
func Label(f journal.Finding) string {
	switch {
	case !f.Stands() || f.Status == journal.Assumed:
		return f.Status
	case f.Type == "idea":
		return f.Detail(Tier)
	case f.Confidence != "" && !slices.ContainsFunc(f.Sources, func(s journal.Source) bool { return !s.Stale }):
		return f.Confidence + " confidence, stale"
	case f.Confidence != "":
		return f.Confidence + " confidence"
	case f.Type == "constraint" || f.Type == "conflict" || f.Type == "answer":
		return f.Type
	case f.Type == "gap":
		return f.Severity + " gap"
	}
	return f.Severity
}

func (r Run) listFindings(most int) string {
	var lines []string
	all := r.Findings()
	for i, f := range all {
		if i == most {
			lines = append(lines, fmt.Sprintf("and %d more", len(all)-most))
			break
		}
		if line := text.Clip(f.FileLine+" "+f.Summary, 500); f.Status != "" {
			lines = append(lines, fmt.Sprintf("%s (%s) %s", text.Line(f.ID), Label(f), line))
		} else if f.Type != "blocker" { // which is among the facts
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// leading lists an inquiry's first findings, for the top of a report that goes on to give each in full.
func (r Run) leading() string {
	if all := r.Findings(); len(all) < 2 || all[0].Status == "" {
		return ""
	}
	return r.listFindings(8)
}

// Progress says in a line how far an inquiry has come.
func Progress(t journal.Tally) string {
	standing, others := journal.Sift(t.Findings)
	return strings.TrimSuffix(fmt.Sprintf("%s so far, and %d not confirmed; %s", text.Count(len(standing), "finding"), len(others), describeCoverage(t.Coverage)), "; ")
}

func describeCoverage(items []journal.Item) string {
	if len(items) == 0 {
		return ""
	}
	var missed []string
	for _, item := range items {
		if item.Looks == 0 {
			missed = append(missed, text.Line(item.Name))
		}
	}
	s := fmt.Sprintf("%d of %s looked at", len(items)-len(missed), text.Count(len(items), "item"))
	if missed != nil {
		s += "; not " + text.List(missed, 6)
	}
	return s
}

// listed gives an inquiry's findings with their evidence, and any others a line each.
func listed(b *strings.Builder, title string, all []journal.Finding) {
	if len(all) > 0 {
		fmt.Fprintf(b, "\n## %s\n\n", title)
	}
	for i, f := range all {
		switch {
		case f.Status != "":
			inFull(b, f)
		case i >= mostListed:
			fmt.Fprintf(b, "\n%s has the other %d.\n", handoffFile, len(all)-i)
			return
		default:
			fmt.Fprintf(b, "- **%s:** %s\n", text.Markdown(f.Severity), text.Markdown(f.FileLine+" "+f.Summary))
		}
	}
}

func inFull(b *strings.Builder, f journal.Finding) {
	fmt.Fprintf(b, "### %s (%s): %s\n\n", text.Markdown(f.ID), text.Markdown(Label(f)), text.Markdown(f.Summary))
	if f.Quote != "" {
		fmt.Fprintf(b, "At %s:\n\n%s\n", text.Markdown(f.FileLine), text.Fence(f.Quote))
	}
	var printed string
	for _, d := range f.Details {
		if d[0] == Output {
			printed = "It printed:\n\n" + text.Fence(d[1]) + "\n"
		} else {
			fact(b, d[0], text.Line(d[1]))
		}
	}
	fact(b, "Under", strings.Join(f.Tags, "; "))
	fact(b, "How it was checked", strings.Join(f.Checks, " "))
	b.WriteString(Sources(f.Sources) + "\n")
	if f.Reproduction != "" {
		b.WriteString("Its reproduction:\n\n" + text.Fence(text.Visible(f.Reproduction)) + "\n")
	}
	for _, file := range f.Files {
		fmt.Fprintf(b, "<details><summary>%s</summary>\n\n%s\n</details>\n\n", html.EscapeString(text.Line(file.Path)), text.Fence(text.Visible(file.Text)))
	}
	b.WriteString(printed)
}

var inLink = strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E", " ", "%20", `\`, "%5C", "`", "%60", `"`, "%22")

// Sources is a Markdown list of them, each with its date and its quote.
func Sources(sources []journal.Source) string {
	var b strings.Builder
	for _, s := range sources {
		name := text.Markdown(cmp.Or(s.Title, s.Site))
		if u, err := url.Parse(s.URL); err == nil && (u.Scheme == "http" || u.Scheme == "https") {
			name = fmt.Sprintf("[%s](%s)", name, inLink.Replace(u.String()))
		}
		fmt.Fprintf(&b, "- %s (%s; %s): “%s”\n", name, text.Markdown(s.Site), text.Markdown(s.Dated()), text.Markdown(s.Quote))
	}
	return b.String()
}

// inquiry adds what was not confirmed, and the checklist.
func (r Run) inquiry(b *strings.Builder) {
	listed(b, "Not confirmed", r.Unconfirmed())
	if len(r.Coverage()) > 0 {
		b.WriteString("\n## Coverage\n\n| Item | Looks | Findings | |\n|---|--:|--:|---|\n")
	}
	for _, item := range r.Coverage() {
		state := ""
		if item.Closed {
			state = "closed"
		} else if item.Looks == 0 {
			state = "not looked at"
		}
		fmt.Fprintf(b, "| %s | %d | %d | %s |\n", text.Markdown(item.Name), item.Looks, item.Found, state)
	}
}
