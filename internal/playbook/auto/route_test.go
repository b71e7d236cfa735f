package auto

import (
	"flag"
	"testing"

	"pgregory.net/rapid"

	"autoresearch/internal/contract"
	"autoresearch/internal/intent"
)

func TestTheRulesRowByRow(t *testing.T) {
	const none = ""
	two, zero := new(2.0), new(0.0)
	for name, c := range map[string]struct {
		State
		hop, ending string
	}{
		"1 the ceiling":                     {State{Cycles: 50, Reading: Reading{Grave: true}}, none, Ceiling},
		"1 the budget":                      {State{Reading: Reading{Spent: true}}, none, Ceiling},
		"1 a hop with no way round":         {State{Last: Move{Hop: fix}, Reading: Reading{Failed: true}}, none, Blocked},
		"1 a failed check":                  {State{Last: Move{Hop: reason, For: forCheck}, Reading: Reading{Failed: true, Holds: true}}, none, Blocked},
		"1 a hop with a way round":          {State{Step: 1, Last: Move{Hop: debug}, Reading: Reading{Failed: true, Left: two}}, fix, none},
		"1 nothing to reproduce":            {State{Step: 1, Last: Move{Hop: debug}, Reading: Reading{Left: zero}}, none, Blocked},
		"1 unknown twice":                   {State{Blind: 2}, debug, none},
		"1 unknown three times":             {State{Blind: 3}, none, Blocked},
		"1 four without progress":           {State{Flat: 4}, debug, none},
		"1 five without progress":           {State{Flat: 5}, none, Plateau},
		"1 an unlimited run escalates":      {State{Flat: 5, Ceiling: contract.Unlimited}, reason, none},
		"1 gives way to 5":                  {State{Cycles: 50, Flat: 5, Reading: Reading{Holds: true}}, none, Converged},
		"1 gives way to nothing else":       {State{Cycles: 50, Reading: Reading{Holds: true, HighImpact: true}}, none, Ceiling},
		"2 grave findings":                  {State{Reading: Reading{Grave: true, Unstable: true, HighImpact: true, Holds: true}}, fix, none},
		"2 unstable with none":              {State{Reading: Reading{Unstable: true, Gaps: true}}, regression, none},
		"2 no baseline":                     {State{Step: 3, Reading: Reading{NoBaseline: true, Holds: true}}, debug, none},
		"2 untested gaps":                   {State{Step: 2, Reading: Reading{Gaps: true, HighImpact: true, Holds: true}}, debug, none},
		"3 a high-impact change":            {State{Advanced: 8, Reading: Reading{HighImpact: true, Holds: true}}, reason, none},
		"3 with hostile reviewers":          {State{Adversarial: true, Reading: Reading{HighImpact: true}}, predict, none},
		"4 seven cycles of progress":        {State{Advanced: 7}, debug, none},
		"4 drift":                           {State{Advanced: 8, Reading: Reading{Holds: true}}, probe, none},
		"4 obsolete requirements":           {State{Reading: Reading{Obsolete: true, Holds: true}}, plan, none},
		"5 it holds":                        {State{Reading: Reading{Holds: true}}, none, Converged},
		"5 harden has its pipeline to run":  {State{Archetype: intent.Harden, Step: 1, Reading: Reading{Holds: true}}, fix, none},
		"5 so has explore":                  {State{Archetype: intent.Explore, Reading: Reading{Holds: true}}, probe, none},
		"5 ship is no hop of the pipeline":  {State{Archetype: intent.Ship, Step: 4, Ran: true, Reading: Reading{Holds: true}}, none, Converged},
		"6 the pipeline":                    {State{Archetype: intent.Optimize, Step: 1}, run, none},
		"6 else the gate":                   {State{Archetype: intent.Optimize, Step: 3}, regression, none},
		"6 but not twice on the same files": {State{Archetype: intent.Optimize, Step: 3, Gated: true}, run, none},
	} {
		if c.Archetype == "" {
			c.Archetype = intent.Fix
		}
		if c.Ceiling == 0 {
			c.Ceiling = usualCeiling
		}
		if m := c.Next(); m.Hop != c.hop || m.Ending != c.ending || m.Why == "" {
			t.Errorf("%s: got %+v, want %s%s", name, m, c.hop, c.ending)
		}
	}
}

func TestWhatCountsAsProgress(t *testing.T) {
	s := State{Archetype: intent.Fix, Ceiling: usualCeiling, Step: 3, Ran: true, Best: new(5.0)}
	for i, c := range []struct {
		Reading
		flat, advanced int
	}{
		{Reading{Left: new(5.0)}, 1, 0},
		{Reading{}, 1, 0}, // a cycle that could not be measured says nothing
		{Reading{Left: new(7.0)}, 2, 0},
		{Reading{Left: new(6.0)}, 3, 0}, // better than the last, and not than the best
		{Reading{Left: new(5.0), Size: -3}, 0, 1},
		{Reading{Left: new(5.0), Size: -3}, 1, 1},
		{Reading{Left: new(4.0), Size: 90}, 0, 2},
	} {
		if s = s.After(Move{Hop: fix}, c.Reading); s.Flat != c.flat || s.Advanced != c.advanced {
			t.Errorf("after reading %d, it is flat for %d and has advanced %d; want %d and %d", i, s.Flat, s.Advanced, c.flat, c.advanced)
		}
	}
}

// Whatever the hops come to, a run with a ceiling ends within it, never ships, and converges only on a predicate that holds.
func TestEverySequenceOfOutcomesEnds(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	rapid.Check(t, func(t *rapid.T) {
		s := State{Archetype: rapid.SampledFrom(archetypes[:6]).Draw(t, "archetype").Name, Ceiling: rapid.IntRange(1, 60).Draw(t, "ceiling")}
		odds := rapid.SampledFrom([]int{1, 5, 40}).Draw(t, "odds")
		rarely := func() bool { return rapid.IntRange(0, odds).Draw(t, "") == odds }
		for moves := 0; ; moves++ {
			m := s.Next()
			if seen[m.Ending] = true; m.Hop == ship || (m.Hop == "") == (m.Ending == "") || m.Ending == Converged && !s.Holds || s.Cycles > s.Ceiling || moves > 2*s.Ceiling {
				t.Fatalf("after %d moves, %+v gives %+v", moves, s, m)
			} else if m.Ending != "" {
				return
			}
			r := Reading{
				Failed: rarely(), Grave: rarely(), Unstable: rarely(), NoBaseline: rarely(), Obsolete: rarely(), Holds: rarely(),
				Changed: rarely(), Gaps: rarely(), HighImpact: rarely(), Size: rapid.IntRange(-2, 2).Draw(t, "size"),
			}
			if !rarely() {
				r.Left = new(float64(rapid.IntRange(0, 100).Draw(t, "left")))
			}
			s = s.After(m, r)
		}
	})
	for _, ending := range []string{Converged, Plateau, Blocked, Ceiling} {
		if !seen[ending] {
			t.Errorf("no sequence ended as %s", ending)
		}
	}
}
