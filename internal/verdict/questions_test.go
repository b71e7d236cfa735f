package verdict

import (
	"math"
	"testing"
)

func TestLearnLeavesOutAWildChange(t *testing.T) {
	// Changes of 2 are √2 sigmas each.
	repeats := []repeat{{change: 2}, {change: -2}, {change: 2}, {change: -2}, {change: 90}}
	if s := learn(repeats, 0); math.Abs(s.sigma-math.Sqrt2) > 1e-12 || s.wild != 1 {
		t.Errorf("got %+v, want a sigma of √2 and one wild change", s)
	}
}

func TestSettle(t *testing.T) {
	for name, c := range map[string]struct {
		values  []float64
		mean    float64
		shifted bool
	}{
		"steady":  {[]float64{1, 2, 3}, 2, false},
		"outlier": {[]float64{1, 2, -9, 3}, 2, false},
		"shift":   {[]float64{1, 2, 3, 9, 11}, 10, true},
	} {
		var points []point
		for _, v := range c.values {
			points = append(points, point{value: v})
		}
		if got, shifted := settle(points, spread{sigma: 1, grain: 1}); mean(got) != c.mean || shifted != c.shifted {
			t.Errorf("%s: got %v, %v", name, got, shifted)
		}
	}
}

func TestClaimIsStudentsInterval(t *testing.T) {
	// Gains of 19, 20 and 21 deviate by 1, and t with two degrees of freedom is 4.303: 20 ± 4.303/√3.
	var r Record
	for seed, gain := range []float64{19, 20, 21} {
		r.Add(Sample{Version: "a", Seed: seed})
		r.Add(Sample{Version: "b", Seed: seed, Value: gain})
	}
	v := r.Claim(Rule{Certainty: Quick}, "a", "b", 0)
	if v.Outcome != Yes || v.Value != 20 || v.Samples != 3 || math.Abs(v.Gain.Low-17.516) > 0.001 {
		t.Errorf("got %+v", v)
	}
	if v := r.Claim(Rule{Certainty: Quick}, "a", "b", r.Len()); v.Outcome != Undecided || v.Next.Seed != firstClaimSeed {
		t.Errorf("a second claim began with %+v, want a fresh seed", v)
	}
}

func TestAClaimIsNotCutShortByAQuietResult(t *testing.T) {
	// An error rate that fell from about 34 to 1, with noise of a quarter of it: the gain is 130 times the result's noise, but 4 times the baseline's.
	var r Record
	for seed, share := range []float64{0.75, 1.3, 0.95} {
		r.Add(Sample{Version: "a", Seed: seed, Value: -34 * share})
		r.Add(Sample{Version: "b", Seed: seed, Value: -(2 - share)})
	}
	if v := r.Claim(Rule{}, "a", "b", 0); v.Outcome != Undecided {
		t.Errorf("after three pairs: %+v", v)
	}
}

func TestReached(t *testing.T) {
	l := newLab(t, Rule{}, 10, none)
	want(t, l.reached(10, false), Yes)
	want(t, l.reached(10, true), No)

	l = newLab(t, Rule{}, 10, gaussian(1))
	before := l.Len()
	if want(t, l.reached(20, false), No); l.Len() != before {
		t.Errorf("a plain No took %d samples", l.Len()-before)
	}
	want(t, l.reached(0, false), Yes)
	wantRate(t, "half a sigma short counts as there", 0, 1, func(seed int) bool {
		return newLab(t, Rule{}, 10, gaussian(seed)).reached(10.5, false).Outcome == Yes
	})
	wantRate(t, "two sigmas past counts as there", 90, 100, func(seed int) bool {
		return newLab(t, Rule{}, 10, gaussian(seed)).reached(8, false).Outcome == Yes
	})
}

func TestAPerfectScoreReachesItsCeiling(t *testing.T) {
	l := newLab(t, Rule{}, 10, func(seed int) float64 { return float64(seed % 2) })
	l.noise = none
	want(t, l.try(20, 0), Better)
	want(t, l.reached(20, false), Yes)
}

func TestHoldoutGate(t *testing.T) {
	for value, outcome := range map[float64]Outcome{4: No, 10: Yes, 12: Yes} {
		want(t, emptyLab(t, Rule{}, 10, none).gate(value), outcome)
	}
	refused := func(gain float64) func(int) bool {
		return func(seed int) bool { return emptyLab(t, Rule{}, 10, gaussian(seed)).gate(10+gain).Outcome == No }
	}
	wantRate(t, "a gain of two sigmas is refused", 0, 0.5, refused(2))
	wantRate(t, "no change is refused", 0, 5, refused(0))
	wantRate(t, "a loss of three sigmas is refused", 95, 100, refused(-3))
}
