package measure

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/gjson"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

// maxLine is the longest line of output in which a metric is looked for.
const maxLine = 4 << 20

// maxValue leaves room to square a difference. Anything larger stands for infinity.
const maxValue = 1e150

// The ways to print a metric, strongest first. Within one way, the last print counts.
const (
	byPattern = iota
	byMetricLine
	byJSONName
	byJSONMetricValue
	byJSONScore
	byBenchmark
	byLabel
	byLastLine
	ways
)

var wayNames = [ways]string{"pattern", "metric", "json", "metric_value", "score", "benchmark", "label", "last"}

// A Reader finds the metric in a command's stdout as that streams by, in bounded memory.
type Reader struct {
	metric      contract.Metric
	byNameOnly  bool // it is not the main metric, which alone may go without its name
	prints      [ways]int
	pending     []byte
	overlong    bool          // pending is the rest of a line that was too long
	printed     [ways]*string // the value as it was written
	lastLine    string
	bareNumbers int // near the end, counted far enough to tell one from several
	bench       benchmarks
	evaluation  evaluation
}

// NewReader returns a Reader for the metric.
func NewReader(metric contract.Metric) *Reader {
	return &Reader{metric: metric}
}

func (r *Reader) found(way int, value string) {
	if !r.byNameOnly || way != byJSONMetricValue && way != byJSONScore && way != byLastLine {
		r.printed[way] = &value
		r.prints[way]++
	}
}

// add works in blocks that depend on the output alone, not on how a pipe delivered it.
func (r *Reader) add(p []byte) {
	r.pending = append(r.pending, p...)
	for len(r.pending) >= maxLine {
		end := bytes.LastIndexAny(r.pending[:maxLine], "\r\n") + 1
		if end > 0 {
			r.block(r.pending[:end])
		} else {
			end, r.overlong, r.lastLine = maxLine, true, ""
		}
		r.pending = r.pending[:copy(r.pending, r.pending[end:])]
	}
}

