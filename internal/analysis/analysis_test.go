package analysis_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"autoresearch/internal/analysis"
	"autoresearch/internal/results"
)

// logOf takes a letter for each row's kind, with its value: "B10 K8 N9 F". R repeats the incumbent.
func logOf(direction, outline string) *results.Log {
	log := &results.Log{Format: results.FormatTSV, Metric: "ms", Direction: direction}
	for i, word := range strings.Fields(outline) {
		row := results.Row{ID: strconv.Itoa(i), Kind: results.Kind(strings.IndexByte("BKNFR", word[0]))}
		if v, err := strconv.ParseFloat(word[1:], 64); err == nil {
			row.Value = &v
		}
		if word[0] == 'R' {
			row.Status = "verify"
		}
		log.Rows = append(log.Rows, row)
	}
	return log
}

func TestJSON(t *testing.T) {
	for _, c := range []struct{ direction, outline, want string }{
		{"minimize", "B10 K8 N1 F K9", `"experiments":4 "kept":2 "baseline":10 "best":8 "gain":2 "plateau":3 "regressions":[{"id":"4","value":9,"gain":-1`},
		{"", "B10 K8 K9", `"direction":null "baseline":10 "best":null "plateau":null "recommendation":null`},
		{"maximize", "B0", `"experiments":0 "best":0 "noise":null "findings":[]`},
		{"maximize", "K1 K2", `"baseline":null "best":2 "gain":null`},
		{"maximize", "B1 K2 K3 K4 K5", `"trend":"improving" "recommendation":"continue"`},
		{"maximize", "B1 K20 K21 N3 K22", `"trend":"slowing" "recommendation":"continue"`},
		{"maximize", "B1 K2" + strings.Repeat(" N1", 5), `"trend":"flat" "plateau":5 "recommendation":"rethink"`},
		{"maximize", "B1 K2" + strings.Repeat(" N1", 10), `"noise":null "recommendation":"stop"`},
		{"maximize", "B1" + strings.Repeat(" N1", 12) + " K2" + strings.Repeat(" N1", 10), `"recommendation":"rethink"`},
		{"maximize", "B1 K2 F F F", `"recommendation":"check"`},
		// Differences of 1 and 1 give a variance of 1/2, and so a band of 1.41.
		{"minimize", "B100 R101 R99 K99 K90", `"noise":0.7071067811865476 "noise_from":"repeats" "keeps_within_noise":1 "recommendation":"continue"`},
		{"minimize", "B100 R101 R99 K99", `"recommendation":"check"`},
	} {
		data, err := json.Marshal(analysis.Of(logOf(c.direction, c.outline)))
		if err != nil {
			t.Fatal(err)
		}
		for want := range strings.FieldsSeq(c.want) {
			if !strings.Contains(string(data), want+",") && !strings.Contains(string(data), want+"}") {
				t.Errorf("%s: want %s in %s", c.outline, want, data)
			}
		}
	}
}

func TestNoiseFromNearMisses(t *testing.T) {
	// The second smallest of eight distances is 0.5, and a quarter of a normal's values lie within 0.3186.
	a := analysis.Of(logOf("minimize", "B10 N10.25 N10.5 N11 N12 N13 N14 N15 N90"))
	if want := 0.5 / 0.3186 / math.Sqrt2; a.Noise == nil || math.Abs(*a.Noise-want) > 1e-9 || *a.NoiseFrom != analysis.NearMisses {
		t.Errorf("findings are %q, want a noise of %v", a.Findings(), want)
	}
}

func TestOurRunsGoByTheirVerdicts(t *testing.T) {
	log := logOf("minimize", "B10 K8 K8.5 K8.6")
	log.Format, log.Rows[2].Delta, log.Rows[3].Simpler = results.FormatRun, new(-1.0), true // the machine slowed before the second keep
	if a := analysis.Of(log); *a.Best != 8.6 || len(a.Regressions) > 0 || *a.Plateau != 1 {
		t.Errorf("best %v, regressions %v, plateau %d; want 8.6, none and 1", *a.Best, a.Regressions, *a.Plateau)
	}
}

func TestKindsOfChange(t *testing.T) {
	log := logOf("minimize", "B10 K9 K8 N9 N9 N9 N9")
	for i, s := range []string{"add nothing", "Add a cache", "memoize lookups", "lr 0.1→0.2", "Widen the layer to 32", "halve it — cache misses", "hmm"} {
		log.Rows[i].Description = s
	}
	a := analysis.Of(log)
	if got, want := fmt.Sprint(a.Changes), "[{caching 2 2} {tuning a value 3 0}]"; got != want {
		t.Errorf("changes are %s, want %s", got, want)
	}
	if want := "What never worked: tuning a value (3 tries)."; !slices.Contains(a.Findings(), want) {
		t.Errorf("findings are %q, want %q", a.Findings(), want)
	}
}
