package skills_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"testing"
)

var release = flag.String("release", "", "the version that is being released")

func TestTheManifestsHaveTheVersionOfTheRelease(t *testing.T) {
	want := *release
	for _, name := range []string{".claude-plugin/plugin.json", "gemini-extension.json"} {
		var manifest struct{ Version string }
		data, err := os.ReadFile("../" + name)
		if err := cmp.Or(err, json.Unmarshal(data, &manifest)); err != nil {
			t.Fatal(err)
		}
		if want = cmp.Or(want, manifest.Version); manifest.Version != want || want == "" {
			t.Errorf("%s has the version %q, want %q", name, manifest.Version, want)
		}
	}
}
