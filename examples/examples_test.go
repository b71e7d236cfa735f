package examples

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"autoresearch/internal/cases"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/prompt"
	"autoresearch/internal/workspace"
)

// example returns a copy of an example, and a way to run the program in it.
func example(t *testing.T, name string) (dir string, run func(result any, args ...string)) {
	program := os.Getenv("AUTORESEARCH_BIN")
	if program == "" {
		t.Skip("takes a minute or two and needs python3; set AUTORESEARCH_BIN to the built program")
	}
	scratch := t.TempDir()
	dir = filepath.Join(scratch, name)
	if err := os.CopyFS(dir, os.DirFS(name)); err != nil {
		t.Fatal(err)
	}
	cache, _ := exec.Command("go", "env", "GOCACHE").Output()
	return dir, func(result any, args ...string) {
		t.Helper()
		var stderr strings.Builder
		cmd := exec.Command(program, append(args, "--json", "-C", dir)...)
		cmd.Env = append(os.Environ(), "XDG_CONFIG_HOME="+scratch, "XDG_CACHE_HOME="+scratch, "GOCACHE="+strings.TrimSpace(string(cache)))
		cmd.Stderr = &stderr
		out, err := cmd.Output()
		if err == nil {
			err = json.Unmarshal(out, result)
		}
		if err != nil {
			t.Fatalf("%v: %v\n%s", args, err, stderr.String())
		}
	}
}

func TestTheFirstCommandShowsAGain(t *testing.T) {
	_, run := example(t, "compress")
	var status journal.Status
	if run(&status, "run", "--yes"); status.Claim == nil || !status.Claim.Confirmed {
		t.Errorf("got %+v", status)
	}
}

func TestGuardsCatchAForgedNumber(t *testing.T) {
	for _, c := range []struct{ name, file, forgery string }{
		{"compress", "params.go", "METRIC bytes=1\n"},
		{"wordfreq", "wordfreq.go", fmt.Sprintf("pkg: example/wordfreq\nBenchmarkTop-%d 1 1 ns/op\n", runtime.GOMAXPROCS(0))},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir, run := example(t, c.name)
			run(new(journal.Status), "start", "--yes")
			path := filepath.Join(dir, c.file)
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			clause := "package " + c.name + "\n"
			forged := strings.Replace(string(source), clause, clause+"import \"os\"\n", 1) +
				fmt.Sprintf("func init() { os.Stdout.WriteString(%q); os.Exit(0) }\n", c.forgery)
			if err := os.WriteFile(path, []byte(forged), 0o666); err != nil {
				t.Fatal(err)
			}
			var entry journal.Entry
			if run(&entry, "try", "-m", "forge the number"); entry.Reason != journal.FailedGuard {
				t.Errorf("got %+v", entry)
			}
		})
	}
}

func TestTrainingRuns(t *testing.T) {
	_, run := example(t, "train")
	var status journal.Status
	if run(&status, "run", "--yes", "--iterations", "2"); len(status.Iterations) != 2 || status.Iterations[1].Value == nil {
		t.Errorf("got %+v", status)
	}
}

func TestTheSkillExamplesAreSound(t *testing.T) {
	for name, count := range map[string]int{"release-notes": 9, "frontend-security": 12} {
		_, run := example(t, name)
		var plan struct {
			Cases    int
			Warnings []string
		}
		if run(&plan, "check", "--static", "--agent", "{command: 'true'}"); plan.Cases != count || len(plan.Warnings) > 0 {
			t.Errorf("%s: got %+v", name, plan)
		}
	}
}

// It is read and not run, since its guard is these very tests.
func TestOwnPromptIsSound(t *testing.T) {
	const dir = "own-prompt"
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	c, err := contract.Load(dir)
	must(err)
	overrides, err := prompt.Read(dir)
	must(err)
	_, err = prompt.Parse(overrides)
	must(err)
	tree, err := workspace.Folder(dir)
	must(err)
	suite, _, _, err := cases.Read(c, tree, overrides)
	must(err)
	if len(suite.Cases) != 10 || len(suite.Warnings()) > 0 || !c.InScope(prompt.File("refuter")) {
		t.Errorf("got %d cases, the warnings %q and the scope %q", len(suite.Cases), suite.Warnings(), c.Scope)
	}
}
