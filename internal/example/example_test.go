package example

import (
	"archive/zip"
	"bytes"
	"errors"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"autoresearch/internal/refuse"
)

var update = flag.Bool("update", false, "write examples.zip from examples/")

// A file is what git would keep of one.
type file struct {
	content    string
	executable bool
}

// leftovers come from running an example, or looking at it.
var leftovers = []string{".autoresearch", "__pycache__", ".mypy_cache", ".DS_Store"}

// readProjects returns the files in the folders of dir.
func readProjects(t *testing.T, dir string) map[string]file {
	t.Helper()
	files := map[string]file{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		parts := strings.Split(path, "/")
		if err != nil || entry.IsDir() || len(parts) == 1 || slices.ContainsFunc(parts, func(s string) bool { return slices.Contains(leftovers, s) }) {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = file{string(content), info.Mode()&0o100 != 0}
		return err
	}))
	return files
}

// pack stores no times, so the same files give the same archive.
func pack(t *testing.T, files map[string]file) []byte {
	t.Helper()
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: path, Method: zip.Deflate}
		if header.SetMode(0o644); files[path].executable {
			header.SetMode(0o755)
		}
		entry, err := w.CreateHeader(header)
		must(t, err)
		_, err = entry.Write([]byte(files[path].content))
		must(t, err)
	}
	must(t, w.Close())
	return packed.Bytes()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheArchiveIsCurrent(t *testing.T) {
	want := readProjects(t, "../../examples")
	// Its guard runs this repository's tests, so it would not work where it was unpacked.
	maps.DeleteFunc(want, func(path string, _ file) bool { return strings.HasPrefix(path, "own-prompt/") })
	if *update {
		archive = string(pack(t, want))
		must(t, os.WriteFile("examples.zip", []byte(archive), 0o666))
	}
	shelf, err := BuiltIn()
	must(t, err)
	dir := t.TempDir()
	for _, name := range shelf.Names() {
		_, err := shelf.Unpack(name, filepath.Join(dir, name))
		must(t, err)
	}
	got := readProjects(t, dir)
	either := maps.Clone(want)
	maps.Copy(either, got)
	for path := range either {
		built, inArchive := got[path]
		if source, inFolder := want[path]; built != source || inArchive != inFolder {
			t.Errorf("examples/%s differs from what is built in; run `go generate ./internal/example`", path)
		}
	}
}

var awkward = map[string]file{
	"a/go.mod":       {content: "module a\n"},
	"a/.gitignore":   {content: "out\n"},
	"a/bin/_measure": {content: "#!/bin/sh\n", executable: true},
}

func awkwardShelf(t *testing.T) Shelf {
	t.Helper()
	packed := pack(t, awkward)
	files, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	must(t, err)
	return Shelf{files}
}

func TestModesAndDotfilesSurvive(t *testing.T) {
	dir := t.TempDir()
	names, err := awkwardShelf(t).Unpack("a", filepath.Join(dir, "a"))
	must(t, err)
	if got := readProjects(t, dir); !maps.Equal(got, awkward) || !slices.Equal(names, []string{".gitignore", "bin/_measure", "go.mod"}) {
		t.Errorf("wrote %v, and said %v", got, names)
	}
}

func TestNothingIsWrittenIfAnythingIsInTheWay(t *testing.T) {
	for name, obstruct := range map[string]func(dir string) error{
		"a file":              func(dir string) error { return os.WriteFile(dir+"/go.mod", nil, 0o666) },
		"a folder for a file": func(dir string) error { return os.Mkdir(dir+"/go.mod", 0o777) },
		"a file for a folder": func(dir string) error { return os.WriteFile(dir+"/bin", nil, 0o666) },
		"a dangling link":     func(dir string) error { return os.Symlink("nowhere", dir+"/go.mod") },
		"a link to a folder":  func(dir string) error { return os.Symlink(t.TempDir(), dir+"/bin") },
	} {
		dir := t.TempDir()
		must(t, obstruct(dir))
		_, err := awkwardShelf(t).Unpack("a", dir)
		if entries, _ := os.ReadDir(dir); !refuse.Is(err) || len(entries) != 1 {
			t.Errorf("%s: got %v, and the folder has %v", name, err, entries)
		}
	}
}

func TestOnlyANameIsAnExample(t *testing.T) {
	for _, name := range []string{"", ".", "b", "a/bin", "../a"} {
		dir := filepath.Join(t.TempDir(), "new")
		_, err := awkwardShelf(t).Unpack(name, dir)
		if _, statErr := os.Stat(dir); !refuse.Is(err) || !strings.HasSuffix(err.Error(), "one of a") || !errors.Is(statErr, fs.ErrNotExist) {
			t.Errorf("%q: got %v, and for the folder %v", name, err, statErr)
		}
	}
}
