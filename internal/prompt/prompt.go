// Package prompt holds what the playbooks' agents are told: a template for each role, and in parts.md.tmpl what they share.
package prompt

import (
	"embed"
	"strings"
	"sync"
	"text/template"

	"autoresearch/internal/text"
)

//go:embed *.md.tmpl
var sources embed.FS

var templates = sync.OnceValue(func() *template.Template {
	funcs := template.FuncMap{"fence": text.Fence, "join": strings.Join}
	return template.Must(template.New("").Funcs(funcs).Option("missingkey=error").ParseFS(sources, "*.md.tmpl"))
})

// Data is what a template is filled in with.
type Data map[string]any

// Render returns a role's brief.
func Render(role string, data Data) (string, error) {
	var b strings.Builder
	err := templates().ExecuteTemplate(&b, role+".md.tmpl", data)
	return b.String(), err
}
