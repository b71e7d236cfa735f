// Package web is the dashboard: one page, made on the server from a journal, and the same page as one file.
// All text goes through html/template, and the page may run no script but its own.
package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"

	"autoresearch/internal/agent"
	"autoresearch/internal/analysis"
	"autoresearch/internal/journal"
	"autoresearch/internal/report"
	"autoresearch/internal/report/chart"
	"autoresearch/internal/text"
)

//go:embed *.html
var sources embed.FS

var (
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// policy lets the page load nothing, and talk only to its own server.
var policy = func() string {
	hash := sha256.Sum256([]byte(script))
	return "default-src 'none'; img-src data:; style-src 'unsafe-inline'; connect-src 'self'; base-uri 'none'; form-action 'none'; script-src 'sha256-" +
		base64.StdEncoding.EncodeToString(hash[:]) + "'"
}()

var layouts = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style":      func() template.CSS { return template.CSS(style) },
		"script":     func() template.JS { return template.JS(script) },
		"policy":     func() string { return policy },
		"svg":        func(d chart.Drawing) template.HTML { return template.HTML(d.SVG) },
		"number":     text.Number,
		"percent":    func(share float64) string { return fmt.Sprintf("%.1f", 100*share) },
		"capital":    report.Capital,
		"hundredths": func(score float64) string { return fmt.Sprintf("%.2f", score) },
		"plain":      text.Plain,
		"visible":    text.Visible,
		"count":      text.Count,
		"join":       strings.Join,
		"label":      report.Label,
		"entries":    agent.Entries,
		"whisker":    whiskerOf,
	}).ParseFS(sources, "*.html"))
})

func render(name string, data any) ([]byte, error) {
	var b bytes.Buffer
	err := layouts().ExecuteTemplate(&b, name, data)
	return b.Bytes(), err
}

// A source is a run of ours, or another tool's log.
type source interface {
	// refresh catches up with its file, and returns a word that changes whenever its overview would.
	refresh() (version string, err error)
	overview() *overview
	// lines is how many rows its table has, and line describes one.
	lines() int
	line(n int) report.Line
	detail(n int) *detail
}

// An overview is the page without its details.
type overview struct {
	report.Glance
	ID, Version string
	Ours, Held  bool
	Live        bool

	Flight   report.Flight
	Data     chart.Data
	Table    table
	Analysis analysis.Analysis
	Phases   []phase
	Timeline []span
	Roles    []roleCost
	Hints    []journal.Hint
	Grid     *grid
	Cards    []card
	MoreCase int // that have no card

	// What a file has in place of a server.
	Details map[int]*detail
	Cases   map[string]*caseDetail
	Omitted string
}

// Charts are for a wide screen and for a narrow one, since text must not shrink with the picture.
func (o *overview) Charts() map[string]chart.Drawing {
	return map[string]chart.Drawing{"wide": o.Data.Draw(840, 240), "narrow": o.Data.Draw(300, 200)}
}

// A table is a page of iterations, the latest first.
type table struct {
	Lines  []report.Line
	Before int // where the next page begins; 0 if there is none
}

const pageSize = 50

func tableOf(s source, before, most int, onlyKept bool) (t table) {
	n := min(before, s.lines()) - 1
	for ; n >= 0 && len(t.Lines) < most; n-- {
		if l := s.line(n); l.Kept || !onlyKept {
			t.Lines = append(t.Lines, l)
		}
	}
	t.Before = n + 1
	return t
}

// A whisker is an interval on a scale that has zero too, in percent of its width.
type whisker struct{ Zero, Low, Gain, Width float64 }

func whiskerOf(c *journal.Claim) whisker {
	from, to := min(0, c.Low), max(0, c.High)
	at := func(v float64) float64 { return 4 + 92*(v-from)/max(to-from, 1e-300) }
	return whisker{at(0), at(c.Low), at(c.Gain), at(c.High) - at(c.Low)}
}
