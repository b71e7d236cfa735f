package results

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"autoresearch/internal/text"
)

// headerWithin is how many bytes of comments and titles may stand above a header.
const headerWithin = 64 << 10

var (
	directionComment = regexp.MustCompile(`(?i)^#+\s*(?:metric[-_ ])?direction\s*[:=]\s*(.*)`)
	total            = regexp.MustCompile(`(?i)^(?:grand )?(?:totals?|sum|average|mean):?$`)

	errNoTable = errors.New("it is no log of experiments: it has no header that names a status, and no column of words such as keep and discard\n" +
		"hint: a log is JSONL, or tab-separated with a header such as: iteration, metric, status, description")
)

// A part is the rows of a table that begin with one baseline.
type part struct {
	*table
	from, to int
}

func (l *Log) readTable(content string, o Options) error {
	l.Format = FormatTSV
	var odd oddities
	tables, err := l.tables(split(content, separatorOf(content)), &odd)
	if err != nil {
		return err
	}
	var parts []part
	for _, t := range tables {
		parts = append(parts, t.parts()...)
	}
	// A baseline is often just taken again, so the rows under one header stay together unless the user parts them.
	chosen := part{tables[0], 0, len(tables[0].records)}
	if l.Segments = len(parts); len(parts) == 1 || o.Segment > 0 || len(tables) > 1 {
		i, err := l.choose(len(parts), o)
		if err != nil {
			return err
		}
		chosen = parts[i]
	}
	t := chosen.table
	t.records, l.Direction = t.records[chosen.from:chosen.to], t.direction
	l.Rows = t.rows()
	if err := l.readMetric(t, o, &odd); err != nil {
		return err
	}
	odd.tell(l)
	l.settleBaseline(o, t.opensWithBaseline(l.Rows))
	l.compareBaselines()
	return nil
}

// separatorOf is the one that gives a header. A spreadsheet may have saved the log with another than the tab.
func separatorOf(content string) byte {
	for _, separator := range []byte("\t;,") {
		if slices.ContainsFunc(split(text.Head(content, headerWithin), separator), func(r record) bool {
			return r.isHeader() && (separator == '\t' || !r.isComment())
		}) {
			return separator
		}
	}
	return '\t'
}

// tables begins a new one wherever the header changes.
func (l *Log) tables(records []record, odd *oddities) ([]*table, error) {
	var tables []*table
	var above []record
	var direction string
	for _, r := range records {
		last := len(tables) - 1
		switch m := directionComment.FindStringSubmatch(r.cells[0]); {
		case m != nil:
			if direction = directionOf(m[1]); last >= 0 && tables[last].direction == "" {
				tables[last].direction = direction
			}
		case r.isHeader() && (last < 0 || slices.ContainsFunc(r.cells, tables[last].namesStatus)):
			if last < 0 || !slices.Equal(r.cells, tables[last].names) || direction != tables[last].direction {
				tables = append(tables, newTable(r.cells))
				tables[last+1].direction = direction
			}
		case r.isComment():
		case last < 0:
			above = append(above, r)
		default:
			tables[last].records = append(tables[last].records, r)
		}
	}
	if len(tables) == 0 {
		tables, above = append(tables, withoutHeader(above)), nil
		tables[0].direction = direction
		l.note("It has no header, so the columns were told by what they hold.")
	}
	for _, r := range above {
		odd.add("above the header, so left out", r.line)
	}
	if used := slices.DeleteFunc(slices.Clone(tables), func(t *table) bool { return len(t.records) == 0 }); len(used) > 0 {
		tables = used
	}
	for _, t := range tables {
		if err := t.tidy(odd); err != nil {
			return nil, err
		}
	}
	return tables, nil
}

// namesStatus tells a further header from a row without numbers, whose "keep" could be a column's name.
func (t *table) namesStatus(cell string) bool {
	return roleOf[key(cell)] == statusRole && (!isStatus(cell) || slices.Contains(t.names, cell))
}

// tidy finds the status, mends the rows, and drops what is no row.
func (t *table) tidy(odd *oddities) error {
	if found := t.findStatus(); t.status < 0 {
		return errNoTable
	} else if !found {
		return fmt.Errorf("it is no log of experiments: its column %q has no word such as keep or discard, but %q",
			brief(t.names[t.status]), brief(t.records[0].cell(t.status)))
	}
	t.roles[t.status] = statusRole
	var rows []record
	for _, line := range t.records {
		if len(rows) > maxLines { // a line may hold many
			return errTooLong
		}
		for _, r := range t.mend(line, odd) {
			switch status := r.cell(t.status); {
			case isStatus(status):
				rows = append(rows, r)
			case slices.ContainsFunc(r.cells, total.MatchString):
				odd.add("a total, so left out", r.line)
			case len(r.cells) > 1 && slices.ContainsFunc(r.cells, number.MatchString), status != "" && len(rows) > 0:
				rows = append(rows, r)
			default:
				odd.add("no status and no number, so left out", r.line)
			}
		}
	}
	t.records = rows
	return nil
}

// parts begins a new one at each baseline that follows an experiment.
func (t *table) parts() []part {
	parts := []part{{t, 0, len(t.records)}}
	previous := Baseline
	for i, r := range t.records {
		kind, _ := kindOf(r.cell(t.status))
		if kind == Baseline && previous != Baseline {
			parts[len(parts)-1].to = i
			parts = append(parts, part{t, i, len(t.records)})
		}
		previous = kind
	}
	return parts
}

// rows has all but the values.
func (t *table) rows() []Row {
	id, commit, when, about := t.column(idRole), t.column(commitRole), t.column(timeRole), t.column(textRole)
	reason := slices.Index(t.names, "reason")
	rows := make([]Row, len(t.records))
	for i, r := range t.records {
		row := newRow(r.cell(t.status), nil)
		row.ID = cmp.Or(strings.TrimSuffix(brief(r.cell(id)), ".0"), strconv.Itoa(i))
		row.Time, row.Simpler = parseTime(r.cell(when)), r.cell(reason) == "simpler"
		row.Commit = commitOf(r.cell(commit))
		if row.Description = r.cell(about); about == len(t.names)-1 && len(r.cells) > about {
			row.Description = strings.Join(r.cells[about:], " ")
		}
		if bare := strings.TrimPrefix(row.Description, "'"); text.Cell(bare) == row.Description {
			row.Description = bare
		}
		rows[i] = row
	}
	return rows
}

// commitOf drops what agents write where there is no commit.
func commitOf(cell string) string {
	if cell == "HEAD" || !hash.MatchString(cell) {
		return ""
	}
	return cell
}
