package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"autoresearch/internal/git"
	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
	"autoresearch/internal/screen"
)

// MaxUntracked bounds the files that a snapshot adds to those in git, in bytes.
const MaxUntracked = 1 << 30

// A listing is the checkout's files as the user sees them, by their paths in a tree.
type listing struct {
	all       []string
	untracked []string // of the repository itself, not of a nested one
}

// Files lists what is in the project's folder and not ignored, relative to it. It writes nothing there.
func (p *Project) Files() ([]string, error) {
	g := p.repo.Git
	if _, err := os.Stat(p.gitDir); err != nil && p.Private {
		scratch, err := os.MkdirTemp("", "autoresearch-git-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(scratch)
		if err := initPrivate(scratch); err != nil {
			return nil, err
		}
		g = g.With("GIT_DIR=" + scratch)
	}
	found, err := list(g, journal.Shared(p.Dir))
	var files []string
	for _, name := range found.all {
		if rel, inside := strings.CutPrefix(name, p.prefix); inside {
			files = append(files, rel)
		}
	}
	return files, err
}

// list leaves out our state folder or, if that is shared with another tool, our part of it.
func list(g git.Git, shared bool) (listing, error) {
	args, ours := []string{"ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"}, []string{""}
	if shared {
		ours = journal.Own
	}
	for _, name := range ours {
		args = append(args, "--exclude=**/"+journal.Folder+"/"+name)
	}
	tagged, err := g.List(args...)
	if err != nil {
		return listing{}, err
	}
	var found listing
	var size, most int64
	var largest string
	for _, record := range slices.Compact(tagged) { // a file in conflict is listed once for each side
		untracked, name := record[0] == '?', strings.TrimSuffix(record[2:], "/")
		info, err := os.Lstat(filepath.Join(g.Dir, name))
		switch {
		case err != nil, untracked && isLitter(name):
		case info.IsDir():
			inner, err := listNested(filepath.Join(g.Dir, name))
			if err != nil {
				return listing{}, err
			}
			for _, file := range inner.all {
				found.all = append(found.all, name+"/"+file)
			}
		case untracked:
			found.all, found.untracked = append(found.all, name), append(found.untracked, name)
			if size += info.Size(); info.Size() > most {
				most, largest = info.Size(), name
			}
		default:
			found.all = append(found.all, name)
		}
	}
	if size > MaxUntracked {
		return listing{}, refuse.Errorf("files that git neither tracks nor ignores pass the limit of %d GiB; the largest is %s\n"+
			"hint: name data in .gitignore, and under `link` if the commands need it", MaxUntracked>>30, filepath.Join(g.Dir, largest))
	}
	return found, nil
}

func listNested(dir string) (listing, error) {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); errors.Is(err, fs.ErrNotExist) {
		return listing{}, nil // a submodule that is not checked out
	}
	return list(git.Git{Dir: dir}, false)
}

// SnapshotSubject is that of the commit which holds the user's uncommitted work.
const SnapshotSubject = "Snapshot uncommitted work"

// A Snapshot is the checkout at one moment.
type Snapshot struct {
	journal.Version
	Head string // "" before the first commit; the Version's own commit if nothing differs from it
}

// Snapshot records the checkout as it stands. The files named in also, relative
// to the project, reach the copies even if git ignores them. What is new since
// HEAD and holds credentials reaches them too, but no commit.
func (p *Project) Snapshot(also []string, secrets *screen.Redactor) (Snapshot, error) {
	found, err := list(p.repo.Git, journal.Shared(p.Dir))
	if err != nil {
		return Snapshot{}, err
	}
	var s Snapshot
	if s.Head, err = p.repo.Run("rev-parse", "--quiet", "--verify", "HEAD"); err != nil && !git.Exited(err, 1) {
		return s, err
	}
	if s.Commit, err = p.commitCheckout(s.Head, found.untracked, secrets); err != nil {
		return s, snapshotError(err)
	}
	for _, rel := range also {
		if name := filepath.Join(p.prefix, rel); filepath.IsLocal(name) && !filepath.IsAbs(rel) {
			found.all = append(found.all, name)
		}
	}
	entries, err := p.storeFiles(found.all)
	if err != nil {
		return s, snapshotError(err)
	}
	if s.Files, err = p.store.Edit("", entries); err != nil {
		return s, err
	}
	return s, diskFull(p.shelter(s.Version))
}

