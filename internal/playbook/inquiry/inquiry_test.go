package inquiry

import (
	"testing"

	"autoresearch/internal/journal"
)

func TestAlikeIsAboutWordingAlone(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		alike bool
	}{
		{"The upload is refused", "Refusing uploads.", true},
		{"A guest pays for a cart", "A guest pays for an empty cart", true},
		{"The name is too long", "The name is too short", false},
		{"A user can delete the note", "A user can not delete the note", false},
		{"Upload many large files", "Upload 1000 many large files", false},
		{"Login", "Login with an expired password", false},
	} {
		if Alike(c.a, c.b) != c.alike || Alike(c.b, c.a) != c.alike {
			t.Errorf("Alike(%q, %q) is not %v", c.a, c.b, c.alike)
		}
	}
}

func TestConfidenceCountsSitesAndNotPages(t *testing.T) {
	var f journal.Finding
	for _, step := range [][3]string{{"a/1", "a", "low"}, {"a/2", "a", "low"}, {"a/1", "a", "low"}, {"b/1", "b", "medium"}, {"c/1", "c", "high"}, {"d/1", "d", "high"}} {
		if f = Join(f, journal.Finding{Sources: []journal.Source{{URL: step[0], Site: step[1]}}}); f.Confidence != step[2] {
			t.Errorf("with %s it is %s, want %s", step[0], f.Confidence, step[2])
		}
	}
	if len(f.Sources) != 5 {
		t.Errorf("it has %d sources, want the 5 distinct", len(f.Sources))
	}
}
