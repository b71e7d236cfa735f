package prompt

import (
	"slices"
	"strings"
	"text/template"
	"text/template/parse"

	"autoresearch/internal/contract"
	"autoresearch/internal/refuse"
)

// vet finds what would otherwise show only once an agent has been paid: a part that does not exist, and a prompt without its task.
func vet(t, was *template.Template) error {
	var parts []string
	for _, part := range t.Templates() {
		if !strings.Contains(part.Name(), ".md") {
			parts = append(parts, part.Name())
		}
	}
	slices.Sort(parts)
	for _, tree := range ownTrees(t) {
		for _, n := range nodes(tree.Root) {
			if call, ok := n.(*parse.TemplateNode); ok && t.Lookup(call.Name) == nil {
				where, _ := tree.ErrorContext(call)
				return refuse.Errorf("%s: there is no part %q\nhint: did you mean %q?", where, call.Name, contract.Nearest(call.Name, parts))
			}
		}
	}
	if t.Tree == nil || parse.IsEmptyTree(t.Root) || usesData(was) && !usesData(t) {
		return refuse.Errorf("%s:1: it leaves out the task, so the agent would have nothing to work on\n"+
			"hint: to add to the built-in prompt, put {{template %q .}} on a line of its own; to rewrite it, begin from `autoresearch prompts %s`",
			t.Name(), original, strings.TrimSuffix(was.Name(), ending))
	}
	return nil
}

// ownTrees are what an override's file defines. The rest it shares with the built-in prompts.
func ownTrees(t *template.Template) (trees []*parse.Tree) {
	for _, part := range t.Templates() {
		if part.Tree != nil && part.ParseName == t.Name() {
			trees = append(trees, part.Tree)
		}
	}
	return trees
}

func usesData(t *template.Template) bool {
	return slices.ContainsFunc(nodes(t.Root), func(n parse.Node) bool {
		return n.Type() == parse.NodeDot || n.Type() == parse.NodeField || n.Type() == parse.NodeVariable
	})
}

// nodes returns a node with all that is in it.
func nodes(n parse.Node) []parse.Node {
	var inner []parse.Node
	switch n := n.(type) {
	case *parse.ListNode:
		if n == nil {
			return nil
		}
		inner = n.Nodes
	case *parse.PipeNode:
		if n == nil {
			return nil
		}
		for _, command := range n.Cmds {
			inner = append(inner, command.Args...)
		}
	case *parse.ActionNode:
		inner = []parse.Node{n.Pipe}
	case *parse.TemplateNode:
		inner = []parse.Node{n.Pipe}
	case *parse.IfNode:
		inner = []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.WithNode:
		inner = []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.RangeNode:
		inner = []parse.Node{n.Pipe, n.List, n.ElseList}
	}
	all := []parse.Node{n}
	for _, n := range inner {
		all = append(all, nodes(n)...)
	}
	return all
}
