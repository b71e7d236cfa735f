package contract

import (
	"strings"
	"testing"

	"autoresearch/internal/text"
)

func FuzzParse(f *testing.F) {
	f.Add("goal: g\nscope: [src/**, '!a']\nverify: sh run.sh\nguard: make test\nmetric: {name: ms, direction: lower, target: '<= 5'}\nlimits: {iterations: 3, time: 1h, usd: 2}\n")
	f.Add("goal: &g g\nskills: skills/a\ncases: evals\nagent: {command: *g}\nroles: {judge: claude}\nparallel: auto\nsandbox: {mode: off}\n")
	f.Add("prompt: Say hello\nassert:\n- {type: contains, value: hello}\n- regex: 'a+'\n")
	f.Add(`[{"query": "make a PDF", "should_trigger": true}]`)
	f.Fuzz(func(t *testing.T, source string) {
		if c, err := Parse(source); err == nil && c.Verify == "" && len(c.Suite.Skills) == 0 {
			t.Error("a contract with nothing to measure is accepted")
		}
		_, _ = ParseCase("case.yaml", source) // these must return, whatever they say
		_, _ = ParseTriggers("triggers.json", source)
		_, _ = ParseAgent(source)
	})
}

// A text in quotes, or in a block, is never taken for anything else.
func FuzzTextInAContract(f *testing.F) {
	f.Add("Faster, p99: > 5, and {a: >= 1} # no comment")
	f.Fuzz(func(t *testing.T, words string) {
		if words = text.Line(words); words == "" {
			return
		}
		for _, goal := range []string{"'" + strings.ReplaceAll(words, "'", "''") + "'", "|\n  " + words} {
			c, err := Parse("goal: " + goal + "\nmetric: {direction: max, target: > 5}\nrequire: {a: > 1, b: >= 2 } # both\nverify: v\nscope: s\n")
			if err != nil || c.Goal != words || c.Metric.Target.String() != "> 5" || c.Require[1].Bound.String() != ">= 2" {
				t.Errorf("goal: %s gives %+v, %v", goal, c, err)
			}
		}
	})
}
