package contract

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// To YAML a leading > opens a block of text; before a number it is a comparison.
var bareGreater = regexp.MustCompile(`(?m)((?:^|[{,])[ \t]*[\w/.-]+:[ \t]+)(>(?:=[ \t]*|[ \t]+|\b)[-+]?\.?\d(?:[^,}#\n"]*[^,}#\s"])?)`)

// quoteComparisons puts those in quotes, but for the ones within a text. The lexer tells which, given a word in place of each sign.
func quoteComparisons(source string) string {
	if !bareGreater.MatchString(source) {
		return source
	}
	replace := func(with func(word, match string) string) string {
		n := 0
		return bareGreater.ReplaceAllStringFunc(source, func(match string) string {
			n++
			return with(fmt.Sprint("comparison-", n), match)
		})
	}
	beginsValue := map[string]bool{}
	for _, t := range lexer.Tokenize(replace(func(word, match string) string { return strings.Replace(match, ">", word+">", 1) })) {
		word, _, _ := strings.Cut(t.Value, ">")
		beginsValue[word] = true
	}
	return replace(func(word, match string) string {
		if beginsValue[word] {
			return bareGreater.ReplaceAllString(match, `$1"$2"`)
		}
		return match
	})
}

func parseYAML(source string) (value, error) {
	if err := CheckText(File, source); err != nil {
		return value{}, err
	}
	tokens := lexer.Tokenize(quoteComparisons(source))
	for _, t := range tokens {
		if t.Type == token.TagType { // dropping it would turn `! grep` into its opposite
			return value{}, errorAt(t.Position.Line, "YAML reads a leading ! as a tag\nhint: put the value in quotes")
		}
	}
	body, anchors, err := parseBounded(source, tokens)
	return value{node: body, doc: &document{anchors: anchors, lines: map[string]int{}}}, err
}

// DecodeYAML reads a file whose grammar is not ours, within the same limits. Its errors name the file and the line.
func DecodeYAML(file, source string, into any) error {
	if len(source) > MaxSize {
		return refuse.Errorf("%w", text.TooLarge(file, MaxSize))
	}
	body, _, err := parseBounded(source, lexer.Tokenize(source))
	if err == nil && body != nil {
		if err = yaml.NodeToValue(body, into); err != nil {
			err = syntaxError(source, err)
		}
	}
	return relocate(err, file)
}

const (
	maxNesting = 32
	maxKey     = 1024 // bytes, as YAML has it; the parser keeps a copy for each value below a key
)

// parseBounded returns the one document, nil if it is empty. It refuses what would cost far more than its size.
func parseBounded(source string, tokens token.Tokens) (body ast.Node, anchors map[string]ast.Node, err error) {
	if err := checkTokens(tokens); err != nil {
		return nil, nil, err
	}
	file, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, nil, syntaxError(source, err)
	}
	for _, d := range file.Docs {
		if d.Body == nil || d.Body.Type() == ast.DirectiveType {
			continue
		}
		if body != nil {
			return nil, nil, errorAt(lineOf(d.Body), "a second YAML document\nhint: remove the line of dashes above it")
		}
		body = d.Body
	}
	if body == nil {
		return nil, nil, nil
	}
	e := &expansion{anchors: map[string]ast.Node{}, room: MaxSize}
	for _, node := range ast.Filter(ast.AnchorType, body) {
		anchor := node.(*ast.AnchorNode)
		if e.anchors[anchor.Name.String()] != nil {
			return nil, nil, errorAt(lineOf(anchor), "the anchor &%s is given twice\nhint: rename one", anchor.Name)
		}
		e.anchors[anchor.Name.String()] = anchor.Value
	}
	ast.Walk(level{expansion: e}, body)
	return body, e.anchors, e.err
}

func lineOf(node ast.Node) int { return node.GetToken().Position.Line }

func tooDeep(line int) error { return errorAt(line, "nested more than %d deep", maxNesting) }

// checkTokens refuses what the parser itself would take too long over.
func checkTokens(tokens token.Tokens) error {
	flow, block := 0, 0
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			flow++
		case token.SequenceEndType, token.MappingEndType:
			flow--
		case token.SequenceEntryType, token.MappingKeyType:
			block++
		default:
			block = 0
		}
		switch {
		case flow+block > maxNesting:
			return tooDeep(t.Position.Line)
		case t.NextType() == token.MappingValueType && len(t.Value) > maxKey:
			return errorAt(t.Position.Line, "a key is longer than %d bytes\nhint: put quotes around a value that holds \": \"", maxKey)
		}
	}
	return nil
}

// An expansion is a walk that follows aliases, and ends once they stand for too much.
type expansion struct {
	anchors map[string]ast.Node
	room    int // bytes that they may still add
	err     error
}

// A level is where that walk stands.
type level struct {
	*expansion
	depth int
	alias *ast.AliasNode // the outermost that led here
}

func (l level) Visit(node ast.Node) ast.Visitor {
	if node == nil || l.err != nil {
		return nil
	}
	if l.alias != nil {
		if l.room -= 1 + len(node.GetToken().Value); l.room < 0 {
			l.err = errorAt(lineOf(l.alias), "the aliases stand for more than the limit of %s", text.Size(MaxSize))
			return nil
		}
	}
	switch node.(type) {
	case *ast.MappingNode, *ast.SequenceNode, *ast.AliasNode: // an alias may lead to itself
		if l.depth++; l.depth > maxNesting {
			l.err = tooDeep(lineOf(node))
			return nil
		}
	}
	if alias, ok := node.(*ast.AliasNode); ok {
		l.alias = cmp.Or(l.alias, alias)
		ast.Walk(l, l.anchors[alias.Value.String()])
		return nil
	}
	return l
}

func syntaxError(source string, err error) error {
	var located yaml.Error
	if !errors.As(err, &located) || located.GetToken() == nil {
		return errorAt(0, "%v", err)
	}
	lines := strings.Split(source, "\n")
	n := min(max(located.GetToken().Position.Line, 1), len(lines))
	hint := `check the indentation, and put quotes around a value that holds ": " or starts with one of * [ { % @ & > |`
	switch {
	case strings.Contains(located.GetMessage(), "already defined"):
		hint = "give each key once; several commands or globs go in a list"
	case strings.HasPrefix(strings.TrimLeft(lines[n-1], " "), "\t"):
		hint = "indent with spaces, not tabs"
	case strings.Contains(source, "\u00a0"):
		hint = "the file has no-break spaces, as text from a web page does; replace them with plain ones"
	case strings.HasPrefix(lines[n-1], "```"):
		hint = "remove the Markdown fence around it all"
	}
	return errorAt(n, "%s\nhint: %s", located.GetMessage(), hint)
}
