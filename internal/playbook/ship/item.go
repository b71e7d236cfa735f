package ship

import (
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
)

// An item is one thing that must hold, or that a person should know.
type item struct{ Status, Text string }

func (it item) failed() bool { return it.Status == journal.StepFailed }

func (it item) String() string {
	return map[string]string{journal.StepOK: "✓ ", journal.StepWarned: "! ", journal.StepFailed: "✗ ", journal.StepSkipped: "– "}[it.Status] + it.Text
}

// note lists items under a phase, and holds the shipment if one has failed.
func (s *shipping) note(phase string, items []item) error {
	var lines, failed []string
	for _, it := range items {
		if lines = append(lines, it.String()); it.failed() {
			failed = append(failed, it.Text)
			id := fmt.Sprint("ship-", len(s.outcome.Findings)+1)
			s.outcome.Findings = append(s.outcome.Findings, journal.Finding{ID: id, Type: "blocker", Severity: "high", Summary: it.Text})
		}
	}
	if s.fact(phase, strings.Join(lines, "\n")); failed == nil {
		return nil
	}
	s.outcome.SaysNo = true
	if s.Undoes != "" {
		return &errHeld{journal.Partial, "Not undone: " + strings.Join(failed, "; ")}
	}
	return &errHeld{journal.Partial, "Not shipped: " + strings.Join(failed, "; ")}
}

// must is an item that fails unless ok.
func must(ok bool, yes, no string) item {
	if ok {
		return item{journal.StepOK, yes}
	}
	return item{journal.StepFailed, no}
}

// items is a step that comes to some, and has the status of the worst.
func (s *shipping) items(key, title string, find func(*journal.Step) ([]item, error)) ([]item, error) {
	return loop.Step(s.Stage, key, title, func(step *journal.Step) ([]item, error) {
		found, err := find(step)
		for _, status := range []string{journal.StepWarned, journal.StepFailed} {
			if i := slices.IndexFunc(found, func(it item) bool { return it.Status == status }); i >= 0 {
				step.Status, step.Detail = status, found[i].Text
			}
		}
		return found, err
	})
}
