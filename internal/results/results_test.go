package results_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"autoresearch/internal/refuse"
	"autoresearch/internal/results"
)

// save writes a log, in which "|" stands for a tab.
func save(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(content, "|", "\t")), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// outline is the direction, then a letter for each row's kind with its value: "minimize B10 K8 F".
func outline(log *results.Log) string {
	s := log.Direction
	for _, row := range log.Rows {
		if s += " " + string("BKNFO"[row.Kind]); row.Value != nil {
			s += fmt.Sprint(*row.Value)
		}
	}
	return strings.TrimSpace(s)
}

const (
	head     = "iteration|metric|status|description\n"
	plain    = head + "0|10.5|baseline|start\n1|8|keep|a\n2|9|discard|b\n"
	asPlain  = "minimize B10.5 K8 N9"
	sessions = `{"type":"config","metricName":"ms","bestDirection":"lower"}
{"run":1,"metric":10,"status":"keep","metrics":{"kb":5}}
{"type":"hook","run":1,"status":"keep"}
{"run":2,"metric":7,"status":"checks_failed","metrics":{"kb":6}}
{"run":3,"metric":0,"status":"crash"}{"run":4,"metric":9,"status":"keep","metrics":{"kb":7}}
{"run":5,"metr
{"type":"config","metricName":"hits","bestDirection":"higher"}
{"run":1,"metric":0,"status":"keep","segment":0}
{"run":2,"metric":"3","status":"maybe","segment":0}
`
)

