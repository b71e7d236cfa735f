package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"autoresearch/internal/git"
	"autoresearch/internal/journal"
)

// The most that one candidate may change.
const (
	MaxChangedFiles = 2000
	MaxChangedBytes = 32 << 20
)

// ErrUnfit means that a change cannot become a candidate at all.
var ErrUnfit = errors.New("the change cannot be taken")

// readChanges returns those of the named files in dir that are not as the tree has them.
func (p *Project) readChanges(dir, tree string, names []string) ([]File, error) {
	entries, err := p.store.Lookup(tree, names)
	if err != nil {
		return nil, err
	}
	var changes []File
	var total int64
	source := newFolder(dir)
	for _, name := range names {
		if _, size, _ := source.stat(name); total+size > MaxChangedBytes || len(changes) > MaxChangedFiles {
			return nil, fmt.Errorf("%w: with %s it passes the limit of %d files or %d MiB", ErrUnfit, p.Rel(name), MaxChangedFiles, MaxChangedBytes>>20)
		}
		now, err := source.read(name)
		if errors.Is(err, fs.ErrPermission) {
			return nil, fmt.Errorf("%w: %s is not readable", ErrUnfit, p.Rel(name))
		}
		if err != nil {
			return nil, err
		}
		before, err := p.load(name, entries[name])
		if err != nil {
			return nil, err
		}
		if !now.same(before) {
			changes = append(changes, now)
			total += int64(len(now.Data))
		}
	}
	return changes, nil
}

// Commit returns the version that changes make of from, as a child of the commit parent.
func (p *Project) Commit(from journal.Version, changes []File, parent, message string) (journal.Version, error) {
	tree, err := p.store.TreeOf(from.Commit)
	if err != nil {
		return journal.Version{}, err
	}
	committed, exact, err := p.storeChanges(tree, from.Files, changes)
	if err != nil {
		return journal.Version{}, err
	}
	if tree, err = p.repo.Edit(tree, committed); err != nil {
		return journal.Version{}, err
	}
	var v journal.Version
	if v.Files, err = p.store.Edit(from.Files, exact); err != nil {
		return v, err
	}
	v.Commit, err = p.commit(tree, parent, message)
	return v, err
}

// storeChanges stores each file in both forms.
func (p *Project) storeChanges(tree, files string, changes []File) (committed, exact map[string]git.Entry, err error) {
	var names []string
	for _, f := range changes {
		names = append(names, f.Path)
	}
	if committed, err = p.store.Lookup(tree, names); err != nil {
		return nil, nil, err
	}
	if exact, err = p.store.Lookup(files, names); err != nil {
		return nil, nil, err
	}
	for _, f := range changes {
		if committed[f.Path], exact[f.Path], err = p.storeChange(f, committed[f.Path], exact[f.Path]); err != nil {
			return nil, nil, fmt.Errorf("store %s: %w", p.Rel(f.Path), err)
		}
	}
	return committed, exact, nil
}

func (p *Project) storeChange(f File, wasCommitted, wasExact git.Entry) (committed, exact git.Entry, err error) {
	if f.Mode == "" {
		return committed, exact, nil
	}
	committed.Mode, exact.Mode = f.Mode, f.Mode
	if f.Mode == wasExact.Mode && wasCommitted.Mode != "" {
		committed.Mode = wasCommitted.Mode // they differ where core.fileMode is off
	}
	// A file that git took as it was stays so. Any other goes through the filters of the user's checkout.
	if f.Mode == git.Symlink || wasExact.ID != "" && wasExact.ID == wasCommitted.ID {
		committed.ID, err = p.repo.Write("blob", f.Data)
		exact.ID = committed.ID
		return committed, exact, err
	}
	id, err := p.repo.Pipe(f.Data, "hash-object", "-w", "--stdin", "--path="+f.Path)
	if err != nil {
		return committed, exact, err
	}
	committed.ID = string(bytes.TrimSpace(id))
	exact.ID, err = p.store.Write("blob", f.Data)
	return committed, exact, err
}

// Reword returns v as a child of parent with another message.
func (p *Project) Reword(v journal.Version, parent, message string) (journal.Version, error) {
	tree, err := p.store.TreeOf(v.Commit)
	if err == nil {
		v.Commit, err = p.commit(tree, parent, message)
	}
	return v, err
}

// Compare calls visit with both states of each file that differs between two versions.
func (p *Project) Compare(from, to journal.Version, visit func(before, after File) error) error {
	differences, err := p.store.Diff(from.Files, to.Files)
	if err != nil {
		return err
	}
	for _, d := range differences {
		before, err := p.load(d.Path, d.Old)
		if err != nil {
			return err
		}
		after, err := p.load(d.Path, d.New)
		if err != nil {
			return err
		}
		if err := visit(before, after); err != nil {
			return err
		}
	}
	return nil
}

// Committed returns a file as the version's commit has it.
func (p *Project) Committed(v journal.Version, name string) (File, error) {
	tree, err := p.store.TreeOf(v.Commit)
	if err != nil {
		return File{}, err
	}
	return p.fileOf(tree, name)
}

func (p *Project) fileOf(tree, name string) (File, error) {
	entries, err := p.store.Lookup(tree, []string{name})
	if err != nil {
		return File{}, err
	}
	return p.load(name, entries[name])
}

// Patch is the unified diff between two versions.
func (p *Project) Patch(from, to journal.Version) (string, error) {
	return p.repo.Patch(from.Commit, to.Commit)
}

// LinkTarget returns where a symbolic link in the copy of the project at dir
// leads, relative to dir: through other links if they exist, else as it reads.
func (p *Project) LinkTarget(dir string, link File) string {
	path, target := filepath.Join(dir, p.Rel(link.Path)), string(link.Data)
	if filepath.IsAbs(target) {
		return target // in any other copy it would lead out
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		resolved = filepath.Join(filepath.Dir(path), target)
	}
	rel, _ := filepath.Rel(dir, resolved) // both are absolute, so this cannot fail
	return rel
}

// Overwrite returns a Files tree in which each file that chosen accepts holds data.
// It spares dependency manifests if it can, which would only make setup fail.
func (p *Project) Overwrite(files string, chosen func(rel string) bool, data []byte) (string, error) {
	id, err := p.store.Write("blob", data)
	if err != nil {
		return "", err
	}
	all, err := p.store.Diff("", files)
	if err != nil {
		return "", err
	}
	edits := map[bool]map[string]git.Entry{false: {}, true: {}}
	for _, f := range all {
		if chosen(p.Rel(f.Path)) && f.New.Mode != git.Symlink {
			edits[IsManifest(f.Path)][f.Path] = git.Entry{Mode: f.New.Mode, ID: id}
		}
	}
	return p.store.Edit(files, edits[len(edits[false]) == 0])
}
