package report_test

import (
	"strings"
	"testing"
	"time"

	"autoresearch/internal/journal"
	"autoresearch/internal/report"
)

func TestALogHearsOfSlowSamplesOnceAMinute(t *testing.T) {
	var state journal.State
	var log strings.Builder
	h := report.NewHeartbeat(&log, nil)
	defer h.Close()
	now := time.Now()
	show := func(after time.Duration, e journal.Event) {
		t.Helper()
		now = now.Add(after)
		e.Time = now
		if err := state.Apply(e); err != nil {
			t.Fatal(err)
		}
		r, err := report.Describe(&state, true, func(args string) string { return args })
		if err != nil {
			t.Fatal(err)
		}
		h.Show(r, e)
	}

	show(0, journal.Event{Format: journal.Format, Start: &journal.Start{Terms: journal.Terms{Contract: "{goal: g, metric: {direction: max}, verify: v, scope: s}"}}})
	for _, value := range []float64{7, 13, 7, 13, 10} {
		show(25*time.Second, journal.Event{Sample: &journal.Sample{For: journal.ForBaseline, Set: journal.Verify, Value: &value}})
	}
	show(0, journal.Event{Verdict: &journal.Verdict{Status: journal.Baseline, Value: new(10.0), Samples: 5}})
	if got := log.String(); strings.Count(got, "measuring the baseline\n") != 1 || !strings.Contains(got, "5 samples, noise 3.8\n") { // from successive differences, as in a verdict: √(117/8)
		t.Errorf("got:\n%s", got)
	}
}
