package bench

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"

	"autoresearch/bench/rig"
	"autoresearch/internal/contract"
	"autoresearch/internal/evidence"
	"autoresearch/internal/journal"
	"autoresearch/internal/search"
	"autoresearch/internal/verdict"
)

// A landscape scores a version, which is a set of switches, all off at first. A step is worth 1.
type landscape struct {
	name     string
	switches int
	score    func(on uint) float64
}

// traps is the usual deceptive problem: in each group of three, one switch loses 1, two lose 2, and all three gain 1.
var traps = landscape{"Traps", 12, func(on uint) (score float64) {
	for ; on > 0; on >>= 3 {
		score += []float64{0, -1, -2, 1}[bits.OnesCount(on&7)]
	}
	return score
}}

// rewrite has a first switch that loses 3, after which each of the next seven gains 1. Without it they do nothing, and the last four always lose 1.
var rewrite = landscape{"Rewrite", 12, func(on uint) float64 {
	return float64(int(on&1)*(bits.OnesCount(on&0xfe)-3) - bits.OnesCount(on>>8))
}}

// slope has no deception: a third of its switches gain 1, and the rest lose 1.
var slope = landscape{"Slope", 60, func(on uint) float64 { return float64(bits.OnesCount(on&(1<<20-1)) - bits.OnesCount(on>>20)) }}

// explore runs the real journal, verdicts and search until so many measurements are taken, and returns the result's true gain.
// The agent is blind: it flips a switch, and then with odds of 0.3 another, and so on.
func explore(t *testing.T, land landscape, strategy string, measurements int, seed uint64) float64 {
	const noise = 0.25
	rng := rand.New(rand.NewPCG(*tableSeed, seed))
	c, err := contract.Parse("{goal: g, verify: v, scope: s, metric: {direction: max}, agent: claude, search: " + strategy + "}")
	rig.Check(t, err)
	s := &journal.State{}
	ledger := &evidence.Ledger{State: s, Contract: c}
	apply := func(e journal.Event) { rig.Check(t, s.Apply(e)) }
	version := func(on uint) journal.Version { return journal.Version{Commit: "c", Files: fmt.Sprint(on)} }
	switches := func(files string) uint {
		on, _ := strconv.ParseUint(files, 10, 64)
		return uint(on)
	}
	decide := func(n int, ask func(*verdict.Record) verdict.Verdict) (v verdict.Verdict) {
		for v = ask(ledger.Record(journal.Verify, 0)); v.Outcome == verdict.Undecided; v = ask(ledger.Record(journal.Verify, 0)) {
			value := land.score(switches(v.Next.Version)) + noise*rng.NormFloat64()
			apply(journal.Event{N: n, Attempt: min(n, 1), Sample: &journal.Sample{Set: journal.Verify, Files: v.Next.Version, Seed: v.Next.Seed, Value: &value}})
		}
		return v
	}
	apply(journal.Event{Start: &journal.Start{Base: version(0), Seed: rng.Uint32()}})
	apply(journal.Event{Verdict: &journal.Verdict{Value: new(decide(0, func(r *verdict.Record) verdict.Verdict { return r.Baseline(ledger.Rule(), "0") }).Value)}})

	for n := 1; len(s.Samples) < measurements; n++ {
		var begin journal.Begin
		from := switches(s.Best().Version().Files)
		for _, parent := range search.Parents(ledger) { // merged, as the loop does
			changed := switches(parent.Base.Files) ^ switches(parent.Version().Files)
			from, begin.Parents = from&^changed|switches(parent.Version().Files)&changed, append(begin.Parents, parent.N)
		}
		on, tried := from, true
		for tries := 0; tried; tries++ { // a duplicate costs no measurement
			for on = from ^ 1<<rng.IntN(land.switches); rng.Float64() < 0.3+0.6*float64(min(tries/1000, 1)); {
				on ^= 1 << rng.IntN(land.switches)
			}
			_, tried = s.Tried[version(on).Files]
		}
		apply(journal.Event{N: n, Begin: &begin})
		apply(journal.Event{N: n, Attempt: 1, Proposal: &journal.Proposal{Candidate: journal.Candidate{Version: version(on)}}})
		it := s.Iteration(n)
		d := decide(n, func(r *verdict.Record) verdict.Verdict {
			return r.Judge(ledger.Rule(), evidence.Contest(r, it, it.Attempts[0], it.Attempts[0].Samples))
		})
		v := journal.Verdict{Status: journal.Discard, Reason: journal.Noise, Value: &d.Value, Delta: &d.Gain.Value}
		if d.Outcome == verdict.Better {
			v.Status, v.Reason = journal.Keep, journal.Better
		}
		apply(journal.Event{N: n, Attempt: 1, Verdict: &v})
	}
	return land.score(switches(s.Best().Version().Files))
}

// meanGain is over many runs, with its standard error.
func meanGain(t *testing.T, land landscape, strategy string, measurements, runs int) (mean, err float64) {
	gains := make([]float64, runs)
	for i := range gains {
		gains[i] = explore(t, land, strategy, measurements, uint64(i))
	}
	mean, deviation := stat.MeanStdDev(gains, nil)
	return mean, stat.StdErr(deviation, float64(runs))
}

func TestTheLadderGetsOutOfAValleyThatClimbingDoesNot(t *testing.T) {
	climbing, err1 := meanGain(t, rewrite, contract.Climb, 200, 100)
	ladder, err2 := meanGain(t, rewrite, "auto", 200, 100)
	if ladder-climbing < 2*(err1+err2) {
		t.Errorf("the ladder gains %.2f ± %.2f, and climbing %.2f ± %.2f", ladder, err2, climbing, err1)
	}
}

func TestSearchTable(t *testing.T) {
	if !*table {
		t.Skip("needs -table")
	}
	fmt.Println("| Problem | Measurements | `climb` | `auto` | `wide` |\n|---|--:|--:|--:|--:|")
	for _, land := range []landscape{traps, rewrite, slope} {
		for _, measurements := range []int{100, 400} {
			fmt.Printf("| %s | %d |", land.name, measurements)
			for _, strategy := range []string{contract.Climb, "auto", contract.Wide} {
				mean, err := meanGain(t, land, strategy, measurements, *tableRuns)
				fmt.Printf(" %.2f ± %.2f |", mean, err)
			}
			fmt.Println()
		}
	}
}
