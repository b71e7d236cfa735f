package toolchain

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"autoresearch/internal/contract"
	"autoresearch/internal/text"
)

type project struct {
	dir   string
	files []string
}

func (p project) has(name string) bool { return slices.Contains(p.files, name) }

func (p project) matching(globs ...string) []string {
	return slices.DeleteFunc(slices.Clone(p.files), func(name string) bool { return !contract.Globs(globs).Match(name) })
}

func (p project) hasAny(globs ...string) bool {
	return slices.ContainsFunc(p.files, contract.Globs(globs).Match)
}

// firstOf gives the first glob that matches a file, as a list.
func (p project) firstOf(globs ...string) []string {
	for _, glob := range globs {
		if p.hasAny(glob) {
			return []string{glob}
		}
	}
	return nil
}

// maxFile leaves room for a lock file. A larger one is data.
const maxFile = 16 << 20

func (p project) read(name string) string {
	content, _ := text.ReadFile(filepath.Join(p.dir, name), maxFile) // what cannot be read says nothing
	return content
}

// says reports whether the pattern, in which ^ and $ stand for a line's ends, occurs in one of those files.
func (p project) says(pattern string, globs ...string) bool {
	re := regexp.MustCompile("(?m)" + pattern)
	return slices.ContainsFunc(p.matching(globs...), func(name string) bool { return re.MatchString(p.read(name)) })
}

// onDisk reports whether the checkout has a path, ignored or not.
func (p project) onDisk(glob string) bool {
	found, _ := fs.Glob(os.DirFS(p.dir), glob) // the globs are our own
	return len(found) > 0
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
