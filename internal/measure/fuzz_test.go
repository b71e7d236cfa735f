package measure

import (
	"math"
	"strings"
	"testing"

	"autoresearch/internal/contract"
)

func FuzzReader(f *testing.F) {
	for _, output := range []string{
		"METRIC kb=7 ms=1.5\n", "50%\r\x1b[1mms\x1b[0m: 1e3 ms\n", `{"pass": true, "score": 2, "a": {"ms": NaN}}`,
		"pkg: a\nBenchmarkGet-2 100 12.5 ns/op 3 B/op\nBenchmarkSet-2 100 2 ns/op\n",
	} {
		f.Add(output)
	}
	f.Fuzz(func(t *testing.T, output string) {
		for _, metric := range []contract.Metric{{Name: "ms"}, {Name: "a.ms"}, {Name: "ns/op"}, {Name: "score", Evaluator: true}} {
			got, err := read(metric, output, nil)
			if err == nil && (math.IsNaN(got.Value) || math.IsInf(got.Value*got.Value, 0)) {
				t.Errorf("%s is %v", metric.Name, got.Value)
			}
			saved, other := read(metric, strings.ReplaceAll(output, "\n", "\r\n"), nil)
			if !strings.Contains(output, "\r") && ((err == nil) != (other == nil) || saved.Value != got.Value) {
				t.Errorf("%s is %v, %v; but with CRLF it is %v, %v", metric.Name, got.Value, err, saved.Value, other)
			}
		}
	})
}
