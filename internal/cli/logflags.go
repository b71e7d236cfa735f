package cli

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"autoresearch/internal/refuse"
	"autoresearch/internal/results"
)

// addLogFlags adds those that settle what another tool's log does not.
func addLogFlags(c *cobra.Command, o *results.Options) {
	c.Flags().StringVar(&o.Metric, "metric", "", "the `NAME` of the log's column that is the metric")
	c.Flags().StringVar(&o.Direction, "direction", "", "the `WAY` that is better in the log: minimize or maximize")
	c.Flags().IntVar(&o.Segment, "segment", 0, "take segment `N`, from 1, of a log with several baselines")
	c.Flags().StringVar(&o.Decimal, "decimal", "", "the log's decimal `MARK`: point or comma")
	c.Flags().Func("baseline", "the baseline's `VALUE`, for a log that has none", func(s string) error {
		v, err := strconv.ParseFloat(s, 64)
		if err != nil {
			return errors.New("it is no number")
		}
		o.Baseline = &v
		return nil
	})
}

// noLogFlags refuses them for a run of ours.
func noLogFlags(o results.Options) error {
	if o != (results.Options{}) {
		return refuse.Errorf("a run settles its own metric, direction and baseline\nhint: leave those flags out, or name a file")
	}
	return nil
}

// takeLog lets a log be given in place of a run.
func (a *app) takeLog(c *cobra.Command, args []string) error {
	if len(args) > 0 && a.runID != "" {
		return refuse.Errorf("--run names a run, so it does not go with a file")
	}
	return cobra.MaximumNArgs(1)(c, args)
}
