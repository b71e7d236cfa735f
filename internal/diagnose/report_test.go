package diagnose

import (
	"reflect"
	"strings"
	"testing"

	"autoresearch/internal/testlog"
)

func TestLineEndsChangeNothing(t *testing.T) {
	for kind, output := range map[string]string{
		"build": "error[E0425]: no\n --> src/a.rs:1:2\n./a.go:3:1: undefined: b\n",
		"test":  "ok 1 - a\nnot ok 2 - b\n# got 1\n# want 2\nnot ok 3 - c\n",
	} {
		read := func(end string) Report {
			run := Run{Kind: kind, Exit: 1, Output: strings.ReplaceAll(output, "\n", end), Tests: testlog.New()}
			run.Tests.Read(strings.NewReader(run.Output))
			return Read([]Run{run})
		}
		for _, end := range []string{"\r\n", "\r"} {
			if got, want := read(end), read("\n"); len(got.Problems) != 2 || !reflect.DeepEqual(got, want) {
				t.Errorf("%s, %q: got %+v, want %+v", kind, end, got, want)
			}
		}
	}
}
