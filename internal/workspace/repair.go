package workspace

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"autoresearch/internal/git"
	"autoresearch/internal/sandbox"
)

// repair makes each damaged path as the record has it.
func (c *Copy) repair(found []damage) error {
	if len(found) > 0 {
		if err := c.outliveCache(); err != nil {
			return err
		}
	}
	for _, d := range found {
		var err error
		lock := c.unlock(path.Dir(d.path))
		if d.was == nil {
			err = c.prune(d.path)
		} else if err = sandbox.RemoveAll(c.path(d.path)); err == nil {
			err = c.restore(d.path, d.was)
		}
		if lock(); err != nil {
			return err
		}
	}
	return nil
}

// unlock lets us change a folder that a command has made read-only, until lock is called. If it cannot, the change fails.
func (c *Copy) unlock(dir string) (lock func()) {
	now, err := stampOf(c.path(dir))
	if err != nil || !now.isDir() || now.perm()&0o700 == 0o700 {
		return func() {}
	}
	_ = os.Chmod(c.path(dir), now.perm()|0o700)
	return func() { _ = os.Chmod(c.path(dir), now.perm()) }
}

// prune removes what is at name, except for the cache.
func (c *Copy) prune(name string) error {
	if c.cached(name) {
		return nil
	}
	if info, err := os.Lstat(c.path(name)); err != nil || !info.IsDir() || len(c.recipe.Cache) == 0 {
		return sandbox.RemoveAll(c.path(name))
	}
	c.unlock(name) // for good, since it stays only to hold the cache
	entries, err := os.ReadDir(c.path(name))
	if err != nil {
		return sandbox.RemoveAll(c.path(name))
	}
	for _, e := range entries {
		if err := c.prune(path.Join(name, e.Name())); err != nil {
			return err
		}
	}
	_ = os.Remove(c.path(name)) // it stays if part of the cache is in it
	return nil
}

func (c *Copy) restore(name string, n *node) (err error) {
	switch {
	case n.isDir():
		err = os.Mkdir(c.path(name), 0o755)
		for base, kid := range n.Kids {
			err = errors.Join(err, c.restore(path.Join(name, base), kid))
		}
		return errors.Join(err, os.Chmod(c.path(name), n.Stamp.perm()))
	case n.Backup:
		err = copyFile(c.backup(name), c.path(name))
	default:
		err = c.writeEntry(name, n.Entry)
	}
	if err == nil {
		n.Stamp, err = stampOf(c.path(name))
	}
	return err
}

// move takes an undamaged copy from one tree to another. Removals go first, as they may make room.
func (c *Copy) move(differences []git.Difference) error {
	if len(differences) > 0 {
		if err := c.outliveCache(); err != nil {
			return err
		}
	}
	for _, d := range differences {
		if d.New.ID == "" {
			if err := c.drop(d.Path); err != nil {
				return err
			}
		}
	}
	for _, d := range differences {
		if d.New.ID == "" {
			continue
		}
		parent, err := c.makeDir(path.Dir(d.Path))
		if err != nil {
			return err
		}
		n := &node{Entry: d.New}
		parent.add(path.Base(d.Path), n)
		if err := errors.Join(sandbox.RemoveAll(c.path(d.Path)), c.restore(d.Path, n)); err != nil {
			return err
		}
	}
	return nil
}

// drop removes a file, and the folders that this leaves empty.
func (c *Copy) drop(name string) error {
	parent := c.record.Root.find(path.Dir(name))
	if parent == nil {
		return nil // setup removed it
	}
	delete(parent.Kids, path.Base(name))
	if err := sandbox.RemoveAll(c.path(name)); err != nil {
		return err
	}
	if len(parent.Kids) == 0 && !parent.Made && parent != c.record.Root {
		return c.drop(path.Dir(name))
	}
	return nil
}

func (c *Copy) makeDir(name string) (*node, error) {
	if n := c.record.Root.find(name); n != nil {
		return n, nil
	}
	parent, err := c.makeDir(path.Dir(name))
	if err != nil {
		return nil, err
	}
	n := newDirNode()
	parent.add(path.Base(name), n)
	if info, err := os.Lstat(c.path(name)); err == nil && info.IsDir() {
		return n, nil // it holds part of the cache
	}
	return n, errors.Join(sandbox.RemoveAll(c.path(name)), os.Mkdir(c.path(name), 0o755))
}

func (c *Copy) writeEntry(name string, e git.Entry) error {
	if e.Mode == git.Symlink {
		target, err := c.project.store.Read(e.ID)
		if err != nil {
			return err
		}
		return os.Symlink(c.retarget(string(target)), c.path(name))
	}
	perm := os.FileMode(0o666)
	if e.Mode == git.Executable {
		perm = 0o777
	}
	f, err := os.OpenFile(c.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if err := errors.Join(c.project.store.Copy(f, e.ID), f.Close()); err != nil {
		return err
	}
	if len(c.recipe.Cache) > 0 && strings.HasSuffix(name, ".py") {
		// Python trusts compiled code whose source has the same size and the same second.
		if err := sandbox.RemoveAll(c.path(path.Join(path.Dir(name), "__pycache__"))); err != nil {
			return err
		}
	}
	return backdate(c.path(name))
}

// retarget keeps an absolute link within the checkout from leading a copy back to it.
func (c *Copy) retarget(target string) string {
	if rel, err := filepath.Rel(c.project.top, target); err == nil && filepath.IsLocal(rel) {
		return c.path(rel)
	}
	return target
}

// backdate makes every later write to a new file show. File times move in
// ticks, so one within the same tick could leave its stamp as it is.
func backdate(file string) error {
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	return os.Chtimes(file, time.Time{}, info.ModTime().Add(-time.Nanosecond))
}
