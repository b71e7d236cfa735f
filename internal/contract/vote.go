package contract

// Reason is the one value of `judge`.
const Reason = "reason"

// completeVote fills in what `judge: reason` implies, and refuses what it would ignore.
func (c *Contract) completeVote() error {
	for _, key := range []string{
		"verify", "metric", "keep", "holdout", "final", "require", "skills", "cases", "baseline", "lanes", "slurm", "roles.producer", "limits.concurrency",
	} {
		if c.has(key) {
			return c.Errorf(key, "would be ignored, since with `judge: reason` a vote decides\nhint: remove one of the two; `guard` takes commands that must pass")
		}
	}
	c.Metric.Name, c.Metric.Direction, c.Metric.Quiet = "wins", Maximize, "never"
	c.ScoreOnly = c.ScoreOnly && c.has("feedback") // the judges see nothing that is hidden
	return nil
}
