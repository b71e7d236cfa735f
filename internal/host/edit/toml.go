package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A Table is our part of a TOML file. It is found by its name and not between comments,
// because a program that edits the file may put its own tables before a closing comment.
type Table struct {
	Name    []string // of bare keys
	Command string   // the value of its key `command`, which alone is kept up to date
	Rest    string   // its other lines
	Ours    func(command string) bool
}

var errInline = errors.New("its servers are not written as tables with headers")

// Snippet is the table with its header.
func (t Table) Snippet() string {
	return fmt.Sprintf("[%s]\ncommand = %s\n%s", strings.Join(t.Name, "."), encode(t.Command, "", ""), t.Rest)
}

// Add appends the table, or points the one that is there at the command.
func (t Table) Add(text string, _ Memo) (string, error) {
	mark, text := splitMark(text)
	command, found, err := t.read(text)
	switch {
	case err != nil:
		return "", err
	case !found:
		text = appendBlock(text, t.Snippet())
	case !t.Ours(command):
		return "", errTaken
	case command != t.Command:
		if _, at := t.locate(text); at.end > 0 {
			text = text[:at.start] + encode(t.Command, "", "") + text[at.end:]
		}
	}
	if command, _, err = t.read(text); err != nil || command != t.Command {
		return "", errInline
	}
	return mark + text, nil
}

// Remove cuts out the table and those below it.
func (t Table) Remove(text string, _ Memo) (string, error) {
	mark, text := splitMark(text)
	command, found, err := t.read(text)
	if err != nil || !found || !t.Ours(command) {
		return mark + text, err
	}
	tables, _ := t.locate(text)
	for _, at := range slices.Backward(tables) {
		text = cutBlock(text, at.start, at.end)
	}
	if _, found, err = t.read(text); err != nil || found {
		return "", errInline
	}
	return mark + text, nil
}

func (t Table) read(text string) (command string, found bool, err error) {
	if isWide(text) {
		return "", false, errNotUTF8
	}
	var table map[string]any
	if err := toml.Unmarshal([]byte(text), &table); err != nil {
		if where, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := where.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return "", false, fmt.Errorf("it is not TOML: %w", err)
	}
	for _, key := range t.Name {
		_, found = table[key]
		table, _ = table[key].(map[string]any)
	}
	command, _ = table["command"].(string)
	return command, found, nil
}

type span struct{ start, end int }

// locate finds, in valid text, the lines of each of our tables, and the command's value.
func (t Table) locate(text string) (tables []span, command span) {
	var parser unstable.Parser
	var header []string
	ours := false
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		line := parser.Expression()
		var keys []string
		var last span
		for parts := line.Key(); parts.Next(); {
			keys, last = append(keys, string(parts.Node().Data)), spanOf(parts.Node())
		}
		if line.Kind == unstable.KeyValue {
			if last = spanOf(line); slices.Equal(slices.Concat(header, keys), slices.Concat(t.Name, []string{"command"})) {
				command = spanOf(line.Value())
			}
		} else if header, ours = keys, slices.Equal(keys[:min(len(keys), len(t.Name))], t.Name); ours {
			tables = append(tables, span{start: strings.LastIndexByte(text[:last.start], '\n') + 1})
		}
		if ours {
			tables[len(tables)-1].end = last.end + strings.IndexAny(text[last.end:]+"\n", "\r\n")
		}
	}
	return tables, command
}

func spanOf(n *unstable.Node) span {
	return span{int(n.Raw.Offset), int(n.Raw.Offset + n.Raw.Length)}
}
