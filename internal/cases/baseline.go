package cases

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// Known returns the scores of the working cases that a baseline need not take again:
// those that `baseline` names, or else those of the project's latest runs.
func Known(c *contract.Contract, project string, suite *journal.Suite) ([]journal.Score, error) {
	switch from := c.Suite.Baseline; from {
	case contract.FreshBaseline:
		return nil, nil
	case contract.ReuseBaseline:
		return reuse(project, suite), nil
	default:
		if !filepath.IsAbs(from) {
			from = filepath.Join(project, from)
		}
		scores, err := importScores(from, suite)
		if err == nil && len(scores) == 0 {
			err = c.Errorf("baseline", "%s has no score for these cases\nhint: name a folder of scores-N.json files, or a run's folder; or remove the key", from)
		}
		return scores, err
	}
}

func reuse(project string, suite *journal.Suite) []journal.Score {
	const runsSearched = 5
	ids, _ := journal.Runs(project) // what cannot be read is measured again
	var best []journal.Score
	for _, id := range slices.Backward(ids[max(0, len(ids)-runsSearched):]) {
		if run, err := journal.Read(journal.RunFolder(project, id)); err == nil && run.Start.Suite != nil {
			if scores := matching(run, suite, true); len(scores) > len(best) {
				best = scores
			}
		}
	}
	return best
}

// matching returns a run's scores of the same cases on the same skills, and if strict under the same roles.
func matching(run *journal.State, suite *journal.Suite, strict bool) (scores []journal.Score) {
	const mostRepeats = 5
	keys, wanted, taken := map[string]string{}, map[string]string{}, map[string]int{}
	for _, c := range run.Start.Suite.Cases {
		keys[c.ID] = c.Key
	}
	for _, c := range suite.Cases {
		if c.Set == journal.Verify && (keys[c.ID] == c.Key || !strict) {
			wanted[c.ID] = suite.Base.Of(c)
		}
	}
	for _, s := range run.Trials.Scores {
		if s.Value != nil && !s.Imported && s.Cast == "" && s.Edition == wanted[s.Case] && taken[s.Case] < mostRepeats {
			score := *s
			score.For, score.Repeat, score.From = journal.ForBaseline, taken[s.Case], cmp.Or(s.From, run.Start.Run)
			scores = append(scores, score)
			taken[s.Case]++
		}
	}
	return scores
}

func importScores(folder string, suite *journal.Suite) (scores []journal.Score, err error) {
	if run, err := journal.Read(folder); err == nil && run.Start.Suite != nil {
		scores = matching(run, suite, false)
	}
	files, _ := fs.Glob(os.DirFS(folder), "scores-*.json") // the pattern is a constant
	working := map[string]string{}
	for _, c := range suite.Cases {
		if c.Set == journal.Verify {
			working[c.ID] = suite.Base.Of(c)
		}
	}
	for _, name := range files {
		score, err := readScore(filepath.Join(folder, name))
		if err != nil {
			return nil, err
		}
		if score.Edition = working[score.Case]; score.Edition != "" {
			scores = append(scores, score)
		}
	}
	for i := range scores { // each on a repeat that no trial of ours will have
		scores[i].Set = journal.Verify
		scores[i].For, scores[i].Repeat, scores[i].From, scores[i].Log, scores[i].Imported = journal.ForBaseline, -1-i, "", "", true
	}
	return scores, nil
}

// readScore reads a file of skills-autoresearch.
func readScore(file string) (score journal.Score, err error) {
	var written struct {
		ID         json.RawMessage `json:"eval_id"`
		Total      *float64        `json:"total_score"`
		Max        float64         `json:"max_score"`
		Dimensions []struct {
			journal.Mark
			Most float64 `json:"max_score"`
		}
	}
	if err := contract.ReadJSON(file, file, &written); err != nil {
		return score, err
	}
	if written.Total == nil || written.Max <= 0 || *written.Total < 0 || *written.Total > written.Max {
		return score, refuse.Errorf("%s needs a total_score from 0 to its max_score\nhint: mend or remove the file", file)
	}
	score.Case, score.Value = gjson.ParseBytes(written.ID).String(), new(*written.Total/written.Max)
	for _, d := range written.Dimensions {
		d.Max, d.Rationale = d.Most, text.Clip(d.Rationale, 600)
		score.Marks = append(score.Marks, d.Mark)
	}
	return score, nil
}
