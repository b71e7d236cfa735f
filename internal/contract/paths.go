package contract

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"autoresearch/internal/text"
)

// maxPath is the longest path that Linux takes, in bytes.
const maxPath = 4096

// Globs are patterns for paths in the project. One that names a folder covers all that is in it.
type Globs []string

// Match reports whether the slash-separated path, relative to the project, is covered.
func (g Globs) Match(name string) bool {
	if !filepath.IsLocal(name) { // or ** would match its way out of the project
		return false
	}
	return slices.ContainsFunc(g, func(glob string) bool {
		glob = strings.TrimSuffix(glob, "/")
		if name == glob || strings.HasPrefix(name, glob+"/") { // as typed: app/[id] is a folder's name
			return true
		}
		return doublestar.MatchUnvalidated(glob, name) ||
			!strings.HasSuffix(glob, "*") && doublestar.MatchUnvalidated(glob+"/**", name)
	})
}

func parsePath(s string) (string, error) {
	if !filepath.IsLocal(s) || strings.HasPrefix(s, "~/") {
		return "", fmt.Errorf("%q leaves the project\nhint: paths are relative to the folder of %s, and stay inside it", s, File)
	}
	return path.Clean(s), nil
}

func parseGlob(s string) (string, error) {
	glob, err := parsePath(s)
	switch {
	case err != nil:
		return "", err
	case len(glob) > maxPath:
		return "", fmt.Errorf("a glob is longer than %d bytes\nhint: list several", maxPath)
	case glob == ".":
		return "**", nil
	case strings.HasPrefix(glob, "!"):
		return "", fmt.Errorf("%q: a glob cannot be negated\nhint: list what must not change under `protect`", s)
	case !doublestar.ValidatePattern(glob):
		return "", fmt.Errorf("%q is not a valid glob\nhint: close each [ and {, and separate folders with /", s)
	case len(alternatives(glob)) > maxAlternatives:
		return "", fmt.Errorf("the braces in %q stand for more than %d globs\nhint: use *, or list several globs", text.Head(s, 80), maxAlternatives)
	}
	return glob, nil
}

func parseLink(s string) (string, error) {
	link, err := expandHome(s)
	switch {
	case err != nil || filepath.IsAbs(link):
		return link, err
	case link == ".":
		return "", fmt.Errorf("%q is the whole project\nhint: name the ignored files and folders that the commands need", s)
	}
	return parsePath(link)
}

func expandHome(s string) (string, error) {
	if s != "~" && !strings.HasPrefix(s, "~/") {
		return filepath.Clean(s), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, s[1:]), err
}

// maxAlternatives bounds a match, which tries each of them in turn.
const maxAlternatives = 256

var braces = regexp.MustCompile(`\{[^{}]*\}`)

// alternatives spells out the braces in a glob, and stops once they are too many.
func alternatives(glob string) []string {
	globs := []string{glob}
	for i := 0; i < len(globs) && len(globs) <= maxAlternatives; {
		g := globs[i]
		at := braces.FindStringIndex(g)
		if at == nil {
			i++
			continue
		}
		globs = slices.Delete(globs, i, i+1)
		for _, option := range strings.SplitN(g[at[0]+1:at[1]-1], ",", maxAlternatives+1) {
			globs = append(globs, g[:at[0]]+option+g[at[1]:])
		}
	}
	return globs
}
