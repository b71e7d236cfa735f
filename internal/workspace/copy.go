package workspace

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"

	"autoresearch/internal/contract"
	"autoresearch/internal/git"
	"autoresearch/internal/sandbox"
)

// A Recipe is what goes into a copy besides a version's files.
type Recipe struct {
	Run   string // a copy that another run left is made anew
	Setup []string
	Links []Link
	Omits string // tells one choice of hidden files from another
	Cache contract.Globs
	Newer [][2]string // files to take from the checkout, each with a hash that tells its versions apart
}

// A Copy is a folder that holds one version at a time: a draft or a bench. It
// remembers what it put there, so going to another version, or undoing what a
// command did, costs a scan and a write for each file that differs.
type Copy struct {
	Dir string // the project's folder in the copy
	New bool   // nothing of an earlier process was there

	project *Project
	recipe  Recipe
	shell   Shell
	root    string
	state   string // a folder beside root, for the record, the backups and the index
	record  record
	damage  []damage // found by Changes, for the next Load to use
	scanned bool
	warm    bool // the last command was a warm-up
	repo    copyRepo
	ticked  time.Time // when it last read the file system's clock
}

// A record says what a copy held at some moment. It may be saved late or not
// at all, since a scan finds every difference from it.
type record struct {
	Recipe string
	Tree   string
	Ready  bool // setup has run, and Root includes what it made
	Root   *node
	// Packed is a tree whose objects the copy's own repository has for good.
	Packed string
}

// Copies returns the folder for the copies of the project in dir, below workdir or else the user's cache folder.
func Copies(dir, workdir string) (string, error) {
	if workdir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("%w\nhint: give `workdir` in the contract", err)
		}
		workdir = filepath.Join(cache, "autoresearch")
	} else if !filepath.IsAbs(workdir) {
		workdir = filepath.Join(dir, workdir)
	}
	// Plain letters only, since scripts forget to quote their own folder.
	return filepath.Join(workdir, fmt.Sprintf("copies-%.6x", sha256.Sum256([]byte(dir)))), nil
}

// OpenCopy returns the copy of that name in a folder of copies.
func (p *Project) OpenCopy(copies, name string, recipe Recipe, shell Shell) (*Copy, error) {
	// A workdir inside the checkout must not end up in a snapshot.
	if err := ensureFile(filepath.Join(copies, ".gitignore"), "*\n"); err != nil {
		return nil, err
	}
	copies, err := filepath.EvalSymlinks(copies)
	if err != nil {
		return nil, err
	}
	c := &Copy{project: p, recipe: recipe, shell: shell, root: filepath.Join(copies, name), state: filepath.Join(copies, name+".state")}
	c.Dir = filepath.Join(c.root, p.prefix)
	saved, _ := os.ReadFile(c.recordFile()) // with no record the copy is made anew
	key := fmt.Sprintf("%#v %s %v", recipe, shell.Sandbox.Kind, shell.Sandbox.Layered)
	if gob.NewDecoder(bytes.NewReader(saved)).Decode(&c.record) != nil || c.record.Recipe != key {
		c.New, c.record = true, record{Recipe: key, Root: newDirNode()}
		if err := errors.Join(sandbox.RemoveAll(c.state), sandbox.RemoveAll(c.root)); err != nil {
			return nil, err
		}
	}
	c.repo.objects = &git.Objects{Git: p.repo.With("GIT_OBJECT_DIRECTORY=" + c.objectsDir())}
	c.repo.packed = c.record.Packed
	return c, os.MkdirAll(filepath.Join(c.objectsDir(), "pack"), 0o777)
}

func (c *Copy) recordFile() string { return filepath.Join(c.state, "record") }

// Scratch is a place beside the copy for its user's own files, which commands do not see unless it is mounted.
func (c *Copy) Scratch() string { return c.root + ".scratch" }

// Jobs is a place for what its Remote remembers, which goes when the copy is made anew.
func (c *Copy) Jobs() string { return filepath.Join(c.state, "jobs") }

// Forget makes the next Load start from nothing but the cache.
func (c *Copy) Forget() { c.record.Ready = false }

// Close lets a later process go on with the copy as it is.
func (c *Copy) Close() {
	c.repo.objects.Close()
	if c.cacheIsAhead() {
		c.record.Recipe = ""
	}
	_ = c.save() // without its record the copy is only slower to open
}

func (c *Copy) save() error {
	c.record.Packed = c.repo.packed
	var b bytes.Buffer
	if err := gob.NewEncoder(&b).Encode(c.record); err != nil {
		return err
	}
	return renameio.WriteFile(c.recordFile(), b.Bytes(), 0o666)
}

func (c *Copy) checkout(tree, head string) error {
	if c.Attached() {
		return nil
	}
	if c.cacheIsAhead() {
		if err := c.dropCaches(); err != nil {
			return err
		}
	}
	if err := c.makeRoot(); err != nil {
		return err
	}
	if err := c.useCache(usualCache); err != nil {
		return err
	}
	var both errgroup.Group
	both.Go(func() error { return c.resetGit(head) })
	both.Go(func() error { return c.update(tree) })
	if err := both.Wait(); err != nil {
		c.record.Ready = false // the record may be half way between two trees
		return fmt.Errorf("update %s: %w", c.root, diskFull(err))
	}
	return os.MkdirAll(c.Dir, 0o777)
}

