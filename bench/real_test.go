package bench

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"autoresearch/bench/rig"
	"autoresearch/internal/journal"
)

var realRun = flag.Bool("real", false, "run the program on a real Go benchmark, which takes some minutes")

var realProject = map[string]string{
	"go.mod":  "module example/work\n\ngo 1.26.0\n",
	"size.go": "package work\n\nconst size = 100000 // start\n",
	"work_test.go": `package work

import (
	"hash/fnv"
	"testing"
)

func BenchmarkHash(b *testing.B) {
	data, h := make([]byte, size), fnv.New64a()
	for b.Loop() {
		h.Write(data)
	}
}
`,
	// Each line of steps is the percentage of the work that a change takes away.
	"agent.sh": `cut=$(sed -n "${AUTORESEARCH_ITERATION}p" steps); size=$(awk '/const/ {print $4}' size.go)
printf 'package work\n\nconst size = %d // change %d\n' $((size * (100 - cut) / 100)) "$AUTORESEARCH_ITERATION" > size.go`,
	"autoresearch.yaml": `{goal: g, metric: {name: ns/op, direction: min}, verify: go test -bench . -benchtime 200ms, scope: size.go,
agent: {command: sh agent.sh}, limits: {iterations: 66, stall: never}}`,
}

// TestRealBenchmark prints what is kept of 60 changes that do nothing and 6 of known size, on a busy machine.
func TestRealBenchmark(t *testing.T) {
	if !*realRun {
		t.Skip("takes some minutes; pass -real")
	}
	cuts := append(make([]int, 60), 5, 5, 20, 20, 50, 50)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(cuts), func(i, j int) { cuts[i], cuts[j] = cuts[j], cuts[i] })
	realProject["steps"] = strings.ReplaceAll(strings.Trim(fmt.Sprint(cuts), "[]"), " ", "\n") + "\n"
	dir := t.TempDir()
	for name, content := range realProject {
		rig.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	cmd := exec.Command(rig.Program(t), "run", dir, "--yes")
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	rig.Check(t, err)
	cmd.Env = append(os.Environ(), "XDG_CONFIG_HOME="+t.TempDir(), "XDG_CACHE_HOME="+t.TempDir(), "GOCACHE="+strings.TrimSpace(string(cache)))
	for i := range runtime.NumCPU() {
		go keepBusy(t, rand.New(rand.NewPCG(2, uint64(i))))
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	run, err := journal.Find(dir, "")
	rig.Check(t, err)
	s, err := journal.Read(run)
	rig.Check(t, err)

	ours, naive, tried := map[int]int{}, map[int]int{}, map[int]int{}
	best, left := *s.Samples[0].Value, 1.0
	for i, it := range s.Done() {
		tried[cuts[i]]++
		if it.Verdict.Status == journal.Keep {
			ours[cuts[i]]++
			left *= 1 - float64(cuts[i])/100
		}
		if cuts[i] > 0 {
			t.Logf("iteration %d, %d%% less work: %s, %s", it.N, cuts[i], it.Verdict.Outcome(), it.Verdict.Detail)
		}
		first := slices.IndexFunc(it.Judged.Samples, func(s *journal.Sample) bool { return s.For == journal.ForCandidate })
		if v := *it.Judged.Samples[first].Value; v < best {
			best = v
			naive[cuts[i]]++
		}
	}
	for _, cut := range []int{0, 5, 20, 50} {
		t.Logf("%2d%% less work: of %2d, kept %d; better than the best so far keeps %d", cut, tried[cut], ours[cut], naive[cut])
	}
	if s.Finish.Claim == nil {
		t.Fatal("not even half the work was kept")
	}
	c := s.Finish.Claim
	t.Logf("%.2f runs a candidate; claimed %.0f%% (%.0f%% to %.0f%%), truly %.0f%%", float64(len(s.Samples))/float64(len(cuts)),
		100*c.Gain/c.Baseline, 100*c.Low/c.Baseline, 100*c.High/c.Baseline, 100*(1-left))
}

// keepBusy takes a core and leaves it again, for up to two seconds at a time.
func keepBusy(t *testing.T, rng *rand.Rand) {
	spell := func() time.Duration { return time.Duration(rng.Int64N(int64(2 * time.Second))) }
	for t.Context().Err() == nil {
		for end := time.Now().Add(spell()); time.Now().Before(end); {
			runtime.Gosched()
		}
		time.Sleep(spell())
	}
}
