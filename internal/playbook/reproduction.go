package playbook

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"autoresearch/internal/contract"
	"autoresearch/internal/git"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/measure"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

var shebang = regexp.MustCompile(`^#!.*\b(ba|da|z)?sh\b`)

// IsShell reports whether a file is a script that the screen can read.
func IsShell(name string, data []byte) bool { return path.Ext(name) == ".sh" || shebang.Match(data) }

// Refused says why a finding's reproduction may not be run, "" if it may.
func Refused(f journal.Finding) string {
	sources := []string{f.Reproduction}
	for _, file := range f.Files {
		parts := strings.Split(strings.ToLower(file.Path), "/")
		if !filepath.IsLocal(file.Path) || path.Clean(file.Path) != file.Path || file.Path == "." || file.Path == contract.File ||
			slices.Contains(parts, ".git") || slices.Contains(parts, journal.Folder) {
			return file.Path + " is no place for a file of its own"
		}
		if IsShell(file.Path, []byte(file.Text)) {
			sources = append(sources, file.Text)
		}
	}
	for _, source := range sources {
		if refused := screen.Command(source); len(refused) > 0 {
			return refused[0].Reason
		}
	}
	return ""
}

// FilesOf returns the files that a reproduction needs.
func FilesOf(f journal.Finding) (files []workspace.File) {
	for _, file := range f.Files {
		mode := git.Regular
		if file.Executable {
			mode = git.Executable
		}
		files = append(files, workspace.File{Path: file.Path, Mode: mode, Data: []byte(file.Text)})
	}
	return files
}

// What a reproduction may take.
const (
	mostFiles        = 10
	mostBytes        = 64 << 10
	ReproductionTime = 10 * time.Minute
)

// TakeFiles returns the new files that an agent has named for a reproduction, or says what is wrong with them.
func TakeFiles(names []string, changes []workspace.File, exists func(string) bool, secrets *screen.Redactor) (files []journal.File, trouble string) {
	size := 0
	for _, name := range names {
		name = path.Clean(name)
		i := slices.IndexFunc(changes, func(f workspace.File) bool { return f.Path == name })
		switch {
		case exists(name) && i < 0, slices.ContainsFunc(files, func(f journal.File) bool { return f.Path == name }):
		case exists(name):
			return nil, name + " is the project's own, and only new files are taken."
		case i < 0 || changes[i].Mode != git.Regular && changes[i].Mode != git.Executable || !utf8.Valid(changes[i].Data):
			return nil, "There is no new file of text " + name + " that git would track."
		case secrets.Contains(changes[i].Data):
			return nil, name + " holds a secret."
		default:
			files, size = append(files, journal.File{Path: name, Text: string(changes[i].Data), Executable: changes[i].Mode == git.Executable}), size+len(changes[i].Data)
		}
	}
	if size > mostBytes || len(files) > mostFiles {
		return nil, fmt.Sprintf("At most %d files are taken, of %d KiB in all.", mostFiles, mostBytes>>10)
	}
	return files, ""
}

// Reproduced is how a reproduction went.
type Reproduced struct {
	Passed, Ran, Expected bool
	How, Output           string
}

// Ran reports whether a command came to a result of its own.
func Ran(c measure.Checked) bool {
	const cannotRun, notFound = 126, 127
	return c.Key != "setup" && !c.TimedOut && c.Exit != cannotRun && c.Exit != notFound
}

// Reproduce runs a finding's reproduction on the run's base, with its files and any more, and looks for some words in its output.
func Reproduce(ctx context.Context, s *loop.Stage, step *journal.Step, f journal.Finding, expect string, more ...workspace.File) (r Reproduced, err error) {
	version := s.Start.Base
	if files := append(FilesOf(f), more...); len(files) > 0 {
		if version, err = s.Project.With(version, files, "Add a reproduction"); err != nil {
			return r, err
		}
	}
	c, err := s.Check(ctx, step, loop.Trial{
		Bench: "bench", Version: version, Commands: []journal.Command{{Key: "reproduction", Line: f.Reproduction}}, Timeout: ReproductionTime,
	})
	output := text.Plain(c.Output)
	r = Reproduced{Passed: c.OK(), Ran: Ran(c), Expected: strings.Contains(text.Line(output), text.Line(expect)), How: c.String(), Output: text.Tail(strings.TrimSpace(output), 1000)}
	if c.Key == "setup" {
		r.How = "setup " + r.How
	}
	step.Detail = r.How
	return r, err
}
