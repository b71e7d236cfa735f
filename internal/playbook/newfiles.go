package playbook

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"autoresearch/internal/contract"
	"autoresearch/internal/git"
	"autoresearch/internal/screen"
	"autoresearch/internal/workspace"
)

// mostFiles is how many an agent may add to the project, since a person has to be able to read them.
const mostFiles = 10

// NewFiles returns those of an agent's changes that its answer names, since a build leaves others lying about. Or it says what is wrong with them.
func NewFiles(names []string, changes []workspace.File, exists func(string) bool, secrets *screen.Redactor, mostBytes int) (files []workspace.File, trouble string) {
	size := 0
	for _, name := range names {
		name = path.Clean(name)
		named := func(f workspace.File) bool { return f.Path == name }
		switch i := slices.IndexFunc(changes, named); {
		case exists(name) && i < 0, slices.ContainsFunc(files, named):
		case exists(name) || name == contract.File:
			return nil, name + " is the project's own, and must stay as it is; put what you need in a new file"
		case i < 0 || !filepath.IsLocal(name) || changes[i].Mode != git.Regular && changes[i].Mode != git.Executable:
			return nil, "there is no new file " + name + " that git would track"
		case secrets.Contains(changes[i].Data):
			return nil, name + " holds a secret"
		default:
			files, size = append(files, changes[i]), size+len(changes[i].Data)
		}
	}
	if size > mostBytes || len(files) > mostFiles {
		return nil, fmt.Sprintf("at most %d files are taken, of %d KiB in all; have a script generate the data", mostFiles, mostBytes>>10)
	}
	return files, ""
}
