package skill_test

import (
	"fmt"
	"strings"
	"testing"

	"autoresearch/internal/contract"
	"autoresearch/internal/skill"
	"autoresearch/internal/workspace"
)

func read(t *testing.T, head string) *skill.Skill { return readPage(t, "---\n"+head+"\n---\nBody\n") }

func readPage(t *testing.T, source string) *skill.Skill {
	c, err := contract.Parse("{goal: g, skills: skills/notes, cases: evals}")
	if err != nil {
		t.Fatal(err)
	}
	page := workspace.File{Path: "skills/notes/SKILL.md", Data: []byte(source)}
	s, err := skill.Read(c, c.Suite.Skills[0], new(workspace.Tree).With([]workspace.File{page}))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestProblems(t *testing.T) {
	before := read(t, "name: old-name\ndescription: d\nmodel: m")
	for head, want := range map[string]string{
		"name: notes\ndescription: d\nmetadata: {a: b}\nlicense: MIT": "[]",
		"name: old-name\ndescription: d\nmodel: m":                    "[]",
		"name: other\ndescription: d":                                 "name must be old-name",
		"name: no--tes\ndescription: d":                               "single hyphens",
		"name: Notes\ndescription: d":                                 "lower-case",
		"name: notes":                                                 "description",
		"name: notes\ndescription: " + strings.Repeat("é", 1025):      "1024",
		"name: notes\ndescription: " + strings.Repeat("é", 1024):      "[]",
		"name: notes\ndescription: Use when: asked":                   "SKILL.md:3: mapping value is not allowed in this context; check the indentation, and put quotes",
		"name: notes\ndescription: caf\xe9":                           "SKILL.md:3: this is not UTF-8",
		"name: notes\ndescription: d\nversion: 2":                     `"version"`,
	} {
		if got := fmt.Sprint(read(t, head).Problems(before)); !strings.Contains(got, want) {
			t.Errorf("%.40q: got %s", head, got)
		}
	}
}

func TestADescriptionIsSeparable(t *testing.T) {
	was, now := read(t, "description: >\n  Two\n\n  parts\nname: notes"), read(t, "description: New\nname: notes")
	if got := now.WithDescriptionOf(was); got != was.Page || now.Edition() != was.Edition() {
		t.Errorf("got %q", got)
	}
	if read(t, "description: New\nname: notes\nlicense: MIT").Edition() == was.Edition() {
		t.Error("another key leaves the edition as it was")
	}
}

func TestWhatCountsAsACopy(t *testing.T) {
	const old = "one two three four five six seven eight nine ten"
	chinese := "请为这个版本写一份发布说明并且列出所有破坏性的变更"
	phrases := read(t, "a: "+old+"\nb: Check THIS page, for XSS! Name my cat. "+chinese).NewPhrases(read(t, "a: "+old))
	for text, want := range map[string]bool{old: false, "check this page for xss": true, "Name my cat": false, chinese + "。": true, "请为这个版本写总结": false} {
		if got := phrases.Whole(text) || phrases.In(text) != ""; got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestOnlyWhatThePageLeadsToHasACost(t *testing.T) {
	s := read(t, "name: notes\ndescription: See references/style.md and FORMS.md")
	alone := s.Tokens()
	for name, want := range map[string]int{"references/style.md": 100, "references/more.md": 100, "FORMS.md": 100, "CHANGELOG.md": 0, "tests/all.py": 0} {
		with := *s
		with.Files = []workspace.File{{Path: name, Data: []byte(strings.Repeat("abc ", 400))}}
		if got := with.Tokens() - alone; got != want {
			t.Errorf("%s costs %d tokens, want %d", name, got, want)
		}
	}
}
