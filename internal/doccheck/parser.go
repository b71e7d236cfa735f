package doccheck

import (
	"bytes"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Goldmark's time grows with the square of a block's size, so one that is past these is taken for plain prose.
const (
	maxBlock = 8 << 10 // bytes of a paragraph, a heading or a cell
	maxRows  = 5000    // of a table, or of definitions of links
)

var markdownParser = newParser()

func newParser() parser.Parser {
	inline := parser.DefaultInlineParsers()
	for i, p := range inline {
		inline[i].Value = inSmallBlocks{p.Value.(parser.InlineParser)}
	}
	base := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...), parser.WithInlineParsers(inline...),
		parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(), util.Prioritized(hugeAsProse{}, 0))...))
	return goldmark.New(goldmark.WithParser(base), goldmark.WithExtensions(extension.Table, extension.Footnote)).Parser()
}

func sizeOf(block ast.Node) int {
	if lines := block.Lines(); lines.Len() > 0 {
		return lines.At(lines.Len()-1).Stop - lines.At(0).Start
	}
	return 0
}

type inSmallBlocks struct{ parser.InlineParser }

func (p inSmallBlocks) Parse(block ast.Node, r text.Reader, c parser.Context) ast.Node {
	if sizeOf(block) > maxBlock {
		return nil
	}
	return p.InlineParser.Parse(block, r, c)
}

func (p inSmallBlocks) CloseBlock(block ast.Node, r text.Reader, c parser.Context) {
	if closer, ok := p.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(block, r, c)
	}
}

// hugeAsProse sees a paragraph before it is made a table, in which each row is filled up to the header's width.
type hugeAsProse struct{}

func (hugeAsProse) Transform(p *ast.Paragraph, r text.Reader, _ parser.Context) {
	rows, width := p.Lines().Len(), 0
	for _, line := range p.Lines().Sliced(0, rows) {
		width = max(width, bytes.Count(line.Value(r.Source()), []byte("|")))
	}
	if rows > maxRows || rows*width > 4*sizeOf(p) {
		prose := ast.NewTextBlock()
		prose.SetLines(p.Lines())
		p.Parent().ReplaceChild(p.Parent(), p, prose)
	}
}
