package hook

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"autoresearch/internal/plan"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
)

// guard judges a tool before it is used.
func (e Event) guard(maxLines int) (*Reply, error) {
	path := cmp.Or(e.Input.File, e.Input.Notebook, e.Input.Path)
	var findings []screen.Finding
	switch e.Tool {
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		return guardEdit(absolute(e.Dir, path)), nil
	case "Read", "Grep":
		if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~") {
			path = e.Dir + "/" + path
		}
		findings = screen.Path(path)
	case "Bash":
		findings = screen.Command(e.Input.Command)
	}
	// During a run nobody may be there to ask. At other times a push or a delete may be just what the user wants.
	if len(findings) > 0 && (driven(e.Session) != nil || openAround(absolute(e.Dir, "")) != nil) {
		return decide(deny, "%s, which is refused while a run is open. Find another way.", findings[0].Reason), nil
	}
	calls := e.calls()
	for _, c := range calls {
		if c.step == "try" && maxLines > 0 {
			if reply, err := guardSize(c.project, maxLines); reply != nil || err != nil {
				return reply, err
			}
		}
	}
	switch {
	case len(findings) > 0:
		return decide(ask, "%s.", findings[0].Reason), nil
	case slices.ContainsFunc(calls, func(c call) bool { return c.ships }):
		return decide(ask, "this pushes, publishes or deploys. Only the user can allow that."), nil
	case slices.ContainsFunc(calls, func(c call) bool { return c.yes }) || strings.Contains(e.Input.Command, plan.Approvals):
		return decide(ask, "this approves a plan, whose commands then run unattended. Only the user can allow that."), nil
	}
	return nil, nil
}

func guardEdit(path string) *Reply {
	if strings.HasSuffix(filepath.Dir(path), "/"+plan.Approvals) {
		return decide(deny, "only the user approves a plan.")
	}
	r := openAround(filepath.Dir(path))
	if r == nil {
		return nil
	}
	rel, _ := filepath.Rel(r.project, path) // both are absolute
	if r.contract.InScope(rel) {
		return nil
	}
	why := "outside the scope (" + text.List(r.contract.Scope, 5) + ")"
	if r.contract.Protected(rel) {
		why = "protected"
	}
	return decide(deny, "%s is %s while the run %s is open. Change only files in scope. If the user wants this edit, end the run first with `%s`.",
		rel, why, r.Start.Run, r.command("finish"))
}

// guardSize looks at the change when it is tried, and so counts edits however they were made.
func guardSize(project string, maxLines int) (*Reply, error) {
	r := openIn(project)
	if r == nil {
		return nil, nil
	}
	lines, err := r.changedLines()
	if err != nil || lines <= maxLines {
		return nil, err
	}
	return decide(deny, "the change adds and removes %d lines, and one try may have %d. Nothing was measured or undone. Cut it down to one idea, and try again.",
		lines, maxLines), nil
}
