// Package results reads a log of experiments: one of our runs, or the TSV or
// JSONL that another tool left. Those are mostly written by an agent, so it
// goes by what a file holds and not by its name, and says what it had to assume.
// Every string in a Log is one line of plain text.
package results

import (
	"fmt"
	"time"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

// A Kind is what a row's status means.
type Kind int

// The kinds of row.
const (
	Baseline Kind = iota
	Kept
	NotKept
	Failed
	Other
)

// The directions.
const (
	Minimize = string(contract.Minimize)
	Maximize = string(contract.Maximize)
)

// The formats.
const (
	FormatRun   = "run"
	FormatTSV   = "tsv"
	FormatJSONL = "jsonl"
)

// A Row is one experiment, or a baseline.
type Row struct {
	ID          string // the file's own, else its place; it may repeat
	Kind        Kind
	Status      string   // the file's word
	Value       *float64 // nil where there is none: a crash is never a zero
	Description string
	Commit      string
	Time        time.Time // zero if unknown

	Simpler bool     // kept for being smaller, not better
	Delta   *float64 // from the incumbent as it was measured beside it; only our runs know that
}

// A Log is a series of experiments on one metric.
type Log struct {
	Name, Format, Metric string
	Direction            string   // Minimize, Maximize or ""
	Rows                 []Row    // of the segment chosen
	Unsettled            []string // each names the flag that settles it
	Notes                []string // what was assumed or left out

	Segment, Segments int  // counted from 1; Segment is 0 if Rows has several
	Incomparable      bool // the benchmark seems to change within Rows

	// Only our runs have these.
	Noise    *float64 // the standard deviation of one measurement
	Claim    *journal.Claim
	AtTarget bool
}

// Options settle what a file does not. The zero value leaves all to the file.
type Options struct {
	Metric, Direction string
	Segment           int      // counted from 1
	Baseline          *float64 // for a log that begins without one
	Decimal           string   // "point" or "comma"
}

// Sign is 1 if higher is better, -1 if lower is, and 0 if that is not settled.
func (l *Log) Sign() float64 {
	return map[string]float64{Maximize: 1, Minimize: -1}[l.Direction]
}

// Stands reports whether the row has a value that later rows are measured against.
func (r Row) Stands() bool { return r.Value != nil && (r.Kind == Baseline || r.Kind == Kept) }

func (r Row) measured() bool { return r.Value != nil }

func (l *Log) unsettled(format string, args ...any) {
	l.Unsettled = append(l.Unsettled, fmt.Sprintf(format, args...))
}

func (l *Log) note(format string, args ...any) {
	l.Notes = append(l.Notes, fmt.Sprintf(format, args...))
}

// oddities gathers the lines that have each fault, so that a fault takes one note however often it occurs.
type oddities struct {
	faults []string
	lines  map[string][]string
}

func (o *oddities) add(fault string, line int) {
	if o.lines == nil {
		o.lines = map[string][]string{}
	}
	if o.lines[fault] == nil {
		o.faults = append(o.faults, fault)
	}
	o.lines[fault] = append(o.lines[fault], fmt.Sprint(line))
}

func (o *oddities) tell(l *Log) {
	for _, fault := range o.faults {
		noun := "Line"
		if len(o.lines[fault]) > 1 {
			noun = "Lines"
		}
		l.note("%s %s: %s.", noun, text.List(o.lines[fault], 5), fault)
	}
}

// brief makes a name or a word from a file fit for a sentence.
func brief(s string) string { return text.Clip(s, 60) }
