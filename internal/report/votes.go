package report

import (
	"fmt"

	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

// What is said of a loop with `judge: reason`, which has no number but its count of wins.

const byVote = "a blind vote against the best so far: two of three judges must prefer a change in either order"

func (r Run) votesWon() string {
	if len(r.Kept) == 0 {
		return "no change has been kept"
	}
	return text.Count(len(r.Kept), "change") + " won a blind vote"
}

func closingVote(c *journal.Claim) string {
	return fmt.Sprintf("%s: in a fresh blind vote, %g of %d judges preferred the result, and %g the baseline", shown(c), c.Result, c.Samples, c.Baseline)
}
