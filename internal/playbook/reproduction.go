package playbook

import (
	"context"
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
	reproductionBytes = 64 << 10
	ReproductionTime  = 10 * time.Minute
)

// TakeFiles is NewFiles for a reproduction, whose files are text that a handoff carries.
func TakeFiles(names []string, changes []workspace.File, exists func(string) bool, secrets *screen.Redactor) (files []journal.File, trouble string) {
	taken, trouble := NewFiles(names, changes, exists, secrets, reproductionBytes)
	for _, f := range taken {
		if !utf8.Valid(f.Data) {
			return nil, f.Path + " is no text"
		}
		files = append(files, journal.File{Path: f.Path, Text: string(f.Data), Executable: f.Mode == git.Executable})
	}
	return files, trouble
}

// Broken is a file that no language can load. If a command fares as before with it, that does not run the file.
func Broken(name string) workspace.File {
	return workspace.File{Path: name, Mode: git.Executable, Data: []byte("(( broken on purpose }\n")}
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
	c, err := s.Check(ctx, step, loop.Batch{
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
