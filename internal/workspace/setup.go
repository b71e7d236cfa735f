package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"autoresearch/internal/proc"
)

// setupTime bounds each setup command, which may have much to download.
const setupTime = time.Hour

// A SetupError is a setup command's failure, which may be the version's fault.
type SetupError struct {
	Command string
	Result  proc.Result
}

func (e *SetupError) Error() string { return fmt.Sprintf("setup `%s` %s", e.Command, e.Result) }

// Load makes the copy hold a view of a Files tree in its state after setup, which it
// runs within the limits if need be. The only commit of the copy's own repository has the tree head.
func (c *Copy) Load(ctx context.Context, limits Limits, files, head, log string) error {
	view := limits.View
	tree, err := view.Of(files)
	if err != nil {
		return err
	}
	if head, err = view.Of(head); err != nil {
		return err
	}
	if err := c.checkout(tree, head); err != nil || c.record.Ready {
		return err
	}
	for _, line := range c.recipe.Setup {
		result, err := c.Run(ctx, proc.Command{Line: line, Log: log, Timeout: setupTime}, limits)
		if err != nil {
			return err
		}
		if !result.OK() {
			return &SetupError{Command: line, Result: result}
		}
	}
	return c.Settle()
}

// What setup makes is backed up, so that a command that changes it need not
// cost another setup. Past these sizes a new setup is the cheaper remedy.
const (
	maxBackupFile = 16 << 20
	maxBackups    = 256 << 20
)

func (c *Copy) backup(name string) string { return filepath.Join(c.state, "backups", name) }

// Settle takes the copy as it now stands for its state after setup.
func (c *Copy) Settle() error {
	found, err := c.scan()
	if err != nil {
		return err
	}
	room := int64(maxBackups)
	for _, d := range found {
		parent, base := c.record.Root.find(path.Dir(d.path)), path.Base(d.path)
		if base == "__pycache__" {
			continue // it would go stale with the first change beside it
		}
		delete(parent.Kids, base)
		n, err := c.adopt(d.path, &room)
		if errors.Is(err, fs.ErrNotExist) {
			continue // setup removed it
		}
		if err != nil {
			return err
		}
		if d.was != nil && !n.isDir() {
			n.Entry = d.was.Entry
		}
		parent.add(base, n)
	}
	if len(found) > 0 {
		if err := c.awaitTicks(); err != nil { // so that any later write changes a stamp
			return err
		}
	}
	c.record.Ready = true
	return c.save()
}

func (c *Copy) adopt(name string, room *int64) (*node, error) {
	now, err := stampOf(c.path(name))
	if err != nil {
		return nil, err
	}
	if needed := map[bool]os.FileMode{true: 0o500, false: 0o400}[now.isDir()]; now.perm()&needed != needed { // to scan it, or back it up
		if err := os.Chmod(c.path(name), now.perm()|needed); err != nil {
			return nil, err
		}
		if now, err = stampOf(c.path(name)); err != nil {
			return nil, err
		}
	}
	n := &node{Stamp: now, Made: true}
	if !n.isDir() {
		if mode, _, _ := newFolder(filepath.Dir(c.path(name))).stat(path.Base(name)); mode != "" && now.Size <= min(maxBackupFile, *room) {
			*room -= now.Size
			n.Backup = true
			err = copyFile(c.path(name), c.backup(name))
		}
		return n, err
	}
	entries, err := os.ReadDir(c.path(name))
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if inner := path.Join(name, e.Name()); !c.cached(inner) {
			kid, err := c.adopt(inner, room)
			if err != nil {
				return nil, err
			}
			n.add(e.Name(), kid)
		}
	}
	return n, nil
}
