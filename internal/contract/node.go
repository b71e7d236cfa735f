package contract

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/goccy/go-yaml/ast"
)

// A value is a piece of the contract that knows its key and line. Scalars are
// read as they were typed, so `verify: true` is a command and 1.10 is not 1.1.
type value struct {
	node ast.Node
	key  string // dotted, such as "metric.direction"
	line int
	doc  *document
}

type document struct {
	anchors map[string]ast.Node
	lines   map[string]int
}

// fields maps each key that a mapping may have to the code that reads it.
type fields map[string]func(value) error

func (v value) errorf(format string, args ...any) error {
	if v.key != "" {
		return errorAt(v.line, "%s: %s", v.key, fmt.Sprintf(format, args...))
	}
	return errorAt(v.line, format, args...)
}

// child is the value in node, seen through an anchor or an alias.
func (v value) child(node ast.Node, key string, line int) (value, error) {
	child := value{node: node, key: key, line: line, doc: v.doc}
	switch n := node.(type) {
	case *ast.AnchorNode:
		child.node = n.Value
	case *ast.AliasNode:
		if child.node = v.doc.anchors[n.Value.String()]; child.node == nil {
			return child, child.errorf("YAML reads a leading * as an alias\nhint: put the value in quotes")
		}
	}
	return child, nil
}

func (v value) isMapping() bool {
	_, ok := v.node.(*ast.MappingNode)
	return ok
}

// entries calls read for each key of a mapping. A key with no value counts as left out.
func (v value) entries(read func(name string, v value) error) error {
	mapping, ok := v.node.(*ast.MappingNode)
	if !ok {
		return v.errorf("expected keys with values\nhint: write each as `key: value`, with a space after the colon")
	}
	for _, entry := range mapping.Values {
		name := entry.Key.GetToken()
		child, err := v.child(entry.Value, strings.TrimPrefix(v.key+"."+name.Value, "."), name.Position.Line)
		if err != nil {
			return err
		}
		if err := read(name.Value, child); err != nil {
			return err
		}
	}
	return nil
}

// An UnknownKeyError is the refusal of a key, with those that are Known in its place.
type UnknownKeyError struct {
	error
	Known []string
}

func (e UnknownKeyError) Unwrap() error { return e.error }

func (v value) read(known fields) error {
	return v.entries(func(name string, child value) error {
		read, ok := known[name]
		if !ok {
			names := slices.Sorted(maps.Keys(known))
			return UnknownKeyError{errorAt(child.line, "unknown key %q\nhint: %s", child.key, suggest(name, v.key, names)), names}
		}
		if child.node.Type() == ast.NullType {
			return nil
		}
		v.doc.lines[child.key] = child.line
		return read(child)
	})
}

// homes lists the keys that people often put at the wrong level.
var homes = map[string]string{
	"name": "metric", "direction": "metric", "target": "metric", "min_gain": "metric", "noise": "metric", "pattern": "metric",
	"iterations": "limits", "stall": "limits", "rework": "limits", "time": "limits", "usd": "limits", "tokens": "limits",
}

func suggest(name, parent string, known []string) string {
	if home := homes[name]; home != "" && home != parent {
		return fmt.Sprintf("it belongs under `%s:`", home)
	}
	return fmt.Sprintf("did you mean %q?", Nearest(name, known))
}

// Nearest returns the choice that a word is most likely a slip for.
func Nearest(word string, choices []string) string {
	word = strings.ToLower(word)
	return slices.MinFunc(choices, func(a, b string) int {
		return levenshtein.ComputeDistance(word, a) - levenshtein.ComputeDistance(word, b)
	})
}

func (v value) text() (string, error) {
	var s string
	switch n := v.node.(type) {
	case *ast.LiteralNode:
		s = n.Value.Value
	case ast.ScalarNode:
		s = n.GetToken().Value
	default:
		return "", v.errorf("expected one value, not a list or a mapping\nhint: put it in quotes if it starts with [ or {, or holds \": \"")
	}
	if s = strings.TrimSpace(s); s == "" || v.node.Type() == ast.NullType {
		return "", v.errorf("is empty\nhint: give it a value, or remove it")
	}
	return s, nil
}

// items returns the members of a list; a single value stands for a list of one.
func (v value) items() ([]value, error) {
	sequence, ok := v.node.(*ast.SequenceNode)
	if !ok {
		return []value{v}, nil
	}
	var items []value
	for _, node := range sequence.Values {
		item, err := v.child(node, v.key, node.GetToken().Position.Line)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// one reads a scalar into dst with parse.
func one[T any](dst *T, parse func(string) (T, error)) func(value) error {
	return func(v value) error {
		s, err := v.text()
		if err != nil {
			return err
		}
		if *dst, err = parse(s); err != nil {
			return v.errorf("%v", err)
		}
		return nil
	}
}

// many reads a list of scalars into dst with parse.
func many[S ~[]T, T any](dst *S, parse func(string) (T, error)) func(value) error {
	return func(v value) error {
		items, err := v.items()
		if err != nil {
			return err
		}
		*dst = make(S, len(items))
		for i, item := range items {
			if err := one(&(*dst)[i], parse)(item); err != nil {
				return err
			}
		}
		return nil
	}
}

func section(known fields) func(value) error {
	return func(v value) error { return v.read(known) }
}
