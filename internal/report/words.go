package report

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

// percent is a change as a share of where it started, "" from zero.
func percent(from, change float64) string {
	if from == 0 {
		return ""
	}
	share := 100 * change / math.Abs(from)
	if share != 0 && math.Abs(share) < 0.1 {
		return fmt.Sprintf("%+.1g%%", share)
	}
	return fmt.Sprintf("%+.1f%%", share)
}

// Capital begins s with one.
func Capital(s string) string {
	_, first := utf8.DecodeRuneInString(s)
	return strings.ToUpper(s[:first]) + s[first:]
}

// Seconds shows a time as the journal has it.
func Seconds(s float64) string { return text.Duration(journal.Duration(s)) }

// shown is what a claim comes to.
func shown(c *journal.Claim) string {
	if c.Confirmed {
		return "confirmed"
	}
	return "no gain shown"
}
