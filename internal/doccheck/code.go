package doccheck

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// maxFile is the size beyond which a file is taken for data, and is not searched.
const maxFile = 2 << 20

var (
	markdown = regexp.MustCompile(`(?i)\.(md|markdown)$`)
	code     = regexp.MustCompile(`\.(go|py|[cm]?[jt]sx?|rs|java|kt|scala|rb|php|cs|swift|c|h|cc|cpp|hpp|sh|lua|exs?|erl|hs|ml|jl|[rR]|zig|dart|clj|vue|svelte)$`)
	foreign  = regexp.MustCompile(`(^|/)(vendor|node_modules|third_party|testdata|fixtures|\.[^/]+)/`)
	// These tell of the past, of the law or of how agents are to behave, so the code is no measure of them.
	noDocs = regexp.MustCompile(`(?i)(^|/)(changelog[^/]*|changes|licen[cs]e|notice|code.of.conduct)\.md$|(?-i:(^|/)(AGENTS|CLAUDE|GEMINI|SKILL)\.md$|^program\.md$)`)
)

// A Checker has read a project's code once, and checks any number of versions of its docs.
type Checker struct {
	docs    journal.Docs
	hidden  func(name string) bool
	secrets *screen.Redactor
	learned int             // how many of those came from the project's files
	words   map[string]bool // each identifier and file name that the code has anywhere
	modules map[string]bool // its source files and their folders, by the names that code would use
	parts   []string
}

// New reads the code, and adds the secrets in it to those given, which keeps them out of briefs and logs too.
// Files that are hidden are only searched for secrets.
func New(tree *workspace.Tree, docs journal.Docs, hidden func(name string) bool, secrets *screen.Redactor) (*Checker, error) {
	c := &Checker{docs: docs, hidden: hidden, secrets: secrets, words: map[string]bool{}, modules: map[string]bool{}}
	sizes := map[string]int{}
	for _, name := range tree.Names {
		if markdown.MatchString(name) {
			continue
		}
		source, err := read(tree, name)
		if err != nil {
			return nil, err
		}
		own := !foreign.MatchString(name) && !contract.IsTest(name)
		if own || hidden(name) { // a test's password is none
			c.learnSecrets(source)
		}
		if hidden(name) {
			continue
		}
		if addWords(c.words, name+" "+source); !own || !code.MatchString(name) {
			continue
		}
		if c.modules[stem(path.Base(name))], c.modules[path.Base(path.Dir(name))] = true, true; c.covers(name) {
			sizes[name] = len(source)
		}
	}
	c.parts = parts(sizes)
	return c, nil
}

// IsPage reports whether a file is documentation: Markdown at the top or in the folder of the docs, or a README anywhere.
func (c *Checker) IsPage(name string) bool { return IsPage(c.docs.Dir, name) && !c.hidden(name) }

// IsPage is the method of that name, for a project with nothing hidden whose docs are in dir.
func IsPage(dir, name string) bool {
	rest, inDocs := strings.CutPrefix(name, dir+"/")
	return markdown.MatchString(name) && !foreign.MatchString(rest) && !noDocs.MatchString(rest) &&
		(inDocs || path.Dir(name) == "." || isReadme(name) && !contract.IsTest(name))
}

func isReadme(name string) bool { return strings.EqualFold(stem(path.Base(name)), "readme") }

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// read returns "" for what is no text: a binary, a huge file, a link that leads nowhere.
func read(tree *workspace.Tree, name string) (string, error) {
	f, err := tree.Read(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, text.ErrTooLarge) {
		return "", nil
	}
	source, _ := Text(f.Data)
	return source, err
}

// Text returns a file as an editor shows it, unless it is binary or too large.
func Text(data []byte) (source string, ok bool) {
	if len(data) > maxFile {
		return "", false
	}
	if source = text.Decode(data); strings.ContainsRune(source, 0) {
		return "", false
	}
	return source, true
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// addWords adds each identifier, and each run of them that might be a file's name.
func addWords(words map[string]bool, source string) {
	const longest = 100
	add := func(word string) {
		if len(word) <= longest && !words[word] {
			words[strings.Clone(word)] = true
		}
	}
	for run := range strings.FieldsFuncSeq(source, func(r rune) bool { return !inWord(r) && r != '.' && r != '-' }) {
		if run = strings.TrimRight(run, "."); !words[run] {
			for word := range strings.FieldsFuncSeq(run, func(r rune) bool { return !inWord(r) }) {
				add(word)
			}
			add(run)
		}
	}
}

// endings maps each way to end the path of a file or a folder, such as b/c for a/b/c, to the shortest that ends so.
func endings(names []string) map[string]string {
	all := map[string]string{}
	for _, name := range names {
		for at := name; at != "." && all[at] != at; at = path.Dir(at) {
			for rest, more := at, true; more; _, rest, more = strings.Cut(rest, "/") {
				if had := all[rest]; had == "" || len(at) < len(had) {
					all[rest] = at
				}
			}
		}
	}
	return all
}

// covers reports whether a source file is among those to be described.
func (c *Checker) covers(name string) bool {
	if len(c.docs.Code) > 0 {
		return contract.Globs(c.docs.Code).Match(name)
	}
	top, _, _ := strings.Cut(name, "/")
	return c.docs.Mode != Check && !slices.Contains([]string{c.docs.Dir, "example", "examples", "_examples"}, top)
}
