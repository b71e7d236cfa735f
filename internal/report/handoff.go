package report

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"time"

	"autoresearch/internal/journal"
)

// A Handoff is a run's result, for whatever works on it next.
type Handoff struct {
	Version     string            `json:"version"`
	Source      string            `json:"source"`
	Timestamp   time.Time         `json:"timestamp"`
	Status      string            `json:"status"`
	ResultsTSV  string            `json:"results_tsv"`
	Config      map[string]any    `json:"config"`
	Findings    []journal.Finding `json:"findings"`
	Unconfirmed []journal.Finding `json:"unconfirmed,omitempty"`
	Verdict     string            `json:"verdict,omitempty"`
	Commit      string            `json:"commit"` // the result
	Claim       *journal.Claim    `json:"claim"`
}

// HandoffFile is where it is written.
func (r Run) HandoffFile() string { return filepath.Join(r.Dir, handoffFile) }

// Handoff is handoff.json.
func (r Run) Handoff() Handoff {
	c := r.Contract
	h := Handoff{
		Version: "1.0.0", Source: r.Terms.Playbook(), Timestamp: r.Updated, Status: journal.Partial, ResultsTSV: filepath.Join(r.Dir, tsvFile),
		Config: map[string]any{
			"goal": c.Goal, "metric": c.Metric.Name, "direction": c.Metric.Direction, "scope": c.Scope, "verify": c.Verify, "guard": append([]string{}, c.Guards...),
		},
		Findings: []journal.Finding{}, Commit: r.Result().Commit,
	}
	if play := r.Terms.Play; play != nil {
		h.Config["flags"], h.Config["commands"] = play.Flags, play.Commands
	}
	if r.Terms.HasSteps() { // its contract has these only for form's sake
		delete(h.Config, "metric")
		delete(h.Config, "direction")
		delete(h.Config, "verify")
		h.Findings, h.Unconfirmed = append(h.Findings, r.Findings()...), r.Unconfirmed()
	}
	switch o := r.Outcome(); {
	case o != nil:
		h.Status, h.Verdict = o.Status, o.Verdict
		maps.Copy(h.Config, o.Config)
	case r.Finish != nil && r.Terms.HasSteps() && r.Stop.Reason != journal.StopStopped:
	case r.Finish != nil:
		h.Claim, h.Status = r.Finish.Claim, journal.Bounded
		if status, ok := map[string]string{journal.StopTarget: journal.Converged, journal.StopStalled: journal.Saturated, journal.StopStopped: journal.UserInterrupt}[r.Stop.Reason]; ok {
			h.Status = status
		}
	case r.Pause != nil && r.Pause.Error != "":
		h.Status = journal.Failed
	case r.Pause != nil:
		h.Status = journal.UserInterrupt
	}
	for _, it := range r.Kept {
		f := journal.Finding{ID: fmt.Sprint("keep-", it.N), Type: "improvement", Severity: "info", Summary: cmp.Or(it.Hypothesis(), fmt.Sprint("iteration ", it.N))}
		if changed := it.Judged.Changed; len(changed) > 0 {
			f.FileLine = changed[0]
		}
		h.Findings = append(h.Findings, f)
	}
	if r.Finish != nil {
		h.Findings = append(h.Findings, r.Finish.Left...)
	}
	for i, caution := range r.Cautions() {
		h.Findings = append(h.Findings, journal.Finding{ID: fmt.Sprint("caution-", i+1), Type: "caution", Severity: "medium", Summary: caution})
	}
	return h
}
