package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/goccy/go-yaml"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"autoresearch/internal/cli/clitest"
	"autoresearch/internal/contract"
)

const checkout = "../.."

// elsewhere has what cannot run in a script as it is printed: a file that runs it, and the words there that do.
var elsewhere = map[string][2]string{
	"go test ./...": {".ci/run", "\ngo test ./...\n"},
	"go run ./cmd/autoresearch run examples/compress --yes": {"examples/examples_test.go", `run(&status, "run", "--yes")`},
	"autoresearch run demo":                                 {".ci/release", ` run "$way" --yes`},
	"git clone REPOSITORY autoresearch":                     {".ci/release", "\ngit clone "},
	"go install ./cmd/autoresearch":                         {".ci/release", " install -buildvcs=true ./cmd/autoresearch\n"},
	"go -C autoresearch install ./cmd/autoresearch":         {".ci/release", " install -buildvcs=true ./cmd/autoresearch\n"},
	"# nightly.sh": {"internal/cli/testdata/nightly.txtar", "'/^# nightly.sh/,/^exit /p' $DOCS/nightly.md"},
}

// TestManualsCommandsAreRun holds each command of a shell block against testdata/manual_*.txtar, which must run it word for word.
func TestManualsCommandsAreRun(t *testing.T) {
	scripts := readAll(t, "cmd/autoresearch/testdata/manual_*.txtar")
	for _, block := range code(t, "sh", "bash", "shell", "console") {
		if name, _, _ := strings.Cut(block.text, ":"); ranElsewhere(t, name) { // a whole script, which begins with its name
			continue
		}
		for _, c := range commands(t, block) {
			switch {
			case c.words[0] == "cd", c.words[0] == "export", ranElsewhere(t, c.line): // a script has folders and servers of its own
			case strings.HasPrefix(strings.Join(c.words, " "), "go test "):
				checkGoTest(t, block.page, c.words[2:])
			case !c.pattern().MatchString(scripts):
				t.Errorf("%s: no script runs this; add it to one of testdata/manual_*.txtar, and check what it prints:\nexec %s", block.page, c.scripted())
			}
		}
	}
}

func ranElsewhere(t *testing.T, line string) bool {
	where, ok := elsewhere[line]
	if ok && !strings.Contains(readAll(t, where[0]), where[1]) {
		t.Errorf("%s no longer runs %s", where[0], line)
	}
	return ok
}

// checkGoTest is for measurements, which take too long: what they name must be there.
func checkGoTest(t *testing.T, page string, args []string) {
	source := ""
	for _, arg := range args {
		if strings.HasPrefix(arg, "./") {
			source += readAll(t, arg+"/*_test.go")
		}
	}
	for i, arg := range args {
		name, value, joined := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if !strings.HasPrefix(arg, "-") || slices.Contains([]string{"args", "race", "tags", "p"}, name) {
			continue
		}
		if flag.Lookup("test."+name) == nil && !regexp.MustCompile(`flag\.\w+\((&[\w.]+, )?"`+name+`"`).MatchString(source) {
			t.Errorf("%s: go test %q has no flag %s", page, args, arg)
		}
		kind := map[string]string{"run": "Test", "bench": "Benchmark", "fuzz": "Fuzz"}[name]
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		if kind == "" || value == "^$" {
			continue
		}
		funcs := regexp.MustCompile(`(?m)^func (`+kind+`\w*)\(`).FindAllStringSubmatch(source, -1)
		patterns := []string{strings.Split(value, "/")[0]}
		if !strings.Contains(value, "(") {
			patterns = strings.Split(patterns[0], "|")
		}
		for _, pattern := range patterns {
			if !slices.ContainsFunc(funcs, func(f []string) bool { return regexp.MustCompile(pattern).MatchString(f[1]) }) {
				t.Errorf("%s: in go test %q, %s matches nothing", page, args, pattern)
			}
		}
	}
}

