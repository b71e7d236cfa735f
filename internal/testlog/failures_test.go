package testlog

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// Package diagnose tests most of these formats against the real tools.
func TestFailures(t *testing.T) {
	for name, c := range map[string]struct {
		log, passed, failed, why, broken string
	}{
		"cargo": {`     Running unittests src/lib.rs (target/debug/deps/r-2eeb798e46b18181)
running 2 tests
test a ... FAILED
test b ... ignored, slow
failures:
---- a stdout ----
test c ... ok
panicked at /p/src/lib.rs
failures:
    a
test result: FAILED. 0 passed; 1 failed
     Running tests/i.rs (target/debug/deps/i-84c6b32522270fb0)
running 1 test
fatal runtime error: stack overflow
   Doc-tests r
running 1 test
test src/lib.rs - f (line 12) - compile fail ... printed
ok
test result: ok. 1 passed`, "r(doc)::src/lib.rs - f", "r::a", "panicked at src/lib.rs", "tests/i.rs: the process ended"},
		"jest": {`{"numFailedTestSuites":2,"x":"` + strings.Repeat("x", 2*maxLine) + `","testResults":[` +
			`{"name":"/p/a.js","status":"failed","message":"Cannot find module","assertionResults":[]},` +
			`{"name":"/p/b.js","status":"failed","assertionResults":[{"ancestorTitles":["s"],"title":"a","status":"passed"},` +
			`{"title":"b","status":"failed","failureMessages":["\u001b[2mexpected 2 at /tmp/p/x"]},{"title":"c","status":"pending"}]}]}`,
			"b.js > s > a", "b.js > b", "expected 2 at /tmp/p/x", "a.js: Cannot find module"},
		"TAP": {"ok 1 - parses\nnot ok 2 - b\n# got 1\nBail out! no database", "parses", "b", "got 1", "TAP: Bail out!"},
		"Go's time-out": {`{"Action":"pass","Package":"p","Test":"A"}
{"Action":"output","Package":"p","Test":"B","Output":"` + strings.Repeat("long ", maxWhy) + `"}
{"Action":"fail","Package":"p","Test":"B"}
{"Action":"run","Package":"p","Test":"C"}
{"Action":"output","Package":"p","Test":"C","Output":"panic: test timed out after 1s\n"}
{"Action":"fail","Package":"p"}`, "p.A", "p.B", "long long", "p: stopped in p.C: panic: test timed out"},
	} {
		r := New()
		r.Root = "/p"
		r.Read(strings.NewReader(c.log))
		if !maps.Equal(r.Passed, map[string]int{c.passed: 1}) || !maps.Equal(r.Failed, map[string]int{c.failed: 1}) ||
			!strings.Contains(r.Why[c.failed], c.why) || len(r.Why[c.failed]) > maxWhy ||
			!slices.EqualFunc(r.Broken, []string{c.broken}, strings.HasPrefix) {
			t.Errorf("%s: %+v", name, r)
		}
		for _, end := range []string{"\r\n", "\r"} {
			other := New()
			other.Root = r.Root
			if other.Read(strings.NewReader(strings.ReplaceAll(c.log, "\n", end))); !reflect.DeepEqual(other, r) {
				t.Errorf("%s, with lines that end in %q: %+v", name, end, other)
			}
		}
	}
}
