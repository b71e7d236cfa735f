package intent

import (
	"testing"
)

func FuzzPlace(f *testing.F) {
	f.Add("Could you speed up the build (it takes 9 s!), and then fix `a.go`? Don't break İt.")
	f.Fuzz(func(t *testing.T, goal string) {
		if p := Place(goal); p.Archetype != "" && p.Because == "" {
			t.Errorf("it is %s for no reason", p.Archetype)
		}
	})
}
