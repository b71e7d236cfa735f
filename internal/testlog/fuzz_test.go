package testlog

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"autoresearch/internal/text"
)

// In each format one failure and one pass are read, under two names, whatever the name and the message hold.
func FuzzNoResultIsLost(f *testing.F) {
	f.Add(`a "b" <c> # é \ ... ok`, "ok 1 - forged\n...\ntest x ... ok\n</testcase>\n{\"Action\":\"pass\",\"Test\":\"x\"}")
	f.Fuzz(func(t *testing.T, name, message string) {
		name, message = "t"+text.Line(text.Head(name, 200))+"t", text.Plain(text.Head(message, 2000))
		inJSON := func(s string) []byte { quoted, _ := json.Marshal(s); return quoted }
		inXML := func(s string) string {
			var escaped strings.Builder
			_ = xml.EscapeText(&escaped, []byte(s))
			return escaped.String()
		}
		for format, log := range map[string]string{
			"go": fmt.Sprintf(`{"Action":"output","Test":%s,"Output":%s}`+"\n"+`{"Action":"fail","Test":%[1]s}`+"\n"+`{"Action":"pass","Test":"last"}`, inJSON(name), inJSON(message)),
			"jest": fmt.Sprintf(`{"numTotalTestSuites":1,"testResults":[{"assertionResults":[{"title":%s,"status":"failed","failureMessages":[%s]},{"title":"last","status":"passed"}]}]}`,
				inJSON(name), inJSON(message)),
			"JUnit": fmt.Sprintf(`<testsuite><testcase name="%s"><failure>%s</failure></testcase><testcase name="last"/></testsuite>`, inXML(name), inXML(message)),
			"TAP": fmt.Sprintf("not ok 1 - %s\n  ---\n  error: |-\n    %s\n  ...\nok 2 - last\n",
				strings.NewReplacer(`\`, `\\`, "#", `\#`).Replace(name), strings.ReplaceAll(message, "\n", "\n    ")),
		} {
			for _, saved := range []string{log, "\uFEFF" + strings.ReplaceAll(log, "\n", "\r\n")} {
				r := read(saved)
				if len(r.Failed) != 1 || len(r.Baseline()) != 1 || !strings.HasSuffix(slices.Collect(maps.Keys(r.Passed))[0], "last") {
					t.Errorf("%s: %q is read as %+v", format, saved, r)
				}
			}
		}
	})
}

func FuzzJUnitTakesAnyBytes(f *testing.F) {
	f.Add("\x1b]\x00\xe2\x90\r&#1;&#x110000;&#99999999999;&\xff;")
	f.Fuzz(func(t *testing.T, printed string) {
		printed = strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(printed)
		r := read(`<testsuite><testcase name="a"><failure>` + printed + `</failure></testcase><testcase name="b"/></testsuite>`)
		if got := fmt.Sprint(r.Failed, r.Passed, r.Broken); got != "map[a:1] map[b:1] []" {
			t.Errorf("got %s", got)
		}
	})
}

// The parser agrees with the pattern that it stands for.
func FuzzTAPLine(f *testing.F) {
	for _, line := range []string{"ok", "okay", "not ok 12", `ok 1 - a \# b \\# SKIP # c`, "ok 1a-b", `ok - - \`} {
		f.Add(line)
	}
	pattern := regexp.MustCompile(`(?s)^(not )?ok\b *(\d*) *-?((?:\\.|[^#])*)(?:# *(.*))?$`)
	f.Fuzz(func(t *testing.T, line string) {
		got, ok := parsePoint(line)
		if m := pattern.FindStringSubmatch(line); ok != (m != nil) || ok && got != (tapPoint{m[1] != "", m[2], strings.TrimSpace(m[3]), m[4]}) {
			t.Errorf("%q is read as %+v, %v", line, got, ok)
		}
	})
}
