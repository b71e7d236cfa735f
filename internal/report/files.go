package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/google/renameio/v2"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

const (
	tsvFile      = "results.tsv"
	markdownFile = "report.md"
	handoffFile  = "handoff.json"
)

// Files keeps the files beside a journal up to date while its run goes on.
type Files struct {
	current bool
	plotter Plotter
	painter painter
}

// Update follows an event. An iteration adds a row, so its cost does not grow with the run.
func (f *Files) Update(r Run, e journal.Event) (err error) {
	switch {
	case (e.Finish != nil || e.Pause != nil) && f.current && r.Forgotten.Done > 0: // the rows are there, and no longer at hand
		err = r.writeReports()
	case e.Finish != nil, e.Pause != nil, e.Terms != nil, e.Step != nil && e.Step.Tally != nil, e.Verdict != nil && !f.current:
		err = r.writeTexts()
	case e.Verdict != nil:
		if err = appendTo(filepath.Join(r.Dir, tsvFile), row(r.Iteration(e.N))); err != nil {
			err = r.writeTexts()
		}
	default:
		return nil
	}
	if f.current = err == nil; r.Terms.HasSteps() { // there is nothing to draw
		return err
	}
	if e.Finish != nil || e.Pause != nil || r.Terms.Manual { // the process is about to end
		return errors.Join(err, f.painter.now(r.picture(&f.plotter)))
	}
	f.painter.later(r.picture(&f.plotter))
	return err
}

func appendTo(path, line string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = f.WriteString(line)
	return errors.Join(err, f.Close())
}

// Stale reports whether the journal has gone on since the files were written, as after a kill. The handoff is written last, and has the time of its event.
func (r Run) Stale() bool {
	var written struct{ Timestamp time.Time }
	data, unread := os.ReadFile(r.HandoffFile())
	_, missing := os.Stat(filepath.Join(r.Dir, markdownFile))
	return unread != nil || missing != nil || json.Unmarshal(data, &written) == nil && !written.Timestamp.Equal(r.Updated)
}

// WriteFiles writes all the files that are derived from the journal anew.
func (r Run) WriteFiles() (err error) {
	if r.State, err = r.Whole(); err != nil {
		return err
	}
	if r.Terms.HasSteps() {
		return r.writeTexts()
	}
	return errors.Join(r.writeTexts(), r.picture(&Plotter{}).write())
}

func (r Run) writeTexts() (err error) {
	if r.State, err = r.Whole(); err != nil {
		return err
	}
	if err := renameio.WriteFile(filepath.Join(r.Dir, tsvFile), r.tsv(), 0o666); err != nil {
		return err
	}
	return r.writeReports()
}

func (r Run) writeReports() error {
	handoff, err := json.MarshalIndent(r.Handoff(), "", "  ")
	if err = errors.Join(err, renameio.WriteFile(filepath.Join(r.Dir, markdownFile), []byte(r.Markdown()), 0o666)); err != nil {
		return err
	}
	return renameio.WriteFile(r.HandoffFile(), append(handoff, '\n'), 0o666)
}

func (r Run) tsv() []byte {
	if r.Terms.HasSteps() {
		return r.stepsTSV()
	}
	var b bytes.Buffer
	direction := "higher_is_better"
	if r.Contract.Metric.Direction == contract.Minimize {
		direction = "lower_is_better"
	}
	fmt.Fprintf(&b, "# metric_direction: %s\n", direction)
	b.WriteString("iteration\ttimestamp\tcommit\tmetric\tdelta\tsamples\tstatus\treason\tdescription\n")
	if r.Baseline.Verdict != nil {
		b.WriteString(row(r.Baseline))
	}
	for _, it := range r.Done() {
		b.WriteString(row(it))
	}
	return b.Bytes()
}

// row leaves a cell empty where there is no number: a failure is never a zero.
func row(it *journal.Iteration) string {
	number := func(v *float64) string {
		if v == nil {
			return ""
		}
		return strconv.FormatFloat(*v, 'g', 12, 64)
	}
	v := it.Verdict
	return fmt.Sprintf("%d\t%s\t%s\t%s\t%s\t%d\t%s\t%s\t%s\n", it.N, it.Time.Format(time.RFC3339), it.Version().Commit,
		number(v.Value), number(v.Delta), v.Samples, v.Status, text.Cell(v.Reason), text.Cell(it.Hypothesis()))
}
