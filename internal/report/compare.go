package report

import (
	"fmt"
	"io"
	"text/tabwriter"

	"autoresearch/internal/loop"
	"autoresearch/internal/text"
)

// Comparison prints what `compare` found, as one table.
func Comparison(out io.Writer, c loop.Comparison) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Producer\tJudge\tSkill\tScore (95%)\tGain (95%)\tSpread\tTime\tCost")
	for _, r := range c.Rows {
		skill, gain, cost := "without "+r.Skill, "", "unknown"
		if r.WithSkill {
			skill, gain = r.Skill, fmt.Sprintf("%+.2f (%+.2f to %+.2f)", r.Gain.Value, r.Gain.Low, r.Gain.High)
		}
		if r.USD != nil {
			cost = text.Dollars(*r.USD)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%.2f (%.2f to %.2f)\t%s\t±%.2f\t%s\t%s\n", text.Clip(r.Producer, 40), text.Clip(r.Judge, 40), text.Line(skill),
			r.Score.Value, r.Score.Low, r.Score.High, gain, r.Spread, Seconds(r.Seconds), cost)
	}
	_ = table.Flush() // as with any other line of output
	fmt.Fprintf(out, "\nSpread is how far a case's score moves between repeats. Time and cost are the producer's, for one case.\nIn all: %s. The outputs are in %s\n",
		DescribeSum(c.Spend), text.Visible(c.Dir))
}