func (c *Copy) update(tree string) error {
	differences, err := c.project.store.Diff(c.record.Tree, tree)
	if err != nil {
		return err
	}
	if !c.scanned {
		if c.damage, err = c.scan(); err != nil {
			return err
		}
	}
	c.scanned = false
	if !c.record.Ready || slices.ContainsFunc(differences, c.outdatesSetup) || slices.ContainsFunc(c.damage, damage.beyondRepair) {
		return c.rebuild(tree)
	}
	if err := c.repair(c.damage); err != nil {
		return err
	}
	c.record.Tree = tree
	return c.move(differences)
}

// outdatesSetup reports whether what setup made may depend on the file.
func (c *Copy) outdatesSetup(d git.Difference) bool {
	named := func(line string) bool { // as in `pip install -r deps/dev.txt`, but not a script that merely runs
		return strings.Contains(line+" ", " "+c.project.Rel(d.Path)+" ") || strings.HasPrefix(line, "./"+c.project.Rel(d.Path))
	}
	return c.record.Root.madeAt(d.Path) || len(c.recipe.Setup) > 0 && IsManifest(d.Path) || slices.ContainsFunc(c.recipe.Setup, named)
}

// rebuild starts from nothing but the cache.
func (c *Copy) rebuild(tree string) error {
	c.record = record{Recipe: c.record.Recipe, Tree: tree, Root: newDirNode()}
	// The saved record goes before the backups that it counts on.
	if err := errors.Join(sandbox.RemoveAll(c.recordFile()), sandbox.RemoveAll(c.backup(".")), sandbox.RemoveAll(c.layer(Setup))); err != nil {
		return err
	}
	everything, err := c.scan()
	if err != nil {
		return err
	}
	files, err := c.project.store.Diff("", tree)
	if err != nil {
		return err
	}
	if err := c.repair(everything); err != nil {
		return err
	}
	if err := c.move(files); err != nil {
		return err
	}
	for _, newer := range c.recipe.Newer {
		name := c.project.prefix + newer[0]
		if err := errors.Join(sandbox.RemoveAll(c.path(name)), copyFile(filepath.Join(c.project.top, name), c.path(name))); err != nil {
			return err
		}
	}
	return c.placeLinks()
}

// Show adds the files that another view of the version just loaded has. They stay out of
// the copy's repository, and until the next Load the copy has the cache of that name.
func (c *Copy) Show(view *View, files, cache string) error {
	if c.Attached() {
		return nil
	}
	if err := c.useCache(cache); err != nil {
		return err
	}
	tree, err := view.Of(files)
	if err != nil {
		return err
	}
	differences, err := c.project.store.Diff(c.record.Tree, tree)
	if err == nil {
		c.record.Tree, err = tree, c.move(differences)
	}
	if err != nil {
		c.Forget()
	}
	return err
}

// Mend undoes what a command did to the tree's own files, and leaves the others as it left them.
func (c *Copy) Mend() error {
	if c.Attached() {
		return nil
	}
	found, err := c.scan()
	if err != nil {
		return err
	}
	return c.repair(slices.DeleteFunc(found, func(d damage) bool {
		return d.was == nil || d.was.Made && d.was.Entry.ID == "" || d.beyondRepair()
	}))
}

// Changes returns how the copy differs from what Load made of it, leaving out
// what git ignores, what setup made, the cache and litter.
func (c *Copy) Changes() ([]File, error) {
	if err := c.makeRoot(); err != nil {
		return nil, err
	}
	var err error
	if c.damage, err = c.scan(); err != nil {
		return nil, err
	}
	c.scanned = true
	var names []string
	added := false
	for _, d := range c.damage {
		added = added || d.was == nil || d.was.isDir() != d.isDir
		names = d.was.tracked(names, d.path)
	}
	if added {
		others, err := c.unignored()
		if err != nil {
			return nil, err
		}
		for _, name := range others {
			name, nested := strings.CutSuffix(name, "/")
			switch was := c.record.Root.find(name); {
			case was != nil && (nested || !was.isDir()), c.cached(name):
			case nested:
				return nil, fmt.Errorf("%w: %s is a git repository of its own", ErrUnfit, c.project.Rel(name))
			default:
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return c.project.readChanges(c.root, c.record.Tree, slices.DeleteFunc(slices.Compact(names), isLitter))
}

func (c *Copy) cached(name string) bool {
	return len(c.recipe.Cache) > 0 && c.recipe.Cache.Match(c.project.Rel(name))
}

func (c *Copy) path(name string) string { return filepath.Join(c.root, name) }

// makeRoot allows for a command that removed the whole copy, or put something else in its place.
func (c *Copy) makeRoot() error {
	if info, err := os.Lstat(c.root); err == nil && info.IsDir() {
		return os.Chmod(c.root, 0o755)
	}
	return errors.Join(sandbox.RemoveAll(c.root), os.MkdirAll(c.root, 0o755))
}
