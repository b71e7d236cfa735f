package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"autoresearch/bench/rig"
	"autoresearch/internal/agent/scripted"
)

// BenchmarkCases runs a skill to a keep and its claim. It fails if ten times the cases send eleven times the bytes, or past 200 MB.
func BenchmarkCases(b *testing.B) {
	program, last := rig.Program(b), 0.0
	for _, cases := range []int{100, 1000} {
		b.Run(fmt.Sprint(cases), func(b *testing.B) {
			var sent, peak float64
			for b.Loop() {
				sent, peak = runCases(b, program, cases)
			}
			b.ReportMetric(sent/1e6, "sent-MB")
			if b.ReportMetric(peak, "peak-MB"); peak > 200 || last > 0 && sent > 11*last {
				b.Errorf("%.0f MB, and %.1f times the bytes", peak, sent/last)
			}
			last = sent
		})
	}
}

func runCases(b *testing.B, program string, cases int) (sent, peak float64) {
	const page = "---\nname: notes\ndescription: Writes notes.\n---\n"
	var total atomic.Int64
	model := scripted.Serve(b, func(r scripted.Request) scripted.Reply {
		total.Add(int64(len(r.Body)))
		switch good := strings.Contains(r.Body, "MAGIC"); {
		case slices.Contains(r.Tools, "answer"):
			return scripted.Reply{Tool: "answer", Arguments: fmt.Sprintf(`{"scores": [{"id": "a", "score": %d, "rationale": "It is so."}]}`, map[bool]int{true: 1}[good])}
		case r.Model == "producer":
			return scripted.Reply{Text: strings.Repeat("Some notes. ", 200) + map[bool]string{true: "MAGIC"}[good]}
		case r.Turn == 0:
			return scripted.Reply{Tool: "write_file", Arguments: fmt.Sprintf(`{"path": "notes/SKILL.md", "content": %q}`, page+"MAGIC")}
		}
		return scripted.Reply{Text: "Done."}
	})
	agent := func(name string) string {
		return fmt.Sprintf("{api: openai, model: %s, base_url: %q}", name, model.URL+"/v1")
	}
	files := map[string]string{
		"notes/SKILL.md":    page,
		"autoresearch.yaml": fmt.Sprintf("{goal: g, skills: notes, cases: evals, metric: {target: 1}, agent: %s, roles: {producer: %s}}", agent("m"), agent("producer")),
	}
	for n := range cases {
		files[fmt.Sprintf("evals/%d/case.md", n)] = "---\ncriteria: [{id: a, text: Names the risk}]\n---\nSum up log.txt."
		files[fmt.Sprintf("evals/%d/input/log.txt", n)] = strings.Repeat(fmt.Sprintln("a change in case", n), 100)
	}
	dir := b.TempDir()
	for name, content := range files {
		rig.Check(b, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		rig.Check(b, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	cmd := exec.Command(program, "run", dir, "--yes")
	cmd.Env = append(os.Environ(), "HOME="+b.TempDir(), "XDG_CONFIG_HOME=", "XDG_CACHE_HOME=")
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "confirmed: a gain of 1,") {
		b.Fatalf("%v: %s", err, out)
	}
	return float64(total.Load()), rig.PeakMB(cmd)
}
