package results

import (
	"slices"
	"strings"

	"autoresearch/internal/contract"
)

// directionOf reads "minimize", "lower" or "lower_is_better", and gives "" for anything else.
func directionOf(s string) string {
	first, _, _ := strings.Cut(strings.Join(words(s), "_"), "_")
	direction, _ := contract.ParseDirection(first)
	return string(direction)
}

// moves counts the rows that lie above, below and level with their incumbent.
type moves struct{ up, down, level float64 }

func (m moves) all() float64 { return m.up + m.down + m.level }

// votes is what a log's verdicts say of its direction.
type votes struct {
	kept, dropped moves
	net           float64 // of all the keeps
}

func tally(rows []Row) (v votes) {
	var incumbent *float64
	for _, row := range rows {
		if row.Value != nil && incumbent != nil && !row.Simpler && (row.Kind == Kept || row.Kind == NotKept) {
			m, change := &v.dropped, *row.Value-*incumbent
			if row.Kind == Kept {
				m, v.net = &v.kept, v.net+change
			}
			switch {
			case change > 0:
				m.up++
			case change < 0:
				m.down++
			default:
				m.level++
			}
		}
		if row.Stands() {
			incumbent = row.Value
		}
	}
	return v
}

// flipped is the votes on the metric's negative.
func (v votes) flipped() votes {
	return votes{moves{v.kept.down, v.kept.up, v.kept.level}, moves{v.dropped.down, v.dropped.up, v.dropped.level}, -v.net}
}

// higher reports whether the verdicts show that higher is better. Keeps count
// first, since a better value is often discarded for what else it breaks.
func (v votes) higher() bool {
	if v.kept.up+v.kept.down == 0 {
		return v.dropped.down >= 3 && v.dropped.up == 0
	}
	pro, contra := v.kept.up+v.dropped.down, v.kept.down+v.dropped.up
	return v.net > 0 && (v.kept.up >= 2*v.kept.down && (v.kept.up > 1 || contra <= pro+1) || pro >= 3*contra)
}

// fit is how well the values explain the verdicts, in either direction: 1 fully, and 0.5 no better than chance.
func (v votes) fit() float64 {
	share := func(part, all float64) float64 { return (part + 0.5) / (all + 1) }
	fit := func(v votes) float64 {
		return (share(v.kept.up, v.kept.all()) + share(v.dropped.all()-v.dropped.up, v.dropped.all())) / 2
	}
	return max(fit(v), fit(v.flipped()))
}

// settleDirection takes the user's word, else the file's, else what the verdicts show.
func (l *Log) settleDirection(o Options) {
	var shown string
	switch v := tally(l.Rows); {
	case v.higher():
		shown = Maximize
	case v.flipped().higher():
		shown = Minimize
	}
	switch {
	case o.Direction != "":
		l.Direction = directionOf(o.Direction)
	case l.Direction != "":
		if shown != "" && shown != l.Direction {
			l.note("It says to %s, but its verdicts go the other way; --direction %s overrides it.", l.Direction, shown)
		}
	case shown != "":
		l.Direction = shown
		l.note("It gives no direction, and its verdicts show it to be %s; --direction overrides that.", shown)
	case slices.ContainsFunc(l.Rows, Row.measured) || len(l.Unsettled) == 0:
		l.unsettled("It does not show whether higher or lower is better; --direction minimize or --direction maximize settles it.")
	}
}
