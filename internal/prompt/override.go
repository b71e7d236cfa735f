package prompt

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"autoresearch/internal/contract"
	"autoresearch/internal/refuse"
)

// original is what an override calls the prompt that it replaces.
const original = "original"

// File is where a project overrides a prompt.
func File(name string) string { return contract.Prompts + "/" + name + ".md" }

// Read returns the text of each override of the project in dir, by name.
func Read(dir string) (overrides map[string]string, _ error) {
	entries, err := os.ReadDir(filepath.Join(dir, contract.Prompts))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, refuse.Errorf("%w\nhint: %s must be a folder, with a NAME.md for each prompt to override", err, contract.Prompts)
	}
	for _, entry := range entries {
		file := entry.Name()
		if strings.ContainsAny(file[:1], ".#") || strings.HasSuffix(file, "~") { // an editor's
			continue
		}
		name, _, _ := strings.Cut(file, ".")
		if !slices.Contains(Names(), name) {
			return nil, unknown(contract.Prompts+"/"+file+": ", name)
		}
		path := filepath.Join(dir, contract.Prompts, file)
		if info, err := os.Stat(path); file != name+".md" || err == nil && !info.Mode().IsRegular() {
			return nil, refuse.Errorf("%s/%s would not be used\nhint: an override is a file called %s", contract.Prompts, file, File(name))
		}
		if overrides == nil {
			overrides = map[string]string{}
		}
		if overrides[name], err = contract.ReadText(path); err != nil {
			return nil, err
		}
	}
	return overrides, nil
}

func unknown(where, name string) error {
	return refuse.Errorf("%sthere is no prompt %q\nhint: did you mean %q? `autoresearch prompts` lists them", where, name, contract.Nearest(name, Names()))
}

// Parse returns the prompts with overrides in place. Whatever is wrong with one is a refusal.
func Parse(overrides map[string]string) (Set, error) {
	s := Set{own: map[string]*template.Template{}}
	for _, name := range slices.Sorted(maps.Keys(overrides)) {
		was := builtIn()[name]
		if was == nil {
			return s, unknown(File(name)+": ", name)
		}
		t, err := template.Must(was.Clone()).AddParseTree(original, was.Tree)
		if err == nil {
			t, err = t.New(File(name)).Parse(overrides[name])
		}
		if err != nil {
			return s, refuse.Errorf("%s\nhint: it is a Go template, as `autoresearch prompts %s` shows; for two braces in the text, write {{\"{{\"}}", plain(err), name)
		}
		if err := vet(t, was); err != nil {
			return s, err
		}
		meter(t)
		s.own[name] = t
	}
	return s, nil
}

// Scoring tells apart the overrides that can move a case's score. It is "" if there are none.
func Scoring(overrides map[string]string) (all string) {
	for _, name := range []string{"producer", "trigger", "judge", "system"} {
		if source, ok := overrides[name]; ok {
			all += fmt.Sprintf("%s %q\n", name, source)
		}
	}
	return all
}
