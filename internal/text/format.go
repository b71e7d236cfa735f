package text

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Number shows a metric to a person: six significant digits, and all those before the point.
func Number(v float64) string {
	if size := math.Abs(v); size >= 1e5 && size < 1e15 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v+0, 'g', 6, 64) // adding zero turns -0 into 0
}

// Rough is Number with fewer digits: 620, and not 6.2e+02.
func Rough(v float64, digits int) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64) // it is a number
	return Number(rounded)
}

// Dollars shows cents, and two digits of less than ten cents.
func Dollars(usd float64) string {
	decimals := 2
	if cents := usd * 100; usd > 0 && usd < 0.1 && math.Abs(cents-math.Round(cents)) > 1e-9 {
		decimals = 1 - int(math.Floor(math.Log10(usd)))
	}
	return fmt.Sprintf("$%.*f", decimals, usd)
}

// Duration shows d as "45s", "3m20s" or "7h5m".
func Duration(d time.Duration) string {
	switch {
	case d >= time.Hour:
		d = d.Round(time.Minute)
	case d >= 10*time.Second:
		d = d.Round(time.Second)
	case d >= time.Second:
		d = d.Round(100 * time.Millisecond)
	default:
		d = d.Round(time.Millisecond)
	}
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

// Size shows a limit in bytes, which is a whole number of KiB or of MiB.
func Size(bytes int) string {
	if bytes%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}

// Count is "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List names up to most items, and counts the rest.
func List(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}
