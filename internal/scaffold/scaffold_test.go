package scaffold

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSuggest(t *testing.T) {
	for _, c := range []struct {
		files                       map[string]string
		verify, guard, setup, scope string
	}{
		{map[string]string{"go.mod": "", "a_test.go": "package a\nfunc BenchmarkA("}, "go test -run '^$' -bench . ./...", "go test ./...", "", "**/*.go"},
		{map[string]string{"package.json": "\uFEFF" + `{"scripts": {"test": "t", "bench": "b"}}`, "package-lock.json": "", "src/a.ts": ""}, "npm run bench", "npm test", "npm ci", "src/**"},
		{map[string]string{"Cargo.toml": "", "benches/a.rs": "", "src/lib.rs": ""}, "cargo bench", "cargo test", "", "src/**"},
		{map[string]string{"evaluate.py": "", "tests/test_a.py": ""}, "python3 evaluate.py", "python3 -m pytest -q", "", "**/*.py"},
		{map[string]string{"Makefile": "test: all\r\nbench:\r\n", "lib/a.c": ""}, "make bench", "make test", "", "lib/**"},
	} {
		dir := t.TempDir()
		for name, content := range c.files {
			_ = os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666) // those in folders need only be named
		}
		s := Suggest(dir, slices.Sorted(maps.Keys(c.files)))
		if s.Measures[0].Verify != c.verify || s.Guards[0] != c.guard || s.Setup != c.setup || s.Scope[0] != c.scope {
			t.Errorf("%v: got %+v", c.files, s)
		}
	}
}

func TestAnswersReadBackAsGiven(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		s := strings.TrimSpace(rapid.StringMatching(`[ -~é\n\t]{1,20}|null|true|1e3|\.nan`).Draw(t, "s"))
		if s == "" {
			t.Skip("nothing was typed")
		}
		name := strings.Join(strings.Fields(s), " ") // a metric's is one line
		c, err := Contract(Answers{Goal: s, Metric: name, Direction: "lower", Verify: s, Guards: []string{s}, Scope: []string{"src"}})
		if err != nil || c.Goal != s || c.Metric.Name != name || c.Verify != s || c.Guards[0] != s {
			t.Fatalf("got %+v, %v", c, err)
		}
	})
}
