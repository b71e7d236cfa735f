package predict

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/playbook/inquiry"
)

// An opinion is a reviewer's latest on a risk.
type opinion struct {
	Reason     string `json:"reason" jsonschema:"What you found when you checked it, with files and lines"`
	Holds      bool   `json:"holds"`
	Severity   string `json:"severity" enum:"critical high medium low" jsonschema:"What it deserves, if it holds"`
	Confidence string `json:"confidence" enum:"high medium low"`
	SameAs     string `json:"same_as,omitempty" jsonschema:"The id of a risk further up, if one and the same edit would mend both"`
}

// A debate is a risk as it was raised, and what each seat says of it.
type debate struct {
	raised   journal.Finding
	opinions map[int]opinion
}

func (r *review) hear(f journal.Finding, seat int, o opinion) {
	if r.debates[f.ID] == nil {
		r.debates[f.ID] = &debate{f, map[int]opinion{}}
	}
	d := r.debates[f.ID]
	if was, spoke := d.opinions[seat]; !spoke || was.Holds != o.Holds || o.Holds && was.Severity != o.Severity {
		r.moved = r.Round
	}
	o.SameAs = strings.ToUpper(strings.TrimSpace(o.SameAs))
	d.opinions[seat] = o
}

// side returns the seats that hold the risk, or that dispute it.
func (d *debate) side(holds bool) []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.opinions)), func(seat int) bool { return d.opinions[seat].Holds != holds })
}

func (r *review) names(seats []int) string {
	var names []string
	for _, seat := range seats {
		names = append(names, r.reviewers[seat][0])
	}
	return strings.Join(names, ", ")
}

var (
	weights     = map[string]float64{"critical": 4, "high": 3, "medium": 2, "low": 1}
	confidences = map[string]float64{"high": 1, "medium": 0.6, "low": 0.3}
)

type score struct {
	severity    string  // the median of those who hold it, and of two the graver
	confidence  float64 // their mean
	holders, of int
}

func (s score) value() float64 {
	return weights[s.severity] * s.confidence * float64(s.holders) / float64(max(1, s.of))
}

func (r *review) score(id string) score {
	d := r.debates[id]
	if d == nil {
		return score{}
	}
	holders := d.side(true)
	s := score{severity: d.raised.Severity, holders: len(holders), of: len(r.reviewed)}
	var ranks []int
	for _, seat := range holders {
		ranks = append(ranks, slices.Index(journal.Severities, d.opinions[seat].Severity))
		s.confidence += confidences[d.opinions[seat].Confidence] / float64(len(holders))
	}
	if slices.Sort(ranks); ranks != nil {
		s.severity = journal.Severities[ranks[(len(ranks)-1)/2]]
	}
	return s
}

// rank derives each risk anew from the opinions on it.
func (r *review) rank() {
	for i, now := range r.Findings {
		d := r.debates[now.ID]
		if d == nil {
			continue
		}
		f, s, against := d.raised, r.score(now.ID), d.side(false)
		f.Severity, f.Tags = s.severity, now.Tags
		f.Details = append(slices.Clip(f.Details), [2]string{"Score", fmt.Sprintf("%.2f = severity %g × confidence %.2f × agreement %d/%d", s.value(), weights[s.severity], s.confidence, s.holders, s.of)})
		for _, seat := range d.side(true) {
			f.Details = append(f.Details, [2]string{"Held by " + r.reviewers[seat][0], d.opinions[seat].Reason})
		}
		for _, seat := range against {
			f.Details = append(f.Details, [2]string{"Disputed by " + r.reviewers[seat][0], d.opinions[seat].Reason})
		}
		if 2*len(against) > s.of || s.holders == 0 {
			inquiry.Rule(&f, journal.Refuted, "Of %d reviewers, %d dispute it and %d hold it.", s.of, len(against), s.holders)
		} else if r.repeats(f, r.Findings[:i]) {
			f.Status = inquiry.Duplicate
		}
		r.Findings[i] = r.Tidy(f)
	}
}

// repeats reports whether most reviewers take a risk for an earlier one that stands. The graver, or the better founded, is never dropped.
func (r *review) repeats(f journal.Finding, earlier []journal.Finding) bool {
	return slices.ContainsFunc(earlier, func(other journal.Finding) bool {
		n := 0
		for _, o := range r.debates[f.ID].opinions {
			if o.SameAs == other.ID {
				n++
			}
		}
		return 2*n > len(r.reviewed) && other.Rank() <= f.Rank() && (other.Status == journal.Confirmed || other.Status == f.Status)
	})
}
