package screen

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"autoresearch/internal/text"
)

const (
	maxLinks   = 64 // more than a kernel follows
	maxKeyFile = 64 << 10
)

// keyBlock wants the header on a line of its own with a body after it, so that code which names the header passes.
var keyBlock = regexp.MustCompile(`(?m)^-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----\s*\n[A-Za-z0-9+/]`)

// Path judges a path on this machine by its name, by every name that symbolic
// links give it, and by its content. No findings means that it is fine.
func Path(path string) []Finding {
	full := absolute(path)
	for i, name := range aliases(full) {
		kind := secretKind(filepath.ToSlash(name))
		if kind == "" || virtualenv(name) {
			continue
		}
		if i > 0 {
			return []Finding{{ruleCredentials, fmt.Sprintf("%s leads to %s, %s", path, name, kind)}}
		}
		return []Finding{{ruleCredentials, path + " is " + kind}}
	}
	if holdsKey(full) {
		return []Finding{{ruleCredentials, path + " holds a private key"}}
	}
	return nil
}

// absolute does not clean the path, because ".." after a link leaves the link's target.
func absolute(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		if home, err := os.UserHomeDir(); err == nil {
			path = home + path[1:]
		}
	}
	if dir, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		return dir + "/" + path
	}
	return path
}

// aliases returns path and what it becomes after each link on the way.
// Unlike filepath.EvalSymlinks it shows the middle of a chain and survives a dangling link.
func aliases(path string) []string {
	names := []string{path}
	for dir, rest := "/", path; rest != "" && len(names) <= maxLinks; {
		var element string
		element, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(dir, element)
		target, err := os.Readlink(next)
		if err != nil {
			dir = next
			continue
		}
		if filepath.IsAbs(target) {
			dir = "/"
		}
		rest = target + "/" + rest
		names = append(names, filepath.Join(dir, rest))
	}
	return names
}

func virtualenv(name string) bool {
	_, err := os.Stat(filepath.Join(name, "pyvenv.cfg"))
	return err == nil && filepath.Base(name) == ".env"
}

func holdsKey(path string) bool {
	// Stat first: what is read from a pipe is gone from it.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	content, err := text.ReadFile(path, maxKeyFile)
	return err == nil && PrivateKey([]byte(content))
}

// PrivateKey reports whether data holds one, as PEM or OpenSSH writes it.
func PrivateKey(data []byte) bool { return keyBlock.Match(data) }
