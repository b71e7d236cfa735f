package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/proc"
	"autoresearch/internal/text"
)

// stepFacts are what to know of a run that has steps, besides its result and its findings.
func (r Run) stepFacts() (facts [][2]string) {
	if o := r.Outcome(); o != nil {
		facts = append(facts, o.Facts...)
	}
	return append(facts, [2]string{"Coverage", describeCoverage(r.Coverage())}, [2]string{"Chain", r.chain()}, [2]string{"Cost", r.cost()})
}

// Document is what --json prints: the status and, beside its keys, those of a playbook's own result.
func (r Run) Document() any {
	status, keys := r.Status(r.Held), map[string]json.RawMessage{}
	if status.Outcome == nil || json.Unmarshal(status.Outcome.Data, &keys) != nil {
		return status
	}
	outcome := *status.Outcome
	outcome.Data, status.Outcome = nil, &outcome
	if data, err := json.Marshal(status); err != nil || json.Unmarshal(data, &keys) != nil {
		return status
	}
	return keys
}

// StepLine describes step n, which counts from 1.
func (r Run) StepLine(n int) Line {
	s := r.Steps[n-1]
	return Line{
		N: n, ID: fmt.Sprint(n), Outcome: s.Status, Value: Seconds(s.Seconds),
		Words: text.Clip(strings.TrimSuffix(s.Title+": "+s.Detail, ": "), 300), Failed: s.Status == journal.StepFailed,
	}
}

func (r Run) stepLine(n int) string {
	l, style := r.StepLine(n), faint
	if l.Failed || l.Outcome == journal.StepWarned {
		style = bad
	}
	if !r.Terms.HasSteps() { // its number would pass for an iteration's
		l.ID = ""
	}
	return style.Render(fmt.Sprintf("%7s  %-8s %7s", l.ID, l.Outcome, l.Value)) + "  " + l.Words
}

// A StepDetail is a step with the end of its log.
type StepDetail struct {
	N int `json:"n"`
	journal.Step
	Log Log `json:"log,omitzero"`
}

// StepDetail returns step n.
func (r Run) StepDetail(n int) StepDetail {
	d := StepDetail{N: n, Step: *r.Steps[n-1]}
	d.Result, d.Stored, d.Log = nil, "", r.log(d.Step.Log, proc.LogTail)
	return d
}

// Show prints it for a person.
func (d StepDetail) Show(out io.Writer) {
	fmt.Fprintln(out, bold.Render(text.Line(fmt.Sprintf("Step %d: %s", d.N, d.Title))))
	facts := rows{out, 6}
	facts.add("Status", d.Status)
	facts.add("Detail", d.Detail)
	showLog(facts, "Log", d.Log)
}

func (r Run) stepsTSV() []byte {
	b := bytes.NewBufferString("step\tstatus\tseconds\ttitle\tdetail\n")
	for i, s := range r.Steps {
		fmt.Fprintf(b, "%d\t%s\t%g\t%s\t%s\n", i+1, text.Cell(s.Status), s.Seconds, text.Cell(s.Title), text.Cell(s.Detail))
	}
	return b.Bytes()
}

func (r Run) stepsMarkdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n", text.Markdown(r.Contract.Goal))
	for _, f := range append([][2]string{{"Result", r.Gist()}, {"Found", r.leading()}, {"Run", r.Start.Run + ", " + r.ending()}}, r.stepFacts()...) {
		fact(&b, f[0], f[1])
	}
	fact(&b, "Prompts", overridden(r.Terms))
	if r.Pause != nil && r.Pause.Error != "" {
		b.WriteString("\n" + text.Fence(r.Pause.Error))
	}
	listed(&b, "Findings", r.Findings())
	r.inquiry(&b)
	fmt.Fprintf(&b, "\n<details><summary>%s</summary>\n\n| Step | Status | Took | What |\n|--:|---|--:|---|\n", text.Count(len(r.Steps), "step"))
	for n := max(1, len(r.Steps)-4*mostListed); n <= len(r.Steps); n++ {
		l := r.StepLine(n)
		fmt.Fprintf(&b, "| %d | %s | %s | %s |\n", n, text.Markdown(l.Outcome), l.Value, text.Markdown(l.Words))
	}
	b.WriteString("\n</details>\n")
	r.costs(&b)
	r.next(&b)
	return b.String()
}
