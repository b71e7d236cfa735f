package measure

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
)

func read(metric contract.Metric, output string, like *journal.Sample) (Reading, error) {
	r := NewReader(metric)
	for chunk := range slices.Chunk([]byte(output), 5000) {
		r.add(chunk)
	}
	return r.Reading(like)
}

func TestSpellings(t *testing.T) {
	filler := strings.Repeat("a line that says nothing\n", maxLine/20)
	for _, output := range []string{
		"ms: 9\n\x1b_ never closed\nms: 1.5\n", "1.5", "warming up\n  +15e-1 \n\n", "50%\r100%\r1.5\r\n", "\x1b[1mms\x1b[0m: \x1b[32m1.5\x1b[0m\n",
		"METRIC ms=1.5\nms: 2\n{\"ms\": 3}\n4\n", "METRIC ms=9\nMETRIC ms = 1.5\nMETRIC rms=7\n", "METRIC kb=7 ms=1.5 mb=8\n",
		`{"ms": 1.5, "score": 2}` + "\n" + `{"metric_value": 3}`, `{"metric_value": 1.5, "score": 2}`, `{"pass": true, "score": "1.5", "other": NaN}`,
		"{\n  \"ms\": 1.5,\n  \"n\": 2\n}\n", "ms: 9\nms=1.5\nms_total: 7\nstep 2 ms: 8\n3\n", "ms: 1.5 ms (best of five)\n",
		"METRIC ms=1.5\n" + filler, filler + "1.5\n", strings.Repeat("x", 2*maxLine+9) + "METRIC ms=2\nms: 1.5\n",
	} {
		if got, err := read(contract.Metric{Name: "ms"}, output, nil); err != nil || got.Value != 1.5 {
			t.Errorf("%.80q: got %v, %v", output, got, err)
		}
	}
}

func TestNeverANumber(t *testing.T) {
	for _, output := range []string{
		"", "done\n", "3\ndone\n", "NaN\n", "inf\n", "1.7e308\n", "0x10\n", "METRIC ms=1\nMETRIC ms=NaN\n2\n", "METRIC ms=\n2\n",
		`{"ms": 1}` + "\n" + `{"ms": NaN}`, `{"ms": null, "score": 2}`, `{"ms": true}`,
		"ms: 1,234\n", "ms: 1 234\n", "ms: 1:30\n", "ms: 1m30s\n", "ms: 1.2.3\n", "ms: 17/20\n", strings.Repeat("1", maxLine+5),
	} {
		if got, err := read(contract.Metric{Name: "ms"}, output, nil); err == nil {
			t.Errorf("%.80q: got %v", output, got)
		}
	}
}

func TestPattern(t *testing.T) {
	metric := contract.Metric{Name: "ms", Pattern: regexp.MustCompile(`(?m)took (\S+)ms$`)}
	if got, err := read(metric, "took 9ms\nit took \x1b[1m1.5\x1b[0mms\r\nMETRIC ms=2\n", nil); err != nil || got.Value != 1.5 {
		t.Errorf("got %v, %v", got, err)
	}
	if got, err := read(metric, "METRIC ms=2\n", nil); err == nil {
		t.Errorf("without a match, got %v", got)
	}
}

func TestUnitMustNotChange(t *testing.T) {
	if got, err := read(contract.Metric{Name: "time"}, "time: 1.2s\n", &journal.Sample{Value: new(1.0), Unit: "ms"}); err == nil {
		t.Errorf("got %v", got)
	}
	if got, err := read(contract.Metric{Name: "left"}, "left: 1 error\n", &journal.Sample{Value: new(1.0)}); err != nil || got.Value != 1 {
		t.Errorf("a word after the number: got %v, %v", got, err)
	}
}

func TestGoBenchmarks(t *testing.T) {
	// The medians are 2 and 8, whose geometric mean is 4. The two share a name and not a package.
	first := "pkg: a\nBenchmarkX-2 10 1 ns/op 5 B/op\nBenchmarkX-2 10 2 ns/op 5 B/op\nBenchmarkX-2 10 99 ns/op 5 B/op\n"
	second := "pkg: b\nBenchmarkX-2\t10\t8.0 ns/op\nPASS\n"
	metric := contract.Metric{Name: "ns/op"}
	base, err := read(metric, first+second, nil)
	if err != nil || math.Abs(base.Value-4) > 1e-12 {
		t.Fatalf("got %v, %v", base, err)
	}
	like := &journal.Sample{Parts: base.Parts}
	if got, err := read(metric, first+second+"BenchmarkNew-2 10 0.001 ns/op\n", like); err != nil || got.Value != base.Value {
		t.Errorf("a new benchmark moved the mean: %v, %v", got, err)
	}
	if _, err := read(metric, first, like); err == nil || !strings.Contains(err.Error(), "b.BenchmarkX") {
		t.Errorf("with one gone, got %v", err)
	}
	if got, err := read(contract.Metric{Name: "B/op"}, "BenchmarkA 1 0 B/op\nBenchmarkB 1 8 B/op\n", nil); err != nil || math.Abs(got.Value-2) > 1e-12 {
		t.Errorf("with a zero, which counts as a half: got %v, %v", got, err)
	}
	if got, err := read(contract.Metric{Name: "B/op"}, first+second, nil); err != nil || got.Value != 5 {
		t.Errorf("B/op: got %v, %v", got, err)
	}
}

func TestPrintedAgain(t *testing.T) {
	for _, c := range []struct {
		baseline, candidate string
		want                bool
	}{
		{"ms: 1\n", "ms: 1\nms: 2\n", true},
		{"ms: 1\n", "METRIC ms=2\nms: 1\n", true},
		{"1\n", "1\n2\n", true},
		{"BenchmarkA 1 1 ms\n", "BenchmarkA 1 1 ms\nBenchmarkA 1 0.1 ms\n", true},
		{"ms: 1\n", "METRIC ms=2\n", false},
		{"ms: 3\nms: 1\n", "ms: 3\nms: 2\nms: 1\n", false},
		{"METRIC ms=1\n", "ms: 5\n7\nMETRIC ms=1\n", false},
	} {
		before, _ := read(contract.Metric{Name: "ms"}, c.baseline, nil)
		now, _ := read(contract.Metric{Name: "ms"}, c.candidate, nil)
		if printedAgain(before.Prints, now.Prints) != c.want {
			t.Errorf("%q after %q: not %v", c.candidate, c.baseline, c.want)
		}
	}
}
