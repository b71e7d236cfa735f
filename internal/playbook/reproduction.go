package playbook

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/git"
	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/refuse"
	"autoresearch/internal/screen"
	"autoresearch/internal/workspace"
)

var shebang = regexp.MustCompile(`^#!.*\b(ba|da|z)?sh\b`)

// IsShell reports whether a file is a script that the screen can read.
func IsShell(name string, data []byte) bool { return path.Ext(name) == ".sh" || shebang.Match(data) }

// Refused says why a finding's reproduction may not be run, "" if it may.
func Refused(f journal.Finding) string {
	sources := []string{f.Reproduction}
	for _, file := range f.Files {
		parts := strings.Split(strings.ToLower(file.Path), "/")
		if !filepath.IsLocal(file.Path) || path.Clean(file.Path) != file.Path || file.Path == "." || file.Path == contract.File ||
			slices.Contains(parts, ".git") || slices.Contains(parts, journal.Folder) {
			return file.Path + " is no place for a file of its own"
		}
		if IsShell(file.Path, []byte(file.Text)) {
			sources = append(sources, file.Text)
		}
	}
	for _, source := range sources {
		if refused := screen.Command(source); len(refused) > 0 {
			return refused[0].Reason
		}
	}
	return ""
}

// FilesOf returns the files that a reproduction needs.
func FilesOf(f journal.Finding) (files []workspace.File) {
	for _, file := range f.Files {
		mode := git.Regular
		if file.Executable {
			mode = git.Executable
		}
		files = append(files, workspace.File{Path: file.Path, Mode: mode, Data: []byte(file.Text)})
	}
	return files
}

// planToMend brings the findings' reproductions into the version that is to be mended, and keeps the agent from them.
func planToMend(project *workspace.Project, terms journal.Terms, link Link) (*plan.Plan, error) {
	var files []workspace.File
	for _, f := range link.Chain.Findings {
		files = append(files, FilesOf(f)...)
		for _, script := range (contract.Command{Line: f.Reproduction}).Scripts(project.Dir) {
			// It may as well run the code that is at fault.
			if IsShell(script, nil) && !strings.HasPrefix(f.FileLine, script+":") && len(f.Files) == 0 && !slices.Contains(link.Flags["scope"], script) {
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
