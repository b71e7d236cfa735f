package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"autoresearch/bench/rig"
	"autoresearch/internal/journal"
)

// pace runs the whole program, sandbox and all, with an agent that thinks for so long and a verify that
// is instant. A fifth of the changes gain, and all can be merged. It returns the iterations an hour, start and claim included.
func pace(b *testing.B, program string, think time.Duration, parallel, lanes, iterations int) (hourly, peak float64) {
	dir := b.TempDir()
	agent := fmt.Sprintf(`sleep %g; n=$AUTORESEARCH_ITERATION; echo $((n %% 5 ? -1 : 1)) > src/$n`, think.Seconds())
	contract := fmt.Sprintf("{goal: g, metric: {direction: max}, scope: src, verify: %q, agent: {command: %q}, parallel: %d, lanes: %d, limits: {iterations: %d, stall: never}}",
		"awk '{sum += $1} END {print sum}' src/*", agent, parallel, lanes, iterations)
	rig.Check(b, os.WriteFile(filepath.Join(dir, "autoresearch.yaml"), []byte(contract), 0o666))
	rig.Check(b, os.Mkdir(filepath.Join(dir, "src"), 0o777))
	rig.Check(b, os.WriteFile(filepath.Join(dir, "src", "0"), []byte("100\n"), 0o666))
	cmd := exec.Command(program, "run", dir, "--yes", "--json")
	cmd.Env = append(os.Environ(), "HOME="+b.TempDir(), "XDG_CONFIG_HOME=", "XDG_CACHE_HOME=")
	began := time.Now()
	out, err := cmd.Output()
	took := time.Since(began)
	rig.Check(b, err)
	var s journal.Status
	if rig.Check(b, json.Unmarshal(out, &s)); len(s.Iterations) != iterations || s.Best.Value != float64(100+iterations/5) {
		b.Fatalf("the gains did not add up: %s", out)
	}
	return float64(iterations) / took.Hours(), rig.PeakMB(cmd)
}

// BenchmarkParallel fails unless 8 in flight are 6.5 times as fast as one, and 32 are 20 times.
func BenchmarkParallel(b *testing.B) {
	const think, rounds = 5 * time.Second, 6
	program := rig.Program(b)
	serial, _ := pace(b, program, think, 1, 1, rounds)
	for _, c := range []struct {
		parallel int
		least    float64
	}{{8, 6.5}, {32, 20}} {
		b.Run(fmt.Sprint(c.parallel), func(b *testing.B) {
			for b.Loop() {
				hourly, peak := pace(b, program, think, c.parallel, 1, rounds*c.parallel)
				b.ReportMetric(peak, "peak-MB")
				if b.ReportMetric(hourly/serial, "times-serial"); hourly/serial < c.least {
					b.Errorf("%.0f iterations an hour, against %.0f", hourly, serial)
				}
			}
		})
	}
}

// BenchmarkCeiling finds the most that one coordinator can do, by having the agent take no time.
func BenchmarkCeiling(b *testing.B) {
	program := rig.Program(b)
	for _, c := range [][2]int{{8, 1}, {32, 1}, {128, 1}, {32, 8}} {
		b.Run(fmt.Sprintf("parallel=%d/lanes=%d", c[0], c[1]), func(b *testing.B) {
			for b.Loop() {
				hourly, peak := pace(b, program, 0, c[0], c[1], 400)
				b.ReportMetric(hourly, "iterations/h")
				b.ReportMetric(peak, "peak-MB")
			}
		})
	}
}
