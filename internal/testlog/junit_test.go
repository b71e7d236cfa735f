package testlog

import (
	"fmt"
	"strings"
	"testing"
)

func TestJUnitHoldsWhateverATestPrinted(t *testing.T) {
	const report = `<testsuite><testcase name="a"><system-out>%s</system-out></testcase>
<testcase name="b"><failure message="%[1]s"><![CDATA[%[1]s]]></failure></testcase><testcase name="c"/></testsuite>`
	for _, c := range []struct{ declaration, printed, want string }{
		{"", "\x1b[31mred\x1b[0m", "red"},
		{"", "&#27;[31mred&#x1B;[0m", "red"},
		{"", "a\x00\x08&#0;b", "ab"},
		{"", "a\x1b]0;never closed", "a"},
		{"", "caf\xe9", "caf\uFFFD"},
		{"", "\uFFFE&#xFFFF;&#xD800;", "\uFFFD\uFFFD\uFFFD"},
		{"", strings.Repeat("é", maxLine) + "\xff", "ééé"},
		{`<?xml version="1.1" encoding="UTF-8"?>`, "&#x1b;[1mcafé", "café"},
		{`<?xml version='1.0' encoding='windows-1252'?>`, "\x1b[1mcaf\xe9", "café"},
		{`<?xml version="1.0" encoding="IBM437"?>`, "caf\x82", "caf\uFFFD"},
	} {
		r := read(c.declaration + fmt.Sprintf(report, c.printed))
		if fmt.Sprint(r.Passed, r.Failed, r.Broken) != "map[a:1 c:1] map[b:1] []" || !strings.HasPrefix(r.Why["b"], c.want) {
			t.Errorf("%s %.40q: passed %v, failed %q, broken %q", c.declaration, c.printed, r.Passed, r.Why, r.Broken)
		}
	}
}

func TestJUnitReportsMayShareALine(t *testing.T) {
	const report = `<?xml version="1.0"?><testsuites><testsuite><testcase name="a"/></testsuite></testsuites>`
	if r := read(report + report + "\nok 1 - b"); fmt.Sprint(r.Passed, r.Broken) != "map[a:2 b:1] []" {
		t.Errorf("got %+v", r)
	}
}

func TestDamageToJUnitIsNamed(t *testing.T) {
	const start = "<testsuite>\n<testcase name=\"a\"/>\n"
	for rest, want := range map[string]string{
		"":                    "line 3: unexpected EOF",
		`<testcase name="b">`: "line 3: unexpected EOF",
		`<testcase name="1 < 2"/><testcase name="b"/></testsuite>`: "line 3: unescaped <",
		strings.Repeat("<a>", maxDepth) + `<testcase name="b"/>`:   "more than 100 deep",
	} {
		if r := read(start + rest); fmt.Sprint(r.Passed) != "map[a:1]" || len(r.Broken) != 1 || !strings.Contains(r.Broken[0], want) {
			t.Errorf("%.60s: got %+v", rest, r)
		}
	}
	if r := read(`<?xml version="1.0"?><other a="<`); r.Broken != nil {
		t.Errorf("other XML gives %q", r.Broken)
	}
}

func TestJUnitHasALimit(t *testing.T) {
	r := read(`<testsuite><testcase name="a"/>` + strings.Repeat("a", maxReport))
	if got := fmt.Sprint(r.Passed, r.Broken); got != "map[a:1] [JUnit: its report cannot be read: it is larger than the limit of 64 MiB]" {
		t.Errorf("got %s", got)
	}
}
