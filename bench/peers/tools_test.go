package peers

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"autoresearch/bench/rig"
)

var (
	table = flag.Bool("table", false, "print the tables of docs/peers.md")
	seeds = flag.Int("seeds", 30, "runs in each row")
)

// An outcome is what a tool made of a problem.
type outcome struct {
	program  string  // that it returns
	reported float64 // the gain that it gives for that
	winner   bool    // it says that the program beats the baseline
	usage    usage
}

// A usage is what a tool cost. The peak is that of its largest process.
type usage struct {
	wall   time.Duration
	peakMB float64
}

// A tool works on a problem. Ours stops after so many proposals, and the others after so many measurements.
type tool struct {
	name string
	run  func(t *testing.T, p *problem, limit int) outcome
}

func TestMain(m *testing.M) { rig.Main(m) }

func execute(t *testing.T, dir string, env []string, argv ...string) ([]byte, usage) {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	began := time.Now()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", argv, err, &stderr)
	}
	return out, usage{time.Since(began), rig.PeakMB(cmd)}
}

// ours runs the built program. keys are added to the contract's metric.
func ours(t *testing.T, name, keys, sandbox string) tool {
	program := rig.Program(t)
	return tool{name, func(t *testing.T, p *problem, iterations int) outcome {
		server, dir := p.serve(), t.TempDir()
		defer server.Close()
		curl := "curl -sS --noproxy '*' " + server.URL
		contract := fmt.Sprintf(`{goal: Raise the score, metric: {direction: maximize, %s}, scope: program.py, sandbox: {mode: %s},
			verify: "%s/measure --data-binary @program.py", agent: {command: "%[3]s/propose >> program.py"}, limits: {iterations: %d, stall: never}}`,
			keys, sandbox, curl, iterations)
		rig.Check(t, os.WriteFile(filepath.Join(dir, "autoresearch.yaml"), []byte(strings.ReplaceAll(contract, "\t", " ")), 0o666))
		rig.Check(t, os.WriteFile(filepath.Join(dir, "program.py"), []byte(emptyProgram), 0o666))
		home := []string{"HOME=" + t.TempDir(), "XDG_CONFIG_HOME=", "XDG_CACHE_HOME="}

		out, used := execute(t, dir, home, program, "run", "--yes", "--json")
		var status struct {
			Claim *struct {
				Gain      float64
				Confirmed bool
			}
		}
		rig.Check(t, json.Unmarshal(out, &status))
		if status.Claim == nil {
			return outcome{program: emptyProgram, usage: used}
		}
		execute(t, dir, home, program, "apply")
		result, err := os.ReadFile(filepath.Join(dir, "program.py"))
		rig.Check(t, err)
		return outcome{string(result), status.Claim.Gain, status.Claim.Confirmed, used}
	}}
}

// python returns a function that runs one of this folder's scripts against a server.
func python(t *testing.T, script string) func(t *testing.T, url string, seed, measurements int) usage {
	interpreter := os.Getenv("AUTORESEARCH_PEERS")
	if interpreter == "" && os.Getenv("CI") == "" {
		t.Skip("needs AUTORESEARCH_PEERS, a Python that has requirements.txt")
	}
	script, err := filepath.Abs(script)
	rig.Check(t, err)
	return func(t *testing.T, url string, seed, measurements int) usage {
		env := []string{"PROBLEM_URL=" + url, fmt.Sprint("PROBLEM_SEED=", seed), fmt.Sprint("PROBLEM_MEASUREMENTS=", measurements),
			"NO_PROXY=127.0.0.1", "PYTHONDONTWRITEBYTECODE=1"}
		_, used := execute(t, t.TempDir(), env, interpreter, script)
		return used
	}
}

func peer(t *testing.T, name string) tool {
	run := python(t, "run_"+strings.ToLower(name)+".py")
	return tool{name, func(t *testing.T, p *problem, measurements int) outcome {
		server := p.serve()
		used := run(t, server.URL, p.seed, measurements)
		server.Close()
		_, held := p.truth(p.finished.Program)
		return outcome{p.finished.Program, p.finished.Score - p.measured[0], len(held) > 0, used}
	}}
}

// greedy is the loop that most tools of this kind describe in a prompt: keep whatever measures better than the best so far.
var greedy = tool{"Better than the best so far", func(_ *testing.T, p *problem, measurements int) outcome {
	program, best := emptyProgram, p.measure(emptyProgram)
	for range measurements - 1 {
		candidate := program + p.propose()
		if value := p.measure(candidate); value > best {
			program, best = candidate, value
		}
	}
	return outcome{program: program, reported: best - p.measured[0], winner: program != emptyProgram}
}}
