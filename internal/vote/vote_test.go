package vote

import (
	"reflect"
	"slices"
	"testing"
)

func eachPoll(try func(Poll)) {
	for seed := range uint32(200) {
		for n := 2; n <= 3; n++ {
			try(Poll{Seed: seed, Occasion: "round 1", Texts: []string{"a", "b", "c"}[:n], Width: 1})
		}
	}
}

func TestAJudgeWhoGoesByPlaceOrLabelNeverCounts(t *testing.T) {
	eachPoll(func(p Poll) {
		for i := range p.Texts {
			byPlace, _ := p.Hold(func(b Ballot) (*Choice, error) { return &Choice{Best: b.Entries[i].Label}, nil })
			byLabel, _ := p.Hold(func(Ballot) (*Choice, error) { return &Choice{Best: "XYZ"[i : i+1]}, nil })
			if byPlace.For(None) != Judges || byLabel.For(None) != Judges {
				t.Fatalf("%+v: %+v, %+v", p, byPlace, byLabel)
			}
		}
	})
}

func TestItTakesMostOfTheJudges(t *testing.T) {
	eachPoll(func(p Poll) {
		for present, want := range []int{None, None, 1, 1} {
			tally, _ := p.Hold(func(b Ballot) (*Choice, error) {
				if b.Judge >= present {
					return nil, nil
				}
				return &Choice{Best: b.Entries[slices.IndexFunc(b.Entries, func(e Entry) bool { return e.Text == "b" })].Label}, nil
			})
			if tally.Winner() != want || tally.Quorate() != (want != None) {
				t.Fatalf("%+v, with %d judges: %+v", p, present, tally)
			}
		}
	})
}

func TestBallotsFollowFromTheSeed(t *testing.T) {
	firsts := map[Entry]bool{}
	eachPoll(func(p Poll) {
		if firsts[p.ballots()[0].Entries[0]] = true; !reflect.DeepEqual(p.ballots(), p.ballots()) {
			t.Fatalf("%+v draws other ballots the second time", p)
		}
	})
	if len(firsts) != 9 {
		t.Errorf("not every text comes first under every label: %v", firsts)
	}
}
