package workspace

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"autoresearch/internal/sandbox"
)

const usualCache = ""

// useCache swaps the copy's build outputs for those kept under another name, so
// that what a command makes of held-out data is never there for verify to print.
// The name on disk changes between the two moves, so a kill cannot mix them.
func (c *Copy) useCache(name string) error {
	if len(c.recipe.Cache) == 0 {
		return nil
	}
	marker := filepath.Join(c.state, "cache-in-use")
	current, _ := os.ReadFile(marker) // there is none at first
	if string(current) == name {
		return nil
	}
	c.scanned = false
	if err := c.park(c.parked(string(current))); err != nil {
		return err
	}
	if err := renameio.WriteFile(marker, []byte(name), 0o666); err != nil {
		return err
	}
	entries, _ := os.ReadDir(c.parked(name)) // nor has a new cache any
	for _, e := range entries {
		if at, err := url.PathUnescape(e.Name()); err == nil && newFolder(c.root).isReal(filepath.Dir(at)) && c.record.Root.find(at) == nil {
			_ = os.Rename(filepath.Join(c.parked(name), e.Name()), c.path(at)) // what cannot go back is built again
		}
	}
	return sandbox.RemoveAll(c.parked(name))
}

// dropCaches has the next Load start from nothing at all.
func (c *Copy) dropCaches() error {
	c.Forget()
	c.scanned = false
	return errors.Join(sandbox.RemoveAll(c.root), removeEach(c.state, func(name string) bool { return strings.HasPrefix(name, "parked-") }))
}

func (c *Copy) parked(name string) string { return filepath.Join(c.state, "parked-"+name) }

// park moves the cache out of the copy, and throws away whatever else commands have added.
func (c *Copy) park(dir string) error {
	found, err := c.scanBut(func(string) bool { return false })
	if err = errors.Join(err, os.MkdirAll(dir, 0o777)); err != nil {
		return err
	}
	for _, d := range slices.DeleteFunc(found, func(d damage) bool { return d.was != nil }) {
		lock := c.unlock(filepath.Dir(d.path))
		err := c.prune(d.path)
		if err == nil && os.Rename(c.path(d.path), filepath.Join(dir, url.PathEscape(d.path))) != nil { // most were not cache, and have gone
			err = sandbox.RemoveAll(c.path(d.path))
		}
		if lock(); err != nil {
			return err
		}
	}
	return nil
}
