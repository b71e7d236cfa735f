package peers

import (
	"cmp"
	"fmt"
	"testing"
)

// TestCostTable sets a short run against a long one, so that what they differ by is the cost of the proposals between them.
func TestCostTable(t *testing.T) {
	if !*table {
		t.Skip("needs -table")
	}
	const short, long, repeats = 4, 104, 5
	fmt.Println("| Tool | A run of four steps | Each further proposal | Each further measurement | Peak memory |")
	fmt.Println("|---|--:|--:|--:|--:|")
	for _, tl := range []tool{
		ours(t, "autoresearch", "", "required"), ours(t, "autoresearch, no sandbox", "", "off"),
		peer(t, "GEPA"), peer(t, "OpenEvolve"), peer(t, "Optuna"),
	} {
		var start, proposal, measurement, peak []float64
		for seed := range repeats {
			a, b := tl.on(t, newProblem(clearGains, seed, true), short), tl.on(t, newProblem(clearGains, seed, true), long)
			more := (b.usage.wall - a.usage.wall).Seconds() * 1000
			measured := b.measurements - a.measurements
			start, peak = append(start, a.usage.wall.Seconds()), append(peak, b.usage.peakMB)
			proposal = append(proposal, more/float64(cmp.Or(b.proposed-a.proposed, measured))) // Optuna proposes for itself
			measurement = append(measurement, more/float64(measured))
		}
		fmt.Printf("| %s | %.2f s | %.0f ms | %.0f ms | %.0f MB |\n", tl.name, median(start), median(proposal), median(measurement), median(peak))
	}
}
