package contract

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// A Command is one of the contract's shell commands, under the key that gives it.
type Command struct{ Key, Line string }

// Commands lists all that a run may execute.
func (c *Contract) Commands() []Command {
	var all []Command
	add := func(key string, lines ...string) {
		for _, line := range lines {
			if line != "" {
				all = append(all, Command{key, line})
			}
		}
	}
	add("setup", c.Setup...)
	add("verify", c.Verify)
	add("guard", c.Guards...)
	add("tests", c.Tests)
	add("holdout", c.Holdout.Command)
	add("final", c.Final.Command)
	if c.Play != nil {
		for _, command := range c.Play.Commands {
			add(command.Key, command.Line)
		}
	}
	add("agent", c.Agent.Command)
	for _, member := range c.Members {
		add("agent", member.Command)
	}
	add("producer", c.Suite.Producer.Command)
	add("judge", c.Suite.Judge.Command)
	add("hooks.before", c.Hooks.Before)
	add("hooks.after", c.Hooks.After)
	add("hooks.done", c.Hooks.Done)
	return all
}

// Scripts maps each script that a command names to a hash of its content, for
// the project in dir. In-scope files are there to be changed, so they do not count.
func (c *Contract) Scripts(dir string) map[string]string {
	scripts := map[string]string{}
	for _, command := range c.Commands() {
		for _, name := range command.Scripts(dir) {
			if !c.InScope(name) || c.Play != nil && !c.Play.OnLoop {
				scripts[name] = hashFile(resolve(dir, name))
			}
		}
	}
	return scripts
}

// MeasuringScripts lists the scripts that decide a candidate's fate: not the agent's, nor the hooks'.
func (c *Contract) MeasuringScripts(dir string) []string {
	var scripts []string
	for _, command := range c.Commands() {
		if command.Key != "agent" && !strings.HasPrefix(command.Key, "hooks.") {
			scripts = append(scripts, command.Scripts(dir)...)
		}
	}
	slices.Sort(scripts)
	return slices.Compact(scripts)
}

var (
	scriptEndings = []string{".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".lua", ".r", ".jl", ".go", ".awk", ".mk"}
	interpreters  = []string{"sh", "bash", "zsh", "dash", "python", "python3", "node", "ruby", "perl", "source", "."}
	// readers take a file of code as data.
	readers = []string{"grep", "rg", "wc", "head", "tail", "sed", "diff", "cmp", "test", "[", "ls", "du", "stat", "gzip", "echo"}
	// recipes are the files whose commands a task runner executes without naming them.
	recipes = map[string][]string{
		"make": {"GNUmakefile", "makefile", "Makefile"}, "just": {"justfile", "Justfile"},
		"npm": {"package.json"}, "pnpm": {"package.json"}, "yarn": {"package.json"},
	}
)

// Scripts lists the files of code that the command names, as opposed to its data.
func (c Command) Scripts(dir string) []string {
	var scripts []string
	for _, words := range calls(c.Line) {
		program := filepath.Base(words[0])
		if slices.Contains(readers, program) {
			continue
		}
		named := slices.Clone(recipes[program])
		for i, word := range words {
			if i == 0 && strings.Contains(word, "/") || i == 1 && slices.Contains(interpreters, program) ||
				IsScript(word) || strings.HasPrefix(start(resolve(dir, word)), "#!") {
				named = append(named, filepath.Clean(word))
			}
		}
		for _, name := range named {
			if isText(resolve(dir, name)) && !slices.Contains(scripts, name) {
				scripts = append(scripts, name)
			}
		}
	}
	return scripts
}

// Words lists what a command names, each as a clean path.
func Words(line string) []string {
	words := slices.Concat(calls(line)...)
	for i, word := range words {
		words[i] = filepath.Clean(word)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// Missing names a program that the command runs and that this machine lacks, "" if it is not sure of any.
func Missing(line string) string {
	if strings.Contains(line, "PATH") || strings.Contains(line, "()") || strings.Contains(line, "activate") {
		return ""
	}
	for _, words := range calls(line) {
		if _, err := exec.LookPath(words[0]); err != nil && plainName.MatchString(words[0]) && strings.Contains(line, words[0]) && !interp.IsBuiltin(words[0]) {
			return words[0]
		}
	}
	return ""
}

var plainName = regexp.MustCompile(`^\w[\w.-]*$`)

// IsScript goes by a file's name alone.
func IsScript(name string) bool {
	return slices.Contains(scriptEndings, strings.ToLower(filepath.Ext(name)))
}

// calls returns the words of each simple command in line, also of those in `sh -c '…'`.
// After `cd DIR`, a word is listed both as it stands and inside DIR.
func calls(line string) [][]string {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil // sh has the last word on syntax, and the baseline will show its verdict
	}
	config := &expand.Config{
		Env:       expand.ListEnviron(append(os.Environ(), "PWD=.")...),
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", errors.ErrUnsupported },
	}
	var all [][]string
	folder := ""
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			continue
		}
		var words, moved []string
		for i, arg := range call.Args {
			word, _ := expand.Literal(config, arg) // a word that only running can tell names no script
			if i > 0 && words[i-1] == "-c" {
				all = append(all, calls(word)...)
			}
			words, moved = append(words, word), append(moved, resolve(folder, word))
		}
		all = append(all, words, moved)
		if words[0] == "cd" && len(words) == 2 && len(moved[1]) <= maxPath {
			folder = moved[1]
		}
	}
	return all
}

func resolve(dir, name string) string {
	if dir == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// isText tells a script from a program that was built, which changes with every build.
func isText(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && !strings.ContainsRune(start(path), 0)
}

// start is the beginning of a regular file, "" for anything else.
func start(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, 512))
	return string(data)
}

func hashFile(path string) string {
	f, err := os.Open(path)
	if err != nil {
		return "unreadable"
	}
	defer f.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, f); err != nil {
		return "unreadable"
	}
	return hex.EncodeToString(hash.Sum(nil))
}
