package results

import (
	"math"
	"strconv"

	"autoresearch/internal/journal"
	"autoresearch/internal/text"
	"autoresearch/internal/verdict"
)

// FromRun returns the iterations of one of our runs that have a verdict.
func FromRun(s *journal.State) *Log {
	log := &Log{
		Name: text.Line(s.Start.Run), Format: FormatRun, Metric: text.Line(s.Start.Metric.Name), Direction: directionOf(s.Start.Metric.Direction),
		Segment: 1, Segments: 1, AtTarget: s.AtTarget() && !s.PastTarget,
	}
	if s.Baseline.Verdict == nil {
		return log
	}
	log.Rows = append(log.Rows, rowOf(s.Baseline))
	for _, it := range s.Done() {
		log.Rows = append(log.Rows, rowOf(it))
	}
	if s.Finish != nil {
		log.Claim = s.Finish.Claim
	}
	if s.Start.Suite != nil {
		log.Noise = noiseOfCases(s)
	} else if s.Spending.ByRole[journal.Judge] == nil { // a count of votes that were won has none to learn
		log.Noise = noiseOfSamples(s)
	}
	return log
}

func rowOf(it *journal.Iteration) Row {
	v := it.Verdict
	kind, _ := kindOf(v.Status)
	return Row{
		ID: strconv.Itoa(it.N), Kind: kind, Status: text.Line(v.Status), Value: v.Value, Delta: v.Delta, Simpler: v.Reason == journal.Simpler,
		Description: text.Line(it.Hypothesis()), Commit: commitOf(it.Version().Commit), Time: it.Time,
	}
}

// noiseOfSamples is the noise that the verdicts learned, nil if no version was measured twice.
func noiseOfSamples(s *journal.State) *float64 {
	var record verdict.Record
	seen := map[string]bool{}
	for _, sample := range s.Samples {
		if sample.Evidence() && sample.Set == journal.Verify && sample.Lane == 0 {
			record.Add(verdict.Sample{Version: sample.Files, Seed: sample.Seed, Value: *sample.Value, AfterBreak: sample.AfterBreak})
			seen[sample.Files] = true
		}
	}
	best := s.Best().Version().Files
	if !seen[best] { // as when another lane kept it
		best = s.Start.Base.Files
	}
	if record.Len() == len(seen) {
		return nil
	}
	sigma, _ := record.Spread(verdict.Rule{}, best)
	return &sigma
}

// noiseOfCases is that of the score from one trial of each working case, nil if no trial was repeated.
func noiseOfCases(s *journal.State) *float64 {
	var squares, repeats, points, squaredPoints float64
	last := map[journal.Trial]float64{}
	for _, score := range s.Trials.Scores {
		if score.Value == nil || score.Imported || score.Set != journal.Verify {
			continue
		}
		trial := score.Trial
		trial.Repeat = 0
		if before, ok := last[trial]; ok {
			squares, repeats = squares+(*score.Value-before)*(*score.Value-before)/2, repeats+1
		}
		last[trial] = *score.Value
	}
	for _, c := range s.Start.Suite.Cases {
		if c.Set == journal.Verify {
			points, squaredPoints = points+c.Points, squaredPoints+c.Points*c.Points
		}
	}
	if repeats == 0 || points == 0 {
		return nil
	}
	return new(math.Sqrt(squares/repeats*squaredPoints) / points)
}
