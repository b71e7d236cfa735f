package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"autoresearch/internal/git"
	"autoresearch/internal/sandbox"
)

// A copyRepo is the repository in a copy. Its whole history is one commit, which
// is enough for `git diff` and `git ls-files` to work there. We only ever write
// it: if a command has touched it, it is thrown away unread. It has objects of its
// own, so that neither the user's history nor a hidden file can be read through it.
type copyRepo struct {
	objects  *git.Objects
	packed   string // the tree that it got first
	exported string // the tree that it got last
	exports  int    // by this process
	tree     string
	index    git.Index
	stamps   map[string]stamp // of all its files, as we left them
}

// copyConfig lets a command commit whatever the user's global settings ask for.
const copyConfig = `[core]
hooksPath = .git/hooks
fsmonitor = false
[user]
name = autoresearch
email = autoresearch@localhost
[commit]
gpgsign = false
[gc]
auto = 0
[maintenance]
auto = false
`

// resetGit makes tree the one commit of the copy's repository.
func (c *Copy) resetGit(tree string) error {
	dir, store := c.path(".git"), c.project.store
	intact := c.repo.stamps != nil && maps.Equal(c.repo.stamps, stampAll(dir))
	if intact && tree == c.repo.tree {
		return nil
	}
	index, err := store.Index(&c.repo.index, tree)
	if err != nil {
		return err
	}
	if err := c.export(tree); err != nil {
		return err
	}
	commit, err := c.repo.objects.WriteCommit(git.Commit{Tree: tree, Author: fallbackAuthor, Time: time.Unix(1e9, 0).UTC(), Message: "Start"})
	if err != nil {
		return err
	}
	files := map[string][]byte{"index": index, "refs/heads/main": []byte(commit + "\n")}
	if !intact {
		format := "[core]\nrepositoryformatversion = 0\n"
		if git.IsSHA256(tree) {
			format = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
		}
		files["config"] = []byte(format + copyConfig)
		files["HEAD"] = []byte("ref: refs/heads/main\n")
		files["objects/info/alternates"] = []byte(c.objectsDir() + "\n")
		files["info/attributes"] = []byte(verbatim)
		err = sandbox.RemoveAll(dir)
	}
	for name, content := range files {
		file := filepath.Join(dir, name)
		_ = os.Remove(file) // writing over it would make some file systems flush
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, content, 0o666), backdate(file))
	}
	if c.repo.tree, c.repo.stamps = tree, nil; err == nil {
		c.repo.stamps = stampAll(dir)
	}
	return err
}

func (c *Copy) objectsDir() string { return filepath.Join(c.state, "objects") }

// mostExports is how many versions leave their objects in a copy, before those are thrown away.
const mostExports = 100

// export gives the copy's repository the objects of a tree: the first as a pack, and the later ones loose.
func (c *Copy) export(tree string) (err error) {
	if c.repo.exports%mostExports == 0 {
		c.repo.exported = c.repo.packed
		if err := removeEach(c.objectsDir(), func(name string) bool { return name != "pack" }); err != nil {
			return err
		}
	}
	c.repo.exports++
	if store := c.project.store; c.repo.exported != "" {
		err = store.Export(c.repo.objects, c.repo.exported, tree)
	} else { // a whole tree goes much faster as a pack
		if err := removeEach(filepath.Join(c.objectsDir(), "pack"), func(string) bool { return true }); err != nil { // what a full disk left
			return err
		}
		source := c.repo.objects.With("GIT_ALTERNATE_OBJECT_DIRECTORIES=" + git.Quote(c.project.storeDir()))
		_, err = source.Pipe([]byte(tree+"\n"), "pack-objects", "--quiet", "--revs", "--window=0", "--compression=1", filepath.Join(c.objectsDir(), "pack", "pack"))
	}
	if err == nil {
		c.repo.exported, c.repo.packed = tree, cmp.Or(c.repo.packed, tree)
	}
	return err
}

func removeEach(dir string, chosen func(name string) bool) error {
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		if chosen(e.Name()) {
			err = errors.Join(err, sandbox.RemoveAll(filepath.Join(dir, e.Name())))
		}
	}
	return err
}

func stampAll(dir string) map[string]stamp {
	stamps := map[string]stamp{}
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		stamps[path], _ = stampOf(path) // what cannot be read matches nothing that we wrote
		return nil
	})
	return stamps
}

// unignored lists the copy's files that its commit lacks and git does not ignore.
func (c *Copy) unignored() ([]string, error) {
	store, file := c.project.store, filepath.Join(c.state, "index")
	index, err := store.Index(&c.repo.index, c.repo.tree)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(file, index, 0o666); err != nil {
		return nil, err
	}
	g := store.With("GIT_WORK_TREE="+c.root, "GIT_INDEX_FILE="+file) // the user's repository, which has their ignore rules
	g.Dir = c.root
	return g.List("ls-files", "-z", "--others", "--exclude-standard")
}
