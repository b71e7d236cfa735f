package cli_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"autoresearch/internal/contract"
	"autoresearch/internal/text"
)

// Stand-ins for what a file cannot hold.
const (
	sparse  = "\x00sparse"
	pipe    = "\x00pipe"
	endless = "\x00endless"
)

// TestLimits gives the program input just past each limit, or far past it. Without the limit, many would hang it or take all memory.
func TestLimits(t *testing.T) {
	const (
		KiB, MiB = 1 << 10, 1 << 20
		code     = "goal: g\nmetric: {direction: min}\nverify: v\nscope: a\n"
		skill    = "{goal: g, skills: s, cases: evals}"
		check    = "check --static --agent {command:\ttrue}"
		config   = ".autoresearch/config.json"
		fix      = "fix --test true --agent {command:\ttrue} --from h.json"
	)
	r := strings.Repeat
	merges := "a0: &a0 {x: 1}\n"
	for i := range 12 {
		merges += fmt.Sprintf("a%d: &a%[1]d {<<: [%s]}\n", i+1, r(fmt.Sprintf("*a%d, ", i), 9))
	}
	var bounds string
	for i := range 17 {
		bounds += fmt.Sprintf("n%d: < 1, ", i)
	}
	for name, c := range map[string]struct {
		contract, file, content, command string
		exit                             int
		want                             string
	}{
		"contract":           {"", contract.File, code + r("#", 64*KiB+1-len(code)), check, 2, "limit of 64 KiB"},
		"contract, sparse":   {"", contract.File, sparse, check, 2, "limit of 64 KiB"},
		"contract, a pipe":   {"", contract.File, pipe, check, 2, "nothing writes to"},
		"program, endless":   {code, "program.md", endless, check, 2, "not a file"},
		"program, not UTF-8": {code, "program.md", "a\ncaf\xe9", check, 2, "program.md:2: this is not UTF-8"},
		"prompt":             {code, "autoresearch-prompts/researcher.md", r("a", 64*KiB+1), check, 2, "limit of 64 KiB"},
		"history, a pipe":    {code + "history: n.md", "n.md", pipe, check, 0, "left out of the brief"},
		"history, not UTF-8": {code + "history: n.md", "n.md", "caf\xe9", check, 0, "n.md:1: this is not UTF-8"},
		"skills":             {"skills: [" + r("s,", 1001) + "]", "", "", check, 2, "limit of 1000"},
		".env, endless":      {code, ".env", endless, check, 0, "is valid"},
		"require":            {code + "require: {" + bounds + "}", "", "", check, 2, "at most 16"},
		"lanes":              {code + "lanes: 257", "", "", check, 2, "from 1 to 256"},
		"nesting":            {"a: " + r("[", 33), "", "", check, 2, "more than 32 deep"},
		"alias to itself":    {code + "lanes: [&a {env: *a}]", "", "", check, 2, "more than 32 deep"},
		"key":                {r("k", 1025) + ": 1", "", "", check, 2, "longer than 1024 bytes"},
		"braces":             {code + "hide: '" + r("{,}", 40) + "x'", "", "", check, 2, "more than 256 globs"},
		"case":               {skill, "evals/b.md", r("a", 64*KiB+1), check, 2, "limit of 64 KiB"},
		"aliases in a case":  {skill, "evals/b.md", "---\nchecks: [&a {contains: [" + r("a,", 9000) + "]}" + r(",*a", 9000) + "]\n---\nT", check, 2, "aliases stand for more"},
		"aliases in a skill": {skill, "s/SKILL.md", "---\n" + merges + "---\n", check, 0, "aliases stand for more"},
		"front matter":       {skill, "s/SKILL.md", "---\n" + r("a: 1\n", 64*KiB) + "---\n", check, 0, "limit of 64 KiB"},
		"criteria":           {skill, "evals/b.md", "---\ncriteria: [" + r("a,", 201) + "]\n---\nT", check, 2, "limit of 200"},
		"triggers":           {skill, "evals/triggers.yaml", r("- a:\n", 64*KiB), check, 2, "limit of 64 KiB"},
		"a case in JSON":     {skill, "evals/evals.json", `{"evals": [{"prompt": "` + r("a", 64*KiB) + `"}]}`, check, 2, "limit of 64 KiB"},
		"cases":              {skill, "evals/evals.json", `{"evals": [` + r(`{"prompt": "p", "expected_output": "e"},`, 10_000) + `]}`, check, 2, "limit of 10000 cases"},
		"untracked files":    {code, "big", sparse, check, 2, "limit of 1 GiB"},
		"JSON, sparse":       {"", config, sparse, check, 2, "limit of 16 MiB"},
		"JSON, values":       {"", config, "[" + r("{},", 500_000) + "{}]", check, 2, "limit of 500000 values"},
		"JSON, nesting":      {"", config, r("[", MiB), check, 2, "max depth"},
		"research.md":        {"", "research.md", r("a", 2*MiB+1), check, 2, "limit of 2 MiB"},
		"handoff, sparse":    {"", "h.json", sparse, fix, 2, "limit of 16 MiB"},
		"handoff, a pipe":    {"", "h.json", pipe, fix, 2, "nothing writes to"},
		"log, sparse":        {"", "log", sparse, "analyze log", 2, "limit of 16 MiB"},
		"log, a pipe":        {"", "log", pipe, "analyze log", 2, "nothing writes to"},
		"log, lines":         {"", "log", r("a\r", 200_001), "analyze log", 2, "limit of 200000 lines"},
		"log, records":       {"", "log", `{"run": 1}` + r("{}", 200_000), "analyze log", 2, "limit of 200000 lines"},
		"host's settings":    {"", "../.gemini/settings.json", sparse, "install --host gemini", 1, "limit of 64 MiB"},
		"command":            {"", "", "", "screen cmd " + r("a", 64*KiB+1), 3, "longer than 64 KiB"},
		"command, nesting":   {"", "", "", "screen cmd " + r("$(", 200) + r(")", 200), 3, "too intricate"},
		"paragraph":          {"", "README.md", r("[a](", 64*KiB) + "\n\n" + r("|a", 9000) + "\n" + r("|-", 9000) + r("\na", 4000) + "\n\n[a](gone)", "learn --mode check", 3, "1 problem"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := t.TempDir()
			dir := filepath.Join(home, "project")
			err := errors.Join(writeFile(filepath.Join(dir, "a"), ""), writeFile(filepath.Join(dir, "evals/a.md"), "---\nchecks: [contains: a]\n---\nT"))
			if c.contract != "" {
				err = errors.Join(err, writeFile(filepath.Join(dir, contract.File), c.contract))
			}
			if c.file != "" {
				err = errors.Join(err, place(filepath.Join(dir, c.file), c.content))
			}
			if err != nil {
				t.Fatal(err)
			}
			command := exec.CommandContext(t.Context(), "autoresearch", strings.Split(c.command, " ")...)
			command.Dir, command.Env = dir, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CEILING_DIRECTORIES=" + home, "GORACE=atexit_sleep_ms=0"}
			said, _ := command.CombinedOutput()
			if exit := command.ProcessState.ExitCode(); exit != c.exit || !bytes.Contains(said, []byte(c.want)) {
				t.Errorf("it exits with %d, and says %s\nwant %d and %q", exit, text.Ends(string(said), 1000), c.exit, c.want)
			}
		})
	}
}

func place(path, content string) error {
	switch content {
	case sparse:
		return errors.Join(writeFile(path, ""), os.Truncate(path, 20<<30))
	case pipe:
		return syscall.Mkfifo(path, 0o600)
	case endless:
		return os.Symlink("/dev/zero", path)
	}
	return writeFile(path, content)
}
