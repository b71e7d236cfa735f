package testlog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func read(log string) *Results {
	r := New()
	r.Read(strings.NewReader(log))
	return r
}

func TestFormats(t *testing.T) {
	junit := `<?xml version="1.0" encoding="utf-16"?>
<testsuites><testsuite><testcase classname="p" name="A"><system-out>ok 1 - quoted</system-out></testcase>
<testcase classname="p" name="B"><failure/></testcase><testcase classname="p" name="C"><skipped/></testcase>
<testcase classname="p" name="D"><error message="&lt;"/></testcase></testsuite></testsuites>`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(junit)
	for name, log := range map[string]string{
		"go": `{"Action":"output","Package":"p","Test":"B","Output":"` + strings.Repeat("x", 2*maxLine) + `"}
{"Action":"pass","Package":"p","Test":"A"}
{"Action":"fail","Package":"p","Test":"B"}
{"Action":"skip","Package":"p","Test":"C"}
{"Action":"pass","Package":"p"}
ok  	p	0.1s`,
		"TAP":                "TAP version 14\r\n    ok 1 - p.A # time=3ms\r\nnot ok 2 - p.B\r\n  ---\r\n  ok 9 - quoted\r\n  ...\r\nok 3 p.C # SKIP why\r\nokay\r\n1..3",
		"JUnit among others": "collecting\n" + junit + "\ndone\n",
		"JUnit on one line":  strings.ReplaceAll(junit, "\n", strings.Repeat(" ", maxLine)),
		"JUnit from Windows": utf16,
		"JUnit in Latin-1":   strings.Replace(strings.Replace(junit, "utf-16", "ISO-8859-1", 1), "quoted", "caf\xe9", 1),
	} {
		if r := read(log); !maps.Equal(r.Baseline(), map[string]int{"p.A": 1}) || r.Failed["p.B"] != 1 {
			t.Errorf("%s: passed %v, failed %v", name, r.Passed, r.Failed)
		}
	}
}

func TestRegressions(t *testing.T) {
	baseline := read("ok 1 - a\nok 2 - b\nok 3 - twin\nok 4 - twin\nok 5 - c\nnot ok 6 - broken\nok 7 - kept").Baseline()
	now := read("ok 1 - kept\nnot ok 2 - a\nok 2 - a\nok 3 - b # skip\nok 4 - twin\nnot ok 5 - broken\nnot ok 6 - new")
	if got, want := now.Regressions(baseline), []string{"a failed", "b did not run", "c did not run", "twin did not run"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAFloodHidesNoFailure(t *testing.T) {
	var log strings.Builder
	for i := range maxNames/(maxLine/2) + 1 {
		fmt.Fprintf(&log, `{"Action":"pass","Test":"%d%s"}`+"\n", i, strings.Repeat("a", maxLine/2))
	}
	r := read("ok 1 - a\n" + log.String() + "not ok 2 - a\nok 3 - b\n")
	if got := fmt.Sprint(r.Regressions(map[string]int{"a": 1, "b": 1}), r.Broken); got != "[a failed b did not run] [tests: the list of their names is larger than the limit of 16 MiB]" {
		t.Errorf("got %s", got)
	}
}

// The baseline's names come back from the journal, which holds only UTF-8.
func TestNamesAreUTF8(t *testing.T) {
	for _, log := range []string{
		"ok 1 - caf\xe9\x9e!", "running 1 test\ntest caf\xe9! ... ok", "<testsuite><testcase name='caf\xe9!'/></testsuite>",
		`{"numTotalTestSuites":1,"testResults":[{"assertionResults":[{"status":"passed","title":"caf` + "\xe9" + `!"}]}]}`,
	} {
		if names := slices.Collect(maps.Keys(read(log).Passed)); len(names) != 1 || !strings.HasSuffix(names[0], "caf\uFFFD!") {
			t.Errorf("%q: got %q", log, names)
		}
	}
}

func TestRelative(t *testing.T) {
	const s = "/my p/a (/my p/b:1) file:///my%20p/c /tmp/my p/d /my p/my p/e /my p//my p/f /my pq/g /my p"
	if got := Relative("/my p/", s); got != "a (b:1) c /tmp/my p/d my p/e /my p/f /my pq/g /my p" {
		t.Errorf("got %q", got)
	}
}
