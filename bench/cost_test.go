package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"autoresearch/bench/rig"
	"autoresearch/internal/journal"
)

func TestMain(m *testing.M) { rig.Main(m) }

// BenchmarkLoudVerify reports the program's peak memory while each verify prints a gigabyte, and fails past 100 MB.
func BenchmarkLoudVerify(b *testing.B) {
	program := rig.Program(b)
	for name, flood := range map[string]string{"lines": "yes 'step 1 of many'", "one-line": "cat /dev/zero", "metrics": "yes 'METRIC score=1'"} {
		b.Run(name, func(b *testing.B) {
			dir := b.TempDir()
			contract := fmt.Sprintf("{goal: g, metric: {direction: max, noise: none}, scope: x, workdir: copies, verify: %q}",
				"grep -q x x && "+flood+" | head -c 1000000000 && echo && echo METRIC score=2")
			rig.Check(b, os.WriteFile(filepath.Join(dir, "autoresearch.yaml"), []byte(contract), 0o666))
			rig.Check(b, os.WriteFile(filepath.Join(dir, "x"), []byte("x"), 0o666))
			var peak float64
			for b.Loop() {
				cmd := exec.Command(program, "check", dir, "--yes")
				cmd.Env = append(os.Environ(), "HOME="+b.TempDir(), "XDG_CONFIG_HOME=")
				if out, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(out, []byte("score is 2")) {
					b.Fatalf("%v: %s", err, out)
				}
				peak = max(peak, rig.PeakMB(cmd))
			}
			if b.ReportMetric(peak, "peak-MB"); peak > 100 {
				b.Errorf("%.0f MB", peak)
			}
		})
	}
}

// BenchmarkReadJournal should cost ten times as much for ten times the iterations.
func BenchmarkReadJournal(b *testing.B) {
	for _, iterations := range []int{1000, 10000} {
		b.Run(fmt.Sprint(iterations), func(b *testing.B) {
			dir := writeJournal(b, iterations)
			for b.Loop() {
				s, err := journal.Read(dir)
				if rig.Check(b, err); len(s.Status(false).Iterations) != iterations {
					b.Fatal("iterations are missing")
				}
			}
		})
	}
}

func writeJournal(b *testing.B, iterations int) string {
	var lines bytes.Buffer
	add := func(events ...journal.Event) {
		for _, e := range events {
			rig.Check(b, json.NewEncoder(&lines).Encode(e))
		}
	}
	start := journal.Start{Run: "20260101-000000", Terms: journal.Terms{Contract: "{goal: g, metric: {direction: max}, verify: v, scope: s}"}}
	add(journal.Event{Format: journal.Format, Start: &start}, journal.Event{Verdict: &journal.Verdict{Status: journal.Baseline, Value: new(0.0)}})
	for n := 1; n <= iterations; n++ {
		id, value := fmt.Sprintf("%040d", n), float64(n)
		verdict := &journal.Verdict{Status: journal.Discard, Reason: journal.Worse, Value: &value}
		if n%5 == 0 {
			verdict = &journal.Verdict{Status: journal.Keep, Reason: journal.Better, Value: &value, Commit: id}
		}
		add(journal.Event{N: n, Begin: &journal.Begin{}},
			journal.Event{N: n, Attempt: 1, Proposal: &journal.Proposal{Hypothesis: "an idea of the usual length, with its reason", Candidate: journal.Candidate{Version: journal.Version{Commit: id, Files: id}}}},
			journal.Event{N: n, Attempt: 1, Sample: &journal.Sample{For: journal.ForCandidate, Set: journal.Verify, Files: id, Value: &value}},
			journal.Event{N: n, Attempt: 1, Verdict: verdict})
	}
	dir := journal.RunFolder(b.TempDir(), start.Run)
	rig.Check(b, os.MkdirAll(dir, 0o777))
	rig.Check(b, os.WriteFile(filepath.Join(dir, "journal.jsonl"), lines.Bytes(), 0o666))
	return dir
}
