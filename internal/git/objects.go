package git

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

// Copy writes the content of an object to w.
func (o *Objects) Copy(w io.Writer, id string) error {
	if data, ok := o.recall(id); ok {
		_, err := w.Write(data)
		return err
	}
	_, err := o.copy(w, id)
	return err
}

func (o *Objects) copy(w io.Writer, name string) (id string, err error) {
	err = o.ask([]string{"cat-file", "--batch"}, name, func(line string, rest *bufio.Reader) error {
		var kind string
		var size int64
		if _, err := fmt.Sscan(line, &id, &kind, &size); err != nil {
			return fmt.Errorf("git no longer has the object %s", name)
		}
		if _, err := io.CopyN(w, rest, size); err != nil {
			return err
		}
		_, err := rest.Discard(1)
		return err
	})
	return id, err
}

// Read returns the content of the object with that id, which the caller must not change.
func (o *Objects) Read(id string) ([]byte, error) {
	if data, ok := o.recall(id); ok {
		return data, nil
	}
	var b bytes.Buffer
	_, err := o.copy(&b, id)
	if err == nil {
		o.remember(id, b.Bytes())
	}
	return b.Bytes(), err
}

// Size returns the length of an object, without reading it.
func (o *Objects) Size(id string) (size int64, err error) {
	err = o.ask([]string{"cat-file", "--batch-check=%(objectsize)"}, id, func(line string, _ *bufio.Reader) error {
		if _, err := fmt.Sscan(line, &size); err != nil || strings.HasSuffix(line, " missing") {
			return fmt.Errorf("git no longer has the object %s", id)
		}
		return nil
	})
	return size, err
}

func (o *Objects) recall(id string) ([]byte, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	data, ok := o.recent[id]
	return data, ok
}

func (o *Objects) remember(id string, data []byte) {
	const largest, most = 32 << 10, 256
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.recent == nil || len(o.recent) == most {
		o.recent = map[string][]byte{}
	}
	if len(data) <= largest {
		o.recent[id] = data
	}
}

// TreeOf returns the id of a commit's tree.
func (o *Objects) TreeOf(commit string) (string, error) {
	return o.copy(io.Discard, commit+"^{tree}")
}

// Write stores data as an object of a kind: blob, tree or commit.
func (o *Objects) Write(kind string, data []byte) (string, error) {
	f, err := os.CreateTemp("", "autoresearch-object-")
	if err != nil {
		return "", err
	}
	defer os.Remove(f.Name())
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err != nil {
		return "", err
	}
	return o.WriteFile(kind, f.Name())
}

var cQuote = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)

// Quote spells a path so that git reads it whatever is in it.
func Quote(path string) string { return `"` + cQuote.Replace(path) + `"` }

// WriteFile stores a file's exact bytes as an object.
func (o *Objects) WriteFile(kind, path string) (id string, err error) {
	args := []string{"hash-object", "-w", "--no-filters", "--stdin-paths", "-t", kind}
	// Since 2.40 it refuses trees that `git commit` makes, such as one whose .gitignore is a link. Before, this flag leaves each file open.
	if kind == "tree" && release() >= 40 {
		args = append(args, "--literally")
	}
	err = o.ask(args, Quote(path), func(line string, _ *bufio.Reader) error {
		id = line
		return nil
	})
	return id, err
}

// A Commit is what goes into a commit object.
type Commit struct {
	Tree    string
	Parent  string // "" for none
	Author  string // "Name <address>"
	Time    time.Time
	Message string
}

// WriteCommit stores c.
func (o *Objects) WriteCommit(c Commit) (string, error) {
	b := fmt.Appendf(nil, "tree %s\n", c.Tree)
	if c.Parent != "" {
		b = fmt.Appendf(b, "parent %s\n", c.Parent)
	}
	who := fmt.Sprintf("%s %d %s", c.Author, c.Time.Unix(), c.Time.Format("-0700"))
	return o.Write("commit", fmt.Appendf(b, "author %s\ncommitter %s\n\n%s\n", who, who, strings.TrimSpace(c.Message)))
}

// Patch is the unified diff from one commit to another.
func (o *Objects) Patch(from, to string) (string, error) {
	// diff-tree repeats a line that is not a commit, and no line of a patch starts like this one.
	const end = "? end"
	args := []string{"diff-tree", "--stdin", "--no-commit-id", "-r", "--patch", "--find-renames", "--no-color", "--no-ext-diff", "--no-textconv"}
	var patch strings.Builder
	err := o.ask(args, to+" "+from+"\n"+end, func(line string, rest *bufio.Reader) (err error) {
		for line += "\n"; err == nil && line != end+"\n"; line, err = rest.ReadString('\n') {
			patch.WriteString(line)
		}
		return err
	})
	return strings.TrimSuffix(patch.String(), "\n"), err
}

// release is the 39 of git 2.39, and 0 if that is not known.
var release = sync.OnceValue(func() int {
	out, _ := Git{}.Run("version")
	var major, minor int
	if _, err := fmt.Sscanf(out, "git version %d.%d", &major, &minor); err != nil {
		return 0
	}
	return (major-2)*1000 + minor
})

// SetRef points a ref at a commit.
func (o *Objects) SetRef(ref, commit string) error {
	if release() < 34 { // which does not answer each transaction as it comes
		_, err := o.Run("update-ref", ref, commit)
		return err
	}
	return o.ask([]string{"update-ref", "--stdin"}, "start\nupdate "+ref+" "+commit+"\ncommit", func(_ string, rest *bufio.Reader) error {
		_, err := rest.ReadString('\n') // "commit: ok" follows "start: ok"
		return err
	})
}
