package diagnose

import (
	"strings"
	"testing"

	"autoresearch/internal/testlog"
)

// A command that fails always has a problem to show for it.
func FuzzOutput(f *testing.F) {
	for _, output := range []string{
		"# a\n./a.go:3:1: undefined: b\n--- FAIL: TestA (0.00s)\n    a_test.go:5: no\nFAIL\ta\t0.1s\n",
		`{"Action":"fail","Package":"a","Test":"TestA/b"}`, "TAP version 13\n# Subtest: a\n    not ok 1 - b\nnot ok 1 - a # TODO\n1..1\n",
		`<testsuite><testcase classname="a" name="b"><failure message="no"/></testcase></testsuite>`,
		"Traceback (most recent call last):\n  File \"/p/a.py\", line 2, in b\nKeyError: 1\nFAILED a.py::b - no\n",
		"error[E0425]: no\n --> src/a.rs:1:2\ntest a ... FAILED\na.ts(1,2): error TS2304: no\n",
	} {
		f.Add(output)
	}
	f.Fuzz(func(t *testing.T, output string) {
		tests := testlog.New()
		tests.Read(strings.NewReader(output))
		for kind := range kinds {
			if len(Read([]Run{{Kind: kind, Line: "check", Exit: 1, Output: output, Tests: tests, Root: "/p"}}).Problems) == 0 {
				t.Errorf("%s failed, and has no problem", kind)
			}
		}
	})
}
