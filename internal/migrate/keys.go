package migrate

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// A config is a JSON file by dotted keys. No two authors spell theirs alike, so each value is taken under several.
type config struct {
	name string
	left map[string]any // what has not been taken
	err  error
}

func loadConfig(dir, name string) (*config, error) {
	var top map[string]any
	c := &config{name: name, left: map[string]any{}}
	err := contract.ReadJSON(filepath.Join(dir, name), name, &top)
	c.add("", top)
	return c, err
}

func (c *config) add(prefix string, object map[string]any) {
	const longest = 40 // no key that is read has a longer prefix, and each one below it would have a copy
	for key, value := range object {
		if inner, ok := value.(map[string]any); ok && len(prefix+key) <= longest {
			c.add(prefix+key+".", inner)
		} else if value != nil && value != "" {
			c.left[prefix+key] = value
		}
	}
}

// take returns the value under one of the keys. A single one stands for a list of one.
func (c *config) take(keys ...string) (key string, words []string, isList bool) {
	for _, k := range keys {
		value, ok := c.left[k]
		if !ok {
			continue
		}
		delete(c.left, k)
		items, list := value.([]any)
		if !list {
			items = []any{value}
		}
		var got []string
		for _, item := range items {
			switch item := item.(type) {
			case string:
				got = append(got, item)
			case float64:
				number, _ := json.Marshal(item) // it was JSON
				got = append(got, string(number))
			default:
				c.err = refuse.Errorf("%s: %s holds something other than text or a number\nhint: write it as a string, or a list of strings", c.name, k)
			}
		}
		if key != "" && !slices.Equal(words, got) {
			c.err = refuse.Errorf("%s: %s and %s disagree\nhint: remove one of the two", c.name, key, k)
		}
		key, words, isList = k, got, list
	}
	return key, words, isList
}

func (c *config) list(keys ...string) []string {
	_, words, _ := c.take(keys...)
	return words
}

func (c *config) one(keys ...string) string {
	key, words, _ := c.take(keys...)
	if len(words) > 1 {
		c.err = refuse.Errorf("%s: %s is a list\nhint: give one value", c.name, key)
	}
	return strings.TrimSpace(cmp.Or(words...))
}

// command takes a line for the shell, or a program's arguments.
func (c *config) command(keys ...string) string {
	_, words, isList := c.take(keys...)
	if isList {
		return text.Quote(words...)
	}
	return strings.Join(words, " ")
}

// duration takes a key only with its unit at the end, since a bare number could be in any.
func (c *config) duration(stems ...string) (d string) {
	for _, stem := range stems {
		for _, unit := range []string{"seconds", "sec", "s", "minutes", "min", "hours"} {
			if n := c.one(stem + "_" + unit); n != "" && n != "0" {
				d = n + " " + unit
			}
		}
	}
	return d
}

// commands takes those of a list of objects that are not marked as optional. A list with anything else in it is left, to be reported.
func (c *config) commands(key string) (commands []string) {
	items, _ := c.left[key].([]any)
	understood := len(items) > 0
	for _, item := range items {
		object, _ := item.(map[string]any)
		if command, ok := object["command"].(string); !ok {
			understood = false
		} else if object["required"] != false {
			commands = append(commands, command)
		}
	}
	if understood {
		delete(c.left, key)
	}
	return commands
}
