package doccheck_test

import (
	"strings"
	"testing"
)

func FuzzPage(f *testing.F) {
	f.Add("---\na: b\n---\n# A `b`\n[a](other.md#gone) `store/disk.go:9` `LoadNote()`\n\n| a |\n|--|\n| ![b][c] |\n\n[c]: <d e.png>\n```mermaid\ngraph\n```\n")
	f.Fuzz(func(t *testing.T, page string) {
		for _, p := range check(t, "check", "docs/page.md", page).Problems {
			if p.File == "docs/page.md" && p.Line > 1+strings.Count(page, "\n")+strings.Count(page, "\r") {
				t.Errorf("%s at line %d, which it lacks", p.Kind, p.Line)
			}
		}
	})
}
