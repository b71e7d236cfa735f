package web

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"autoresearch/internal/analysis"
	"autoresearch/internal/report"
	"autoresearch/internal/report/chart"
	"autoresearch/internal/results"
	"autoresearch/internal/text"
)

// A Log is another tool's file of results.
type Log struct {
	Path    string
	Options results.Options

	version string
	*results.Log
}

func (l *Log) refresh() (string, error) {
	info, err := os.Stat(l.Path)
	if err == nil && fmt.Sprint(info.Size(), "-", info.ModTime().UnixNano()) == l.version {
		return l.version, nil
	}
	read, err := results.Read(l.Path, l.Options)
	if err == nil && info != nil {
		l.version, l.Log = fmt.Sprint(info.Size(), "-", info.ModTime().UnixNano()), read
	}
	return l.version, err
}

func (l *Log) lines() int { return len(l.Rows) }

func (l *Log) line(n int) report.Line {
	row := l.Rows[n]
	line := report.Line{
		N: n, ID: text.Clip(row.ID, 20), Outcome: text.Clip(row.Status, 30), Value: "–",
		Words: text.Clip(row.Description, 300), Kept: row.Kind == results.Kept, Failed: row.Kind == results.Failed,
	}
	if row.Value != nil && !line.Failed {
		line.Value = text.Number(*row.Value)
	}
	return line
}

func (l *Log) overview() *overview {
	a := analysis.Of(l.Log)
	o := &overview{ID: text.Line(filepath.Base(l.Path)), Analysis: a, Glance: report.Glance{
		Title: text.Line(filepath.Base(l.Path)), Metric: text.Line(l.Metric), Direction: l.Direction, Stage: "log", Cautions: l.Unsettled,
		Ending: "of another tool (" + l.Format + ")", Tried: text.Count(a.Experiments, "experiment") + fmt.Sprintf(", %d kept", a.Kept),
		Claim: "not measured afresh: these are the numbers by which that tool chose its keeps",
	}}
	if a.Baseline != nil && a.Best != nil {
		o.Headline(*a.Baseline, *a.Best)
	}
	if a.Noise != nil {
		o.Data.Noise = 2 * *a.Noise
	}
	for n, row := range l.Rows {
		point := chart.Point{N: n, Value: row.Value, Kept: row.Kind == results.Kept || row.Kind == results.Baseline}
		if row.Kind == results.Failed { // which some tools log as a zero
			point.Value = nil
		}
		o.Data.Points = append(o.Data.Points, point)
	}
	return o
}

func (l *Log) detail(n int) *detail {
	if n < 0 || n >= len(l.Rows) {
		return nil
	}
	row := l.Rows[n]
	d := &detail{Line: l.line(n), Facts: [][2]string{{"Commit", text.Line(row.Commit)}}}
	if d.Words = text.Line(row.Description); !row.Time.IsZero() {
		d.Facts = append(d.Facts, [2]string{"Time", row.Time.Format("2006-01-02 15:04")})
	}
	return d
}

// Markdown is a report on the log.
func (l *Log) Markdown() (string, error) {
	if _, err := l.refresh(); err != nil {
		return "", err
	}
	o := l.overview()
	s := fmt.Sprintf("# %s\n\n", text.Markdown(o.Title))
	if o.From != "" {
		s += text.Markdown(fmt.Sprintf("%s went from %s to %s, in %s. This was %s.", o.Metric, o.From, o.To, o.Tried, o.Claim)) + "\n\n"
	}
	for _, line := range slices.Concat(o.Cautions, o.Analysis.Findings(), []string{o.Analysis.Advice}) {
		s += "- " + text.Markdown(line) + "\n"
	}
	s += "\n## Kept\n\n| Id | Change | " + text.Markdown(o.Metric) + " |\n|--:|---|--:|\n"
	for _, line := range slices.Backward(tableOf(l, l.lines(), pageSize, true).Lines) {
		s += fmt.Sprintf("| %s | %s | %s |\n", text.Markdown(line.ID), text.Markdown(line.Words), line.Value)
	}
	return s, nil
}