func TestRead(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, "\n", "\r\n"))
	rebased := plain + "3|500|baseline|a larger input\n4|400|keep|c\n"
	type options = results.Options
	for name, c := range map[string]struct {
		log, want string
		o         options
		flag      string // that Unsettled names, "" if all is settled
	}{
		"plain":           {log: plain, want: asPlain},
		"UTF-16":          {log: utf16, want: asPlain},
		"semicolons":      {log: "Title\n\n" + strings.NewReplacer("|", ";", ".", ",").Replace(plain) + ";;;\nTotal;27,5;;\n", want: asPlain},
		"quoted":          {log: "metric,status,notes\n10.5,baseline,\"a, \"\"b\"\"\nc\"\n\"8\",keep,\n9,discard,\n", want: asPlain},
		"bare quotes":     {log: head + "0|10.5|baseline|\"start\n1|8|keep|a\n2|9|discard|5\"\n", want: asPlain},
		"no header":       {log: "abc1234|model|7|10.5|keep|first try\nabc1235|model|7|8|keep|a b\nabc1236|model|7|9|discard|c d\n", want: asPlain},
		"own name":        {log: "commit|memory_gb|seq|loss|status\na|2|64|10.5|keep\nb|3|64|8|keep\nc|1|64|9|discard\n", want: asPlain},
		"torn":            {log: head + "0|10.5|baseline|start\n1|8|keep|a2|9|discard|b\n", want: asPlain},
		"extra cell":      {log: head + "0|10.5|baseline|start\n1|8|-2.5|keep|a\n2|9|discard|b|c\n", want: asPlain},
		"guard":           {log: "iter|score|guard|result\n0|10.5|pass|pass\n1|8|fail|pass\n2|9|pass|fail\n", want: asPlain},
		"header only":     {log: "# metric_direction: higher\n" + head, want: "maximize"},
		"declared":        {log: "# metric_direction: higher_is_better\n" + plain, want: "maximize B10.5 K8 N9"},
		"overridden":      {log: "# metric_direction: higher_is_better\n" + plain, o: options{Direction: "minimize"}, want: asPlain},
		"no direction":    {log: head + "0|1|baseline|\n1|2|discard|\n", want: "B1 N2", flag: "--direction"},
		"zeros":           {log: head + "0|2|discard|\n1|0|crash|\n2|nan|crash|\n3|FAIL|discard|\n4|-|keep|\n5|0|keep|\n", want: "minimize B2 F F N K K0"},
		"words":           {log: head + "0|1|BASE|\n1|2|keep (reworked)|\n2|3|keep-candidate|\n3|1|reverted: slow|\n4|2|no-op|\n", want: "maximize B1 K2 O3 N1 O2"},
		"units":           {log: head + "0|1.5s|baseline|\n1|500 ms|keep|\n", want: "minimize B1.5 K0.5"},
		"remarks":         {log: head + "0|68% (34/50)|baseline|\n1|~970K rows|keep|\n2|2026-03-01|discard|\n", want: "maximize B68 K970000 N"},
		"thousands":       {log: head + "0|1,234|baseline|\n1|987|keep|\n", want: "minimize B1234 K987"},
		"doubted comma":   {log: head + "0|1,234|baseline|\n1|1,200|keep|\n", want: "B K", flag: "--decimal"},
		"doubted point":   {log: head + "0|1.234|baseline|\n1|987|keep|\n", want: "B K", flag: "--decimal"},
		"stated comma":    {log: head + "0|1,234|baseline|\n1|1,200|keep|\n", o: options{Decimal: "comma"}, want: "minimize B1.234 K1.2"},
		"no baseline":     {log: "iter|metric|delta|kept\n1|5|+1|yes\n2|6|+1|yes\n", want: "maximize K5 K6", flag: "--baseline"},
		"stated baseline": {log: "iter|metric|delta|kept\n1|5|+1|1\n", o: options{Baseline: new(4.0)}, want: "maximize B4 K5"},
		"baseline again":  {log: plain + "3|8.1|baseline|\n4|7|keep|beats the baseline\n", want: asPlain + " B8.1 K7"},
		"new benchmark":   {log: rebased, want: asPlain + " B500 K400", flag: "--segment"},
		"its segment":     {log: rebased, o: options{Segment: 2}, want: "minimize B500 K400"},
		"new header":      {log: plain + "hits|status\n1|keep\n2|keep\n", want: "maximize B1 K2", flag: "--segment"},
		"last session":    {log: sessions, want: "maximize B0 O3", flag: "--segment"},
		"first session":   {log: sessions, o: options{Segment: 1}, want: "minimize B10 F7 F K9"},
		"secondary":       {log: sessions, o: options{Segment: 1, Metric: "kb"}, want: "maximize B5 F6 F K7"},
		"no config":       {log: `{"run":1,"metric":0,"status":"crash"}{"run":2,"metric":1,"status":"keep"}{"run":3,"metric":2,"status":"keep"}`, want: "maximize F B1 K2"},
	} {
		t.Run(name, func(t *testing.T) {
			log, err := results.Read(save(t, c.log), c.o)
			if err != nil {
				t.Fatal(err)
			}
			if got := outline(log); got != c.want {
				t.Errorf("read %q, want %q", got, c.want)
			}
			if len(log.Unsettled) != min(1, len(c.flag)) || !strings.Contains(strings.Join(log.Unsettled, ""), c.flag) {
				t.Errorf("unsettled is %q, want it to name %q", log.Unsettled, c.flag)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for cause, c := range map[string]struct {
		log string
		o   results.Options
	}{
		"empty":                 {log: "\n"},
		"no header":             {log: "just some words\n"},
		`but "shipped"`:         {log: "name|score|status\na|3|shipped\n"},
		"no line is a config":   {log: `{"event": "x"}`},
		"16 MiB":                {log: strings.Repeat("x", results.MaxSize+1)},
		"limit of 200000 lines": {log: strings.Repeat("x\n", 200_001)},
		`no column "speed"`:     {plain, results.Options{Metric: "speed"}},
		"it has 2 segments":     {sessions, results.Options{Segment: 3}},
		"minimize or maximize":  {plain, results.Options{Direction: "sideways"}},
	} {
		if _, err := results.Read(save(t, c.log), c.o); !refuse.Is(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("error is %v, want a refusal with %q", err, cause)
		}
	}
}

func TestTimes(t *testing.T) {
	want := time.Date(2026, 3, 25, 15, 13, 0, 0, time.UTC)
	for _, form := range []string{"2026-03-25T15:13:00Z", "2026-03-25T17:13:00+02:00", "2026-03-25T15:13:00", "2026-03-25 15:13", "20260325T151300000000Z", "1774451580000"} {
		log, err := results.Read(save(t, "timestamp|metric|status\n"+form+"|1|baseline\n"), results.Options{})
		if err != nil || !log.Rows[0].Time.Equal(want) {
			t.Errorf("%s: read %+v, %v", form, log, err)
		}
	}
}

func TestAnyTableIsReadAsTextOrRefused(t *testing.T) {
	cells := rapid.SampledFrom([]string{"", "0", "1,234", "-2.5", "1e999", "keep", "baseline", "crash", "discard", "pass", "metric", "status",
		"kept", "iter", "description", `"`, `"a`, "# x", "\x1b[2Jx", `a\t` + "\x1b[2J" + `\tb`, "abc1234", `{"run":1,"status":"\u001b[2J"}`})
	path := filepath.Join(t.TempDir(), "log")
	rapid.Check(t, func(t *rapid.T) {
		var content string
		for _, row := range rapid.SliceOfN(rapid.SliceOfN(cells, 1, 9), 1, 9).Draw(t, "rows") {
			content += strings.Join(row, "\t") + "\n"
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		log, err := results.Read(path, results.Options{})
		if said := fmt.Sprint(log, err); err != nil && !refuse.Is(err) || strings.Contains(said, "\x1b") {
			t.Fatalf("got %q", said)
		}
	})
}
