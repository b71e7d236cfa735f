package cases_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"autoresearch/internal/cases"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/workspace"
)

func load(t *testing.T, files map[string]string) (*cases.Suite, error) {
	c, err := contract.Parse("{goal: g, skills: skills/notes, cases: evals}")
	if err != nil {
		t.Fatal(err)
	}
	var all []workspace.File
	for name, content := range files {
		all = append(all, workspace.File{Path: name, Data: []byte(content)})
	}
	s, _, _, err := cases.Read(c, new(workspace.Tree).With(all), nil)
	return s, err
}

const plain = "---\nsplit: Working\nchecks:\n  - contains: 1.10\ncriteria:\n  - {id: risk, text: Names é, max: 2}\n---\nLine one.\n\n---\nLine two.\n"

func TestACaseAsWindowsSavesIt(t *testing.T) {
	dos := strings.ReplaceAll(plain, "\n", "\r\n")
	utf16 := "\xff\xfe"
	for _, r := range dos {
		utf16 += string([]byte{byte(r), byte(r >> 8)})
	}
	want := contract.Case{
		Task: "Line one.\n\n---\nLine two.", Skill: "notes", Set: journal.Verify,
		Checks: []contract.Check{{Kind: "contains", Value: "1.10"}}, Criteria: []contract.Criterion{{ID: "risk", Text: "Names é", Max: 2}},
	}
	for name, content := range map[string]string{"a.md": plain, "a.MD": "\uFEFF" + dos, "a/Case.md": utf16, "a/case.md": "\n" + plain} {
		if s, err := load(t, map[string]string{"evals/" + name: content}); err != nil || !reflect.DeepEqual(s.Find("a").Case, want) {
			t.Errorf("%s: got %+v, %v", name, s, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range [][3]string{
		{"a.md", "---\n\nrubric: [x]\n---\nTask", `evals/a.md:3: unknown key "rubric"`},
		{"a.md", "---\ncriteria: [x]\nTask", "has no end"},
		{"a.md", "---\ncriteria: [x]\n---\n", "no task"},
		{"a.md", "Task", "neither checks nor criteria"},
		{"a.md", "---\ncriteria: [{text: x, max: 0}]\n---\nTask", "above 0"},
		{"a.md", "---\ncriteria: [{id: a, text: x}, {id: a, text: y}]\n---\nTask", "two have the id"},
		{"a.md", "---\nchecks: [regex: (?=x)]\n---\nTask", "RE2"},
		{"a.md", "---\nchecks:\n- contains: # Title\n---\nTask", "no value"},
		{"a.md", "---\nskill: other\ncriteria: [x]\n---\nTask", "but other"},
		{"a.md", "---\nsplit: final\ncriteria: [x]\n---\nTask", "no working case"},
		{"a.md", "---\nchecks: [command: python3 evals/typo.py]\n---\nTask", "evals/typo.py, which does not exist"},
		{"a.md", "Caf\xe9", "not UTF-8"},
		{"triggers.json", `[{"query": "q", "should_trigger": true}, {"query": "r"}]`, "needs a query and should_trigger"},
		{"evals.json", "{\n\"evals\": [}", "evals.json:2: this is not JSON"},
		{"evals.json", `{"evals": [{"id": 1, "prompt": "p"}]}`, "nothing to be scored by"},
		{"evals.json", `{"evals": [{"id": 1, "prompt": "p", "expected_output": "e", "input": {"input_files": {"../x": ""}}}]}`, "leaves the project"},
	} {
		if _, err := load(t, map[string]string{"evals/" + c[0]: c[1]}); !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("%q: got %v", c[1], err)
		}
	}
}

func TestAssertionsInEachShape(t *testing.T) {
	s, err := load(t, map[string]string{"evals/evals.json": `{"evals": [{"id": 0, "prompt": "p", "expectations": ["e"],
		"assertions": ["a", {"text": "b"}, {"name": "n", "check": "c"}, {"id": "n", "description": "d", "type": "contains"}]}]}`})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(s.Find("0").Criteria); got != "[{criterion-1 a 1} {criterion-2 b 1} {n c 1} {n-4 d 1} {criterion-5 e 1}]" {
		t.Errorf("got %s", got)
	}
}

func TestTheSplitIsStableAsCasesAreAdded(t *testing.T) {
	files, before := map[string]string{}, map[string]string{}
	for n := 1; n <= 60; n++ {
		files[fmt.Sprintf("evals/%d.md", n)] = "---\ncriteria: [x]\n---\nTask"
		s, err := load(t, files)
		if err != nil {
			t.Fatal(err)
		}
		moved, sizes := 0, map[string]int{}
		for _, c := range s.Cases {
			if was, old := before[c.ID]; old && was != c.Set {
				moved++
			}
			before[c.ID] = c.Set
			sizes[c.Set]++
		}
		if moved > 2 && n != 9 && n != 24 || s.Split != (n >= 9) || s.Split && (sizes[journal.Final] < n/4 || sizes[journal.Verify] < n/2) {
			t.Errorf("with %d cases %d moved, to %v", n, moved, sizes)
		}
	}
}