func (r *Reader) block(b []byte) {
	if r.overlong {
		b, r.overlong = bytes.TrimLeftFunc(b, func(c rune) bool { return c != '\n' && c != '\r' }), false
	}
	if bytes.IndexByte(b, '\r') >= 0 { // a progress bar's last state is a line too
		b = bytes.ReplaceAll(bytes.ReplaceAll(b, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if bytes.IndexByte(b, ansi.ESC) >= 0 {
		b = []byte(text.StripEscapes(string(b)))
	}
	if r.metric.Pattern != nil {
		r.match(b)
		return
	}
	if rest := bytes.TrimSpace(b); len(rest) > 0 {
		r.lastLine = string(bytes.TrimSpace(rest[bytes.LastIndexByte(rest, '\n')+1:]))
		r.bareNumbers += len(bareNumber.FindAllIndex(rest[max(0, len(rest)-4096):], 2))
	}
	// Most of a long output can be passed over without splitting it into lines.
	for _, clue := range []string{r.metric.Name, "metric_value", "score", "pkg:", `"pass"`, r.metric.Name[strings.LastIndexByte(r.metric.Name, '.')+1:]} {
		if bytes.Contains(b, []byte(clue)) {
			for line := range bytes.Lines(b) {
				r.line(bytes.TrimSpace(line))
			}
			return
		}
	}
}

func (r *Reader) match(b []byte) {
	const step = 64 << 10 // the matches of a whole block could take a hundred times its size
	for len(b) > 0 {
		found := r.metric.Pattern.FindAllSubmatchIndex(b, step)
		if len(found) == 0 {
			return
		}
		last := found[len(found)-1]
		if last[2] >= 0 {
			r.found(byPattern, string(b[last[2]:last[3]]))
			r.prints[byPattern] += len(found) - 1
		}
		if len(found) < step {
			return
		}
		b = b[last[1]:]
	}
}

var (
	metricPair = regexp.MustCompile(`\s[^\s=]+\s*=\s*\S*`)
	bareNumber = regexp.MustCompile(`(?m)^[ \t]*[-+]?\.?\d[\d.eE+-]*[ \t]*$`)
)

func (r *Reader) line(line []byte) {
	switch {
	case bytes.HasPrefix(line, []byte("METRIC ")), bytes.HasPrefix(line, []byte("METRIC\t")):
		if bytes.Count(line, []byte("=")) < 2 {
			r.labelled(byMetricLine, bytes.TrimSpace(line[len("METRIC"):]))
			return
		}
		for _, pair := range metricPair.FindAll(line, 100) {
			r.labelled(byMetricLine, pair[1:])
		}
	case bytes.HasPrefix(line, []byte("{")):
		var object map[string]json.RawMessage
		if json.Unmarshal(text.QuoteNaN(line), &object) != nil {
			return
		}
		r.evaluation.add(object)
		if object[r.metric.Name] == nil {
			r.nested(line)
		}
		for i, key := range []string{r.metric.Name, "metric_value", "score"} {
			if raw, ok := object[key]; ok {
				r.found(byJSONName+i, strings.Trim(string(raw), `"`))
			}
		}
	case r.bench.add(line):
	default:
		r.labelled(byLabel, line)
	}
}

// nested takes a name with dots in it as a path into a JSON document.
func (r *Reader) nested(document []byte) {
	if !strings.Contains(r.metric.Name, ".") || !json.Valid(document) { // which, unlike gjson's, has a limit on depth
		return
	}
	if v := gjson.GetBytes(document, strings.ReplaceAll(gjson.Escape(r.metric.Name), `\.`, ".")); v.Exists() {
		r.found(byJSONName, strings.Trim(v.Raw, `"`))
	}
}

// labelled takes the value from `name: value` or `name=value`, where the name may be in quotes.
func (r *Reader) labelled(way int, s []byte) {
	rest, named := bytes.CutPrefix(bytes.TrimPrefix(s, []byte(`"`)), []byte(r.metric.Name))
	if rest = bytes.TrimLeft(rest, "\" \t"); named && len(rest) > 0 && (rest[0] == ':' || rest[0] == '=') {
		r.found(way, string(bytes.TrimRight(rest[1:], ",;")))
	}
}

// A Reading is the metric as one run printed it.
type Reading struct {
	Value  float64
	Unit   string
	Parts  []string
	Prints map[string]int // how often it was printed in each way

	Pass    *bool // of an evaluator
	Negated bool
}

// Reading ends the output and returns its metric, which must be comparable with like if that is not nil.
func (r *Reader) Reading(like *journal.Sample) (Reading, error) {
	r.block(r.pending)
	if r.prints[byJSONName] == 0 && r.metric.Pattern == nil { // all of the output may be one document
		r.nested(r.pending)
	}
	r.pending = nil
	if _, err := strconv.ParseFloat(r.lastLine, 64); err == nil {
		r.found(byLastLine, r.lastLine)
	}
	if like == nil {
		like = &journal.Sample{}
	}
	if r.metric.Evaluator && (r.evaluation.lines > 0 || like.Pass != nil) {
		return r.evaluated(like)
	}
	reading, err := r.strongest(like.Parts)
	if err == nil && like.Value != nil && reading.Unit != like.Unit { // 1.2s is not less than 900ms
		return reading, fmt.Errorf("%s has the unit %q, where the baseline had %q", r.metric.Name, reading.Unit, like.Unit)
	}
	r.prints[byBenchmark], r.prints[byLastLine] = r.bench.repeats, r.bareNumbers
	reading.Prints = map[string]int{}
	for way, n := range r.prints {
		if n > 0 {
			reading.Prints[wayNames[way]] = n
		}
	}
	return reading, err
}

func (r *Reader) strongest(parts []string) (Reading, error) {
	for way, printed := range r.printed {
		if way == byBenchmark {
			if reading, found, err := r.bench.reading(r.metric.Name, parts); found || err != nil {
				return reading, err
			}
		}
		if printed != nil {
			return r.parse(*printed)
		}
	}
	if r.metric.Pattern != nil {
		return Reading{}, fmt.Errorf("nothing that verify printed matches the pattern of %s", r.metric.Name)
	}
	return Reading{}, fmt.Errorf("verify printed no %s", r.metric.Name)
}

// A number may have a unit, and words after that. 1,234 and 1:30 and 1m30s could each mean several things.
var number = regexp.MustCompile(`^([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?:\s*(%|\pL[\pL/]*))?(?:[,;.]?\s+[^\d\s].*)?$`)

// scaled are the units that a tool picks by the size of the value.
var scaled = regexp.MustCompile(`(?i)^(%|[nuµμm]?s|secs?|seconds?|m|min|minutes?|h|hours?|[kmgt]|[kmgt]?i?b|bytes)(/\pL+)?$`)

func (r *Reader) parse(printed string) (Reading, error) {
	if m := number.FindStringSubmatch(strings.TrimSpace(printed)); m != nil {
		if v, err := strconv.ParseFloat(m[1], 64); err == nil && math.Abs(v) <= maxValue {
			return Reading{Value: v, Unit: scaled.FindString(m[2])}, nil
		}
	}
	return Reading{}, fmt.Errorf("%s is %q, which is not one plain, finite number", r.metric.Name, text.Head(printed, 40))
}
