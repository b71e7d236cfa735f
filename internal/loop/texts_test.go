package loop

import (
	"fmt"
	"strings"
	"testing"
)

func TestAChangeDeepInALongTextIsShown(t *testing.T) {
	var long strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&long, "paragraph %d\n\n", i)
	}
	cut := differing([2]string{long.String(), strings.Replace(long.String(), "paragraph 2500\n", "", 1)}, 500)
	if !strings.Contains(cut[0], "paragraph 2500\n") || strings.Replace(cut[0], "paragraph 2500\n", "", 1) != cut[1] {
		t.Errorf("%q", cut)
	}
}