// TestManualNamesRealCommandsAndFlags reads each span that begins with the program's name, or with a command's and has a flag.
func TestManualNamesRealCommandsAndFlags(t *testing.T) {
	helps := map[string]string{}
	help := func(command string) string {
		if helps[command] == "" {
			out, _ := exec.Command("autoresearch", strings.Fields(command+" --help")...).CombinedOutput() // the caller reads what it says
			helps[command] = string(out)
		}
		return helps[command]
	}
	span, flags := regexp.MustCompile(`^(autoresearch )?([a-z]*)`), regexp.MustCompile(`[ \[](--[a-z-]+|-[A-Za-z])\b`)
	for _, s := range code(t, inline) {
		found := span.FindStringSubmatch(s.text)
		named, command := found[1] != "", found[2]
		known := command != "" && strings.Contains(help(""), "\n  "+command+" ")
		if named && command != "" && !known {
			t.Errorf("%s: `%s` names no command", s.page, s.text)
		}
		if named && command == "" && !strings.HasPrefix(s.text, "autoresearch -") { // a goal in words takes the flags of auto, and its modes
			continue
		}
		for _, f := range flags.FindAllStringSubmatch(s.text, -1) {
			if (known || named) && !regexp.MustCompile(` `+f[1]+`[ ,\n\[]`).MatchString(help(command)) {
				t.Errorf("%s: `%s`: the command has no flag %s", s.page, s.text, f[1])
			}
		}
	}
}

func TestManualsContractsParse(t *testing.T) {
	for _, block := range code(t, "yaml") {
		var keys map[string]any
		if err := yaml.Unmarshal([]byte(block.text), &keys); err != nil {
			t.Errorf("%s: %v", block.page, err)
		}
		if keys["goal"] == nil { // a part of one
			rest := map[string]any{"goal": "g", "metric": map[string]string{"direction": "minimize"}, "verify": "v", "scope": "s"}
			maps.DeleteFunc(rest, func(key string, _ any) bool { return keys[key] != nil })
			more, _ := yaml.Marshal(rest) // of literals
			block.text += string(more)
		}
		if _, err := contract.Parse(block.text); err != nil && keys["jobs"] == nil { // or it is a workflow
			t.Errorf("%s: %v", block.page, err)
		}
	}
}

// shop puts testdata/manual in place and commits its project. It starts the web, and a model that every provider's key leads to.
// $CHECKOUT is this repository.
func shop(t *testing.T, ts *testscript.TestScript) {
	ts.Setenv("PATH", strings.Join(slices.DeleteFunc(filepath.SplitList(ts.Getenv("PATH")), func(dir string) bool { // one would be the default agent
		return slices.ContainsFunc(contract.Programs, func(name string) bool { _, err := os.Stat(filepath.Join(dir, name)); return err == nil })
	}), ":"))
	top, err := filepath.Abs(checkout)
	ts.Check(cmp.Or(err, os.CopyFS(ts.Getenv("WORK"), os.DirFS("testdata/manual"))))
	ts.Setenv("CHECKOUT", top)
	clitest.Commit(ts, false, nil)
	web(ts, false, nil)
	roles(t, ts, []string{"../roles.yaml"})
	model := ts.Getenv("ANTHROPIC_BASE_URL")
	ts.Setenv("OPENAI_BASE_URL", model+"/v1")
	ts.Setenv("GOOGLE_GEMINI_BASE_URL", model)
	for _, key := range []string{"OPENAI_API_KEY", "GEMINI_API_KEY"} {
		ts.Setenv(key, ts.Getenv("ANTHROPIC_API_KEY"))
	}
	ts.Check(os.WriteFile(ts.MkAbs("../home/.codex/config.toml"), []byte(os.Expand(ts.ReadFile("../home/.codex/config.toml"), ts.Getenv)), 0o666))
}

// visit ARG... starts the program, and prints the page at the address that it gives.
func visit(ts *testscript.TestScript, _ bool, args []string) {
	_, cmd := clitest.Program(ts, args...)
	out, err := cmd.StdoutPipe()
	ts.Check(cmp.Or(err, cmd.Start()))
	var address string
	_, err = fmt.Fscan(out, &address)
	ts.Check(err)
	jar, _ := cookiejar.New(nil) // it has no way to fail
	page, err := (&http.Client{Jar: jar}).Get(address)
	ts.Check(err)
	_, err = io.Copy(ts.Stdout(), page.Body)
	ts.Check(cmp.Or(err, page.Body.Close(), cmd.Process.Signal(os.Interrupt), cmd.Wait()))
}

