package workspace

import (
	"cmp"
	"fmt"
	"strings"

	"autoresearch/internal/git"
	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
)

// Git is for questions about the repository.
func (p *Project) Git() git.Git { return p.repo.Git }

// Resolve returns the commit that a name stands for, "" if there is none.
func (p *Project) Resolve(name string) string {
	commit, _ := p.repo.Run("rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}")
	return commit
}

// At returns a commit of the user's as a version. The files that it has in common with like keep their bytes on disk, as do submodules.
func (p *Project) At(commit string, like journal.Version) (journal.Version, error) {
	const submodule = "160000"
	from, err := p.store.TreeOf(like.Commit)
	if err != nil {
		return journal.Version{}, err
	}
	to, err := p.store.TreeOf(commit)
	if err != nil {
		return journal.Version{}, err
	}
	differences, err := p.store.Diff(from, to)
	if err != nil {
		return journal.Version{}, err
	}
	edits := map[string]git.Entry{}
	for _, d := range differences {
		if d.Old.Mode != submodule && d.New.Mode != submodule {
			edits[d.Path] = d.New
		}
	}
	files, err := p.store.Edit(like.Files, edits)
	return journal.Version{Commit: commit, Files: files}, err
}

// MainBranch returns the name that git knows the project's main branch by, "" if it has none.
func (p *Project) MainBranch(remote string) string {
	head, _ := p.repo.Run("symbolic-ref", "--quiet", "--short", "refs/remotes/"+remote+"/HEAD")
	for _, name := range []string{head, remote + "/main", remote + "/master", "main", "master"} {
		if name != "" && p.Resolve(name) != "" {
			return name
		}
	}
	return ""
}

// MergeBase returns the commit that HEAD has last had in common with a ref, by default the main branch.
func (p *Project) MergeBase(ref string) (string, error) {
	if p.Private || p.Resolve("HEAD") == "" {
		return "", refuse.Errorf("there is no commit to compare with: %s has none\nhint: commit a version that works", p.Dir)
	}
	ref = cmp.Or(ref, p.MainBranch("origin"), "HEAD")
	commit := cmp.Or(p.Resolve(ref), p.Resolve("origin/"+ref))
	if commit == "" {
		return "", refuse.Errorf("--base: git knows no commit %q\nhint: in a shallow clone, fetch it first", ref)
	}
	base, err := p.repo.Run("merge-base", "HEAD", commit)
	if err != nil {
		return "", refuse.Errorf("--base: HEAD and %s have no commit in common\nhint: in a shallow clone, `git fetch --unshallow` brings it", ref)
	}
	return base, nil
}

// Subject is a commit in a few words.
func (p *Project) Subject(commit string) string {
	subject, _ := p.repo.Run("log", "-1", "--format=%s", commit) // its id says enough
	return strings.TrimSpace(fmt.Sprintf("%.10s %s", commit, subject))
}

// With returns a version with more files, whose paths are relative to the project.
func (p *Project) With(v journal.Version, files []File, message string) (journal.Version, error) {
	changes := make([]File, len(files))
	for i, f := range files {
		changes[i] = File{Path: p.InTree(f.Path), Mode: f.Mode, Data: f.Data}
	}
	return p.Commit(v, changes, v.Commit, message)
}
