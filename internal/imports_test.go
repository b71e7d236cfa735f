// Package internal_test holds the packages to what docs/architecture.md says of them.
package internal_test

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// listed returns the packages in the order of the page's table.
func listed(t *testing.T) (names []string) {
	page, err := os.ReadFile("../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "\n## Packages\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, cell := range regexp.MustCompile("(?m)^\\| `(.+?)` \\|").FindAllStringSubmatch(section, -1) {
		names = append(names, strings.Split(cell[1], "`, `")...)
	}
	return names
}

func TestImportsPointDownTheList(t *testing.T) {
	names := listed(t)
	rank := func(name string) int {
		if i := slices.Index(names, name); i >= 0 {
			return i
		}
		for name != "." { // a/* stands for all under a that is not named
			if name = path.Dir(name); slices.Contains(names, name+"/*") {
				return slices.Index(names, name+"/*")
			}
		}
		return -1
	}
	seen := map[int]bool{}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		} else if entry.Name() == "testdata" {
			return fs.SkipDir
		}
		p, err := build.ImportDir(name, 0)
		if len(p.GoFiles) == 0 {
			return nil
		}
		if seen[rank(name)] = true; rank(name) < 0 {
			t.Errorf("docs/architecture.md does not list %s", name)
		}
		for _, imported := range p.Imports {
			if other, ours := strings.CutPrefix(imported, "autoresearch/internal/"); ours && rank(other) < rank(name) {
				t.Errorf("%s imports %s, which docs/architecture.md does not list after it", name, other)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, name := range names {
		if !seen[i] {
			t.Errorf("docs/architecture.md lists %s, which does not exist", name)
		}
	}
}
