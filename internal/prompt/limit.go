package prompt

import (
	"fmt"
	"text/template"
	"text/template/parse"

	"autoresearch/internal/text"
)

// Only a loop gone wrong reaches these.
const (
	maxBytes = 64 << 20
	maxSteps = 1_000_000
)

// A brief takes a template's output. Each write is a step.
type brief struct {
	text  []byte
	steps int
}

func (b *brief) Write(p []byte) (int, error) {
	if b.steps++; b.steps > maxSteps {
		return 0, fmt.Errorf("it takes more than %d steps, as an endless loop would", maxSteps)
	}
	if len(b.text)+len(p) > maxBytes {
		return 0, text.TooLarge("what it writes", maxBytes)
	}
	b.text = append(b.text, p...)
	return len(p), nil
}

// meter has an override write an empty text around each thing that it does, since only a write can stop a template.
// What a function returns may never be written, so that passes through bounded.
func meter(t *template.Template) {
	t.Funcs(template.FuncMap{"bounded": bounded})
	step := &parse.TextNode{NodeType: parse.NodeText}
	for _, tree := range ownTrees(t) {
		for _, n := range nodes(tree.Root) {
			switch n := n.(type) {
			case *parse.ListNode:
				metered := []parse.Node{step}
				for _, n := range n.Nodes {
					metered = append(metered, n, step)
				}
				n.Nodes = metered
			case *parse.PipeNode:
				if n.Cmds[len(n.Cmds)-1].Args[0].Type() == parse.NodeIdentifier {
					name := parse.NewIdentifier("bounded").SetTree(tree).SetPos(n.Pos)
					n.Cmds = append(n.Cmds, &parse.CommandNode{NodeType: parse.NodeCommand, Pos: n.Pos, Args: []parse.Node{name}})
				}
			}
		}
	}
}

func bounded(v any) (any, error) {
	if s, _ := v.(string); len(s) > maxBytes {
		return nil, text.TooLarge("a text that it builds", maxBytes)
	}
	return v, nil
}
