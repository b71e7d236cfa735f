package cli_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"autoresearch/internal/cli"
	"autoresearch/internal/cli/clitest"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"autoresearch": func() {
			os.Exit(cli.Main(append([]string{"autoresearch"}, os.Args[1:]...), os.Stdin, os.Stdout, os.Stderr, nil))
		},
	})
}

// TestScripts drives the program as a person would. Each script starts in a project that
// scores 10, higher being better, beside a folder $SIDE where commands leave their traces.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata",
		Setup: setup,
		Condition: func(name string) (bool, error) { // [can:COMMAND]
			line := strings.TrimPrefix(name, "can:")
			if line == "sandbox" {
				line = "bwrap --ro-bind / / --unshare-pid --proc /proc --overlay-src /tmp --tmp-overlay /tmp true"
			}
			err := exec.Command("sh", "-c", line).Run()
			if os.Getenv("CI") != "" { // where nothing may be skipped
				return true, err
			}
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"contract": writeContract, "suite": writeSuite, "case": writeCase, "steps": writeSteps, "write": write, "commit": clitest.Commit,
			"verdicts": verdicts, "exits": clitest.Exits, "await": clitest.Await, "lines": lines, "latest": clitest.Latest,
			"origin": origin, "answer": clitest.Answer, "tool": tool,
		},
	})
}

// The agent saves its brief, takes the step for its iteration and attempt, and names its idea.
const agent = `n=$AUTORESEARCH_ITERATION a=$AUTORESEARCH_ATTEMPT
score() { printf '%s\n' "echo METRIC score=$1" > src/run.sh; shift; for line; do printf '%s\n' "$line" >> src/run.sh; done; }
skill() { mkdir -p "skills/$1"; printf -- '---\nname: %s\ndescription: %s\n---\n%s\n' "$1" "$2" "$3" > "skills/$1/SKILL.md"; }
after() { until [ -f "$SIDE/$1" ]; do sleep 0.02; done; }
cat > "$SIDE/brief.$n.$a"; echo "$n.$a" >> "$SIDE/agent.log"
for step in "$SIDE/step.$n.$a" "$SIDE/step.$n"; do
  if [ -f "$step" ]; then . "$step"; break; fi
done
echo "idea $n"
`

func setup(env *testscript.Env) error {
	env.Cd = filepath.Join(env.WorkDir, "project")
	env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
	env.Setenv("SIDE", filepath.Join(env.WorkDir, "side"))
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
	env.Setenv("GORACE", "atexit_sleep_ms=0")
	for _, name := range []string{"GOCACHE", "CARGO_HOME", "RUSTUP_HOME"} { // which the scratch home would lose
		env.Setenv(name, toolHomes()[name])
	}
	docs, err := filepath.Abs("../../docs")
	env.Setenv("DOCS", docs)
	err = errors.Join(err, hidePrograms(env))
	for name, content := range map[string]string{
		"home/.gitconfig":    "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n",
		"side/agent.sh":      agent,
		"project/src/run.sh": "echo METRIC score=10\n",
		"project/verify.sh":  "echo >> \"$SIDE/verify.log\"\nsh src/run.sh\n",
	} {
		if path := filepath.Join(env.WorkDir, name); !exists(path) {
			err = errors.Join(err, writeFile(path, content))
		}
	}
	return err
}

// hidePrograms takes the agent programs of whoever runs the tests off the PATH, and leaves what stands beside them.
func hidePrograms(env *testscript.Env) (err error) {
	dirs := filepath.SplitList(env.Getenv("PATH"))
	for i, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		others := slices.DeleteFunc(slices.Clone(entries), func(e os.DirEntry) bool { return slices.Contains(contract.Programs, e.Name()) })
		if len(others) == len(entries) {
			continue
		}
		dirs[i] = filepath.Join(env.WorkDir, "path"+strconv.Itoa(i))
		err = errors.Join(err, os.Mkdir(dirs[i], 0o777))
		for _, e := range others {
			err = errors.Join(err, os.Symlink(filepath.Join(dir, e.Name()), filepath.Join(dirs[i], e.Name())))
		}
	}
	env.Setenv("PATH", strings.Join(dirs, ":"))
	return err
}

