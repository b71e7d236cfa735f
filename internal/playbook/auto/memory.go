package auto

import (
	"fmt"
	"slices"

	"autoresearch/internal/intent"
	"autoresearch/internal/journal"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/inquiry"
)

// A memory is what one of the orchestrator's runs leaves for the next, as the result of its last step.
type memory struct {
	State State
	Move  Move // that it chose

	Reproductions []journal.Finding // that have to pass
	Open          []journal.Finding // to be mended, and shown by no command
	Requirements  []journal.Finding
	Advice        []journal.Finding // of the last hop
	Revised       bool              // the requirements have been, since the goal was given

	Origin         journal.Version
	Measured       measurement
	SeenFailing    bool
	Gain           *journal.Claim  // the latest that was confirmed
	Checked        journal.Version // up to which high-impact changes have been
	Reviewed       string          // the files that security last saw
	Stable         string          // and that regression last passed
	Probed         []string        // files that have been tried for a gap in the tests
	Gaps, Untested []string        // that debug is still to be told of, and that it has been
	Analysis       string          // of the last run
	Impact         string          // why the change is high-impact
	Trouble        string          // why the last hop failed
}

const decideStep = "decide"

// The past is what a chain holds for the orchestrator.
type past struct {
	memory
	predicate predicate
	hop       *journal.State // the last link, nil if that was none
}

func recall(project string, chain journal.Chain) (p past, err error) {
	last, err := playbook.Latest(project, chain, journal.Auto)
	if last == nil {
		return p, err
	}
	p.predicate = pinned(last.Terms)
	if step := last.Step(decideStep); step != nil {
		if err := last.Load(step, &p.memory); err != nil {
			return p, err
		}
	}
	if link := chain.Links[len(chain.Links)-1]; link.Playbook != journal.Auto {
		p.hop, err = journal.Read(journal.RunFolder(project, link.Run))
	}
	return p, err
}

// planned returns the outcome of the last hop, if that has made a predicate.
func (p past) planned() *journal.Outcome {
	if p.hop == nil || p.Move.Hop != plan || p.predicate.Archetype == intent.Explore {
		return nil
	}
	if o := p.hop.Outcome(); o != nil && o.Status == journal.Complete {
		return o
	}
	return nil
}

// take files the findings that a hop has handed over, and reports whether any is grave.
func (m *memory) take(hop string, findings []journal.Finding) (grave bool) {
	if hop == fix {
		m.Open = nil
	}
	m.Open = slices.DeleteFunc(m.Open, func(f journal.Finding) bool { return hop == security && f.Type == "vulnerability" })
	if m.Advice = nil; hop == probe {
		m.Requirements = nil
	}
	for _, f := range findings {
		f.Advice = f.Advice || m.State.Archetype == intent.Explore // which is to change nothing
		stillFails := hop == fix && f.Reproduction != ""
		switch grave = grave || stillFails || !f.Advice && (f.Severity == "critical" || f.Severity == "high"); {
		case f.Type == "constraint":
			m.Requirements = append(m.Requirements, f)
		case f.Advice:
			m.Advice = append(m.Advice, f)
		case f.Type == "failure", f.Type == "feature": // the predicate has those
		case slices.ContainsFunc(slices.Concat(m.Reproductions, m.Open), func(had journal.Finding) bool { return had.Summary == f.Summary && had.FileLine == f.FileLine }):
		case hop == debug:
			m.Reproductions = append(m.Reproductions, m.named(f))
		default:
			m.Open = append(m.Open, m.named(f))
		}
	}
	return grave
}

// named keeps the ids of two runs of one playbook apart.
func (m *memory) named(f journal.Finding) journal.Finding {
	if slices.ContainsFunc(slices.Concat(m.Reproductions, m.Open), func(had journal.Finding) bool { return had.ID == f.ID }) {
		f.ID = fmt.Sprint(f.ID, ".", m.State.Cycles+1)
	}
	return f
}

// handOn returns what the next hop starts from.
func (m *memory) handOn(p predicate) (findings []journal.Finding) {
	const most = 60
	for _, f := range slices.Concat(p.reproductions(m), m.Open, inquiry.Few(m.Requirements, most), inquiry.Few(m.Advice, most), m.Measured.Failures) {
		if !slices.ContainsFunc(findings, func(had journal.Finding) bool { return had.ID == f.ID }) {
			findings = append(findings, f)
		}
	}
	return findings
}

func (p predicate) reproductions(m *memory) []journal.Finding {
	if p.Acceptance == nil {
		return m.Reproductions
	}
	return append([]journal.Finding{*p.Acceptance}, m.Reproductions...)
}
