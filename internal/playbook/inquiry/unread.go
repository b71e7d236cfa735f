package inquiry

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"autoresearch/internal/screen"
	"autoresearch/internal/text"
)

// Credentials names the files in scope that hold some, by their names.
func (c *Code) Credentials() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.skipped)), func(name string) bool { return !screen.SecretFile(name) })
}

// Unread reports whether there is a piece that no agent has been given.
func (c *Code) Unread() bool {
	return slices.ContainsFunc(c.Pieces, func(p *Piece) bool { return !p.given.Load() })
}

// account says what was read and what was not, and lists all of the latter in a file.
func (c *Code) account() ([][2]string, error) {
	unread, partly := maps.Clone(c.skipped), map[string]bool{}
	for _, p := range c.Pieces {
		for _, s := range p.spans {
			if p.given.Load() {
				partly[s.name] = true
			} else {
				unread[s.name] = "not reached"
			}
		}
	}
	byReason, whole := map[string][]string{}, len(partly)
	var list strings.Builder
	for _, name := range slices.Sorted(maps.Keys(unread)) {
		if partly[name] {
			unread[name], whole = "read only in part", whole-1
		}
		byReason[unread[name]] = append(byReason[unread[name]], name)
		fmt.Fprintf(&list, "%s\t%s\n", text.Cell(name), unread[name])
	}
	read := [2]string{"Read", fmt.Sprintf("%d of the %s in scope were put before an agent", whole, text.Count(whole+len(unread), "file"))}
	if len(unread) == 0 {
		return [][2]string{read}, nil
	}
	read[1] += "; others that it opened itself are not counted"
	var lines []string
	for _, why := range slices.Sorted(maps.Keys(byReason)) {
		lines = append(lines, why+": "+text.Line(text.List(byReason[why], 4)))
	}
	file, err := c.q.Save("unread.tsv", []byte("file\twhy\n"+list.String()))
	return [][2]string{read, {"Not read", strings.Join(append(lines, "all are in "+file), "\n")}}, err
}
