package results

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"autoresearch/internal/text"
)

var statuses = text.Meanings(map[Kind]string{
	Baseline: "baseline base rebaseline re_baseline new_baseline",
	Kept:     "keep kept keep_reworked improved accept accepted adopted promoted true yes pass passed",
	NotKept: "discard discarded revert reverted reject rejected rollback rolled_back regressed regression worse " +
		"neutral not_kept no_improvement false no fail",
	Failed: "crash crashed checks_failed guard_failed guard_fail hook_blocked metric_error error failed timeout oom",
	Other:  "no_op noop no_change verify keep_candidate ceiling diag skip skipped pending reference",
})

// answers also fill columns that are no status, such as a guard's.
var answers = []string{"true", "false", "yes", "no", "pass", "passed", "fail", "failed", "skip", "skipped"}

// words returns the words at the start of a cell in lower case, with "_" for "-".
func words(cell string) []string {
	cell = strings.ToLower(norm.NFKC.String(text.Head(cell, 80)))
	all := strings.FieldsFunc(strings.ReplaceAll(cell, "-", "_"), func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r)
	})
	for i, word := range all {
		all[i] = strings.Trim(word, "_")
	}
	return slices.DeleteFunc(all, func(word string) bool { return word == "" })
}

// kindOf reads a status, and reports whether it knows the word. A remark may follow it.
func kindOf(status string) (Kind, bool) {
	if kind, ok := statuses[status]; ok {
		return kind, true
	}
	if !strings.ContainsFunc(status, unicode.IsLetter) { // most cells, when a column is looked for
		return Other, false
	}
	all := words(status)
	for n := min(2, len(all)); n > 0; n-- {
		if kind, ok := statuses[strings.Join(all[:n], "_")]; ok {
			return kind, true
		}
	}
	if len(all) > 0 {
		// A qualified crash or discard is still one, but a qualified keep may be none.
		stem, _, _ := strings.Cut(all[0], "_")
		if kind, ok := statuses[stem]; ok && (kind == NotKept || kind == Failed) {
			return kind, true
		}
	}
	return Other, false
}

func isStatus(cell string) bool {
	_, known := kindOf(cell)
	return known
}

// newRow gives a row its kind. A failure's number is a placeholder, unless it was the checks that failed.
func newRow(status string, value *float64) Row {
	kind, _ := kindOf(status)
	if lower := strings.ToLower(status); kind == Failed && !strings.Contains(lower, "check") && !strings.Contains(lower, "guard") {
		value = nil
	}
	return Row{Kind: kind, Status: brief(status), Value: value}
}

func (l *Log) noteUnknownWords() {
	unknown := map[string]bool{}
	for _, row := range l.Rows {
		if row.Kind == Other && !isStatus(row.Status) {
			unknown[strconv.Quote(row.Status)] = true
		}
	}
	if len(unknown) > 0 {
		l.note("Counted as neither kept nor discarded, since the status is unknown: %s.", text.List(slices.Sorted(maps.Keys(unknown)), 5))
	}
}
