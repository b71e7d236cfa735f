package workspace

import (
	"errors"
	"fmt"
	"testing"

	"autoresearch/internal/text"
)

func TestATreeReadsNoHugeFile(t *testing.T) {
	f := newFixture(t, fmt.Sprintf("echo a > small; dd if=/dev/null of=huge bs=1 seek=%d", largestRead+1), Recipe{})
	stored, err := f.project.Tree(f.base.Files)
	check(t, err)
	checkout, err := f.project.Checkout()
	check(t, err)
	for _, tree := range []*Tree{stored, checkout} {
		if _, err := tree.Read("huge"); !errors.Is(err, text.ErrTooLarge) {
			t.Errorf("huge: %v", err)
		}
		if small, err := tree.Read("small"); err != nil || string(small.Data) != "a\n" {
			t.Errorf("small: %q, %v", small.Data, err)
		}
	}
}
