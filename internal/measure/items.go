package measure

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"autoresearch/internal/contract"
	"autoresearch/internal/text"
)

var metricLine = regexp.MustCompile(`(?m)^\s*METRIC\s+([^\s=]+)\s*=`)

// Items returns each number in a command's stdout, by name: its Go benchmarks in a unit, else its METRIC lines,
// else the one that the metric reads. It is empty if there is none.
func Items(stdout string, metric contract.Metric, unit string, took time.Duration) map[string]float64 {
	items, stdout := map[string]float64{}, strings.TrimSpace(text.Decode([]byte(stdout)))
	read := func(m contract.Metric) {
		r := NewReader(m)
		r.add([]byte(stdout))
		if reading, err := r.Reading(nil); err == nil {
			items[m.Name] = reading.Value
		}
	}
	var b benchmarks
	for line := range strings.Lines(text.Plain(stdout)) {
		b.add([]byte(strings.TrimSpace(line)))
	}
	for name, values := range b.values(unit) {
		items[name] = median(values)
	}
	switch {
	case metric.Timed:
		return map[string]float64{metric.Name: took.Seconds()}
	case len(items) > 0:
	case metric.Name != "":
		read(metric)
	default:
		for _, m := range metricLine.FindAllStringSubmatch(stdout, 100) {
			read(contract.Metric{Name: m[1]})
		}
		// As `du` and `wc` print it.
		if words := strings.Fields(stdout[strings.LastIndexByte(stdout, '\n')+1:]); len(items) == 0 && len(words) > 0 && len(words) <= 2 {
			if v, err := strconv.ParseFloat(words[0], 64); err == nil && v > -maxValue && v < maxValue {
				items["value"] = v
			}
		}
	}
	return items
}
