package results

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/text"
)

const (
	maxColumns = 200
	sampleRows = 2000 // are enough to tell what a column holds
)

// A role is what a column is for.
type role int

const (
	noRole role = iota
	idRole
	commitRole
	timeRole
	statusRole
	textRole
	metricRole
	metricNameRole
	deltaRole
	asideRole // neither the status nor the metric, whatever it holds
)

// The names of the columns. Within a role, an earlier one is preferred.
var columnNames = map[role]string{
	idRole:         "iteration iter run experiment exp round id n step trial run_id exp_id experiment_id",
	commitRole:     "commit git_commit commit_hash commit_sha sha hash",
	timeRole:       "timestamp date datetime timestamp_utc ts",
	statusRole:     "status kept decision verdict result outcome keep accepted action",
	textRole:       "description hypothesis change changes changes_summary change_summary summary idea desc notes note",
	metricRole:     "metric metric_value primary_metric val_bpb metric_after new_score score_after score value",
	metricNameRole: "metric_name",
	deltaRole:      "delta delta_pct improvement",
	asideRole:      "guard guard_metric baseline best best_so_far metric_before old_score score_before samples seed reason",
}

var roleOf = text.Meanings(columnNames)

// key is a column's name without its case, punctuation or a unit in brackets.
func key(name string) string {
	if name == "#" {
		return "n"
	}
	name, _, _ = strings.Cut(name, "(")
	return strings.Join(words(name), "_")
}

// A table is the rows under one header.
type table struct {
	names     []string
	roles     []role
	records   []record
	direction string

	status   int  // its column
	answered bool // the status is a yes or no
}

func newTable(names []string) *table {
	t := &table{names: names}
	for _, name := range names {
		k := key(name)
		role := roleOf[k]
		if role == noRole && strings.Contains(k, "delta") {
			role = deltaRole
		}
		t.roles = append(t.roles, role)
	}
	return t
}

// isHeader wants a status or two other names that it knows, and no cell that only a row would have.
func (r record) isHeader() bool {
	if len(r.cells) < 2 || len(r.cells) > maxColumns || slices.ContainsFunc(r.cells, number.MatchString) {
		return false
	}
	known := map[role]bool{}
	for _, cell := range r.cells {
		known[roleOf[key(cell)]] = true
	}
	delete(known, noRole)
	delete(known, asideRole)
	return len(known) >= 2 || known[statusRole] && !slices.Contains(r.cells, "keep")
}

// column returns the preferred column with that role, -1 if there is none.
func (t *table) column(r role) int {
	for name := range strings.FieldsSeq(columnNames[r]) {
		for i, have := range t.names {
			if t.roles[i] == r && key(have) == name {
				return i
			}
		}
	}
	return slices.Index(t.roles, r)
}

func (t *table) cells(column int) []string {
	cells := make([]string, len(t.records))
	for i, r := range t.records {
		cells[i] = r.cell(column)
	}
	return cells
}

// sample is the table's first rows.
func (t *table) sample() *table {
	first := *t
	first.records = t.records[:min(len(t.records), sampleRows)]
	return &first
}

// count is how many of the sample's rows have such a cell in the column.
func (t *table) count(column int, such func(string) bool) (n int) {
	for _, r := range t.sample().records {
		if cell := r.cell(column); cell != "" && such(cell) {
			n++
		}
	}
	return n
}

// findStatus takes the column with the most verdicts. A yes or no counts only under a status's name, and for less.
func (t *table) findStatus() bool {
	t.status = t.column(statusRole)
	most := 0
	for i, role := range t.roles {
		if role != statusRole && role != noRole {
			continue
		}
		if name := key(t.names[i]); name == "kept" || name == "keep" || name == "accepted" {
			t.spellOut(i)
		}
		score := t.count(i, t.isVerdict)
		if role == statusRole {
			score += t.count(i, isStatus)
		} else if 2*score <= len(t.sample().records) {
			continue
		}
		if score > most {
			t.status, most = i, score
		}
	}
	t.answered = 2*t.count(t.status, t.isVerdict) < t.count(t.status, isStatus)
	return t.status >= 0 && (most > 0 || len(t.records) == 0)
}

func (t *table) spellOut(column int) {
	for _, r := range t.records {
		if word := map[string]string{"1": "yes", "0": "no", "Y": "yes", "N": "no"}[strings.ToUpper(r.cell(column))]; word != "" {
			r.cells[column] = word
		}
	}
}

var (
	number  = regexp.MustCompile(`^[-+]?\d+(?:[.,]\d+)?$`)
	counter = regexp.MustCompile(`^\d{1,4}[a-z]?$`)
	hash    = regexp.MustCompile(`^(?:[0-9a-f]{7,40}|HEAD)$`)
)

// withoutHeader tells the columns by what they hold.
func withoutHeader(records []record) *table {
	width := 0
	for _, r := range records {
		width = min(max(width, len(r.cells)), maxColumns)
	}
	t := &table{records: records, roles: make([]role, width)}
	for i := range width {
		t.names = append(t.names, fmt.Sprintf("column %d", i+1))
		most := func(such func(string) bool) bool { return 2*t.count(i, such) > len(t.sample().records) }
		switch {
		case i == 0 && most(counter.MatchString) && slices.Contains([]string{"0", "1"}, records[0].cell(0)):
			t.roles[i] = idRole
		case t.count(i, func(c string) bool { return hash.MatchString(c) && !number.MatchString(c) }) > 0:
			t.roles[i] = commitRole
		case most(func(c string) bool { return !parseTime(c).IsZero() }):
			t.roles[i] = timeRole
		case most(t.isVerdict):
		case most(func(c string) bool { return strings.Contains(c, " ") && c[0] > '9' }):
			t.roles[i] = textRole
		case t.count(i, func(c string) bool { return c[0] == '+' }) > 0:
			t.roles[i] = deltaRole
		}
	}
	return t
}
