package contract

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"autoresearch/internal/refuse"
)

const minimal = "goal: Go faster\nverify: ./bench\nscope: src\n"

func parse(t *testing.T, source string) *Contract {
	t.Helper()
	c, err := Parse(source)
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, source)
	}
	return c
}

func TestSavedAnyWay(t *testing.T) {
	source := minimal + "metric:\n  name: µs\n  direction: lower\nguard: |\n  a\n  b\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(source)
	want := parse(t, source)
	for name, saved := range map[string]string{"BOM": "\uFEFF" + source, "CRLF": strings.ReplaceAll(source, "\n", "\r\n"), "UTF-16": utf16} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, File), []byte(saved), 0o666); err != nil {
			t.Fatal(err)
		}
		if got, err := Load(dir); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestTargets(t *testing.T) {
	for metric, want := range map[string]string{
		"{direction: minimize, target: 40}":                "<= 40",
		"{direction: Higher, target: 90%}":                 ">= 90",
		"{direction: lower is better, target: < 0.5}":      "< 0.5",
		"{direction: MAX, target: >=.9}":                   ">= 0.9",
		"{name: ms, direction: min, target: ≤ 1_000 ms}":   "<= 1000",
		"\n  direction: maximise\n  target: > -1e-3 # why": "> -0.001",
	} {
		if got := parse(t, minimal+"metric: "+metric).Metric.Target.String(); got != want {
			t.Errorf("%s: got %s, want %s", metric, got, want)
		}
	}
	strict, loose := Bound{Op: "<", Value: 1}, Bound{Op: ">=", Value: 1}
	if got := []bool{strict.Holds(0), strict.Holds(1), strict.Holds(2), loose.Holds(0), loose.Holds(1), loose.Holds(2)}; !slices.Equal(got, []bool{true, false, false, false, true, true}) {
		t.Errorf("Holds gives %v", got)
	}
}

func TestDurations(t *testing.T) {
	for typed, want := range map[string]time.Duration{
		"5 min": 5 * time.Minute, "90s": 90 * time.Second, "1h30m": 90 * time.Minute, "1.5 Hours": 90 * time.Minute,
		"1 hour and 30 minutes": 90 * time.Minute, "2 days": 48 * time.Hour, "500ms": time.Second / 2,
	} {
		if got, err := parseDuration(typed); got != want {
			t.Errorf("%s: got %v, %v", typed, got, err)
		}
	}
}

func TestDefaults(t *testing.T) {
	base := minimal + "metric: {direction: min}\n"
	for limits, want := range map[string]Limits{
		"":                                {Iterations: 25, Stall: 15, Rework: 2, Agent: 20 * time.Minute, Concurrency: 4},
		"limits: {iterations: unlimited}": {Iterations: Unlimited, Stall: Unlimited, Rework: 2, Agent: 20 * time.Minute, Concurrency: 4},
		"limits: {iterations: unlimited, stall: 7}": {Iterations: Unlimited, Stall: 7, Rework: 2, Agent: 20 * time.Minute, Concurrency: 4},
	} {
		if got := parse(t, base+limits).Limits; got != want {
			t.Errorf("%q: got %+v", limits, got)
		}
	}
	if c := parse(t, base+"guard: [true, &a 1.10]\nsetup: *a\nlink:\nparallel: 1"); !slices.Equal(c.Guards, []string{"true", "1.10"}) || c.Setup[0] != "1.10" {
		t.Errorf("scalars are not as typed: %q, %q", c.Guards, c.Setup)
	}
}

func TestRefusals(t *testing.T) {
	base := minimal + "metric: {direction: min}\n"
	for source, want := range map[string]string{
		"":                                          "empty",
		"- a":                                       "expected keys",
		minimal:                                     "direction is missing",
		"metric: {direction: min}":                  "goal is missing",
		minimal + "metric: ms":                      ":4: metric: needs a name",
		minimal + "direction: min":                  ":4: unknown key \"direction\"\nhint: it belongs under `metric:`",
		minimal + "metric: {direction: fast}":       `:4: metric.direction: "fast"`,
		minimal + "metric:\n\tdirection: min":       "not tabs",
		base + "guardd: x":                          ":5: unknown key \"guardd\"\nhint: did you mean \"guard\"?",
		base + "limits:\n  iteration: 3":            `:6: unknown key "limits.iteration"`,
		base + "limits: {time: 30}":                 "and a unit",
		base + "limits: {iterations: -1}":           "whole number",
		base + "limits: {stall: 0}":                 "never",
		base + "verify: again":                      ":5: ",
		base + "guard: ! grep x y":                  ":5: YAML reads a leading !",
		base + "guard: [a, {b: c}]":                 "expected one value",
		base + "guard: ''":                          "is empty",
		base + "protect: *.go":                      "quotes",
		base + "protect: ../x":                      "leaves the project",
		base + "protect: /etc":                      "leaves the project",
		base + "protect: 'a[b'":                     "not a valid glob",
		base + "agent: cluade":                      `unknown agent "cluade"`,
		base + "web: {search: bing}":                "must be auto, agent, brave",
		base + "parallel: 0":                        "from 1 to 256",
		base + "lanes: [0, 1]":                      "each lane is its variables",
		base + "lanes: [{a b: 1}]":                  "not a variable's name",
		base + "slurm: {partition: p}":              "workdir: /scratch/me",
		base + "slurm: {options: [-p gpu]}":         "long name",
		base + "slurm: {options: [--qos=a --wait]}": "not one long option",
		base + "slurm: {options: [--job=x]}":        "--job-name is for autoresearch",
		base + "require: {mb: 512}":                 "needs a comparison",
		base + "final: {files: x}":                  "has no command",
		base + "cases: evals":                       "verify: is for a metric",
		base + "---\ngoal: another":                 "second YAML document",
		base + "setup: caf\xe9":                     ":5: this is not UTF-8",
		base + "x: " + strings.Repeat("[", 999):     "nested",

		minimal + "metric: {direction: min, target: '1,5'}":          "with a point",
		minimal + "metric: {direction: min, target: '> 5'}":          "contradicts",
		minimal + "metric: {name: ms, direction: min, target: 1.5s}": "the unit",
		minimal + "metric: {direction: min, pattern: 'took \\d+'}":   "has no group",
	} {
		if _, err := Parse(source); !refuse.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200q: got %v, want %q", source, err, want)
		}
	}
}

