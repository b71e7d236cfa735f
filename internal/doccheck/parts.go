package doccheck

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const maxParts = 40

// parts divides source files, given with their sizes, into the files and folders that a reader would want explained.
// A folder that has over a third of the code is opened, and crumbs are left out.
func parts(sizes map[string]int) []string {
	folders, total := map[string]int{}, 0
	for name, size := range sizes {
		total += size
		for i := range name {
			if name[i] == '/' {
				folders[name[:i]] += size
			}
		}
	}
	found := map[string]int{}
	for name, size := range sizes {
		part := name
		for i := range name {
			if name[i] == '/' && 3*folders[name[:i]] <= total {
				part = name[:i]
				break
			}
		}
		found[part] += size
	}
	maps.DeleteFunc(found, func(_ string, size int) bool { return 200*size <= total })
	largest := slices.SortedFunc(maps.Keys(found), func(a, b string) int { return cmp.Or(found[b]-found[a], strings.Compare(a, b)) })
	return largest[:min(len(largest), maxParts)]
}
