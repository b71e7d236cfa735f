package git

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// The modes of a tree's entries.
const (
	Regular    = "100644"
	Executable = "100755"
	Symlink    = "120000"
	Folder     = "40000"
)

// An Entry is what a tree holds under a name. The zero Entry is nothing.
type Entry struct{ Mode, ID string }

// A Difference is a file that two trees disagree on.
type Difference struct {
	Path     string
	Old, New Entry
}

// reserved matches the names that some file system takes for .git: macOS passes over formatting characters, and Windows over more.
var reserved = regexp.MustCompile(`(?i)(^|[/\\])(\p{Cf}*\.\p{Cf}*g\p{Cf}*i\p{Cf}*t\p{Cf}*|git~1)[. ]*($|[/\\:])`)

// Reserved reports whether git refuses to add a path, or to check out a commit that has it.
func Reserved(path string) bool { return reserved.MatchString(path) }

// readTree takes "" for the empty tree, as do all the methods here.
func (o *Objects) readTree(id string) (map[string]Entry, error) {
	entries := map[string]Entry{}
	if id == "" {
		return entries, nil
	}
	data, err := o.Read(id)
	for size := len(id) / 2; err == nil && len(data) > 0; {
		head, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, _ := strings.Cut(string(head), " ")
		if len(rest) < size {
			return nil, fmt.Errorf("git tree %s is damaged", id)
		}
		entries[name] = Entry{Mode: strings.TrimLeft(mode, "0"), ID: hex.EncodeToString(rest[:size])}
		data = rest[size:]
	}
	return entries, err
}

func (o *Objects) writeTree(entries map[string]Entry) (string, error) {
	keys := make([]string, 0, len(entries))
	for name, e := range entries {
		if e.Mode == Folder { // git sorts a folder as if its name ended in a slash
			name += "/"
		}
		keys = append(keys, name)
	}
	slices.Sort(keys)
	var data []byte
	for _, key := range keys {
		name := strings.TrimSuffix(key, "/")
		var err error
		if data, err = hex.AppendDecode(append(data, entries[name].Mode+" "+name+"\x00"...), []byte(entries[name].ID)); err != nil {
			return "", err
		}
	}
	return o.Write("tree", data)
}

// Lookup returns the entry at each path of a tree.
func (o *Objects) Lookup(tree string, paths []string) (map[string]Entry, error) {
	folders := map[string]map[string]Entry{}
	var find func(name string) (Entry, error)
	find = func(name string) (Entry, error) {
		if name == "." {
			return Entry{Mode: Folder, ID: tree}, nil
		}
		dir := path.Dir(name)
		if folders[dir] == nil {
			parent, err := find(dir)
			if err != nil {
				return Entry{}, err
			}
			if folders[dir], err = o.readTree(parent.subtree()); err != nil {
				return Entry{}, err
			}
		}
		return folders[dir][path.Base(name)], nil
	}
	found := map[string]Entry{}
	for _, name := range paths {
		e, err := find(name)
		if err != nil {
			return nil, err
		}
		found[name] = e.file()
	}
	return found, nil
}

func (e Entry) subtree() string {
	if e.Mode == Folder {
		return e.ID
	}
	return ""
}

func (e Entry) file() Entry {
	if e.Mode == Folder {
		return Entry{}
	}
	return e
}

// Edit returns tree with the file at each path replaced, or removed for a zero
// Entry. It reads and writes only the folders on those paths.
func (o *Objects) Edit(tree string, edits map[string]Entry) (string, error) {
	id, err := o.edit(tree, edits)
	if err == nil && id == "" {
		return o.writeTree(nil)
	}
	return id, err
}

func (o *Objects) edit(tree string, edits map[string]Entry) (string, error) {
	entries, err := o.readTree(tree)
	if err != nil {
		return "", err
	}
	below := map[string]map[string]Entry{}
	for name, e := range edits {
		if dir, rest, nested := strings.Cut(name, "/"); nested {
			if below[dir] == nil {
				below[dir] = map[string]Entry{}
			}
			below[dir][rest] = e
		} else if e.ID != "" {
			entries[name] = e
		} else if entries[name].Mode != Folder {
			delete(entries, name)
		}
	}
	for dir, edits := range below {
		id, err := o.edit(entries[dir].subtree(), edits)
		if err != nil {
			return "", err
		}
		if id != "" {
			entries[dir] = Entry{Mode: Folder, ID: id}
		} else if entries[dir].Mode == Folder {
			delete(entries, dir)
		}
	}
	if len(entries) == 0 {
		return "", nil
	}
	return o.writeTree(entries)
}

// Diff lists the files that differ between two trees, in the order of their names.
func (o *Objects) Diff(from, to string) ([]Difference, error) {
	return o.diff(nil, "", from, to)
}

func (o *Objects) diff(found []Difference, prefix, from, to string) ([]Difference, error) {
	if from == to {
		return found, nil
	}
	before, err := o.readTree(from)
	if err != nil {
		return nil, err
	}
	after, err := o.readTree(to)
	if err != nil {
		return nil, err
	}
	names := maps.Clone(before)
	maps.Copy(names, after)
	maps.DeleteFunc(names, func(name string, _ Entry) bool { return before[name] == after[name] })
	for _, name := range slices.Sorted(maps.Keys(names)) {
		a, b := before[name], after[name]
		if a.file() != b.file() {
			found = append(found, Difference{Path: prefix + name, Old: a.file(), New: b.file()})
		}
		if found, err = o.diff(found, prefix+name+"/", a.subtree(), b.subtree()); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// Export writes to another database what the tree to has and the tree from, which is already there, lacks.
func (o *Objects) Export(dst *Objects, from, to string) error {
	if from == to {
		return nil
	}
	before, err := o.readTree(from)
	if err != nil {
		return err
	}
	after, err := o.readTree(to)
	if err != nil {
		return err
	}
	for name, e := range after {
		switch {
		case e.Mode == Folder:
			err = o.Export(dst, before[name].subtree(), e.ID)
		case e.ID != before[name].ID:
			var data []byte
			if data, err = o.Read(e.ID); err == nil {
				_, err = dst.Write("blob", data)
			}
		}
		if err != nil {
			return err
		}
	}
	_, err = dst.writeTree(after)
	return err
}
