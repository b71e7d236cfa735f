package inquiry

import (
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/text"
)

// Sift returns the findings that stand and the others, each with what matters most first.
func (q *Inquiry) Sift() (standing, others []journal.Finding) {
	return journal.Sift(slices.DeleteFunc(slices.Clone(q.Findings), func(f journal.Finding) bool { return f.Status == Duplicate }))
}

// Count says how many findings have a status.
func (q *Inquiry) Count(status string) (n int) {
	for _, f := range q.Findings {
		if f.Status == status {
			n++
		}
	}
	return n
}

// BySeverity counts findings: "1 critical, 2 low".
func BySeverity(findings []journal.Finding) string {
	var counts []string
	for _, severity := range journal.Severities {
		if n := len(slices.DeleteFunc(slices.Clone(findings), func(f journal.Finding) bool { return f.Severity != severity })); n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", severity))
		}
	}
	return strings.Join(counts, ", ")
}

// Conclude adds to a playbook's own outcome what every inquiry reports. Its results are those of the playbook's Play.
func (q *Inquiry) Conclude(o journal.Outcome) (journal.Outcome, error) {
	o.Findings, o.Unconfirmed = q.Sift()
	o.Status, o.Coverage = q.status, q.coverage()
	switch why := loop.Halted(q.halt); {
	case why == journal.StopStopped:
		o.Status, q.ended = journal.UserInterrupt, "it was told to stop"
	case why != "":
		o.Status, q.ended = journal.Bounded, "it ran out of "+why
	}
	if q.looks == 0 && len(q.Findings) == 0 { // which must not pass for a clean result
		if o.Summary = "Nothing was looked into, so nothing is known"; o.Status != journal.UserInterrupt {
			o.Status = journal.Failed
		}
	}
	ended := fmt.Sprintf("after %s: %s", text.Count(q.Round, "round"), q.ended)
	if q.repeats > 0 {
		ended += "; " + text.Count(q.repeats, "duplicate") + " dropped"
	}
	o.Facts = append(o.Facts, [2]string{"Ended", ended})
	if q.Code != nil {
		facts, err := q.Code.account()
		if err != nil {
			return journal.Outcome{}, err
		}
		o.Facts = append(o.Facts, facts...)
	}
	return o, q.halt
}
