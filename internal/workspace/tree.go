package workspace

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"autoresearch/internal/git"
	"autoresearch/internal/text"
)

// A Tree is the files in the project's folder, as a version or the checkout has them. Many goroutines may read it.
type Tree struct {
	Names []string // sorted, and relative to that folder
	load  func(rel string) (File, error)
}

// largestRead bounds a file that is read whole. A project may track far larger ones.
const largestRead = 64 << 20

// Tree lists a version's Files.
func (p *Project) Tree(files string) (*Tree, error) {
	all, err := p.store.Diff("", files)
	entries := map[string]git.Entry{}
	for _, f := range all {
		if rel, inside := strings.CutPrefix(f.Path, p.prefix); inside {
			entries[rel] = f.New
		}
	}
	return &Tree{Names: slices.Sorted(maps.Keys(entries)), load: func(rel string) (File, error) {
		if size, _ := p.store.Size(entries[rel].ID); size > largestRead {
			return File{}, text.TooLarge(rel, largestRead)
		}
		return p.load(rel, entries[rel])
	}}, err
}

// Checkout lists what a snapshot would have now.
func (p *Project) Checkout() (*Tree, error) {
	names, err := p.Files()
	return folderTree(p.Dir, names), err
}

// Folder lists a folder that lies anywhere, without the repository that it may hold.
func Folder(dir string) (*Tree, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case len(names) == MaxChangedFiles:
			return fmt.Errorf("%s has more than %d files", dir, MaxChangedFiles)
		case !entry.IsDir() && entry.Name() != ".git":
			names = append(names, name)
		}
		return nil
	})
	return folderTree(dir, names), err
}

func folderTree(dir string, names []string) *Tree {
	source := newFolder(dir)
	names = slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool {
		mode, _, _ := source.stat(name)
		return mode == ""
	})
	return &Tree{Names: names, load: func(rel string) (File, error) {
		source := newFolder(dir)
		if _, size, _ := source.stat(rel); size > largestRead {
			return File{}, text.TooLarge(rel, largestRead)
		}
		return source.read(rel)
	}}
}

// With returns the tree with more files, whose paths are relative to it.
func (t *Tree) With(files []File) *Tree {
	more := map[string]File{}
	for _, f := range files {
		more[f.Path] = f
	}
	names := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(t.Names), maps.Keys(more)))))
	return &Tree{Names: names, load: func(rel string) (File, error) {
		if f, ok := more[rel]; ok {
			return f, nil
		}
		return t.load(rel)
	}}
}

// Has reports whether there is such a file.
func (t *Tree) Has(name string) bool {
	_, found := slices.BinarySearch(t.Names, name)
	return found
}

// Under lists the files below a folder. The caller must not change the list.
func (t *Tree) Under(dir string) []string {
	if dir == "." {
		return t.Names
	}
	from, _ := slices.BinarySearch(t.Names, dir+"/")
	to, _ := slices.BinarySearch(t.Names, dir+"0") // the byte after a slash
	return t.Names[from:to:to]
}

// Read follows symbolic links that stay within the tree.
func (t *Tree) Read(name string) (File, error) {
	const mostLinks = 8
	for at, n := name, 0; t.Has(at) && n < mostLinks; n++ {
		f, err := t.load(at)
		if f.Path = name; err != nil || f.Mode != git.Symlink {
			return f, err
		}
		if at = path.Join(path.Dir(at), string(f.Data)); path.IsAbs(string(f.Data)) {
			break
		}
	}
	return File{}, fmt.Errorf("%s is no file of the project's, or a link to none: %w", name, fs.ErrNotExist)
}

// InTree is a path of the project's as a tree has it.
func (p *Project) InTree(rel string) string { return p.prefix + rel }

// Put writes a file below a root, in place of whatever is there.
func Put(root *os.Root, f File) error {
	mode := os.FileMode(0o666)
	if f.Mode == git.Executable {
		mode = 0o777
	}
	return cmp.Or(root.MkdirAll(filepath.Dir(f.Path), 0o777), root.RemoveAll(f.Path), root.WriteFile(f.Path, f.Data, mode))
}
