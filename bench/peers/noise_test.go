package peers

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// A result is an outcome held against the truth.
type result struct {
	outcome
	gain                   float64
	held, useless          int // changes in the program that it returns; those of them that gain nothing
	proposed, measurements int
}

func (tl tool) on(t *testing.T, p *problem, limit int) result {
	r := result{outcome: tl.run(t, p, limit)}
	gain, held := p.truth(r.program)
	r.gain, r.held, r.proposed, r.measurements = gain, len(held), p.proposed, len(p.measured)
	for _, effect := range held {
		if effect <= 0 {
			r.useless++
		}
	}
	return r
}

// An entry is a row of a table.
type entry struct {
	tool
	endless bool
}

// contend runs the first entry on a script, and then gives each other one as many measurements as that took.
func contend(t *testing.T, m mix, seeds, iterations int, entries []entry) [][]result {
	results := make([][]result, len(entries))
	for i := range results {
		results[i] = make([]result, seeds)
	}
	t.Run(m.name, func(t *testing.T) {
		for seed := range seeds {
			t.Run(strconv.Itoa(seed), func(t *testing.T) {
				t.Parallel()
				limit := iterations
				for i, e := range entries {
					results[i][seed] = e.on(t, newProblem(m, seed, e.endless), limit)
					limit = results[0][seed].measurements
				}
			})
		}
	})
	return results
}

// This keeps the benchmark working: each tool must get its measurements, and find the gain that no noise could hide.
func TestEachToolFindsAPlainGain(t *testing.T) {
	plain := mix{"One plain gain", func(*rand.Rand) []float64 { return append([]float64{50}, make([]float64, proposals-1)...) }}
	entries := []entry{{tool: ours(t, "autoresearch", "", "off")}, {tool: greedy}}
	for _, name := range []string{"GEPA", "OpenEvolve", "Optuna"} {
		entries = append(entries, entry{tool: peer(t, name)})
	}
	results := contend(t, plain, 1, 2, entries)
	for i, e := range entries {
		r, due := results[i][0], results[0][0].measurements
		if !r.winner || r.gain != 50 || math.Abs(r.reported-50) > 8 || r.measurements < due || r.measurements > due+2 {
			t.Errorf("%s, with %d measurements: %+v", e.name, due, r)
		}
	}
}

func TestNoiseTables(t *testing.T) {
	if !*table {
		t.Skip("needs -table")
	}
	normal, quick := ours(t, "autoresearch", "", "off"), ours(t, "autoresearch, `quick`", "certainty: quick", "off")
	gepa, evolve, optuna := peer(t, "GEPA"), peer(t, "OpenEvolve"), peer(t, "Optuna")
	all := []entry{{tool: normal}, {tool: gepa}, {tool: evolve}, {tool: optuna}, {tool: greedy}}
	printTable(t, noGains, all)
	for _, m := range []mix{clearGains, smallGains} {
		printTable(t, m, append(all[:len(all):len(all)], entry{gepa, true}, entry{greedy, true}))
		printTable(t, m, []entry{{tool: quick}, {gepa, true}, {evolve, true}, {tool: optuna}, {greedy, true}})
	}
}

func printTable(t *testing.T, m mix, entries []entry) {
	results := contend(t, m, *seeds, proposals, entries)
	fmt.Printf("\n| %s | Proposals | Measurements | Keeps a change | Names a winner | True gain | Reported less true | Changes with no gain |\n", m.name)
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|")
	for i, e := range entries {
		column := func(of func(r result) float64) (values []float64) {
			for _, r := range results[i] {
				values = append(values, of(r))
			}
			return values
		}
		mean := func(of func(r result) int) float64 {
			return stat.Mean(column(func(r result) float64 { return float64(of(r)) }), nil)
		}
		gain, spread := stat.MeanStdDev(column(func(r result) float64 { return r.gain }), nil)
		bias, scatter := stat.MeanStdDev(column(func(r result) float64 { return r.reported - r.gain }), nil)
		var keeps, winners int
		for _, r := range results[i] {
			if keeps += min(r.held, 1); r.winner {
				winners++
			}
		}
		name := e.name
		if e.endless {
			name += ", on new proposals"
		}
		fmt.Printf("| %s | %.0f | %.0f | %d | %d | %.1f ± %.1f | %+.1f (sd %.1f) | %.1f |\n", name,
			mean(func(r result) int { return r.proposed }), mean(func(r result) int { return r.measurements }), keeps, winners,
			gain, stat.StdErr(spread, float64(*seeds)), bias, scatter, mean(func(r result) int { return r.useless }))
	}
}
