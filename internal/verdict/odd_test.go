package verdict

import (
	"fmt"
	"testing"
)

func TestACandidateUnlikeTheRest(t *testing.T) {
	wantRate(t, "five times the noise passes for a gain", 0, 13, func(seed int) bool {
		return newLab(t, Rule{}, 100, gaussian(seed)).after(15).tryUnlike(scaled(5, gaussian(seed+1000))).Outcome == Better
	})
	wantRate(t, "other luck on each seed passes for a gain", 0, 7, func(seed int) bool {
		return newLab(t, Rule{}, 100, luck(seed)).after(25).tryUnlike(luck(seed+1000)).Outcome == Better
	})
	wantRate(t, "half a sigma on the same luck is kept", 75, 100, func(seed int) bool {
		return newLab(t, Rule{}, 100, luck(seed)).after(25).try(100.5, 0).Outcome == Better
	})
	wantRate(t, "a large gain with five times the noise is kept", 90, 100, func(seed int) bool {
		draw := gaussian(seed + 1000)
		l := newLab(t, Rule{}, 100, gaussian(seed)).after(15)
		return l.tryUnlike(func(int) float64 { return 30 + 5*draw(0) }).Outcome == Better
	})
	wantRate(t, "five times the noise passes for a target that is a sigma away", 0, 10, func(seed int) bool {
		l := newLab(t, Rule{}, 100, gaussian(seed)).after(20)
		l.try(110, 0)
		l.truth[l.best], l.noise = 108, scaled(5, l.noise)
		return l.reached(109, false).Outcome == Yes
	})
}

func TestMinGainHoldsUnderNoise(t *testing.T) {
	kept := func(gain float64) func(int) bool {
		return func(seed int) bool {
			return newLab(t, Rule{MinGain: Amount{Value: 5}}, 100, gaussian(seed)).after(10).try(100+gain, 0).Outcome == Better
		}
	}
	wantRate(t, "a sigma under the bar is kept", 0, 4, kept(4))
	wantRate(t, "a sigma over the bar is kept", 95, 100, kept(6))
}

func TestAStatedNoiseThatIsWrong(t *testing.T) {
	wantRate(t, "no gain is kept at four times the stated noise", 0, 3, func(seed int) bool {
		l := newLab(t, Rule{Noise: &Amount{Value: 0.25}}, 100, gaussian(seed)).after(10)
		return l.try(100, 0).Outcome == Better
	})
	wantRate(t, "the claim confirms the luck of a trusted sample", 0, 3, func(seed int) bool {
		return newLab(t, Rule{Noise: &Amount{}}, 100, gaussian(seed)).after(10).claim().Gain.Low > 0
	})
}

func TestAWildBaselineSampleHidesNoGain(t *testing.T) {
	wantRate(t, "a gain of four sigmas is kept", 95, 100, func(seed int) bool {
		draw := gaussian(seed)
		l := newLab(t, Rule{Certainty: Quick}, 100, func(sample int) float64 {
			if sample == seed%4 {
				return -1000
			}
			return draw(0)
		})
		return l.try(104, 0).Outcome == Better
	})
}

func TestAnExactMetricThatStepsStaysExact(t *testing.T) {
	for _, certainty := range []Certainty{Normal, High, Quick} {
		l := newLab(t, Rule{Certainty: certainty}, 100, none).after(60)
		l.noise = func(int) float64 { return -10 }
		want(t, l.after(longestUnchecked).try(100.1, 0), Better)
		if sigma, _ := l.Spread(l.rule, l.best); sigma != 0 {
			t.Errorf("certainty %d: the step was taken for a noise of %v", certainty, sigma)
		}
	}
}

func TestQuickDoesNotHurryATarget(t *testing.T) {
	wantRate(t, "a tenth of a sigma short counts as there", 0, 2, func(seed int) bool {
		return newLab(t, Rule{Certainty: Quick}, 100, gaussian(seed)).after(10).reached(100.1, false).Outcome == Yes
	})
}

func TestAnIncumbentThatWasLastMeasuredLongAgoIsMeasuredAnew(t *testing.T) {
	var r Record
	for i := range 3 * recordMemory {
		r.Add(Sample{Version: fmt.Sprint(i), Value: float64(-i)})
	}
	if held := max(len(r.samples), len(r.byVersion), len(r.bySeed)); held != recordMemory || r.Len() != 3*recordMemory {
		t.Errorf("it holds %d of %d samples", held, r.Len())
	}
	if v := r.Judge(Rule{}, Contest{Incumbent: "0", Candidate: "new", Since: r.Len()}); v.Next.Version != "0" {
		t.Errorf("it asks for %+v", v.Next)
	}
}

func TestAFreeCandidateIsLetGoSoonerAndKeptNoSooner(t *testing.T) {
	cost := func(rule Rule, free bool) (samples, keeps int) {
		for seed := range 50 {
			l := newLab(t, rule, 100, gaussian(seed))
			for range 20 {
				c := l.contest(100, 0)
				c.Free = free
				if l.decide(func() Verdict { return l.Judge(rule, c) }).Outcome == Better {
					keeps++
				}
			}
			samples += l.Len()
		}
		return samples, keeps
	}
	paid, paidKeeps := cost(Rule{}, false)
	if free, freeKeeps := cost(Rule{}, true); free > paid*3/4 || freeKeeps > paidKeeps {
		t.Errorf("free candidates took %d samples and %d were kept, against %d and %d", free, freeKeeps, paid, paidKeeps)
	}
	paid, _ = cost(Rule{Certainty: High}, false)
	if free, _ := cost(Rule{Certainty: High}, true); free != paid {
		t.Errorf("at high certainty they took %d samples, against %d", free, paid)
	}
}
