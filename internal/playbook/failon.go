package playbook

import (
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
)

// FailOn makes a gate of a playbook that has findings.
var FailOn = Flag{Name: "fail-on", Usage: "exit with 3 if a confirmed finding has this `severity` or a worse: critical, high, medium or low"}

func threshold(flags journal.Flags) int {
	return slices.Index(journal.Severities[:len(journal.Severities)-1], strings.ToLower(flags.One(FailOn.Name)))
}

// VetFailOn refuses a value that is no severity.
func VetFailOn(flags journal.Flags) error {
	if given := flags.One(FailOn.Name); given != "" && threshold(flags) < 0 {
		return refuse.Errorf("--fail-on: %q is none of critical, high, medium, low", given)
	}
	return nil
}

// Fails reports whether the gate says no.
func Fails(flags journal.Flags, findings []journal.Finding) bool {
	return slices.ContainsFunc(findings, func(f journal.Finding) bool { return f.Status == journal.Confirmed && f.Rank() <= threshold(flags) })
}
