package doccheck

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	mdtext "github.com/yuin/goldmark/text"

	"autoresearch/internal/workspace"
)

// A page is a Markdown file, as far as it can be checked.
type page struct {
	name, source string
	generated    bool
	blocks       []*block
	anchors      map[string]bool
	examples     map[string]bool // the words in its blocks of code
	bare         string          // all its text that is no claim

	// What checking its claims finds.
	claims int
	truths map[string]bool // the claims that were seen to hold
	links  []string        // the files that it links to
}

// A block is a paragraph, a heading, an item of a list or a row of a table.
type block struct {
	heading bool
	claims  []claim
	prose   string   // without the claims and the text of links
	names   []string // the files and folders that its claims turn out to mean
}

// A claim is a link's destination, or a code span.
type claim struct {
	link bool
	text string
	line int
}

var (
	frontMatter = regexp.MustCompile(`(?s)\A---[ \t]*\n\w.*?\n---[ \t]*\n`)
	givenAnchor = regexp.MustCompile(`\b(?:id|name)=["']?([^"'\s>]+)|\{:? ?#([\w-]+) ?\}`)
	scheme      = regexp.MustCompile(`^([a-zA-Z][\w+.-]*:|//)`)
)

// readPage returns nil for a file that is empty or is no text.
func readPage(tree *workspace.Tree, name string) (*page, error) {
	source, err := read(tree, name)
	if source == "" {
		return nil, err
	}
	p := &page{name: name, source: source, generated: marked(source), anchors: map[string]bool{"": true, "top": true, "readme": true}, examples: map[string]bool{}, truths: map[string]bool{}}
	for _, m := range givenAnchor.FindAllStringSubmatch(source, -1) {
		p.anchors[slug(m[1]+m[2])] = true
	}
	front := frontMatter.FindString(source)
	data := []byte(strings.Repeat("\n", strings.Count(front, "\n")) + source[len(front):])
	var ends []int
	for i, c := range data {
		if c == '\n' {
			ends = append(ends, i)
		}
	}
	var bare strings.Builder
	repeats := map[string]int{}
	err = ast.Walk(markdownParser.Parse(mdtext.NewReader(data)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n.Kind() {
		case ast.KindFencedCodeBlock, ast.KindCodeBlock, ast.KindHTMLBlock:
			addWords(p.examples, string(n.Lines().Value(data)))
			bare.Write(n.Lines().Value(data))
		case ast.KindHeading:
			anchor := slug(strings.TrimSpace(html.UnescapeString(textOf(n, data))))
			p.anchors[anchor], p.anchors[fmt.Sprint(anchor, "-", repeats[anchor])] = true, true
			repeats[anchor]++
			fallthrough
		case ast.KindParagraph, ast.KindTextBlock, east.KindTableRow, east.KindTableHeader:
			b := readBlock(n, data, ends)
			p.blocks = append(p.blocks, b)
			bare.WriteString(b.prose + "\n")
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	p.bare = bare.String()
	return p, err
}

// readBlock is given the offsets at which the lines end.
func readBlock(root ast.Node, data []byte, ends []int) *block {
	b := &block{heading: root.Kind() == ast.KindHeading}
	var prose strings.Builder
	var visit func(n ast.Node, inLink bool)
	visit = func(n ast.Node, inLink bool) {
		line, _ := slices.BinarySearch(ends, n.Pos())
		switch n := n.(type) {
		case *ast.Text:
			if !inLink {
				prose.Write(n.Value(data))
			}
			if n.SoftLineBreak() || n.HardLineBreak() {
				prose.WriteByte(' ')
			}
		case *ast.CodeSpan:
			b.claims = append(b.claims, claim{text: strings.TrimSpace(textOf(n, data)), line: line + 1})
			return
		case *ast.Image:
			b.claims, inLink = append(b.claims, claim{true, string(n.Destination), line + 1}), true
		case *ast.Link:
			if scheme.Match(n.Destination) { // what it names is another project's
				return
			}
			b.claims, inLink = append(b.claims, claim{true, string(n.Destination), line + 1}), true
		case *east.TableCell:
			prose.WriteByte(' ')
		}
		for child := n.FirstChild(); child != nil; child = child.NextSibling() {
			visit(child, inLink)
		}
	}
	visit(root, false)
	b.prose = prose.String()
	return b
}

func textOf(n ast.Node, data []byte) string {
	if t, ok := n.(*ast.Text); ok {
		return string(t.Value(data))
	}
	var all strings.Builder
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		all.WriteString(textOf(child, data))
	}
	return all.String()
}

// slug is a heading's anchor as GitHub makes it, but with single dashes, since other sites differ in those.
func slug(heading string) string {
	kept := strings.Map(func(r rune) rune {
		switch {
		case r == '-' || r == ' ':
			return ' '
		case inWord(r):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
	return strings.Join(strings.Fields(kept), "-")
}

// leastInBlock is the fewest different words that say something, and do not just label a name.
const leastInBlock = 5

// said returns how many different words each block has. A label counts for none, as does a block that repeats another.
func (p *page) said() (each []int, total int) {
	seen := map[string]bool{}
	for _, b := range p.blocks {
		words := slices.DeleteFunc(strings.Fields(strings.ToLower(b.prose)), func(word string) bool {
			return !strings.ContainsFunc(word, unicode.IsLetter) || strings.ContainsAny(strings.TrimRight(word, "."), "/_.")
		})
		slices.Sort(words)
		words = slices.Compact(words)
		n, key := len(words), strings.Join(words, " ")
		for _, r := range key {
			if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) { // which have no spaces
				n++
			}
		}
		if n < leastInBlock || seen[key] || b.heading {
			n = 0
		}
		each, total, seen[key] = append(each, n), total+n, true
	}
	return each, total
}
