package host

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"autoresearch/internal/text"

	"github.com/google/renameio/v2"
)

// A file is a host's, as it was found.
type file struct {
	path   string // with no symbolic links, so that writing it leaves them as they are
	text   string
	exists bool
	linked bool
	mode   fs.FileMode
}

func resolve(path string) (string, error) {
	if exists(path) {
		resolved, err := filepath.EvalSymlinks(path)
		if errors.Is(err, fs.ErrNotExist) {
			err = errors.New("a symbolic link on its path leads nowhere")
		}
		return resolved, err
	}
	parent, err := resolve(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

func (s Setup) read(path string) (f file, err error) {
	if f.path, err = filepath.Abs(path); err != nil {
		return f, err
	}
	if f.path, err = resolve(f.path); err != nil {
		return f, err
	}
	// A project's links may have come with a clone.
	if rel, err := filepath.Rel(s.Project, f.path); s.Project != "" && (err != nil || !filepath.IsLocal(rel)) {
		return f, errors.New("a symbolic link leads it out of the project")
	}
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if f.mode = 0o666; s.Project == "" {
			f.mode = 0o600 // the host will put its secrets there
		}
		return f, nil
	case err != nil:
		return f, err
	case !info.Mode().IsRegular():
		return f, errors.New("it is not a file")
	}
	data, err := text.ReadBytes(f.path, 64<<20)
	_, notLink := os.Readlink(path)
	f.text, f.exists, f.linked, f.mode = string(data), true, notLink == nil, info.Mode().Perm()
	return f, err
}

func (f file) write(text string) error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o777); err != nil {
		return err
	}
	return renameio.WriteFile(f.path, []byte(text), f.mode, renameio.WithTempDir(filepath.Dir(f.path))) // which keeps an existing file's mode
}

// missingFolders lists those that writing the file would make.
func (f file) missingFolders() (folders []string) {
	for dir := filepath.Dir(f.path); !exists(dir); dir = filepath.Dir(dir) {
		folders = append(folders, dir)
	}
	return folders
}

// remove deletes the file, and those folders that are ours and empty. It returns the others.
func (f file) remove(made []string) ([]string, error) {
	if err := os.Remove(f.path); err != nil {
		return made, err
	}
	dir := filepath.Dir(f.path)
	for ours := filepath.Base(dir) == name; (ours || slices.Contains(made, dir)) && os.Remove(dir) == nil; dir, ours = filepath.Dir(dir), false {
		made = slices.DeleteFunc(made, func(other string) bool { return other == dir })
	}
	return made, nil
}
