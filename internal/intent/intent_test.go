package intent

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// The goals were written and labelled by a model, and the rules were tuned on
// them: they guard against regressions and do not measure accuracy.
// The label "-" marks a goal that must not be placed.
func TestLabelledGoals(t *testing.T) {
	data, err := os.ReadFile("testdata/goals.tsv")
	if err != nil {
		t.Fatal(err)
	}
	placeable, unplaced := 0, 0
	for line := range strings.Lines(string(data)) {
		want, goal, _ := strings.Cut(strings.TrimSpace(line), "\t")
		got := Place(goal)
		if want != "-" {
			placeable++
		}
		switch {
		case got.Archetype == "" && want != "-":
			unplaced++
			t.Logf("%q is unplaced, want %s", goal, want)
		case got.Archetype != "" && got.Archetype != want:
			t.Errorf("%q is %s because %s, want %s", goal, got.Archetype, got.Because, want)
		}
	}
	if unplaced*100 > placeable*3 {
		t.Errorf("%d of %d goals are unplaced, want at most 3%%", unplaced, placeable)
	}
}

func TestBecauseQuotesTheDecidingWords(t *testing.T) {
	for goal, want := range map[string]string{
		"Could you SPEED UP the docs build?": `it begins with "speed up"`,
		"Fix the XSS":                        `it begins with "fix" and is about "xss"`,
		"the nightly build is broken":        `it says "broken"`,
	} {
		if got := Place(goal).Because; got != want {
			t.Errorf("%q: because %s, want %s", goal, got, want)
		}
	}
}

func TestATieNamesBothSides(t *testing.T) {
	for goal, want := range map[string][]string{
		"Add dark mode and reduce the bundle size": {Build, Optimize},
		"Explain backpressure":                     {Explore, Research},
		"make it better":                           nil,
		"":                                         nil,
	} {
		if got := Place(goal); got.Archetype != "" || !slices.Equal(got.Near, want) {
			t.Errorf("%q: %+v, want unplaced near %v", goal, got, want)
		}
	}
}

func TestOneNumber(t *testing.T) {
	for goal, want := range map[string]bool{
		"Speed up the build":                            true,
		"Make startup faster without breaking the API":  true,
		"The page takes 9 s. Get it under 2 s.":         true,
		"Write tests to reach 90% coverage":             true,
		"Reduce latency and memory use":                 false,
		"Cut latency, memory, cost":                     false,
		"Make it faster without using more memory":      false,
		"Speed up the import and shrink the image":      false,
		"Speed up the parser and refactor the lexer":    false,
		"Speed up the parser. Then migrate to the ORM.": false,
		"Fix the build":                                 false,
	} {
		if got := Place(goal); got.OneNumber != want {
			t.Errorf("%q: %+v, want OneNumber %v", goal, got, want)
		}
	}
}

func TestOnlyTheOpeningOfALongGoalIsRead(t *testing.T) {
	for _, filler := range []string{"please ", "and fix ", "a, ", "x", "\xff", "é"} {
		got := Place("Speed up the build. " + strings.Repeat(filler, 1<<20))
		if got.OneNumber {
			t.Errorf("filler %q: OneNumber of a goal that was not read to its end", filler)
		}
	}
}

// Patterns compile on first use, so a bad one must be met here.
func TestEveryPatternCompiles(t *testing.T) {
	for _, r := range slices.Concat(orders, questions, statements, topics) {
		for _, p := range []pattern{r.begins, r.object, r.has, r.unless} {
			within(p, "")
		}
		if r.is == "" || r.begins+r.object+r.has == "" {
			t.Errorf("%+v has no archetype or no condition", r)
		}
	}
}