// Nothing returns a version with no files.
func (p *Project) Nothing() (v journal.Version, err error) {
	tree, err := p.repo.Write("tree", nil)
	if v.Files = tree; err == nil {
		v.Commit, err = p.commit(tree, "", "Begin with no files")
	}
	return v, err
}

func snapshotError(err error) error {
	return fmt.Errorf("snapshot the checkout: %w\nhint: a file that is not part of the project can go in .gitignore", diskFull(err))
}

// commitCheckout does what `git add -A; git commit` would, on a copy of the index.
func (p *Project) commitCheckout(head string, untracked []string, secrets *screen.Redactor) (string, error) {
	scratch, err := os.MkdirTemp("", "autoresearch-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	index := filepath.Join(scratch, "index")
	if err := copyFile(filepath.Join(p.gitDir, "index"), index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	g := p.repo.With("GIT_INDEX_FILE=" + index)
	if _, err := g.Run("add", "--update"); err != nil {
		return "", err
	}
	if len(untracked) > 0 {
		if _, err := g.Pipe([]byte(strings.Join(untracked, "\x00")+"\x00"), "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
			return "", err
		}
	}
	tree, err := g.Run("write-tree")
	if err != nil {
		return "", err
	}
	committed := ""
	if head != "" {
		if committed, err = p.repo.TreeOf(head); err != nil {
			return "", err
		}
	}
	if tree, err = p.withoutSecrets(committed, tree, secrets); err != nil || committed == tree {
		return head, err
	}
	return p.commit(tree, head, SnapshotSubject+"\n\nThe checkout as it stood when the run began.")
}

// withoutSecrets takes back each change from committed to tree that would commit a credential.
func (p *Project) withoutSecrets(committed, tree string, secrets *screen.Redactor) (string, error) {
	const largest = 1 << 20
	differences, err := p.repo.Diff(committed, tree)
	if err != nil {
		return "", err
	}
	back, checkout := map[string]git.Entry{}, newFolder(p.top)
	for _, d := range differences {
		var f File
		if _, size, _ := checkout.stat(d.Path); size <= largest {
			f, _ = checkout.read(d.Path) // git has just read it
		}
		if d.New.ID != "" && screen.SecretFile(d.Path) || secrets.Contains(f.Data) {
			back[d.Path] = d.Old
		}
	}
	return p.repo.Edit(tree, back)
}

func (p *Project) commit(tree, parent, message string) (string, error) {
	return p.repo.WriteCommit(git.Commit{Tree: tree, Parent: parent, Author: p.author(), Time: time.Now(), Message: message})
}

// storeFiles stores the checkout's files byte for byte. What is not a file has the zero Entry.
func (p *Project) storeFiles(names []string) (map[string]git.Entry, error) {
	entries := make(map[string]git.Entry, len(names))
	checkout := newFolder(p.top)
	for _, name := range names {
		mode, _, err := checkout.stat(name)
		var id string
		switch {
		case err != nil, mode == "":
		case mode == git.Symlink:
			var f File
			if f, err = checkout.read(name); err == nil {
				id, err = p.store.Write("blob", f.Data)
			}
		default:
			id, err = p.store.WriteFile("blob", filepath.Join(p.top, name))
		}
		if err != nil {
			return nil, err
		}
		entries[name] = git.Entry{Mode: mode, ID: id}
	}
	return entries, nil
}
