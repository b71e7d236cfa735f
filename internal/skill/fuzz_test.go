package skill_test

import (
	"testing"

	"autoresearch/internal/skill"
)

// Putting a valid skill's description back gives that description, and changes nothing else.
func FuzzDescription(f *testing.F) {
	f.Add("name: notes\ndescription: >\n  Two\n\n  parts\nlicense: MIT")
	f.Add("\"description\": 'a\n  b' # c\nname: notes\nmetadata:\n  description: inner")
	f.Add("{name: notes, description: Flow}")
	f.Add("name: notes\ndescription: \"a\nb\"")
	f.Add("  name: notes\n  description: Indented")
	f.Fuzz(func(t *testing.T, head string) {
		fuzzed, usual := read(t, head), read(t, "name: notes\ndescription: Usual")
		if fuzzed.Problems(fuzzed) != nil {
			return
		}
		for _, pair := range [][2]*skill.Skill{{fuzzed, usual}, {usual, fuzzed}} {
			now, was := pair[0], pair[1]
			got := readPage(t, now.WithDescriptionOf(was))
			if got.Description() != was.Description() || got.Called() != now.Called() || got.Edition() != now.Edition() || got.Problems(now) != nil {
				t.Errorf("%q with the description of %q is %q: %v", now.Page, was.Page, got.Page, got.Problems(now))
			}
		}
	})
}