// fill A|B|C ARG... runs the program on a terminal so plain that its forms are read line by line, and types those lines.
func fill(ts *testscript.TestScript, _ bool, args []string) {
	_, cmd := clitest.Program(ts, args[1:]...)
	cmd.Env = append(cmd.Env, "TERM=dumb")
	terminal, err := pty.Start(cmd)
	ts.Check(err)
	defer terminal.Close()
	_, err = fmt.Fprintln(terminal, strings.ReplaceAll(args[0], "|", "\n"))
	_, _ = io.Copy(ts.Stdout(), terminal) // a terminal ends with an error
	ts.Check(cmp.Or(err, cmd.Wait()))
}

// A piece is a block or a span of code.
type piece struct{ page, text string }

const inline = "a span"

// code returns the manual's pieces in some languages.
func code(t *testing.T, languages ...string) (pieces []piece) {
	pages, _ := filepath.Glob(checkout + "/docs/*.md")
	for _, page := range append(pages, checkout+"/README.md", checkout+"/examples/README.md") {
		page = strings.TrimPrefix(page, checkout+"/")
		source := []byte(readAll(t, page))
		_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
			if block, ok := n.(*ast.FencedCodeBlock); ok && entering && slices.Contains(languages, string(block.Language(source))) {
				pieces = append(pieces, piece{page, string(block.Lines().Value(source))})
			} else if words, ok := n.(*ast.Text); ok && entering && n.Parent().Kind() == ast.KindCodeSpan && slices.Contains(languages, inline) {
				pieces = append(pieces, piece{page, string(words.Value(source))})
			}
			return ast.WalkContinue, nil
		})
	}
	if pieces == nil {
		t.Fatal("the manual has no code in", languages)
	}
	return pieces
}

// readAll joins the files of the checkout that match.
func readAll(t *testing.T, glob string) (all string) {
	files, _ := filepath.Glob(filepath.Join(checkout, glob))
	if files == nil {
		t.Errorf("there is no %s", glob)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		all += string(data)
	}
	return all
}

// A command is a line of a shell block, or one side of its &&.
type command struct {
	line  string
	words []string // sh -c LINE, if it needs a shell
}

func commands(t *testing.T, block piece) (all []command) {
	file, err := syntax.NewParser().Parse(strings.NewReader(block.text), block.page)
	if err != nil {
		t.Fatal(err)
	}
	syntax.Walk(file, func(n syntax.Node) bool {
		s, ok := n.(*syntax.Stmt)
		if !ok {
			return true
		}
		c := command{line: block.text[s.Pos().Offset():s.End().Offset()]}
		if both, ok := s.Cmd.(*syntax.BinaryCmd); ok && both.Op == syntax.AndStmt {
			return true
		}
		if call, ok := s.Cmd.(*syntax.CallExpr); ok && s.Redirs == nil {
			c.words, _ = expand.Fields(nil, call.Args...) // none, if it runs another command
			if len(c.words) > 0 && c.words[0] != "go" && (call.Assigns != nil || strings.Contains(c.line, "$")) {
				c.words = nil
			}
		} else if _, ok := s.Cmd.(*syntax.DeclClause); ok {
			c.words = strings.Fields(c.line)
		}
		if len(c.words) == 0 {
			c.words = []string{"sh", "-c", c.line}
		}
		all = append(all, c)
		return false
	})
	return all
}

// scripted spells the command as a script does.
func (c command) scripted() string {
	words := slices.Clone(c.words)
	for i, word := range words {
		if strings.ContainsAny(word, " '#$") {
			words[i] = "'" + strings.ReplaceAll(word, "'", "''") + "'"
		}
	}
	return strings.Join(words, " ")
}

// pattern matches a line that runs the command: for its exit code, on a terminal, or for its page.
func (c command) pattern() *regexp.Regexp {
	ways := `(exec|exits \d+) ` + regexp.QuoteMeta(c.scripted())
	if args, ours := strings.CutPrefix(c.scripted(), "autoresearch "); ours {
		ways += `|(visit|(answer|fill) ('[^']*'|\S+)) ` + regexp.QuoteMeta(args)
	}
	return regexp.MustCompile(`(?m)^(` + ways + `)$`)
}
