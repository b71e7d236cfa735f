// Package prompt holds what the agents are told: a template for each role, and in parts.md.tmpl what they share.
// A project may override any of them.
package prompt

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"text/template"

	"autoresearch/internal/text"
)

const (
	ending = ".md.tmpl"
	// Parts names the file of shared parts, which is no prompt.
	Parts = "parts"
)

//go:embed *.md.tmpl
var sources embed.FS

// builtIn gives each role a set of its own, since several define a part of the same name.
var builtIn = sync.OnceValue(func() map[string]*template.Template {
	funcs := template.FuncMap{"fence": text.Fence, "join": strings.Join}
	all := template.Must(template.New("").Funcs(funcs).Option("missingkey=error").ParseFS(sources, "*"+ending))
	roles := map[string]*template.Template{}
	for _, role := range Names() {
		roles[role] = template.Must(template.Must(all.Clone()).ParseFS(sources, role+ending)).Lookup(role + ending)
	}
	return roles
})

// Names lists the prompts in alphabetical order.
func Names() []string {
	names, _ := fs.Glob(sources, "*"+ending) // the pattern is valid
	for i := range names {
		names[i] = strings.TrimSuffix(names[i], ending)
	}
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return name == Parts })
}

// Source returns a built-in prompt, or the shared parts, as written.
func Source(name string) (string, error) {
	source, err := sources.ReadFile(name + ending)
	if err != nil {
		return "", unknown("", name)
	}
	return string(source), nil
}

// Data is what most templates are filled in with.
type Data map[string]any

// A Set is the prompts of one run. The zero value has the built-in ones.
type Set struct{ own map[string]*template.Template }

// Render returns a role's brief.
func (s Set) Render(role string, data any) (string, error) { return s.Part(role, "", data) }

// Part is Render for a part that the role's prompt defines.
func (s Set) Part(role, part string, data any) (string, error) {
	t, own := s.own[role]
	if !own {
		t = builtIn()[role]
	}
	if t != nil && part != "" {
		t = t.Lookup(part)
	}
	if t == nil {
		return "", fmt.Errorf("there is no prompt %q", strings.TrimSpace(role+" "+part))
	}
	var b brief
	err := t.Execute(&b, data)
	if err != nil && own {
		err = fmt.Errorf("%s cannot be filled in: %s\nhint: mend it, and repeat the command; `autoresearch prompts %s` shows what there is to use", File(role), plain(err), role)
	}
	return string(b.text), err
}

func plain(err error) string {
	return text.Clip(strings.TrimPrefix(err.Error(), "template: "), 500)
}
