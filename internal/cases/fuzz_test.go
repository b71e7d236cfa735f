package cases_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"autoresearch/internal/cases"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// The task, a check and a query are read as they were written, whatever they hold.
func FuzzTextComesBack(f *testing.F) {
	f.Add("Write:\n---\n- a, b: > 5, c", "1.10 # é 😀 \\ \"")
	f.Fuzz(func(t *testing.T, task, wanted string) {
		task, wanted = strings.TrimSpace(text.Plain(task)), strings.TrimSpace(text.Plain(wanted))
		if task == "" || wanted == "" || len(task+wanted) > 5000 {
			return
		}
		quoted, _ := json.Marshal(wanted)
		s, err := load(t, map[string]string{
			"evals/a.md":          fmt.Sprintf("---\nchecks:\n- contains: %s\n---\n%s", quoted, task),
			"evals/evals.json":    fmt.Sprintf(`{"evals": [{"id": "b", "prompt": %s, "assertions": [%[1]s]}]}`, quoted),
			"evals/triggers.json": fmt.Sprintf("[ // one\n\t{\"query\": %s, \"should_trigger\": true},\n]", quoted),
		})
		if err != nil {
			t.Fatal(err)
		}
		got := []string{s.Cases[0].Task, s.Cases[0].Checks[0].Value, s.Cases[1].Task, s.Cases[1].Criteria[0].Text, s.Cases[2].Task}
		if !slices.Equal(got, []string{task, wanted, wanted, wanted, wanted}) {
			t.Errorf("got %q", got)
		}
	})
}

// Any suite that is accepted can be scored and stored, and any other is refused.
func FuzzSuite(f *testing.F) {
	f.Add(`{"scoring_dimensions": ["a"], "evals": [{"id": 1, "prompt": "p", "input": {"input_files": {"a/b": "c"}}, "assertions": [{"id": "a", "text": "t"}]}]}`)
	f.Add(`{"evals": [{"prompt": "p", "assertions": [{"id": "a-3", "text": "t"}, {"id": "a", "text": "t"}, {"id": "a", "text": "t"}]}]}`)
	f.Add(`{"evals": [{"prompt": "p", "scoring_dimensions": [{"id": "a", "max_score": "NaN"}]}]}`)
	f.Add(plain)
	f.Fuzz(func(t *testing.T, source string) {
		for _, name := range []string{"evals.json", "a.md", "triggers.yaml"} {
			s, err := load(t, map[string]string{"evals/" + name: source})
			if err != nil {
				if !refuse.Is(err) {
					t.Errorf("%s: %v is no refusal", name, err)
				}
				continue
			}
			for _, c := range s.Cases {
				ids := map[string]bool{}
				for _, criterion := range c.Criteria {
					ids[criterion.ID] = true
				}
				_, unstored := json.Marshal(c.Points())
				if unstored != nil || c.Points() <= 0 || c.Task == "" || len(ids) != len(c.Criteria) || slices.ContainsFunc(c.Inputs, func(f cases.File) bool { return !filepath.IsLocal(f.Name) }) {
					t.Errorf("%s: %+v is accepted", name, c)
				}
			}
		}
	})
}
