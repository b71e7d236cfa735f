package prompt

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

var claim = Data{"Finding": "THE-FINDING", "Model": "THE-MODEL", "Others": "THE-OTHERS", "Code": "THE-CODE"}

// This is the guard of examples/own-prompt, so it leaves the wording free.
func TestTheRefuterGetsItsMaterialAsData(t *testing.T) {
	brief, err := Set{}.Render("refuter", claim)
	if err != nil {
		t.Fatal(err)
	}
	for key, material := range claim {
		if !strings.Contains(brief, text.Fence(material.(string))) {
			t.Errorf("it lacks {{fence .%s}}", key)
		}
	}
	if warning, err := (Set{}).Part("refuter", "data", nil); err != nil || !strings.Contains(brief, warning) {
		t.Error(`it lacks {{template "data"}}`)
	}
}

func TestEachPromptMayBeCopiedOrIncluded(t *testing.T) {
	for _, name := range Names() {
		source, err := Source(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, override := range []string{source, `{{template "original" .}}`} {
			if _, err := Parse(map[string]string{name: override}); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestACopyReadsAsTheOriginal(t *testing.T) {
	source, _ := Source("refuter")
	s, err := Parse(map[string]string{"refuter": source + `{{if not (index . "Missing")}}{{len .Code | printf "%d"}}{{end}}`})
	if err != nil {
		t.Fatal(err)
	}
	want, _ := Set{}.Render("refuter", claim)
	if got, err := s.Render("refuter", claim); err != nil || got != want+"8" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAnOverrideKeepsToItsOwnPrompt(t *testing.T) {
	s, err := Parse(map[string]string{"refuter": `{{define "data"}}OURS{{end}}{{template "original" .}}MORE`, "system": "Prose."})
	if err != nil {
		t.Fatal(err)
	}
	if brief, err := s.Render("refuter", claim); err != nil || !strings.Contains(brief, "OURS") || !strings.Contains(brief, "THE-CODE") || !strings.HasSuffix(brief, "MORE") {
		t.Errorf("got %q, %v", brief, err)
	}
	other, err := s.Render("rechecker", claim)
	if builtIn, _ := (Set{}).Render("refuter", claim); err != nil || strings.Contains(other+builtIn, "OURS") {
		t.Errorf("got %q and %q, %v", other, builtIn, err)
	}
}

func TestWhatIsWrongIsRefused(t *testing.T) {
	for _, c := range []struct{ file, source, want string }{
		{"refutor.md", "", `did you mean "refuter"`},
		{"refuter.md.tmpl", "", "a file called autoresearch-prompts/refuter.md"},
		{"parts.md", "", `no prompt "parts"`},
		{"refuter.md", "\ufeffone\r\n{{fence .Finding", "refuter.md:2: unclosed action"},
		{"refuter.md", "\n{{with .Code}}{{template \"orignal\" $}}{{end}}", `refuter.md:2:25: there is no part "orignal"` + "\nhint: did you mean \"original\""},
		{"refuter.md", `Be strict. {{template "data"}}`, "leaves out the task"},
		{"refuter.md", `{{define "data"}}{{.}}{{end}}`, "leaves out the task"},
		{"system.md", "", "leaves out the task"},
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, filepath.Dir(File("")), c.file)
		if os.Mkdir(filepath.Dir(path), 0o777) != nil || os.WriteFile(path, []byte(c.source), 0o666) != nil {
			t.Fatal("cannot write", path)
		}
		overrides, err := Read(dir)
		if err == nil {
			_, err = Parse(overrides)
		}
		if !refuse.Is(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s, %q: got %v", c.file, c.source, err)
		}
	}
}

func TestOneThatFailsIsAnError(t *testing.T) {
	for _, source := range []string{"{{.Missing}}", "{{fence .}}", "{{index .Code 99}}", `{{define "a"}}{{template "a" .}}{{end}}{{template "a" .}}`} {
		s, err := Parse(map[string]string{"refuter": source})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := s.Render("refuter", claim); err == nil || !strings.Contains(err.Error(), "refuter.md:1") {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestOneThatNeverEndsIsAnError(t *testing.T) {
	for _, source := range []string{
		"{{range 9999999999}}" + strings.Repeat("a", 9999) + "{{end}}",
		`{{$a := "a"}}{{range 27}}{{$a = printf "%s%s" $a $a}}{{end}}`,
	} {
		s, err := Parse(map[string]string{"refuter": `{{template "original" .}}` + source})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := s.Render("refuter", claim); err == nil || !strings.Contains(err.Error(), "limit of 64 MiB") {
			t.Errorf("%.60s: got %v", source, err)
		}
	}
}

func TestOneThatSpinsInSilenceIsAnError(t *testing.T) {
	doubling := `{{define "0"}}{{$a := 1}}{{end}}{{template "60"}}`
	for i := range 60 {
		doubling += fmt.Sprintf(`{{define "%d"}}{{template "%d"}}{{template "%[2]d"}}{{end}}`, i+1, i)
	}
	for _, source := range []string{
		"{{range 999999999999}}{{end}}",
		"{{if false}}{{else}}{{range 9999}}{{range 9999}}{{range 9999}}{{end}}{{end}}{{end}}{{end}}",
		`{{define "data"}}{{range 999999999999}}{{end}}{{end}}`,
		doubling,
	} {
		s, err := Parse(map[string]string{"refuter": source + `{{template "original" .}}`})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := s.Render("refuter", claim); err == nil || !strings.Contains(err.Error(), "refuter.md cannot be filled in: it takes more than") {
			t.Errorf("%.60s: got %v", source, err)
		}
	}
}
