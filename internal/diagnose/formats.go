package diagnose

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/text"
)

var (
	// Go, gcc, clang, mypy, flake8, and the short forms of rustc and ruff.
	colonLine = regexp.MustCompile(`^(vet: )?([^\s:|"][^:|"]*\.[A-Za-z][\w+]*|(?:\S*/)?[Mm]akefile):(\d+)(?::(\d+))?: (.+)$`)
	tscLine   = regexp.MustCompile(`^(\S.*?)(?:\((\d+),(\d+)\):|:(\d+):(\d+) -) error (TS\d+: .+)$`)
	// rustc and ruff put the place on the line after the message.
	arrowLine = regexp.MustCompile(`^\s*--> (.+):(\d+):(\d+)$`)
	arrowHead = regexp.MustCompile(`^((error|warning)(\[[\w-]+\])?:|[A-Z]+\d+ |[a-z]+(-[a-z]+)+:)`)
	// eslint's stylish lists a file's problems under its name.
	eslintLine = regexp.MustCompile(`^\s+(\d+):(\d+)\s+(error|warning)\s+(.+)$`)
	linkerLine = regexp.MustCompile("(undefined reference to|multiple definition of) [`'‘][^'’]+['’]|function main is undeclared in the main package")

	severity = regexp.MustCompile(`^(?:fatal )?(error|warning|note|help)(?:: |(\[[\w-]+\]): )`)
	makeDir  = regexp.MustCompile("^g?make(?:\\[\\d+\\])?: (Entering|Leaving) directory [`'](.*)'$")
)

// diagnostics finds the errors in a compiler's or a linter's output.
func (run Run) diagnostics(output string) []Problem {
	s := scanner{run: run}
	for line := range strings.Lines(output) {
		s.scan(strings.TrimRight(line, " \n"))
	}
	errors := slices.DeleteFunc(slices.Clone(s.found), func(p Problem) bool { return p.Tier == Warning })
	switch {
	case len(errors) > 0:
		return errors
	case run.Kind == "lint" && len(s.found) > 0:
		return s.found
	}
	// A failed assertion is no failure to load, and of a test run nothing else tells them apart.
	if p, found := uncaught(text.Ends(output, 4000)); found && p.File != "" && (p.Tier == Syntax || strings.Contains(output, "while loading conftest")) {
		return []Problem{p}
	}
	return nil
}

type scanner struct {
	run      Run
	found    []Problem
	heading  string // the last line that was not indented
	previous string
	dirs     []string // that make has entered
	goHeader string   // "# package" for the compiler, "# [package]" for vet
	quoting  bool
}

func (s *scanner) scan(line string) {
	if m := tscLine.FindStringSubmatch(line); m != nil {
		s.add(m[1], m[2]+m[4], m[3]+m[5], "error: "+m[6], false)
	} else if m := colonLine.FindStringSubmatch(line); m != nil {
		// golangci-lint quotes all that the compiler said as one finding, and marks only its end.
		s.quoting = s.quoting || strings.HasPrefix(m[5], ": # ")
		s.add(m[2], m[3], m[4], m[5], m[1] != "" || s.quoting)
	} else if m := arrowLine.FindStringSubmatch(line); m != nil && arrowHead.MatchString(s.previous) {
		s.add(m[1], m[2], m[3], s.previous, false)
	} else if m := eslintLine.FindStringSubmatch(line); m != nil && s.heading != "" {
		s.add(s.heading, m[1], m[2], m[3]+": "+strings.Join(strings.Fields(m[4]), " "), false)
	} else if message := linkerLine.FindString(line); message != "" {
		s.found = append(s.found, Problem{Message: message, Tier: Late, Blocks: true})
	} else if m := makeDir.FindStringSubmatch(line); m != nil {
		s.changeDir(m[1] == "Entering", m[2])
	} else if strings.HasPrefix(line, "# ") {
		s.goHeader = line
	}
	s.quoting = s.quoting && !strings.HasSuffix(line, "(typecheck)")
	if s.previous = line; line != "" && line[0] != ' ' {
		s.heading = line
	}
}

func (s *scanner) changeDir(entering bool, dir string) {
	if dir == path.Clean(s.run.Root) {
		dir = "."
	}
	if entering {
		s.dirs = append(s.dirs, dir)
	} else if len(s.dirs) > 0 {
		s.dirs = s.dirs[:len(s.dirs)-1]
	}
}

func (s *scanner) add(file, line, column, message string, echo bool) {
	level := ""
	if m := severity.FindStringSubmatch(message); m != nil {
		level, message = m[1], strings.TrimSpace(m[2]+" "+message[len(m[0]):])
	}
	if len(s.dirs) > 0 && !path.IsAbs(file) && !strings.HasPrefix(file, s.dirs[len(s.dirs)-1]+"/") {
		file = path.Join(s.dirs[len(s.dirs)-1], file)
	}
	p := Problem{File: path.Clean(file), Line: atoi(line), Column: atoi(column), Message: strings.Replace(message, " [*] ", " ", 1)}
	if !isError(p, level, s.run.Kind) {
		return
	}
	p.echo = echo || strings.HasSuffix(message, "(typecheck)")
	if level == "warning" {
		p.Tier = Warning
	} else {
		p.Tier, p.Blocks = s.classify(p)
	}
	s.found = append(s.found, p)
}

// isError tells a diagnostic from the lines around it that also begin with a place.
func isError(p Problem, level, kind string) bool {
	switch {
	case level == "note", level == "help", p.Message == "too many errors", strings.HasPrefix(p.Message, ": # "), strings.HasPrefix(p.Message, " "):
		return false
	case level != "", isGo(p.File), strings.HasPrefix(p.Message, "***"):
		return true
	}
	// With no word for its severity, it may as well be a frame of a traceback.
	return kind == "lint" || kind == "types"
}

func isGo(file string) bool { return slices.Contains([]string{".go", ".mod", ".work"}, path.Ext(file)) }
