package inquiry

import (
	"slices"
	"strings"
)

// Topics are a checklist, with what a brief says of each item.
type Topics [][2]string

// Names returns the items.
func (t Topics) Names() (names []string) {
	for _, topic := range t {
		names = append(names, topic[0])
	}
	return names
}

// Only returns those that are named, in whatever case and with whatever between the words.
func (t Topics) Only(names []string) Topics {
	plain := func(name string) string { return strings.ToLower(strings.Map(letter, name)) }
	return slices.DeleteFunc(slices.Clone(t), func(topic [2]string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return plain(name) == plain(topic[0]) })
	})
}

// String is a list for a brief.
func (t Topics) String() string {
	var lines []string
	for _, topic := range t {
		lines = append(lines, "- **"+topic[0]+"**: "+topic[1]+".")
	}
	return strings.Join(lines, "\n")
}
