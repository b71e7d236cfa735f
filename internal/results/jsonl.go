package results

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/jsonc"

	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// A loose is a JSON string or number as text. Agents write these files too, and mix the two.
type loose string

func (s *loose) UnmarshalJSON(data []byte) error {
	var word string
	if json.Unmarshal(data, &word) == nil {
		*s = loose(plain(word))
	} else if data[0] != '{' && data[0] != '[' {
		*s = loose(data)
	}
	return nil
}

// An entry is a line of pi-autoresearch's log: a config, a run or something else.
type entry struct {
	Type, Name, MetricName, BestDirection                        loose
	Run, Commit, Metric, Status, Description, Timestamp, Segment loose
	Metrics                                                      json.RawMessage

	line int
}

func (e entry) isRun() bool {
	return e.Type != "hook" && (number.MatchString(string(e.Run)) && e.Metric+e.Status != "" || e.Metric != "" && isStatus(string(e.Status)))
}

func (e entry) isConfig() bool {
	return strings.EqualFold(string(e.Type), "config") || e.BestDirection != "" && !e.isRun()
}

func (e entry) others() (metrics map[string]loose) {
	_ = json.Unmarshal(e.Metrics, &metrics) // a run may have none
	return metrics
}

// A session is the runs under one config.
type session struct {
	metric, direction string
	runs              []entry
}

// decodeEntries adds those in content, which may stand in a list, as far as they come before any error.
func decodeEntries(entries []entry, content string, line int) ([]entry, error) {
	decoder := json.NewDecoder(bytes.NewReader(jsonc.ToJSON(text.QuoteNaN([]byte(content)))))
	if strings.HasPrefix(strings.TrimSpace(content), "[") {
		_, _ = decoder.Token() // that bracket
	}
	for decoder.More() {
		e := entry{line: line}
		if err := decoder.Decode(&e); err != nil {
			return entries, err
		} else if len(entries) == maxLines {
			return nil, errTooLong
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// entriesOf reads line by line, so that a torn one costs only itself, unless a formatter has been over the file.
func entriesOf(content string, odd *oddities) (entries []entry, err error) {
	if formatted.MatchString(content) {
		if entries, err := decodeEntries(nil, content, 0); err == nil || errors.Is(err, errTooLong) {
			return entries, err
		}
	}
	for i, line := range strings.Split(content, "\n") {
		before := len(entries)
		if entries, err = decodeEntries(entries, strings.TrimRight(line, ", \t"), i+1); errors.Is(err, errTooLong) {
			return nil, err
		} else if (err != nil || len(entries) == before && torn.MatchString(line)) && !strings.HasPrefix(line, "```") {
			odd.add("no JSON object, so left out", i+1)
		}
	}
	return entries, nil
}

var (
	formatted = regexp.MustCompile(`\A\s*(\[|\{[ \t]*\n)`)
	torn      = regexp.MustCompile(`\A\s*[][}]`)
)

// A Config is what a line of pi-autoresearch's log declares of the runs that follow it.
type Config struct{ Name, Metric, Direction string }

// LastConfig returns the last in the log at path, which is empty if there is none. Every error is a refusal.
func LastConfig(path string) (last Config, err error) {
	content, err := load(path)
	var entries []entry
	if err == nil {
		entries, err = entriesOf(content, &oddities{})
	}
	if err != nil {
		return last, refuse.Errorf("%s: %w", text.Line(path), err)
	}
	for _, e := range entries {
		if e.isConfig() {
			last = Config{string(e.Name), string(e.MetricName), string(e.BestDirection)}
		}
	}
	return last, nil
}

// sessionsOf begins a new one at each config that follows a run. It goes by a run's
// own `segment` only where a config is missing, since that is often left at 0.
func sessionsOf(entries []entry, odd *oddities) []session {
	var sessions []session
	var current session
	configured := false
	end := func() {
		if len(current.runs) > 0 {
			sessions, current.runs = append(sessions, current), nil
		}
	}
	for _, e := range entries {
		switch {
		case e.isConfig():
			end()
			if name := brief(string(e.MetricName)); name != "" && name != current.metric {
				current = session{metric: name}
			}
			current.direction, configured = cmp.Or(directionOf(string(e.BestDirection)), current.direction), true
		case e.isRun():
			if n, _ := strconv.Atoi(string(e.Segment)); n > len(sessions) && len(current.runs) > 0 {
				if last := current.runs[len(current.runs)-1].Segment; last != "" && last != e.Segment {
					end()
				}
			}
			current.runs = append(current.runs, e)
		case e.Type != "hook" && e.line > 0:
			odd.add("neither a config nor a run, so left out", e.line)
		}
	}
	if end(); len(sessions) == 0 && configured {
		return []session{current}
	}
	return sessions
}

func (l *Log) readJSONL(content string, o Options) error {
	var odd oddities
	entries, err := entriesOf(content, &odd)
	if err != nil {
		return err
	}
	sessions := sessionsOf(entries, &odd)
	if len(sessions) == 0 {
		return errors.New(`it is no log of experiments: no line is a config or a run` + "\n" +
			`hint: a run is a line such as {"run": 1, "metric": 3.5, "status": "keep"}; --run ID takes one of this program's`)
	}
	i, err := l.choose(len(sessions), o)
	if err != nil {
		return err
	}
	s := sessions[i]
	cells, err := s.cells(o.Metric)
	if err != nil {
		return err
	}
	l.Format, l.Metric, l.Direction = FormatJSONL, cmp.Or(s.metric, "metric"), s.direction
	values := readSeries(cells, cmp.Or(marks[o.Decimal], '.'), nil).values
	for i, e := range s.runs {
		row := newRow(string(e.Status), values[i])
		row.ID = cmp.Or(strings.TrimSuffix(brief(string(e.Run)), ".0"), strconv.Itoa(i+1))
		row.Description, row.Commit, row.Time = string(e.Description), commitOf(string(e.Commit)), parseTime(string(e.Timestamp))
		if l.Rows = append(l.Rows, row); row.Kind == Kept && row.Value == nil && e.line > 0 {
			odd.add("no number can be read for "+l.Metric, e.line)
		}
	}
	odd.tell(l)
	l.settleBaseline(o, theBaseline)
	return nil
}

// cells returns each run's metric, or the secondary one that is asked for, which then becomes the session's.
func (s *session) cells(asked string) ([]string, error) {
	cells := make([]string, len(s.runs))
	names := map[string]bool{cmp.Or(s.metric, "metric"): true}
	primary := asked == "" || asked == "metric" || asked == s.metric
	for i, e := range s.runs {
		if cells[i] = string(e.Metric); !primary {
			others := e.others()
			cells[i] = string(others[asked])
			for name := range others {
				names[name] = true
			}
		}
	}
	switch {
	case primary:
	case !names[asked]:
		return nil, fmt.Errorf("--metric: it has no metric %q\nhint: it has %s", asked,
			text.Clip(text.List(slices.Sorted(maps.Keys(names)), 20), 400))
	default:
		s.metric, s.direction = brief(asked), ""
	}
	return cells, nil
}
