package paired_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"autoresearch/internal/verdict"
	"autoresearch/internal/verdict/paired"
)

func pairs(n int, ours, theirs string) (all []paired.Pair) {
	for i := range n {
		all = append(all, paired.Pair{Case: fmt.Sprint(i), Weight: 1, Ours: ours, Theirs: theirs})
	}
	return all
}

// settle answers a question from a function of the trial and of how often that has been tried.
func settle(s *paired.Scores, score func(t paired.Trial, repeat int) float64, ask func() paired.Answer) (a paired.Answer, trials int) {
	repeats := map[paired.Trial]int{}
	for a = ask(); a.Outcome == verdict.Undecided; a = ask() {
		for _, t := range a.Ask {
			s.Add(t, score(t, repeats[t]))
			repeats[t]++
			trials++
		}
	}
	return a, trials
}

func TestAnExactSuite(t *testing.T) {
	for name, c := range map[string]struct {
		first, rest float64 // the candidate's scores, where the incumbent has 0.5
		contest     paired.Contest
		want        verdict.Outcome
	}{
		"one case mended":          {1, 0.5, paired.Contest{}, verdict.Better},
		"but not worth its length": {1, 0.5, paired.Contest{Price: 0.03}, verdict.Noise},
		"equal":                    {0.5, 0.5, paired.Contest{}, verdict.Noise},
		"equal and shorter":        {0.5, 0.5, paired.Contest{Smaller: 0.01}, verdict.Simpler},
		"shorter and a case worse": {0.4, 0.5, paired.Contest{Smaller: 0.5}, verdict.Worse},
	} {
		var s paired.Scores
		score := func(t paired.Trial, _ int) float64 {
			if t.Edition == "old" {
				return 0.5
			}
			return map[bool]float64{true: c.first, false: c.rest}[t.Case == "0"]
		}
		c.contest.Pairs, c.contest.Anchor = pairs(20, "new", "old"), pairs(20, "new", "old")
		settle(&s, score, func() paired.Answer { return s.Baseline(verdict.Rule{}, pairs(20, "old", "")) })
		if a, _ := settle(&s, score, func() paired.Answer { return s.Judge(verdict.Rule{}, c.contest) }); a.Outcome != c.want {
			t.Errorf("%s: got %v: %s", name, a.Outcome, a.Why)
		}
	}
}

func TestOneLuckyFlipIsNoGain(t *testing.T) {
	var s paired.Scores
	score := func(t paired.Trial, repeat int) float64 {
		return map[bool]float64{true: 1}[t == paired.Trial{Case: "7", Edition: "new"} && repeat == 0]
	}
	settle(&s, score, func() paired.Answer { return s.Baseline(verdict.Rule{}, pairs(20, "old", "")) })
	if a, _ := settle(&s, score, func() paired.Answer { return s.Judge(verdict.Rule{}, paired.Contest{Pairs: pairs(20, "new", "old")}) }); a.Outcome != verdict.Noise {
		t.Errorf("got %v: %s", a.Outcome, a.Why)
	}
}

func TestAScoreFromElsewhereIsInNoComparison(t *testing.T) {
	var s paired.Scores
	for _, p := range pairs(6, "old", "") {
		s.Tell(paired.Trial{Case: p.Case, Edition: "old"}, 0.1)
	}
	same := func(paired.Trial, int) float64 { return 0.6 }
	base, trials := settle(&s, same, func() paired.Answer { return s.Baseline(verdict.Rule{}, pairs(6, "old", "")) })
	a, _ := settle(&s, same, func() paired.Answer { return s.Judge(verdict.Rule{}, paired.Contest{Pairs: pairs(6, "new", "old")}) })
	if base.Value != 0.1 || trials != 0 || a.Outcome != verdict.Noise {
		t.Errorf("a baseline of %v in %d trials, and then %v", base.Value, trials, a.Outcome)
	}
}

func TestAnIntervalByHand(t *testing.T) {
	// Each of four cells has 0.4 and 0.6 around its level: a variance of 0.02 on 4 degrees of freedom.
	// A case's gain has the variance 0.02 (1/2 + 1/2), the mean of two half of that, and t is 2.776.
	var s paired.Scores
	for _, p := range pairs(2, "new", "old") {
		for _, v := range []float64{0.4, 0.6} {
			s.Add(paired.Trial{Case: p.Case, Edition: "old"}, v)
			s.Add(paired.Trial{Case: p.Case, Edition: "new"}, v+0.3)
		}
	}
	if got := s.Summarize(pairs(2, "new", "old")).Gain; got.Value != 0.3 || math.Abs(got.High-0.3-0.2776) > 1e-4 {
		t.Errorf("got %+v", got)
	}
}

func TestATargetMustBeShown(t *testing.T) {
	for target, want := range map[float64]verdict.Outcome{0.6: verdict.Yes, 0.79: verdict.No, 0.95: verdict.No} {
		var s paired.Scores
		score := func(_ paired.Trial, repeat int) float64 { return 0.9 - 0.2*float64(repeat%2) }
		settle(&s, score, func() paired.Answer { return s.Baseline(verdict.Rule{}, pairs(6, "old", "")) })
		meets := func(v float64) bool { return v >= target }
		if a, _ := settle(&s, score, func() paired.Answer { return s.Reached(verdict.Rule{}, pairs(6, "old", ""), meets) }); a.Outcome != want {
			t.Errorf("%v: got %v at %v", target, a.Outcome, a.Value)
		}
	}
}

func TestAShorterCandidateLearnsWhyItWasNotKept(t *testing.T) {
	for smaller, want := range map[float64]string{0.03: "it is under 5% shorter", 0.25: "It is 25% shorter, but a loss was not ruled out"} {
		var s paired.Scores
		score := func(_ paired.Trial, repeat int) float64 { return 0.3 + 0.4*float64(repeat%2) }
		c := paired.Contest{Pairs: pairs(6, "new", "old"), Anchor: pairs(6, "new", "old"), Smaller: smaller}
		settle(&s, score, func() paired.Answer { return s.Baseline(verdict.Rule{}, pairs(6, "old", "")) })
		if a, _ := settle(&s, score, func() paired.Answer { return s.Judge(verdict.Rule{}, c) }); a.Outcome != verdict.Noise || !strings.Contains(a.Why, want) {
			t.Errorf("got %v: %s\nwant it to say %q", a.Outcome, a.Why, want)
		}
	}
}
