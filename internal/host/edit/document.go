package edit

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/jsonc"
)

// A document is a parsed file, and how it is laid out.
type document struct {
	root            hujson.Value
	indent, lineEnd string
	spread          bool // over several lines
}

func parse(text string) (*document, error) {
	if isWide(text) {
		return nil, errNotUTF8
	}
	// Package json has a limit on depth, where hujson would overflow the stack.
	if err := json.Unmarshal(jsonc.ToJSON([]byte(text)), new(json.RawMessage)); err != nil && strings.Contains(err.Error(), "max depth") {
		return nil, errors.New("it is nested too deep")
	}
	root, err := hujson.Parse([]byte(text + "\n")) // a comment on the last line needs an end
	if err != nil {
		return nil, fmt.Errorf("it is not JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	b, ok := open(&root)
	if !ok || b.list {
		return nil, errors.New("it is not a JSON object")
	}
	doc := &document{root: root, indent: "  ", lineEnd: lineEnd(text), spread: b.bare() || strings.Contains(b.String(), "\n")}
	if indent, ok := b.indent(); ok {
		doc.indent = indent
	}
	return doc, nil
}

func (d *document) String() string { return strings.TrimSuffix(d.root.String(), "\n") }

// encode spreads the value over lines if it is given an indent.
func encode(value any, prefix, indent string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	_ = encoder.Encode(value) // our own values, which are plain
	return strings.TrimSuffix(out.String(), "\n")
}

func literal(encoded string) hujson.Value {
	value, _ := hujson.Parse([]byte(encoded))
	return value
}

// stringAt is "" for anything but a string.
func stringAt(v *hujson.Value) string {
	if v == nil || v.Value == nil || v.Value.Kind() != '"' {
		return ""
	}
	return v.Value.(hujson.Literal).String()
}

// insert appends an item to a box at that depth, laid out like those before it.
// What followed the last item, such as a comment on its line, stays with that item.
func (d *document) insert(b *box, key string, value any, depth int) {
	if b.bare() && !strings.Contains(b.tail, "\n") && d.spread {
		b.tail = d.lineEnd + strings.Repeat(d.indent, depth)
	}
	before, encoded := "", encode(value, "", "")
	if len(b.items) > 0 {
		before = " "
	}
	if head, rest, spread := cutLastLine(b.tail); spread && !strings.Contains(rest, "*/") {
		indent, ok := b.indent()
		if !ok {
			indent = strings.Repeat(d.indent, depth+1)
		}
		before, b.tail = head+d.lineEnd+indent, rest
		encoded = strings.ReplaceAll(encode(value, indent, d.indent), "\n", d.lineEnd)
	}
	item := hujson.ObjectMember{Name: literal(encode(key, "", "")), Value: literal(encoded)}
	item.Value.BeforeExtra = hujson.Extra(" ")
	*b.before(&item) = hujson.Extra(before)
	if n := len(b.items); n > 0 && b.items[n-1].Value.AfterExtra != nil {
		item.Value.AfterExtra = hujson.Extra{} // a trailing comma
	}
	b.items = append(b.items, item)
	b.save()
}
