package migrate_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"

	"autoresearch/internal/journal"
	"autoresearch/internal/migrate"
	"autoresearch/internal/text"
)

func FuzzInline(f *testing.F) {
	f.Add("Goal: faster Scope: src/*.{go,c}, lib Metric: ms (lower is better) Verify: `sh run.sh` Guard: \"make test\" Iterations: 5")
	f.Add("/autoresearch\n**Goal:** é\n- Verify: a \\\n  b\n")
	f.Fuzz(func(t *testing.T, line string) {
		given, _ := migrate.ParseInline(line)
		for _, glob := range append(migrate.SplitGlobs(line), given.Scope...) {
			if glob == "" {
				t.Error("an empty glob")
			}
		}
	})
}

// Parting a program from its record of attempts loses no line, and the terms above are the same whatever follows them.
func FuzzResearch(f *testing.F) {
	f.Add("## History\n| 1 | a |\n### Why\nb\n\nNotes\n=====\n```\n## Lessons\n```\n> - [a](b\n## Lessons\nc\n")
	const terms = "# T\n## Goal\nFit.\n## Success Metric\n- **Direction:** minimize\n## Constraints\n- **Evaluator:** `sh e.sh`\n" +
		"## Search Space\n- **Allowed changes:** `a.py`\n## Other\n"
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, rest string) {
		rest = text.Plain(text.Head(rest, 1000))
		if err := os.WriteFile(filepath.Join(dir, "research.md"), []byte(terms+rest), 0o600); err != nil {
			t.Fatal(err)
		}
		c, _, err := migrate.Load(dir, journal.Given{})
		if err != nil || c.Goal != "Fit." || c.Verify != "sh e.sh" || !slices.Equal(c.Scope, []string{"a.py"}) {
			t.Fatalf("got %+v, %v", c, err)
		}
		past, err := migrate.ReadPast(dir, c)
		if err != nil || strings.Contains(rest, "<!--") { // remarks are left out of the record
			return
		}
		for line := range strings.Lines(rest) {
			if lower := strings.ToLower(line); strings.Contains(line, "#") || recordHeading.MatchString(lower) {
				continue
			}
			for _, word := range letters.FindAllString(line, -1) {
				if !strings.Contains(past.Program+past.History, word) {
					t.Errorf("%q is lost", word)
				}
			}
		}
	})
}

var letters, recordHeading = regexp.MustCompile(`\pL+`), regexp.MustCompile(`history|tried|lesson|progress`)

// What a config says reaches the contract as it was written, and a key that does not is named.
func FuzzConfig(f *testing.F) {
	f.Add("Faster: a, b: > 5 #1", "it's $HOME\n*", "notify")
	dir := f.TempDir()
	if err := os.Mkdir(filepath.Join(dir, journal.Folder), 0o700); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, goal, argument, key string) {
		goal, argument, key = "G"+text.Plain(goal)+".", text.Plain(argument), "x-"+text.Line(key)
		config, _ := json.Marshal(map[string]any{"goal": goal, "eval_command": []string{"sh", argument, "end"}, "target_file": "a", "direction": "lower", key: 1})
		if err := os.WriteFile(filepath.Join(dir, journal.Folder, "config.json"), config, 0o600); err != nil {
			t.Fatal(err)
		}
		c, p, err := migrate.Load(dir, journal.Given{})
		if err != nil {
			t.Fatal(err)
		}
		words, err := shell.Fields(c.Verify, nil)
		if err != nil || c.Goal != goal || !slices.Equal(words, []string{"sh", argument, "end"}) || !strings.Contains(p.Remarks()[0], key) {
			t.Errorf("%s gives %q, %q, %q, %v", config, c.Goal, words, p.Remarks(), err)
		}
	})
}
