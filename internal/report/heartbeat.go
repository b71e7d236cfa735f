package report

import (
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"autoresearch/internal/evidence"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
	"autoresearch/internal/verdict"
)

var (
	bold  = lipgloss.NewStyle().Bold(true)
	faint = lipgloss.NewStyle().Faint(true)
	good  = lipgloss.NewStyle().Foreground(lipgloss.Green).Bold(true)
	bad   = lipgloss.NewStyle().Foreground(lipgloss.Yellow)
)

// A Heartbeat prints a line for each iteration. On a terminal it keeps one more
// below them, redrawn in place, that says what is going on. Elsewhere it says that after a silent minute.
type Heartbeat struct {
	out   io.Writer
	width func() int // nil when out is not a terminal

	mu    sync.Mutex
	pulse *pulse
	frame int
	spoke time.Time // the event for which a line was last printed
	stop  chan struct{}
}

// NewHeartbeat returns a Heartbeat, which the caller must close. Width is nil if out is not a terminal.
func NewHeartbeat(out io.Writer, width func() int) *Heartbeat {
	h := &Heartbeat{out: out, width: width, spoke: time.Now(), stop: make(chan struct{})}
	if width != nil {
		go h.beat()
	}
	return h
}

func (h *Heartbeat) beat() {
	for tick := time.Tick(120 * time.Millisecond); ; {
		select {
		case <-h.stop:
			return
		case <-tick:
			h.update(func() { h.frame++ })
		}
	}
}

// update makes a change between taking the live line away and drawing it again.
func (h *Heartbeat) update(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.width != nil && h.pulse != nil {
		fmt.Fprint(h.out, "\r"+ansi.EraseLineRight)
	}
	change()
	if h.width != nil && h.pulse != nil {
		spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
		fmt.Fprint(h.out, ansi.Truncate(string(spinner[h.frame%len(spinner)])+" "+h.pulse.String(time.Now()), h.width()-1, "…"))
	}
}

// Show brings the display up to an event. The zero Event only sets the live line.
func (h *Heartbeat) Show(r Run, e journal.Event) {
	h.update(func() {
		if h.width != nil {
			h.pulse = new(r.pulse())
		}
		switch {
		case e.Step != nil && e.Step.Status != "" && (e.Step.Role != journal.Judge || e.Step.Status != journal.StepOK): // a verdict sums up its ballots
			fmt.Fprintln(h.out, r.stepLine(slices.Index(r.Steps, e.Step)+1))
		case e.Verdict != nil && h.width != nil:
			fmt.Fprintln(h.out, ansi.Truncate(r.Line(r.Iteration(e.N)), h.width()-1, "…"))
		case e.Verdict != nil && e.N > 0 && r.paid():
			fmt.Fprintf(h.out, "%s  [%s]\n", r.Line(r.Iteration(e.N)), r.outlay())
		case e.Verdict != nil:
			fmt.Fprintln(h.out, r.Line(r.Iteration(e.N)))
		case h.width == nil && r.milestone(e):
			fmt.Fprintln(h.out, r.pulse().words)
		case e.Stop != nil && len(r.Kept) > 0 && h.width == nil && r.Contract.Docs() == nil:
			fmt.Fprintln(h.out, "measuring the baseline and the result afresh")
		case h.width == nil && r.Updated.Sub(h.spoke) >= time.Minute:
			fmt.Fprintln(h.out, r.pulse().String(r.Updated))
		default:
			return
		}
		h.spoke = r.Updated
	})
}

// Aside takes the live line away while something else uses the terminal.
func (h *Heartbeat) Aside(use func()) { h.update(use) }

// Warn prints a warning above the live line.
func (h *Heartbeat) Warn(message string) {
	h.update(func() { Warn(h.out, message) })
}

// Warn prints a warning.
func Warn(out io.Writer, message string) {
	fmt.Fprintln(out, bad.Render("warning:"), text.Line(message))
}

// Close takes the live line away.
func (h *Heartbeat) Close() {
	close(h.stop)
	h.update(func() { h.pulse = nil })
}

// Line is an iteration that has its verdict, on one line.
func (r Run) Line(it *journal.Iteration) string {
	l, style := LineOf(it), faint
	if r.Contract.Votes {
		l.Change = ""
	}
	switch {
	case it.N == 0:
		l.Words, style = fmt.Sprintf("%s, %s%s", r.metric(), r.samples(it.Verdict.Samples), r.baselineNoise()), bold
		if r.Contract.Votes {
			l.Words = "wins; each change is put to a blind vote"
		}
	case it.Verdict.Reason == journal.Simpler:
		l.Words, style = text.Head(l.Words, 120)+" ("+r.Simplified(it.Judged)+")", good
	case l.Kept:
		style = good
	case l.Failed:
		style = bad
	}
	columns := fmt.Sprintf("%7s  %-17s %10s %7s", r.ordinal(it.N), l.Outcome, l.Value, l.Change)
	return style.Render(columns) + "  " + text.Head(l.Words, 160)
}

// baselineNoise is ", noise 3.2", as the verdicts took it from the baseline's samples; "" for an exact metric.
func (r Run) baselineNoise() string {
	var record verdict.Record
	for _, s := range r.Baseline.Judged.Samples {
		if s.For == journal.ForBaseline && s.Set == journal.Verify && s.Value != nil {
			record.Add(verdict.Sample{Version: r.Start.Base.Files, Seed: s.Seed, Value: *s.Value, AfterBreak: s.AfterBreak})
		}
	}
	ledger := evidence.Ledger{State: r.State, Contract: r.Contract}
	if sigma, _ := record.Spread(ledger.Rule(), r.Start.Base.Files); sigma > 0 {
		return ", noise " + text.Rough(sigma, 2)
	}
	return ""
}
