package results

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"autoresearch/internal/text"
)

var (
	numberPattern = regexp.MustCompile(`^[~≈*'$€£ ]*(\(?)([-+]?)\$?(\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?\b|[.,]?\d+(?:[.,]\d+)*)([eE][-+]?\d+)?(.*)$`)
	grouped       = regexp.MustCompile(`^[1-9]\d{0,2}(?:[.,]\d{3})+$`)
	unitPattern   = regexp.MustCompile(`^ ?\pL+`)
	notANumber    = regexp.MustCompile(`^(?:[-:_]\d|[a-fA-F]+\d| ?(?:->|→))`) // the rest of a date, a hash or a pair

	marks  = map[string]byte{"point": '.', "comma": ','}
	scales = map[string]float64{"k": 1e3, "K": 1e3, "M": 1e6}
	// Cells in different units of one family are put in the first one's.
	families = []map[string]float64{
		{"ns": 1, "us": 1e3, "μs": 1e3, "ms": 1e6, "s": 1e9, "sec": 1e9, "min": 60e9},
		{"B": 1, "kB": 1e3, "KB": 1e3, "MB": 1e6, "GB": 1e9, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30},
	}
)

// A numeral is the number that a cell starts with, before it is known what its commas and points mean.
type numeral struct {
	sign, digits, exponent, unit string
	bare                         bool // nothing follows it
}

func parseNumeral(cell string) (numeral, bool) {
	m := numberPattern.FindStringSubmatch(strings.ReplaceAll(norm.NFKC.String(text.Head(cell, 80)), "−", "-"))
	if m == nil || notANumber.MatchString(m[5]) {
		return numeral{}, false
	}
	n := numeral{sign: m[2], digits: m[3], exponent: m[4], unit: strings.TrimSpace(unitPattern.FindString(m[5])), bare: m[5] == ""}
	if m[5] == "-" || m[1] == "(" && m[5] == ")" { // as accountants write it
		n.sign = "-"
	}
	return n, true
}

// mark is the decimal mark that the numeral proves, 0 if it proves none.
func (n numeral) mark() byte {
	last := strings.LastIndexAny(n.digits, ".,")
	if last < 0 {
		return 0
	}
	mark := n.digits[last]
	switch {
	case strings.Count(n.digits, string(mark)) > 1:
		return '.' + ',' - mark
	case n.exponent == "" && strings.IndexAny(n.digits, ".,") == last && grouped.MatchString(n.digits):
		return 0
	}
	return mark
}

func (n numeral) value(usual byte) (float64, bool) {
	mark := cmp.Or(n.mark(), usual)
	whole, fraction, _ := strings.Cut(n.digits, string(mark))
	if strings.ContainsAny(whole, ".,") && !grouped.MatchString(whole) { // a list, or a version
		return 0, false
	}
	whole = strings.Map(func(r rune) rune {
		if r < '0' {
			return -1
		}
		return r
	}, whole)
	v, err := strconv.ParseFloat(n.sign+whole+"."+fraction+n.exponent, 64)
	v *= cmp.Or(scales[n.unit], 1)
	return v, err == nil && usable(v)
}

// usable leaves room for sums and squares.
func usable(v float64) bool { return math.Abs(v) < 1e100 }

// decimalMark is the mark that most cells prove, 0 if none does.
func decimalMark(numerals []numeral) byte {
	votes := map[byte]int{}
	for _, n := range numerals {
		votes[n.mark()]++
	}
	switch {
	case votes[','] > votes['.']:
		return ','
	case votes['.'] > 0:
		return '.'
	}
	return 0
}

// A series is a column read as numbers.
type series struct {
	values  []*float64
	count   int
	doubted string // a number such as 1,234 whose mark the file leaves in doubt
}

// readSeries reads cells by the mark that the user stated, else their own, else that of the rest of the file.
func readSeries(cells []string, stated byte, elsewhere func() byte) series {
	numerals := make([]numeral, len(cells))
	var comma, point string // the first of each that may mark thousands
	hundreds := false
	for i, cell := range cells {
		n, _ := parseNumeral(cell)
		if numerals[i] = n; n.mark() == 0 && strings.Contains(n.digits, ",") {
			comma = cmp.Or(comma, n.digits)
		} else if n.mark() == 0 && strings.Contains(n.digits, ".") {
			point = cmp.Or(point, n.digits)
		}
		hundreds = hundreds || len(n.digits) == 3 && !strings.ContainsAny(n.digits, ".,")
	}
	s := series{values: make([]*float64, len(cells))}
	mark := cmp.Or(stated, decimalMark(numerals))
	switch {
	case mark != 0:
	case comma != "" && !hundreds: // 987 beside 1,234 makes that a thousand
		if mark = elsewhere(); mark == 0 {
			s.doubted = comma
		}
	case point != "" && (elsewhere() == ',' || hundreds && elsewhere() == 0):
		s.doubted = point
	}
	var unit string
	for i, n := range numerals {
		v, ok := n.value(cmp.Or(mark, '.'))
		if !ok {
			continue
		}
		unit = cmp.Or(unit, n.unit)
		for _, family := range families {
			if n.unit != unit && family[n.unit] > 0 && family[unit] > 0 {
				v = v * family[n.unit] / family[unit]
			}
		}
		s.values[i] = &v
		s.count++
	}
	return s
}
