package loop

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"autoresearch/internal/journal"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// longestText is how much of a version a judge is shown, in bytes.
const longestText = 40_000

// texts returns the files that differ, as each of two versions has them, and the rest of the scope.
// Both are cut by one rule, so that their form does not tell which is the newer.
func (l *Loop) texts(a, b journal.Version) (both []string, shared string, err error) {
	room := l.site.Fit(l.contract.Roles()[journal.Judge], longestText)
	var names []string
	var files [][2]string
	size := 0
	if err := l.project.Compare(a, b, func(inA, inB workspace.File) error {
		names, files = append(names, l.project.Rel(inB.Path)), append(files, [2]string{readable(inA), readable(inB)})
		size += max(len(inA.Data), len(inB.Data))
		return nil
	}); err != nil {
		return nil, "", err
	}
	both = make([]string, 2)
	for i, pair := range files {
		if size > room {
			pair = differing(pair, room/len(files))
		}
		for side := range both {
			both[side] += fmt.Sprintf("==> %s\n%s\n", names[i], pair[side])
		}
	}
	tree, err := l.project.Tree(a.Files)
	if err != nil {
		return nil, "", err
	}
	for _, name := range tree.Names {
		if l.contract.InScope(name) && !slices.Contains(names, name) && len(shared) < room/2 {
			f, err := tree.Read(name)
			if err != nil {
				return nil, "", err
			}
			shared += fmt.Sprintf("==> %s\n%s\n", name, readable(f))
		}
	}
	return both, text.Head(shared, room/2), nil
}

func readable(f workspace.File) string {
	switch source := text.Decode(f.Data); {
	case f.Mode == "":
		return "[there is no such file]"
	case strings.Contains(source, "\x00") || !utf8.ValidString(source):
		return "[it is no text]"
	default:
		return source
	}
}

// differing cuts two texts down to the lines that only one of them has, and a few around each.
func differing(pair [2]string, room int) (cut [2]string) {
	const around = 3
	lines := [2][]string{slices.Collect(strings.Lines(pair[0])), slices.Collect(strings.Lines(pair[1]))}
	counts, shown := map[string]int{}, map[string]bool{}
	for side, sign := range []int{1, -1} {
		for _, line := range lines[side] {
			counts[line] += sign
		}
	}
	for _, all := range lines { // a line is shown on both sides or on neither, so that a deletion has its place in the other
		for i, line := range all {
			if counts[line] != 0 && strings.TrimSpace(line) != "" {
				for _, near := range all[max(0, i-around):min(len(all), i+around+1)] {
					shown[near] = true
				}
			}
		}
	}
	for side, all := range lines {
		var b strings.Builder
		skipping := false
		for _, line := range all {
			switch blank := strings.TrimSpace(line) == ""; {
			case len(shown) == 0, blank && !skipping, !blank && shown[line]:
				b.WriteString(line)
				skipping = false
			case !skipping:
				b.WriteString("[lines that both versions have are cut]\n")
				skipping = true
			}
		}
		cut[side] = text.Ends(b.String(), room)
	}
	return cut
}
