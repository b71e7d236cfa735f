package toolchain

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// Whatever a project's scripts and targets are, it is never told to run one that ends in publishing.
func FuzzTasks(f *testing.F) {
	f.Add("eslint . && nyc mocha --watch -R spec && npm run unit -- -u", "A = x\nall test: build ; $(MAKE) $(A) \\\n b\n")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, script, rules string) {
		manifest, _ := json.Marshal(map[string]any{"scripts": map[string]any{
			"//": []string{"a remark"}, "test": script, "unit": "jest --bail", "build": script + " && npm run out", "out": "npm publish", "lint": "oxlint",
		}})
		if err := errors.Join(os.WriteFile(filepath.Join(dir, "package.json"), manifest, 0o600),
			os.WriteFile(filepath.Join(dir, "Makefile"), []byte("bench: out\nout:\n\tgit push\n"+rules), 0o600)); err != nil {
			t.Fatal(err)
		}
		found := Find(dir, []string{"Makefile", "package.json"})
		for _, c := range found.Commands {
			if c.Line == "npm run --silent build" || c.Line == "make -k -s bench" {
				t.Errorf("it offers %s", c.Line)
			}
		}
		if !slices.Contains(found.lines(Lint), "npm run --silent lint") {
			t.Errorf("it lacks the linter: %v", found.Commands)
		}
	})
}
