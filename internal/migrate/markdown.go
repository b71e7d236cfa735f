package migrate

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	source "github.com/yuin/goldmark/text"

	"autoresearch/internal/contract"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// maxDocument is in bytes. It leaves room for the record of attempts that other tools keep in the same file.
const maxDocument = 2 << 20

// A document is a Markdown file, cut at its headings.
type document struct {
	source   string
	sections []section
}

// A section runs to the next heading of its level or above.
type section struct {
	title      string
	level      int
	start, end int // in the source, with the heading
	body       string
	blocks     []ast.Node
}

// blocks parses no links or emphasis: they are not needed, and their time grows with the square of a paragraph.
var blocks = parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))

// readDocument returns what it can make of a file also if that is not UTF-8.
func readDocument(dir, name string) (document, error) {
	s, err := text.ReadFile(filepath.Join(dir, name), maxDocument)
	if err != nil {
		return document{}, refuse.Errorf("%w", err)
	}
	return parseDocument(s), contract.CheckText(name, s)
}

func parseDocument(s string) document {
	s = strings.ReplaceAll(s, "\u00a0", " ")
	d := document{source: s}
	var open []int // the sections that have not ended, outermost first
	for n := blocks.Parse(source.NewReader([]byte(s))).FirstChild(); n != nil; n = n.NextSibling() {
		h, ok := n.(*ast.Heading)
		if !ok || h.Lines().Len() == 0 {
			for _, i := range open {
				d.sections[i].blocks = append(d.sections[i].blocks, n)
			}
			continue
		}
		start := strings.LastIndexByte(s[:h.Lines().At(0).Start], '\n') + 1
		for ; len(open) > 0 && d.sections[open[len(open)-1]].level >= h.Level; open = open[:len(open)-1] {
			d.sections[open[len(open)-1]].end = start
		}
		open = append(open, len(d.sections))
		d.sections = append(d.sections, section{title: d.lines(h), level: h.Level, start: start, end: len(s)})
	}
	for i, sec := range d.sections {
		_, body, _ := strings.Cut(s[sec.start:sec.end], "\n")
		d.sections[i].body = strings.TrimSpace(body)
	}
	return d
}

// lines is the source of a block and of those within it, with fenced code as a code span.
func (d document) lines(n ast.Node) string {
	var parts []string
	for _, line := range n.Lines().Sliced(0, n.Lines().Len()) {
		parts = append(parts, strings.TrimSpace(d.source[line.Start:line.Stop]))
	}
	if n.Kind() == ast.KindFencedCodeBlock {
		return "`" + strings.Join(parts, "\n") + "`"
	}
	for child := n.FirstChild(); child != nil && child.Type() == ast.TypeBlock; child = child.NextSibling() {
		parts = append(parts, d.lines(child))
	}
	if n.Kind() == ast.KindList {
		return strings.Join(parts, ", ")
	}
	return strings.Join(parts, " ")
}

var (
	aside      = regexp.MustCompile(`\([^)]*\)`)
	notLetters = regexp.MustCompile(`[^\pL]+`)
	field      = regexp.MustCompile(`(?s)^[*_]*((?:[^:(]|\([^)]*\)){1,80}?)[*_]*:(?:\*\*|__)?\s*(.*)$`)
)

// plainName is a heading or a label without its case, punctuation and asides.
func plainName(s string) string {
	return strings.TrimSpace(notLetters.ReplaceAllString(strings.ToLower(aside.ReplaceAllString(s, "")), " "))
}

func (s section) is(names ...string) bool {
	title := plainName(s.title) + " "
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.HasPrefix(title, name+" ") || strings.HasPrefix(title, name+"s ")
	})
}

// section returns the first whose heading starts with one of the names, or an empty one.
func (d document) section(names ...string) section {
	if i := slices.IndexFunc(d.sections, func(s section) bool { return s.is(names...) }); i >= 0 {
		return d.sections[i]
	}
	return section{}
}

// fields reads `- **Label:** value` in the sections, with each value that a label has. A template's {placeholder} is none.
func (d document) fields(sections ...string) map[string][]string {
	var entries []string
	for _, name := range sections {
		for _, block := range d.section(name).blocks {
			switch block.Kind() {
			case ast.KindList:
				for item := block.FirstChild(); item != nil; item = item.NextSibling() {
					entries = append(entries, d.lines(item))
				}
			case ast.KindParagraph:
				entries = append(entries, strings.Split(string(block.Lines().Value([]byte(d.source))), "\n")...)
			}
		}
	}
	fields := map[string][]string{}
	for _, entry := range entries {
		if m := field.FindStringSubmatch(entry); m != nil && m[2] != "" && m[2][0] != '{' {
			fields[plainName(m[1])] = append(fields[plainName(m[1])], strings.TrimSpace(m[2]))
		}
	}
	return fields
}

// goal is the first paragraph on the objective, else the title. The agent reads the rest in the program.
func (d document) goal() string {
	var said, title string
	if blocks := d.section("goal", "objective").blocks; len(blocks) > 0 {
		said = d.lines(blocks[0])
	}
	if len(d.sections) > 0 && d.sections[0].level == 1 {
		title = d.sections[0].title
	}
	if strings.HasPrefix(said, "{") {
		said = ""
	}
	return text.Clip(cmp.Or(said, title), 600)
}