func TestTooLarge(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, File), make([]byte, MaxSize+1), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(dir); !refuse.Is(err) || !strings.Contains(err.Error(), "64 KiB") {
		t.Errorf("got %v", err)
	}
}

func TestScope(t *testing.T) {
	c := parse(t, "goal: g\nverify: v\nmetric: {direction: min}\nscope: [./src/, 'lib/*', 'app/[id]', '**/*.md', '*.yaml']\nprotect: src/gen")
	for name, want := range map[string]bool{
		"src/a/b.go": true, "srcs/a.go": false, "src/gen/x.go": false, "lib/a": true, "lib/a/b": false, "app/[id]/page.tsx": true,
		"docs/a.md": true, "../a.md": false, "other.yaml": true, File: false, DefaultProgram: false,
	} {
		if c.InScope(name) != want {
			t.Errorf("InScope(%q) is not %v", name, want)
		}
	}
}

func TestScripts(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"a.py": "", "tool": "#!/bin/sh", "plain": "", "data.csv": "", "Makefile": "", "built": "\x7fELF\x00", "sub/b c.sh": ""} {
		_ = os.MkdirAll(filepath.Join(dir, "sub"), 0o777)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for line, want := range map[string][]string{
		"timeout 5 python3 -u ./a.py data.csv > plain": {"a.py"},
		"X=1 nice tool | sh plain":                     {"tool", "plain"},
		`bash -c 'cd sub && sh "b c.sh"'`:              {"sub/b c.sh"},
		`echo $("$PWD/plain")`:                         {"plain"},
		"make bench":                                   {"Makefile"},
		"diff <(sh plain) data.csv":                    {"plain"},
		"make && ./built":                              {"Makefile"},
		"wc -l a.py":                                   nil,
	} {
		if got := (Command{Line: line}).Scripts(dir); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestTestsAreProtectedUnlessSingledOut(t *testing.T) {
	for scope, open := range map[string]map[string]bool{
		"'**'": {
			"a.go": true, "contest.py": true, "latest.rs": true, "Contest.java": true, "a_test.go": false, "tests/a.rs": false, "a/b.spec.ts": false,
			"conftest.py": false, "src/ATest.java": false, "benches/a.rs": false, "bench.py": false, "a/testdata/x": false, ".env": false,
		},
		"['**', '**/*_test.go', .env]": {"a_test.go": true, "tests/a.py": false, ".env": true},
		"'{src,tests}/**'":             {"tests/a.py": true, "src/a_test.py": false},
		"'**/*.{test,spec}.*'":         {"a.spec.ts": true},
	} {
		c := parse(t, "goal: g\nverify: v\nmetric: {direction: min}\nscope: "+scope)
		for name, want := range open {
			if c.InScope(name) != want {
				t.Errorf("with %s, InScope(%q) is not %v", scope, name, want)
			}
		}
	}
}

func TestTrustKeys(t *testing.T) {
	c := parse(t, minimal+"metric: {timed: yes, noise: ±2%, min_gain: 0.5, certainty: High, target: 2s}\nhide: x\nholdout: ./b\nrequire:\n  mb: < 512\n  f1: >= 0.9\n  errors: == 0\nguard: >\n  true")
	m := c.Metric
	if m.Name != "seconds" || m.Direction != Minimize || *m.Noise != (Amount{0.02, true}) || m.MinGain != (Amount{Value: 0.5}) || m.Certainty != "high" {
		t.Errorf("the metric is %+v", m)
	}
	if !c.ScoreOnly || c.Holdout.Command != "./b" || c.Require[1].Bound.String() != ">= 0.9" || c.Require[2].Bound.Holds(1) || c.Guards[0] != "true" {
		t.Errorf("got %+v", c)
	}
}
