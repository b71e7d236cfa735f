package examples

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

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

// It is read and not run, since its guard builds this repository.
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

// A stand-in for go records what it was asked and which prompt was in place, and fails when told to.
func TestOwnPromptsGuard(t *testing.T) {
	const (
		builtIn = "internal/prompt/refuter.md.tmpl"
		first   = "test ../../internal/prompt"
		second  = "test ../../cmd/autoresearch -run TestScripts/security$"
	)
	for _, used := range []string{builtIn, "cmd/autoresearch/testdata/security.txtar"} { // go test passes if it finds nothing to run
		if _, err := os.Stat("../" + used); err != nil {
			t.Error(err)
		}
	}
	root := t.TempDir()
	dir := filepath.Join(root, "examples/own-prompt")
	err := errors.Join(os.CopyFS(dir, os.DirFS("own-prompt")), os.CopyFS(root, fstest.MapFS{
		builtIn:  {Data: []byte("BUILT-IN")},
		"bin/go": {Mode: 0o777, Data: []byte("#!/bin/sh\necho \"$*: $(cat ../../" + builtIn + ")\"\n[ \"$*\" != \"$FAILING\" ]\n")},
	}), os.WriteFile(filepath.Join(dir, prompt.File("refuter")), []byte("CANDIDATE"), 0o666))
	if err != nil {
		t.Fatal(err)
	}
	both := first + ": CANDIDATE\n" + second + ": CANDIDATE\n"
	for failing, want := range map[string]string{"": both, first: first + ": CANDIDATE\n", second: both} {
		guard := exec.CommandContext(t.Context(), "sh", "guard.sh")
		guard.Dir, guard.Env = dir, append(os.Environ(), "FAILING="+failing, "PATH="+filepath.Join(root, "bin")+":"+os.Getenv("PATH"))
		said, err := guard.CombinedOutput()
		left, _ := os.ReadFile(filepath.Join(root, builtIn))
		if (err == nil) != (failing == "") || string(said) != want || string(left) != "BUILT-IN" {
			t.Errorf("with %q failing: %v; it says %q, and leaves %q", failing, err, said, left)
		}
	}
}
