package tune

import (
	"strings"
	"testing"
)

func FuzzMarks(f *testing.F) {
	f.Add("rate = 1e-3  # tune: 1e-5..1 log\nsize = 0x10 // tune: 1..64\n\"\"\"\nmode = 'a'  # tune: a|b\n\"\"\"\n", 0.5)
	f.Fuzz(func(t *testing.T, source string, u float64) {
		marks, _ := marksIn("train.py", source)
		for _, m := range marks {
			if !strings.HasPrefix(source[m.offset:], m.text) {
				t.Errorf("%v is not at its offset", m)
			}
			if u >= 0 && u < 1 && !m.domain.contains(m.domain.at(u)) {
				t.Errorf("%v lacks its value at %v, %v", m, u, m.domain.at(u))
			}
		}
	})
}
