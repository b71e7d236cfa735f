package journal

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Severities are those of a finding, worst first.
var Severities = []string{"critical", "high", "medium", "low", "info"}

// A Finding is something for the next link, or a person, to act on.
type Finding struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Severity string `json:"severity"`
	FileLine string `json:"file_line"`
	Summary  string `json:"summary"`
	Advice   bool   `json:"advice,omitempty"` // it is to be known, and not to be mended
	// Test names the test that shows it, and Reproduction is a command that fails while it stands.
	Test         string `json:"test,omitempty"`
	Reproduction string `json:"reproduction,omitempty"`
	Files        []File `json:"files,omitempty"` // new ones, which the Reproduction needs

	// What an inquiry adds.
	Status     string      `json:"status,omitempty"`
	Checks     []string    `json:"checks,omitempty"` // how the program came to that status
	Tags       []string    `json:"tags,omitempty"`   // items of the checklist
	Quote      string      `json:"quote,omitempty"`  // the code at FileLine
	Details    [][2]string `json:"details,omitempty"`
	Confidence string      `json:"confidence,omitempty"`
	Sources    []Source    `json:"sources,omitempty"`
}

// A finding's status.
const (
	Confirmed    = "confirmed"    // its evidence holds
	Assumed      = "assumed"      // it has none, and claims none
	Disproven    = "disproven"    // its experiment says no
	Refuted      = "refuted"      // a second agent says no
	Inconclusive = "inconclusive" // its experiment says nothing
	Unverified   = "unverified"   // its evidence could not be found, or checked
	Rejected     = "rejected"     // its evidence is false
	Closed       = "closed"       // it stood once, and no longer does
)

// Stands reports whether a finding is one to go by.
func (f Finding) Stands() bool { return f.Status == "" || f.Status == Confirmed || f.Status == Assumed }

// Detail returns the text that has a label, "" if there is none.
func (f Finding) Detail(label string) string {
	if i := slices.IndexFunc(f.Details, func(d [2]string) bool { return d[0] == label }); i >= 0 {
		return f.Details[i][1]
	}
	return ""
}

// Place returns the two parts of its FileLine, if that has both.
func (f Finding) Place() (file string, line int) {
	i := strings.LastIndexByte(f.FileLine, ':')
	line, _ = strconv.Atoi(f.FileLine[i+1:])
	return f.FileLine[:max(0, i)], line
}

// Rank is lower the worse a finding is.
func (f Finding) Rank() int { return slices.Index(Severities, f.Severity) }

// Sift parts the findings that stand from the others. Each list has what matters most first.
func Sift(findings []Finding) (standing, others []Finding) {
	for _, f := range slices.SortedStableFunc(slices.Values(findings), func(a, b Finding) int {
		return cmp.Or(a.Rank()-b.Rank(), Sites(b.Sources)-Sites(a.Sources))
	}) {
		if f.Stands() {
			standing = append(standing, f)
		} else {
			others = append(others, f)
		}
	}
	return standing, others
}

// A File is one of text, by its path in the project.
type File struct {
	Path       string `json:"path"`
	Text       string `json:"text"`
	Executable bool   `json:"executable,omitempty"`
}

// A Source is a page that was fetched, and words that were found on it.
type Source struct {
	URL       string `json:"url"`
	Site      string `json:"site"`
	Title     string `json:"title,omitempty"`
	Quote     string `json:"quote"`
	Published string `json:"published,omitempty"` // a date, by the page or the search engine
	Fetched   string `json:"fetched"`             // a date, by the clock
	Stale     bool   `json:"stale,omitempty"`
}

// Dated says how old a source is.
func (s Source) Dated() string {
	switch {
	case s.Published == "":
		return "undated, fetched " + s.Fetched
	case s.Stale:
		return "STALE: published " + s.Published + ", fetched " + s.Fetched
	}
	return "published " + s.Published + ", fetched " + s.Fetched
}

// Sites counts the independent ones among sources.
func Sites(sources []Source) int {
	sites := map[string]bool{}
	for _, s := range sources {
		sites[s.Site] = true
	}
	return len(sites)
}

// An Item is one of an inquiry's checklist.
type Item struct {
	Name   string `json:"name"`
	Looks  int    `json:"looks"` // of agents that were given it, and answered
	Found  int    `json:"found"` // findings that stand
	Closed bool   `json:"closed,omitempty"`
}

// A Tally is what an inquiry has after a round. In a step it has only the findings that are new or have changed.
type Tally struct {
	Round    int       `json:"round"`
	Findings []Finding `json:"findings,omitempty"`
	Coverage []Item    `json:"coverage,omitempty"`
}

func (t *Tally) add(more *Tally) {
	t.Round, t.Coverage = more.Round, more.Coverage
	for _, f := range more.Findings {
		if i := slices.IndexFunc(t.Findings, func(had Finding) bool { return had.ID == f.ID }); i >= 0 {
			t.Findings[i] = f
		} else {
			t.Findings = append(t.Findings, f)
		}
	}
}
