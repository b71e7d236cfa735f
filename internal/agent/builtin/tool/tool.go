// Package tool is what the built-in agent can do. The file tools cannot leave
// its folder, even by a symbolic link, and its commands run in the sandbox.
package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"autoresearch/internal/agent"
	"autoresearch/internal/agent/model"
	"autoresearch/internal/text"
)

// A Folder is where the tools work.
type Folder struct {
	Root *os.Root
	Task agent.Task
	Left time.Duration // of the task's time; 0 for no limit
}

// A Mistake is the model's, and is told to it. Any other error is the machine's.
type Mistake struct {
	error
	Malformed bool // no tool could even be tried
}

func mistakef(format string, args ...any) error { return &Mistake{error: fmt.Errorf(format, args...)} }

// A use is one call's arguments. What it returns should be within size bytes.
type use interface {
	in(ctx context.Context, f *Folder, size int) (string, error)
}

type tool struct {
	model.Tool
	parse func(arguments string) (use, error)
}

var tools = sync.OnceValue(func() []tool {
	return []tool{
		define[listFiles]("list_files", "List files with their sizes, nearest first."),
		define[readFile]("read_file", "Read a text file."),
		define[search]("search", "Find the lines that match a regular expression."),
		define[writeFile]("write_file", "Create a file, or replace all of it."),
		define[editFile]("edit_file", "Replace a text that occurs exactly once in a file."),
		define[run]("run", "Run a command with sh. It gets no input, and whatever it starts ends with it."),
	}
})

// define makes a tool whose schema is that of T.
func define[T use](name, description string) tool {
	inferred := must(jsonschema.For[T](nil))
	inferred.AdditionalProperties = nil // not every provider knows the keyword
	schema := must(agent.NewSchema(string(must(json.Marshal(inferred)))))
	return tool{model.Tool{Name: name, Description: description, Schema: schema.JSON}, func(arguments string) (use, error) {
		var u T
		valid, err := schema.Read(arguments)
		if err == nil {
			err = json.Unmarshal(valid, &u)
		}
		return u, err
	}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err) // the types are ours
	}
	return value
}

// Offered describes the tools to a model.
func Offered(task agent.Task) (offered []model.Tool) {
	for _, t := range allowed(task) {
		offered = append(offered, t.Tool)
	}
	return offered
}

// allowed relies on the tools that only read coming first.
func allowed(task agent.Task) []tool {
	switch {
	case task.Bare:
		return nil
	case task.Reads:
		return tools()[:find("write_file")]
	}
	return tools()
}

func find(name string) int {
	return slices.IndexFunc(tools(), func(t tool) bool { return t.Name == name })
}

// Exists reports whether a tool has that name.
func Exists(name string) bool { return find(name) >= 0 }

// Use carries out a call, and returns at most about size bytes.
func (f *Folder) Use(ctx context.Context, name, arguments string, size int) (string, error) {
	i := find(name)
	if i < 0 || i >= len(allowed(f.Task)) {
		return "", &Mistake{fmt.Errorf("there is no tool %q", text.Head(name, 80)), true}
	}
	u, err := tools()[i].parse(arguments)
	if err != nil {
		return "", &Mistake{fmt.Errorf("%s cannot take %s: %w", name, text.Head(arguments, 200), err), true}
	}
	return u.in(ctx, f, size)
}

// local is a path as the Root wants it. A model that has run pwd may give an absolute one.
func (f *Folder) local(path string) (string, error) {
	name := filepath.Clean(path)
	if rel, err := filepath.Rel(f.Task.Dir, name); err == nil {
		name = rel
	}
	if !filepath.IsLocal(name) {
		return "", mistakef("%s is outside your folder; paths are relative to it", path)
	}
	return name, nil
}

// blame makes an error about a file the model's, unless the disk is at fault.
func blame(name string, err error) error {
	if err == nil || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EIO) {
		return err
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return mistakef("%s: %w", name, err)
}

// A page gathers lines up to a size.
type page struct {
	strings.Builder
	size int
	full bool
}

func (p *page) add(line string) bool {
	if p.full = p.full || p.Len()+len(line) > p.size; !p.full {
		p.WriteString(line)
	}
	return !p.full
}

func (p *page) ending(mark string) string {
	if p.full {
		return p.String() + "[cut; " + mark + "]"
	}
	return p.String()
}
