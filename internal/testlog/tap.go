package testlog

import (
	"slices"
	"strings"

	"autoresearch/internal/text"
)

// A tapReader names a subtest by its parents too, as "suite > test", since suites reuse names.
type tapReader struct {
	*Results
	inYAML   bool // a diagnostic, which may quote anything
	open     []subtest
	comments excerpt     // since the last test
	failure  *tapFailure // its diagnostic may still come
}

type subtest struct {
	name        string
	indent      int
	childFailed bool
}

type tapFailure struct {
	name, printed string
	parent        bool
	yamlIndent    int
	why           excerpt
	process       bool // node's stand-in for a file whose process failed
}

// A tapPoint is a line such as "not ok 2 - name # TODO".
type tapPoint struct {
	failed                         bool
	number, description, directive string
}

// parsePoint uses no regexp, which would take most of the time for a long log.
func parsePoint(line string) (p tapPoint, ok bool) {
	line, p.failed = strings.CutPrefix(line, "not ")
	if line, ok = strings.CutPrefix(line, "ok"); !ok || line != "" && inWord(line[0]) {
		return p, false
	}
	line = strings.TrimLeft(line, " ")
	rest := strings.TrimLeft(line, "0123456789")
	p.number, rest = line[:len(line)-len(rest)], strings.TrimPrefix(strings.TrimLeft(rest, " "), "-")
	// A description ends at a # that is not escaped, after which may come SKIP, TODO or a time.
	for i := 0; i < len(rest); i++ {
		switch rest[i] {
		case '\\':
			i++
		case '#':
			rest, p.directive = rest[:i], strings.TrimLeft(rest[i+1:], " ")
		}
	}
	p.description = strings.TrimSpace(rest)
	return p, true
}

func (t *tapReader) read(raw string) {
	line := strings.TrimSpace(raw)
	indent := len(raw) - len(strings.TrimLeft(raw, " \t"))
	switch {
	case t.inYAML && line == "..." && (t.failure == nil || indent <= t.failure.yamlIndent):
		t.inYAML = false
		t.settle()
	case t.inYAML:
		if t.failure != nil {
			t.failure.diagnose(line, indent)
		}
	case line == "---" && indent > 0:
		t.inYAML = true
		if t.failure != nil {
			t.failure.yamlIndent = indent
		}
	case strings.HasPrefix(line, "# Subtest: "):
		t.settle()
		if t.close(indent); len(t.open) < maxDepth {
			t.open = append(t.open, subtest{name: text.Head(t.relative(strings.TrimPrefix(line, "# Subtest: ")), maxWhy), indent: indent})
		}
	case strings.HasPrefix(line, "#"):
		comment := strings.TrimPrefix(line[1:], " ") + "\n"
		if t.failure != nil { // Perl and bats explain a failure so
			t.failure.why.add(comment)
		} else {
			t.comments.add(comment)
		}
	case strings.HasPrefix(line, "Bail out!"):
		t.broke("TAP", line)
	case !strings.Contains(line, "\t"): // "ok  \tpackage\t0.1s" is Go's summary
		if p, ok := parsePoint(line); ok {
			t.point(p, indent)
		}
	}
}

// close ends the subtests at this depth or deeper, and reports whether a child of theirs failed.
func (t *tapReader) close(indent int) (childFailed bool) {
	t.open = slices.DeleteFunc(t.open, func(s subtest) bool {
		childFailed = childFailed || s.indent >= indent && s.childFailed
		return s.indent >= indent
	})
	return childFailed
}

func (t *tapReader) point(p tapPoint, indent int) {
	t.settle()
	parent, printed := t.close(indent), string(t.comments)
	t.comments = nil
	if directive := strings.ToUpper(p.directive); strings.HasPrefix(directive, "SKIP") || strings.HasPrefix(directive, "TODO") {
		return
	}
	name := t.relative(p.description) // numbers shift as tests are added, so they are a last resort
	if name == "" {
		name = "test " + p.number
	}
	var parents strings.Builder
	for _, s := range t.open {
		parents.WriteString(s.name + " > ")
	}
	name = parents.String() + name
	if !p.failed {
		t.pass(name)
		return
	}
	if len(t.open) > 0 {
		t.open[len(t.open)-1].childFailed = true
	}
	t.failure = &tapFailure{name: name, printed: printed, parent: parent}
}

func (f *tapFailure) diagnose(line string, indent int) {
	if indent == f.yamlIndent {
		switch key, value, _ := strings.Cut(line, ":"); key {
		case "exitCode":
			f.process = true
		case "failureType":
			f.parent = f.parent && strings.Contains(value, "subtestsFailed")
			return
		case "duration_ms", "type":
			return
		}
	}
	f.why.add(line + "\n")
}

// settle records the last failure, now that all is known about it.
func (t *tapReader) settle() {
	switch f := t.failure; {
	case f == nil:
	case f.parent:
		t.fail(f.name, string(f.why))
		t.Parents[f.name] = true
	case f.process:
		t.broke(f.name, f.printed+string(f.why))
	default:
		t.fail(f.name, string(f.why))
	}
	t.failure = nil
}
