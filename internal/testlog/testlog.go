// Package testlog reads what became of each test from `go test -json`, TAP,
// JUnit XML, `cargo test` or `jest --json`.
package testlog

import (
	"bufio"
	"errors"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"

	"autoresearch/internal/text"
)

const (
	maxLine     = 64 << 10 // the longest line that can report a test; longer ones are a test's own output
	maxWhy      = 1000     // bytes of a message
	maxMessages = 2000     // messages kept in Why, and in Broken
	maxReport   = 64 << 20 // bytes of a report in JUnit XML or from jest
	maxNames    = 16 << 20 // bytes of all the tests' names
	maxIndent   = 256      // bytes of a line within which a report must begin
	maxDepth    = 100      // of subtests, and of elements
)

// Results count by name, since several tests may share one.
type Results struct {
	// Root is the folder that the tests ran in. Set before Read, it is stripped from names and messages.
	Root string

	Passed, Failed map[string]int
	Why            map[string]string // the start of a failed test's message or output
	Parents        map[string]bool   // those in Failed that only pass on a subtest's failure

	// Broken is what kept tests from running, each as "NAME: message" for a package or a file.
	Broken []string

	names int // their bytes so far
}

// Two kinds of message in Broken have a fixed start.
const (
	BuildFailed = "build failed" // the compiler's output follows
	StoppedIn   = "stopped in "  // then the test that took its process down, and a colon
)

const unreadable = "its report cannot be read: "

// New returns empty Results.
func New() *Results {
	return &Results{Passed: map[string]int{}, Failed: map[string]int{}, Why: map[string]string{}, Parents: map[string]bool{}}
}

func (r *Results) pass(name string) {
	if r.admit(name) {
		r.Passed[name]++
	}
}

func (r *Results) fail(name, why string) {
	if r.admit(name) {
		r.Failed[name]++
		r.explain(name, why)
	}
}

// admit reports whether there is room for a test. One that has a result always has, so a flood hides no failure.
func (r *Results) admit(name string) bool {
	if r.Passed[name]+r.Failed[name] > 0 {
		return true
	}
	full := r.names > maxNames
	if r.names += len(name); r.names > maxNames && !full {
		r.broke("tests", text.TooLarge("the list of their names", maxNames).Error())
	}
	return r.names <= maxNames
}

func (r *Results) explain(name, why string) {
	if why = r.message(why); why != "" && r.Why[name] == "" && len(r.Why) < maxMessages {
		r.Why[name] = why
	}
}

func (r *Results) broke(name, why string) {
	if len(r.Broken) < maxMessages {
		r.Broken = append(r.Broken, name+": "+r.message(why))
	}
}

func (r *Results) message(s string) string {
	return strings.Clone(text.Head(strings.TrimSpace(r.relative(text.Plain(s))), maxWhy))
}

func (r *Results) relative(s string) string { return Relative(r.Root, s) }

// Relative strips the folder root from the paths and file URLs in s.
func Relative(root, s string) string {
	if root = strings.TrimRight(root, "/"); root == "" {
		return s
	}
	if strings.Contains(s, "file://") {
		s = strings.ReplaceAll(s, "file://"+(&url.URL{Path: root}).EscapedPath()+"/", "")
	}
	if !strings.Contains(s, root) {
		return s
	}
	var b strings.Builder
	inPath := false // the same letters may also stand in the middle of another path
	for part := range strings.SplitAfterSeq(s, root+"/") {
		before, found := strings.CutSuffix(part, root+"/")
		if before != "" {
			last := before[len(before)-1]
			inPath = inWord(last) || last == '.' || last == '/' || last == '-'
		}
		if found && !inPath {
			part = before
		}
		b.WriteString(part)
		inPath = true
	}
	return b.String()
}

func inWord(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}

// An excerpt is the start of some output. It has room for the paths that will be shortened.
type excerpt []byte

func (e *excerpt) add(s string) { *e = append(*e, s[:min(len(s), 2*maxWhy-len(*e))]...) }

// Baseline is the tests that count from now on: those whose name never failed.
func (r *Results) Baseline() map[string]int {
	passed := maps.Clone(r.Passed)
	maps.DeleteFunc(passed, func(name string, _ int) bool { return r.Failed[name] > 0 })
	return passed
}

// Regressions describes each test of the baseline that has failed, been skipped or gone.
// One failure is enough, so a pass that the code under test prints itself hides nothing.
func (r *Results) Regressions(baseline map[string]int) []string {
	var found []string
	for _, name := range slices.Sorted(maps.Keys(baseline)) {
		if r.Failed[name] > 0 {
			found = append(found, name+" failed")
		} else if r.Passed[name] < baseline[name] {
			found = append(found, name+" did not run")
		}
	}
	return found
}

// Read takes in a command's output or a report file, in any of the formats, to its end.
func (r *Results) Read(input io.Reader) {
	lines := bufio.NewReaderSize(text.Reader(input), maxLine)
	golang, tap, cargo := newGoReader(r), tapReader{Results: r}, cargoReader{Results: r}
	defer tap.settle()
	defer cargo.end()
	for {
		quoting := tap.inYAML || cargo.quoted != ""
		if !quoting && startsJUnit(lines) {
			r.readJUnit(lines)
			continue
		}
		raw, err := lines.ReadSlice('\n')
		if jestStart.Match(raw) && !quoting {
			r.readJest(raw, err, lines)
			continue
		}
		for errors.Is(err, bufio.ErrBufferFull) {
			raw = nil
			_, err = lines.ReadSlice('\n')
		}
		line := strings.TrimRight(text.StripEscapes(strings.ToValidUTF8(string(raw), "\uFFFD")), " \t\r\n")
		switch {
		case !quoting && golang.read(line):
		case !tap.inYAML && cargo.read(line):
		default:
			tap.read(line)
		}
		if err != nil {
			return
		}
	}
}
