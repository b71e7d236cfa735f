package playbook

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/refuse"
	"autoresearch/internal/report"
	"autoresearch/internal/text"
)

// Actionable leaves out the findings that only inform.
func Actionable(findings []journal.Finding) []journal.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f journal.Finding) bool { return f.Severity == "info" || f.Type == "caution" || !f.Stands() })
}

// readHandoff reads a handoff.json, which anyone may have written or edited.
func readHandoff(path string) (h report.Handoff, err error) {
	lenient := struct {
		*report.Handoff
		Timestamp any `json:"timestamp"` // nothing depends on it, and other tools spell it their own way
	}{Handoff: &h}
	if err := contract.ReadJSON(path, filepath.Base(path), &lenient); err != nil {
		return h, errors.New(err.Error()) // no refusal of the user's, in a chain
	}
	statuses := []string{journal.Complete, journal.Converged, journal.Saturated, journal.Bounded, journal.Partial, journal.UserInterrupt, journal.DryRun, journal.Rollback, journal.Failed}
	switch {
	case !strings.HasPrefix(h.Version, "1."):
		return h, fmt.Errorf("its version is %q, and this program reads 1.x", h.Version)
	case !slices.Contains(statuses, h.Status):
		return h, fmt.Errorf("its status %q is none of %s", h.Status, strings.Join(statuses, ", "))
	}
	seen := map[string]bool{}
	for i := range h.Findings {
		f := &h.Findings[i]
		switch f.Severity = strings.ToLower(f.Severity); {
		case f.ID == "" || seen[f.ID] || f.Summary == "":
			return h, fmt.Errorf("finding %d needs a summary, and an id of its own", i+1)
		case !slices.Contains(journal.Severities, f.Severity):
			return h, fmt.Errorf("the severity %q of %s is none of %s", f.Severity, f.ID, strings.Join(journal.Severities, ", "))
		}
		seen[f.ID] = true
	}
	return h, nil
}

func withFindingsIn(file string, findings []journal.Finding) ([]journal.Finding, error) {
	h, err := readHandoff(file)
	if err != nil {
		return nil, refuse.Errorf("--from: %s is no valid handoff: %w", file, err)
	}
	return slices.Concat(findings, slices.DeleteFunc(Actionable(h.Findings), func(f journal.Finding) bool {
		return slices.ContainsFunc(findings, func(had journal.Finding) bool { return had.ID == f.ID })
	})), nil
}

// ToFix is the next step for a playbook whose findings can be mended.
func ToFix(s *loop.Stage, what string) [][2]string {
	return [][2]string{{what, "fix --from " + text.Shell(s.Path("handoff.json")) + journal.Flags{"agent": s.Terms.Play.Flags["agent"]}.Spell()}}
}
