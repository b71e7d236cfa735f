package analysis

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/results"
	"autoresearch/internal/text"
)

// A Change is a kind of change, and how it fared.
type Change struct {
	Kind  string `json:"kind"`
	Tried int    `json:"tried"`
	Kept  int    `json:"kept"`
}

const tuning = "tuning a value"

// What a change is about says more than its verb, so subjects are looked for first.
var (
	subjects = text.Meanings(map[string]string{
		"caching":      "cache caching memoize memoise precompute lru",
		"allocation":   "alloc allocs allocation allocations preallocate pool arena",
		"concurrency":  "parallel parallelize concurrent thread threads goroutine goroutines async simd vectorize",
		"adding tests": "tests coverage",
	})
	verbs = text.Meanings(map[string]string{
		"removing":    "remove removed drop delete skip disable eliminate avoid simplify prune trim strip",
		"adding":      "add added enable introduce include",
		"replacing":   "replace replaced switch swap use rewrite convert",
		"refactoring": "refactor inline merge split move hoist reorder fuse unroll extract",
		"combining":   "combine combined combo",
		"fixing":      "fix fixed repair correct resolve",
		tuning:        "increase increased raise higher double decrease reduce reduced lower halve shrink lengthen shorten tune set bump",
	})
	newValue = regexp.MustCompile(`(?:→|->|=|\b(?:to|for|of) )\s*-?\.?\d`)
)

// kindOf goes by the start of a description, since the rest mostly tells how it went. It is "" for no known kind.
func kindOf(description string) string {
	start, _, _ := strings.Cut(strings.ToLower(text.Head(description, 100)), " — ")
	words := strings.FieldsFunc(start, func(r rune) bool { return r < 'a' || r > 'z' })
	for _, table := range []map[string]string{subjects, verbs} {
		for _, word := range words[:min(len(words), 8)] {
			if kind := table[word]; kind != "" {
				return kind
			}
		}
	}
	if newValue.MatchString(start) {
		return tuning
	}
	return ""
}

// changes lists the kinds that were tried, those with the most keeps first.
func changes(rows []results.Row) []Change {
	all := []Change{}
	for _, row := range rows {
		kind := kindOf(row.Description)
		if kind == "" || row.Kind == results.Baseline || row.Kind == results.Other {
			continue
		}
		i := slices.IndexFunc(all, func(c Change) bool { return c.Kind == kind })
		if i < 0 {
			i, all = len(all), append(all, Change{Kind: kind})
		}
		if all[i].Tried++; row.Kind == results.Kept {
			all[i].Kept++
		}
	}
	slices.SortStableFunc(all, func(a, b Change) int { return cmp.Or(b.Kept-a.Kept, a.Tried-b.Tried) })
	return all
}
