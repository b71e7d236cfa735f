package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"autoresearch/internal/contract"
	"autoresearch/internal/scaffold"
)

var update = flag.Bool("update", false, "write the committed schema")

const committed = "../../../docs/autoresearch.schema.json"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheCommittedFileIsCurrent(t *testing.T) {
	want, err := json.MarshalIndent(Contract(), "", "  ")
	must(t, err)
	if want = append(want, '\n'); *update {
		must(t, os.WriteFile(committed, want, 0o666))
	}
	if got, err := os.ReadFile(committed); !bytes.Equal(got, want) {
		t.Errorf("%s is out of date (%v); run `go generate ./internal/contract/schema`", committed, err)
	}
}

// walk visits the whole contract, and each key of it at any depth.
func walk(f *form, path []string, visit func(path []string, f *form)) {
	if len(f.AllOf) > 0 {
		f = Contract().Definitions[strings.TrimPrefix(f.AllOf[0].Ref, "#/definitions/")]
	}
	visit(path, f)
	for name, inner := range f.Properties {
		walk(inner, append(slices.Clone(path), name), visit)
	}
}

// parseAt returns what the parser says of a contract that has only that value.
func parseAt(t *testing.T, path []string, value any) error {
	t.Helper()
	for _, name := range slices.Backward(path) {
		value = map[string]any{name: value}
	}
	source, err := yaml.Marshal(value)
	must(t, err)
	_, err = contract.Parse(string(source))
	return err
}

// An unknown key makes the parser list those that it knows in that place, or none where it takes no mapping.
func TestTheKeysAreTheParsers(t *testing.T) {
	walk(Contract(), nil, func(path []string, f *form) {
		unknown, _ := errors.AsType[contract.UnknownKeyError](parseAt(t, path, map[string]any{"no_such_key": 1}))
		if described := slices.Sorted(maps.Keys(f.Properties)); !slices.Equal(described, unknown.Known) {
			t.Errorf("under %q the schema has\n%v, and the parser\n%v", strings.Join(path, "."), described, unknown.Known)
		}
	})
}

func TestTheParserTakesWhatAnEditorOffers(t *testing.T) {
	walk(Contract(), nil, func(path []string, f *form) {
		offered, last := slices.Concat(f.Enum, f.Examples), len(path)-1
		for _, alternative := range f.AnyOf {
			offered = append(offered, alternative.Enum...)
		}
		for _, value := range offered {
			// A key after it is reached only if the value was taken.
			if err := parseAt(t, path[:last], yaml.MapSlice{{Key: path[last], Value: value}, {Key: "no_such_key", Value: 1}}); !errors.As(err, new(contract.UnknownKeyError)) {
				t.Errorf("%v: %v", value, err)
			}
		}
	})
}

func validate(t *testing.T, source string) error {
	t.Helper()
	var saved form // as an editor gets it
	file, err := os.ReadFile(committed)
	must(t, err)
	must(t, json.Unmarshal(file, &saved))
	resolved, err := saved.Resolve(nil)
	must(t, err)
	converted, err := yaml.YAMLToJSON([]byte(source))
	must(t, err)
	var value any
	must(t, json.Unmarshal(converted, &value))
	return resolved.Validate(value)
}

func TestEachExampleIsValid(t *testing.T) {
	files, _ := filepath.Glob("../../../examples/*/" + contract.File)
	if len(files) == 0 {
		t.Fatal("there are no examples")
	}
	for _, file := range files {
		source, err := os.ReadFile(file)
		must(t, err)
		if err := validate(t, string(source)); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func TestWhatInitWritesIsValid(t *testing.T) {
	for _, answers := range []scaffold.Answers{
		{Goal: "g", Metric: "ms", Direction: "min", Verify: "true", Scope: []string{"src"}, Target: "40", Agent: "{command: ./a}"},
		{Goal: "g", Skills: []string{"skills/notes"}},
	} {
		c, err := scaffold.Contract(answers)
		must(t, err)
		if err := validate(t, c.Source); err != nil {
			t.Errorf("%v\n%s", err, c.Source)
		}
	}
}

func TestItJudgesAsTheParserDoes(t *testing.T) {
	const base = "goal: g\nverify: v\nscope: src\nmetric: {direction: minimize}\n"
	for source, valid := range map[string]bool{
		base:                              true,
		base + "limits:\nguard:\nskills:": true,
		base + "guard: [true, make test]": true,
		base + "limits: {iterations: unlimited, time: 90 min, usd: $2}":       true,
		base + "holdout: ./b\nfinal: {command: ./c, files: data}":             true,
		base + "require: {mb: '<= 5'}":                                        true,
		base + "agent: {api: openai, model: m, price: {input: 0, output: 0}}": true,
		"goal: g\nverify: v\nscope: src\nmetric: {timed: true}":               true,
		"goal: g\nscope: a.md\ncriteria: [Is short, {text: Is true, max: 2}]": true,
		"goal: g\nscope: a.md\njudge: reason\nroles: {judge: claude}":         true,
		"goal: g\ncases: evals\nskills: [a, {path: b, target: 0.8}]":          true,
		"agent: claude\nlimits: {usd: 2}\ngoal:":                              true,

		base + "guards: x":                                   false,
		base + "limits: {iterations: many}":                  false,
		base + "limits: {stall: 0}":                          false,
		base + "limits: {time: 30}":                          false,
		base + "sandbox: {mode: maybe}":                      false,
		base + "guard: {run: x}":                             false,
		base + "holdout: {files: data}":                      false,
		base + "agent: {cli: claude, models: m}":             false,
		"goal: g\nverify: v\nscope: src\nmetric: {name: ms}": false,
		"goal: g\nscope: src\nmetric: {direction: minimize}": false,
		"agent: claude\nscope: src":                          false,
		"cases: evals\nskills: a":                            false,
		"goal: g\njudge: reason":                             false,
		base + "members: [claude]":                           false,
		"goal: g\nskills: a":                                 false,
		"goal: g\ncases: evals\nskills: [{name: b}]":         false,
	} {
		_, parsed := contract.Parse(source)
		if validated := validate(t, source); (parsed == nil || errors.Is(parsed, contract.ErrOnlySettings)) != valid || (validated == nil) != valid {
			t.Errorf("%q: want valid %v; the parser says %v, and the schema %v", source, valid, parsed, validated)
		}
	}
}
