package measure

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"

	"golang.org/x/perf/benchfmt"
	"gonum.org/v1/gonum/stat"

	"autoresearch/internal/text"
)

const maxBenchmarkText = 8 << 20

// benchmarks gathers the lines of `go test -bench` that bear on its results.
type benchmarks struct {
	text     []byte
	overflow bool
	repeats  int // the most results that one benchmark of the reading has
}

func (b *benchmarks) add(line []byte) bool {
	result := bytes.HasPrefix(line, []byte("Benchmark")) && !bytes.ContainsAny(bytes.Fields(line)[0], ":")
	if !result && !bytes.HasPrefix(line, []byte("pkg: ")) {
		return false
	}
	if b.overflow = b.overflow || len(b.text)+len(line) > maxBenchmarkText; !b.overflow {
		b.text = append(append(b.text, line...), '\n')
	}
	return true
}

// reading is the geometric mean of each benchmark's median in unit: of those
// named in parts, which must all be there, or else of all.
func (b *benchmarks) reading(unit string, parts []string) (r Reading, found bool, err error) {
	values := b.values(unit)
	if len(values) == 0 && len(parts) == 0 {
		return r, false, nil
	}
	if b.overflow {
		return r, true, fmt.Errorf("verify printed more than %s of benchmark results", text.Size(maxBenchmarkText))
	}
	if len(parts) == 0 {
		parts = slices.Sorted(maps.Keys(values))
		r.Parts = parts
	}
	var medians []float64
	for _, name := range parts {
		if len(values[name]) == 0 {
			return r, true, fmt.Errorf("the benchmark %s, which the baseline ran, printed no %s", name, unit)
		}
		medians, b.repeats = append(medians, median(values[name])), max(b.repeats, len(values[name]))
	}
	if r.Value = medians[0]; slices.Min(medians) != slices.Max(medians) {
		for i, m := range medians {
			if m == 0 { // as allocs/op may be; it would hide all the others
				medians[i] = 0.5
			}
		}
		r.Value = stat.GeometricMean(medians, nil)
	}
	if math.IsNaN(r.Value) || math.Abs(r.Value) > maxValue {
		return r, true, fmt.Errorf("the benchmarks' %s has no finite geometric mean", unit)
	}
	return r, true, nil
}

func (b *benchmarks) values(unit string) map[string][]float64 {
	values := map[string][]float64{}
	for reader := benchfmt.NewReader(bytes.NewReader(b.text), ""); reader.Scan(); {
		result, ok := reader.Result().(*benchfmt.Result)
		if !ok {
			continue
		}
		name := "Benchmark" + string(result.Name)
		if pkg := result.GetConfig("pkg"); pkg != "" {
			name = pkg + "." + name
		}
		for _, v := range result.Values {
			switch unit { // the reader turns ns/op into sec/op, and keeps what was printed
			case v.OrigUnit:
				values[name] = append(values[name], v.OrigValue)
			case v.Unit:
				values[name] = append(values[name], v.Value)
			}
		}
	}
	return values
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
