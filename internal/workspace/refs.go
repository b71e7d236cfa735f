package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"autoresearch/internal/git"
	"autoresearch/internal/journal"
)

// Ref is the name under which Pin keeps a commit of a run.
func Ref(run, name string) string { return "refs/autoresearch/" + run + "/" + name }

// Pin keeps a commit reachable, so that no garbage collection takes it.
func (p *Project) Pin(run, name, commit string) error {
	return p.repo.SetRef(Ref(run, name), commit)
}

// ErrTaken means that another project in the repository has a run of that name.
var ErrTaken = errors.New("the run's name is taken")

// Reserve claims a run's name in the repository, and pins its base.
func (p *Project) Reserve(run, base string) error {
	if _, err := p.repo.Run("show-ref", "--verify", "--quiet", "refs/heads/autoresearch"); err == nil {
		return fmt.Errorf("git cannot make the branch %s beside the branch named autoresearch\n"+
			"hint: rename that one with `git branch -m autoresearch NEW-NAME`", journal.Branch(run))
	}
	_, err := p.repo.Run("update-ref", Ref(run, "base"), base, "")
	if err != nil && (strings.Contains(err.Error(), "already exists") || strings.Contains(err.Error(), ".lock': File exists")) { // or is being taken
		return ErrTaken
	}
	return err
}

// ErrBranchInUse means that the user has made the run's branch their own.
var ErrBranchInUse = errors.New("left as it is")

// Advance points the run's branch at commit. It leaves alone a branch that is
// checked out, or whose tip is not one that ours reports as made by the run.
func (p *Project) Advance(run, commit string, ours func(commit string) bool) error {
	branch := journal.Branch(run)
	state, err := p.repo.Run("for-each-ref", "--format=%(objectname) %(worktreepath)", "refs/heads/"+branch)
	tip, checkout, _ := strings.Cut(state, " ")
	switch {
	case err != nil, tip == commit:
		return err
	case checkout != "":
		return fmt.Errorf("the branch %s is checked out in %s, so it is %w", branch, checkout, ErrBranchInUse)
	case tip != "" && !ours(tip):
		return fmt.Errorf("the branch %s has a commit that the run did not make, so it is %w", branch, ErrBranchInUse)
	}
	_, err = p.repo.Run("update-ref", "-m", "autoresearch", "refs/heads/"+branch, commit, tip)
	return err
}

// Unlock removes the locks that git leaves on a run's refs if it is killed
// while moving one. Only the process that holds the run may call it.
func (p *Project) Unlock(run string) error {
	stale := []string{filepath.Join(p.common, "refs", "heads", journal.Branch(run)+".lock")}
	pins := filepath.Join(p.common, Ref(run, ""))
	entries, _ := os.ReadDir(pins) // refs may be packed, or in another format
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), ".lock") {
			stale = append(stale, filepath.Join(pins, e.Name()))
		}
	}
	for _, lock := range stale {
		if _, err := os.Lstat(lock); err != nil {
			continue
		}
		if err := os.Remove(lock); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Pinned returns the commit under a name of Pin's, "" if there is none.
func (p *Project) Pinned(run, name string) (string, error) {
	commit, err := p.repo.Run("rev-parse", "--quiet", "--verify", Ref(run, name))
	if git.Exited(err, 1) {
		return "", nil
	}
	return commit, err
}
