package playbook

import (
	"cmp"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/refuse"
	"autoresearch/internal/workspace"
)

// planToMend brings the findings' reproductions into the version that is to be mended, and keeps the agent from them.
func planToMend(project *workspace.Project, terms journal.Terms, link Link) (*plan.Plan, error) {
	var files []workspace.File
	for _, f := range link.Chain.Findings {
		files = append(files, FilesOf(f)...)
		for _, script := range (contract.Command{Line: f.Reproduction}).Scripts(project.Dir) {
			// Where no file is blamed, any but a shell script may be the code that is at fault.
			isCheck := f.FileLine != "" && !strings.HasPrefix(f.FileLine, script+":") || f.FileLine == "" && f.Files == nil && IsShell(script, nil)
			if isCheck && !slices.Contains(link.Flags["scope"], script) {
				terms.Play.Sealed = append(terms.Play.Sealed, script)
			}
		}
	}
	for _, f := range files {
		terms.Play.Sealed = append(terms.Play.Sealed, f.Path)
	}
	p, err := planOf(project, terms, link.From, link.Chain)
	if err != nil || files == nil {
		return p, err
	}
	tree, err := project.Checkout()
	if link.From.Commit != "" {
		tree, err = project.Tree(link.From.Files)
	}
	for _, f := range files {
		if err == nil && !tree.Has(f.Path) {
			p.Seeds, tree = append(p.Seeds, f), tree.With([]workspace.File{f})
		} else if err == nil {
			had, unread := tree.Read(f.Path)
			if err = unread; string(had.Data) != string(f.Data) {
				err = cmp.Or(err, refuse.Errorf("a reproduction needs its own %s, and the project has another\nhint: move yours away", f.Path))
			}
		}
	}
	return p, err
}
