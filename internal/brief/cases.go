package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/evidence"
	"autoresearch/internal/journal"
	"autoresearch/internal/suite"
	"autoresearch/internal/text"
	"autoresearch/internal/verdict/paired"
)

// Sizes in bytes.
const (
	casesSize  = 11_000
	taskSize   = 500
	resultSize = 900
	reasonSize = 250
)

// skills says where each skill stands, and returns those that need no more work while others do.
func (w *Writer) skills(ledger *evidence.Ledger) (lines []string, met map[string]bool) {
	met = map[string]bool{}
	scores := ledger.Skills(w.State.Best().Judged.Editions)
	for _, s := range w.Contract.Suite.Skills {
		target := w.Contract.TargetOf(s.Name)
		line := fmt.Sprintf("`%s` scores %.3f.", s.Path, scores[s.Name])
		switch {
		case target != nil && target.Holds(scores[s.Name]):
			met[s.Name], line = true, line+" It meets its target."
		case target != nil:
			line += " Its target is " + target.String() + "."
		}
		if !slices.ContainsFunc(w.State.Start.Suite.Cases, func(c journal.Case) bool { return c.Trigger && c.Skill == s.Name && c.Set == journal.Verify }) {
			line += " It has no triggers."
		}
		lines = append(lines, line)
	}
	if len(met) == len(lines) {
		clear(met)
	} else if len(met) > 0 {
		lines = append(lines, "Work on one that is short of its target.")
	}
	return lines, met
}

// cases describes the working cases that lose the most points. Among equals, each iteration gets others.
func (w *Writer) cases(it *journal.Iteration, met map[string]bool) (described []string) {
	s, best, ledger := w.State, it.Rival, w.ledger()
	worst := map[string]*journal.Score{} // the trial that has most to teach
	var losing []journal.Case
	lost := func(c journal.Case) float64 {
		mean, _ := ledger.Scores().Mean(paired.Trial{Case: c.ID, Edition: best.Of(c)})
		return c.Points * (1 - mean)
	}
	editions := map[string]string{}
	for _, c := range s.Start.Suite.Cases {
		if c.Set == journal.Verify && !met[c.Skill] && lost(c) > 1e-9 {
			losing, editions[c.ID] = append(losing, c), best.Of(c)
		}
	}
	for _, score := range s.Trials.Scores {
		if score.Value != nil && score.For != journal.ForClaim && score.Edition == editions[score.Case] && (worst[score.Case] == nil || *score.Value <= *worst[score.Case].Value) {
			worst[score.Case] = score
		}
	}
	if len(losing) > 0 {
		turn := 5 * (it.N - 1) % len(losing)
		losing = append(losing[turn:], losing[:turn]...)
	}
	slices.SortStableFunc(losing, func(a, b journal.Case) int { return cmp.Compare(lost(b), lost(a)) })
	room := casesSize
	for i, c := range losing {
		if worst[c.ID] == nil {
			continue
		}
		one := text.Head(w.describeCase(c, worst[c.ID]), casesSize/3)
		if room -= len(one); room < 0 {
			return append(described, fmt.Sprintf("[%s that lose fewer points, or as many, are cut]", text.Count(len(losing)-i, "more case")))
		}
		described = append(described, one)
	}
	return described
}

func (w *Writer) describeCase(c journal.Case, score *journal.Score) string {
	var b strings.Builder
	name := c.ID
	if len(w.Contract.Suite.Skills) > 1 {
		name += ", for " + c.Skill + ","
	}
	fmt.Fprintf(&b, "Case %s earned %.3g of %g points.\n", name, *score.Value*c.Points, c.Points)
	if w.Contract.ScoreOnly {
		return b.String()
	}
	if w.Suite != nil && c.Skill != "" {
		fmt.Fprintf(&b, "Task: %s\n", text.Ends(w.Suite.Find(c.ID).Task, taskSize))
	}
	var earned []string
	for _, mark := range score.Marks {
		if mark.Score < mark.Max {
			fmt.Fprintf(&b, "Lost on %s, %g of %g: %s\n", mark.ID, mark.Score, mark.Max, mark.Rationale)
		} else {
			earned = append(earned, mark.ID)
		}
	}
	if earned != nil {
		fmt.Fprintf(&b, "Full marks on %s.\n", text.List(earned, 10))
	}
	if output := suite.Excerpt(w.State.Folder(score), resultSize); output != "" {
		fmt.Fprintf(&b, "Output:\n%s\n", output)
	}
	return b.String()
}

// moved says on which working cases an attempt did worse than its incumbent.
func (w *Writer) moved(it *journal.Iteration) string {
	if it.Judged == nil || len(it.Judged.Scores) == 0 || w.Contract.ScoreOnly {
		return ""
	}
	const most = 3
	scores, suite := w.ledger().Scores(), w.State.Start.Suite
	var lines []string
	for _, p := range evidence.Pairs(suite, journal.Verify, "", it.Judged.Editions, it.Rival) {
		ours, tried := scores.Mean(paired.Trial{Case: p.Case, Edition: p.Ours})
		if theirs, _ := scores.Mean(paired.Trial{Case: p.Case, Edition: p.Theirs}); tried && ours < theirs-1e-9 && len(lines) < most {
			lines = append(lines, fmt.Sprintf("Case %s fell from %.2f to %.2f. %s", p.Case, theirs, ours, whyLost(it.Judged.Scores, p)))
		}
	}
	return strings.Join(lines, "\n")
}

// whyLost is the first reason given for a point that our side lost. A case that only an attempt fails is described nowhere else.
func whyLost(scores []*journal.Score, p paired.Pair) string {
	for _, score := range scores {
		lost := slices.IndexFunc(score.Marks, func(m journal.Mark) bool { return m.Score < m.Max })
		if score.Case == p.Case && score.Edition == p.Ours && lost >= 0 {
			return text.Clip(score.Marks[lost].Rationale, reasonSize)
		}
	}
	return ""
}

func (w *Writer) ledger() *evidence.Ledger {
	if w.Ledger == nil {
		w.Ledger = &evidence.Ledger{State: w.State, Contract: w.Contract}
	}
	return w.Ledger
}
