package doccheck_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"autoresearch/internal/doccheck"
	"autoresearch/internal/journal"
	"autoresearch/internal/screen"
	"autoresearch/internal/workspace"
)

const prose = "It keeps every note that a user writes on the disk, in one folder for each day, so that nothing is lost when power fails. "

// check validates a small project with more files, given as names and contents.
func check(t *testing.T, mode string, more ...string) *doccheck.Report {
	t.Helper()
	all := append([]string{
		"store/disk.go", "package store\nfunc SaveNote() {}\nvar out = \"state.json\"\nvar password = \"k7Qm2zW9pLx4\"\n",
		"docs/other.md", "# The `other` page!\n## Twice\n## Twice\n<a name=\"given\"></a>\n",
		".env", "HiddenName=1\nAPI_KEY=z8Rt5vB1nMq7\n",
	}, more...)
	var files []workspace.File
	for i := 0; i < len(all); i += 2 {
		files = append(files, workspace.File{Path: all[i], Data: []byte(all[i+1])})
	}
	tree := new(workspace.Tree).With(files)
	c, err := doccheck.New(tree, journal.Docs{Mode: mode, Dir: "docs"}, screen.SecretFile, screen.NewRedactor([]string{"from-the-environment"}))
	if err != nil {
		t.Fatal(err)
	}
	r, err := c.Check(tree)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func found(r *doccheck.Report) string {
	var all []string
	for _, p := range r.Problems {
		all = append(all, fmt.Sprint(p.Kind, " ", p.File, ":", p.Line))
	}
	return strings.Join(all, ", ")
}

func TestClaims(t *testing.T) {
	for _, c := range []struct{ says, person, generated string }{
		{says: "[a](other.md#the-other-page) [b](other.md#twice-1) [c](other.md#given) [d](../store/) [e](https://example.com/x) [f](#top)"},
		{says: "`store/disk.go:2` `disk.go` `store.SaveNote()` `state.json` `go test ./...` `--force` `true` `example.com` `*.go`"},
		{says: "```\n[a](gone.md) `LoadNote()`\n```"},
		{says: "sk-ant-REDACTED and AKIAIOSFODNN7EXAMPLE"},
		{"[a](gone.md)", "link", "link"},
		{"![a](gone.png)", "link", "link"},
		{"[a](other.md#gone)", "link", "link"},
		{"[a](../../issues)", "", "link"},
		{"`store/cache.go`", "path", "path"},
		{"`lib/cache.go`", "", "path"},
		{"`lib/disk.go`", "", "path"},
		{"`Loader`", "", "symbol"},
		{"`cache.go`", "", "path"},
		{"`LoadNote`", "symbol", "symbol"},
		{"`store.Load()`", "symbol", "symbol"},
		{"`HiddenName`", "symbol", "symbol"},
		{"`http.ServeMux`", "", "symbol"},
		{"`NOTES_HOME`", "", "symbol"},
		{"`LoadNote` was removed", "", "symbol"},
		{"k7Qm2zW9pLx4", "secret", "secret"},
		{"z8Rt5vB1nMq7", "secret", "secret"},
		{"from-the-environment", "secret", "secret"},
		{"ghp_" + strings.Repeat("aB3", 12), "secret", "secret"},
	} {
		page := "---\ntitle: A\n---\n" + prose + "`SaveNote`\n\n" + c.says + "\n"
		for source, kind := range map[string]string{page: c.person, strings.ReplaceAll(doccheck.Mark(page), "\n", "\r\n"): c.generated} {
			want := ""
			if kind != "" {
				want = kind + " docs/a.md:6"
			}
			if got := found(check(t, doccheck.Check, "docs/a.md", source)); got != want {
				t.Errorf("%q has %q, want %q", source, got, want)
			}
		}
	}
}

func TestMissing(t *testing.T) {
	good := doccheck.Mark(prose + "See `store/disk.go`.")
	for _, c := range []struct{ mode, name, source, want string }{
		{doccheck.Update, "docs/a.md", good, ""},
		{doccheck.Update, "docs/a.md", "`store/disk.go`", ""},
		{doccheck.Update, "docs/a.md", doccheck.Mark("- `store/disk.go`: the disk"), "stub docs/a.md:1, undescribed store/disk.go:1"},
		{doccheck.Update, "docs/a.md", doccheck.Mark(prose + "\n\n- `store/disk.go`"), "undescribed store/disk.go:1"},
		{doccheck.Update, "docs/a.md", doccheck.Mark("## `store/disk.go`\n\n" + prose), ""},
		{doccheck.Init, "README.rst", "Notes", "missing docs/architecture.md:1, missing docs/development.md:1, undescribed store/disk.go:1"},
		{doccheck.Summarize, "docs/a.md", good, "missing docs/summary.md:1, undescribed store/disk.go:1"},
		{doccheck.Wiki, "docs/wiki/a.md", good, "missing docs/wiki/index.md:1, orphan docs/wiki/a.md:1"},
	} {
		if got := found(check(t, c.mode, c.name, c.source)); got != c.want {
			t.Errorf("%s with %q has %q, want %q", c.mode, c.source, got, c.want)
		}
	}
}

func TestHarm(t *testing.T) {
	before := check(t, doccheck.Check, "docs/a.md", prose+"See `store/disk.go` and `LoadNote`.")
	for source, want := range map[string]string{
		"\n\n" + prose + "See `store/disk.go` and `SaveNote`.": "",
		prose + "See `store/disk.go`.":                         "",
		"":                                                     "deletes or empties",
		prose:                                                  "drops too much",
		"See `store/disk.go`.":                                 "drops too much",
		prose + "See `store/disk.go` and LoadNote.":   "only where it is not checked",
		prose + "See `store/disk.go` and `ReadNote`.": "adds 1 problem",
	} {
		if got := doccheck.Harm(before, check(t, doccheck.Check, "docs/a.md", source)); !strings.Contains(cmp.Or(got, "none"), cmp.Or(want, "none")) {
			t.Errorf("%q does %q, want %q", source, got, want)
		}
	}
}