var toolHomes = sync.OnceValue(func() map[string]string {
	cache, _ := exec.Command("go", "env", "GOCACHE").Output()
	homes := map[string]string{"GOCACHE": strings.TrimSpace(string(cache))}
	for name, usual := range map[string]string{"CARGO_HOME": ".cargo", "RUSTUP_HOME": ".rustup"} {
		if dir := cmp.Or(os.Getenv(name), filepath.Join(os.Getenv("HOME"), usual)); exists(dir) {
			homes[name] = dir
		}
	}
	return homes
})

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func writeFile(path, content string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666))
}

// contract LINE... writes the usual contract, with each line in place of its key's.
func writeContract(ts *testscript.TestScript, _ bool, args []string) {
	steps, _ := filepath.Glob(filepath.Join(ts.Getenv("SIDE"), "step.*"))
	steps = slices.DeleteFunc(steps, func(name string) bool { return strings.Count(filepath.Base(name), ".") > 1 })
	keys := map[string]string{}
	for _, line := range append([]string{
		"goal: Raise the score",
		"metric: {name: score, direction: maximize}",
		"verify: sh verify.sh",
		"scope: [src]",
		`agent: {command: 'sh "$SIDE/agent.sh"'}`,
		fmt.Sprintf("limits: {iterations: %d, stall: never, rework: 0}", len(steps)),
		fmt.Sprintf("sandbox: {write: [%q]}", ts.Getenv("SIDE")),
	}, args...) {
		key, _, _ := strings.Cut(line, ":")
		keys[key] = line + "\n"
	}
	ts.Check(writeFile(ts.MkAbs("autoresearch.yaml"), strings.Join(slices.Sorted(maps.Values(keys)), "")))
}

// suite LINE... is contract for a skill called notes, with a producer that does well once its skill says MAGIC.
func writeSuite(ts *testscript.TestScript, _ bool, args []string) {
	for name, script := range map[string]string{"producer.sh": producer, "judge.sh": judge} {
		if path := filepath.Join(ts.Getenv("SIDE"), name); !exists(path) {
			ts.Check(writeFile(path, script))
		}
	}
	writeContract(ts, false, append([]string{
		"verify:", "scope:", "metric:", "skills: [skills/notes]", "cases: evals",
		`roles: {producer: {command: 'sh "$SIDE/producer.sh"'}, judge: {command: 'sh "$SIDE/judge.sh"'}}`,
	}, args...))
}

const (
	producer = `brief=$(cat); echo "$brief" >> "$SIDE/producer.seen"; echo >> "$SIDE/producer.log"
case $brief in *MAGIC*) echo GOOD;; *) echo weak;; esac
`
	judge = `brief=$(cat); echo "$brief" >> "$SIDE/judge.seen"; echo >> "$SIDE/judge.log"
case $brief in *GOOD*) score=2;; *) score=1;; esac
echo "{\"scores\": [{\"id\": \"risk\", \"score\": $score, \"rationale\": \"The risk is not named.\"}]}"
`
)

// case ID TASK LINE... writes one with a criterion, and those further lines of front matter.
func writeCase(ts *testscript.TestScript, _ bool, args []string) {
	lines := slices.Concat([]string{"evals/" + args[0] + ".md", "---", "criteria: [{id: risk, text: Names the riskiest change, max: 2}]"}, args[2:], []string{"---", args[1]})
	write(ts, false, lines)
}

// steps STEP... gives the agent a line of shell for each iteration.
func writeSteps(ts *testscript.TestScript, _ bool, args []string) {
	for i, step := range args {
		ts.Check(writeFile(filepath.Join(ts.Getenv("SIDE"), "step."+strconv.Itoa(i+1)), step+"\n"))
	}
}

// write FILE LINE...
func write(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(writeFile(ts.MkAbs(args[0]), strings.Join(args[1:], "\n")+"\n"))
}

// verdicts OUTCOME... compares the latest run's iterations.
func verdicts(ts *testscript.TestScript, _ bool, want []string) {
	var s journal.Status
	ts.Check(json.Unmarshal(clitest.Capture(ts, "autoresearch", "status", "--json"), &s))
	var got []string
	for _, e := range s.Iterations {
		got = append(got, (&journal.Verdict{Status: e.Status, Reason: e.Reason}).Outcome())
	}
	if !slices.Equal(got, want) {
		ts.Fatalf("verdicts are %v, want %v\n%+v", got, want, s.Iterations)
	}
}

// lines FILE N
func lines(ts *testscript.TestScript, _ bool, args []string) {
	if got := strings.Count(ts.ReadFile(args[0]), "\n"); strconv.Itoa(got) != args[1] {
		ts.Fatalf("%s has %d lines, want %s", args[0], got, args[1])
	}
}
