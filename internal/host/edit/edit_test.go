package edit_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"autoresearch/internal/host/edit"
)

func ours(command string) bool { return strings.HasSuffix(command, "ar") }

func entries(command string) edit.JSON {
	return edit.JSON{
		{In: []string{"servers"}, Key: "ar", Value: map[string]string{"command": command}, Mark: "/command", Ours: ours},
		{In: []string{"hooks", "Stop"}, Value: map[string][]string{"run": {command}}, Mark: "/run/0", Group: "/run", Ours: ours},
	}
}

func table(command string) edit.Table {
	return edit.Table{Name: []string{"servers", "ar"}, Command: command, Rest: "args = [\n  \"mcp\",\n]", Ours: ours}
}

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

// roundTrip adds twice and removes, and returns the text in between.
func roundTrip(t failer, e edit.Edit, original string) string {
	t.Helper()
	memo := edit.Memo{}
	added, err := e.Add(original, memo)
	if err != nil || added == original {
		t.Fatalf("adding to %q gives %q, %v", original, added, err)
	}
	if again, err := e.Add(added, memo); err != nil || again != added {
		t.Fatalf("adding again to %q gives %q, %v", added, again, err)
	}
	if removed, err := e.Remove(added, memo); err != nil || removed != original {
		t.Fatalf("removing from %q gives %q, %v; want %q", added, removed, err, original)
	}
	return added
}

func TestJSONFollowsTheLayout(t *testing.T) {
	server := entries("ar")[:1]
	for original, want := range map[string]string{
		"":         "{\n  \"servers\": {\n    \"ar\": {\n      \"command\": \"ar\"\n    }\n  }\n}\n",
		`{"a": 1}`: `{"a": 1, "servers": {"ar": {"command":"ar"}}}`,
		"\uFEFF{\r\n\t\"servers\": {\r\n\t\t\"b\": 1 // of b\r\n\t},\r\n} // end": "\uFEFF{\r\n\t\"servers\": {\r\n\t\t\"b\": 1, // of b\r\n\t\t\"ar\": {\r\n\t\t\t\"command\": \"ar\"\r\n\t\t}\r\n\t},\r\n} // end",
	} {
		if got := roundTrip(t, server, original); got != want {
			t.Errorf("%q becomes\n%s\nwant\n%s", original, got, want)
		}
	}
}

func TestAnyJSONComesBackAsItWas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		space := func() string {
			bits := rapid.SampledFrom([]string{" ", "\t", "\n", "\n  ", "\r\n", "// c\n", "// c \r\n", "/* c */", "/* a\n b */"})
			return strings.Join(rapid.SliceOfN(bits, 0, 3).Draw(t, "space"), "")
		}
		box := func(brackets string, items ...string) string {
			var some []string
			for _, item := range items {
				if rapid.Bool().Draw(t, "has") {
					some = append(some, space()+item+space())
				}
			}
			if len(some) > 0 && rapid.Bool().Draw(t, "trailing comma") {
				some = append(some, "")
			}
			return brackets[:1] + strings.Join(some, ",") + space() + brackets[1:]
		}
		original := space() + box("{}", `"n": 1e400`, `"servers": `+box("{}", `"b": {}`), `"hooks":`+box("{}", `"Stop": `+box("[]", "1", "{}"), `"z": "\u00e9"`)) + space()
		added := roundTrip(t, entries("ar"), original)
		plain, err := hujson.Standardize([]byte(added))
		if err != nil || gjson.GetBytes(plain, "servers.ar.command").Str != "ar" || gjson.GetBytes(plain, "hooks.Stop.@reverse.0.run.0").Str != "ar" {
			t.Fatalf("the entries are not in %s: %v", added, err)
		}
		if json.Valid([]byte(original)) && !json.Valid([]byte(added)) {
			t.Fatalf("%s is no longer plain JSON", added)
		}
	})
}

func TestTextComesBackAsItWas(t *testing.T) {
	for _, original := range []string{
		"", "\n", "\n\n", "a = 1", "a = 1 # b\n", "\uFEFFa = 1\r\n", "a = 1\r\nb = 2\n", "# only\n\n\n",
		"[servers.b]\ncommand = 'b'\n", "s = '''\n[servers.ar]\n'''\n",
	} {
		roundTrip(t, table(`/it's "here"/ar`), original)
		roundTrip(t, edit.Section("Read this."), original)
	}
	roundTrip(t, entries("ar"), " \n")
	roundTrip(t, edit.Section("Read this."), "one\rtwo\r")
}

func TestWhatOthersHaveWrittenSinceStays(t *testing.T) {
	const section = "<!-- autoresearch: start -->\nold\n<!-- autoresearch: end -->"
	for _, c := range []struct {
		edit          edit.Edit
		text, removed string
	}{
		{entries("/new/ar"), "{\"servers\": {\n // mine\n \"ar\": {\"command\": \"/old/ar\", \"env\": 1},\n \"b\": 2\n}, \"hooks\": {\"Stop\": [{\"run\": [\"/old/ar\",\"mine\"]}]}}",
			"{\"servers\": {\n // mine\n \"b\": 2\n}, \"hooks\": {\"Stop\": [{\"run\": [\"mine\"]}]}}"},
		{table("/new/ar"), "a = 1\n\n[servers.ar]\ncommand = \"/old/ar\" # moved\n\n# of b\n[b]\nc = 1\n\n[ servers.'ar'.env ]\nK = [\n1]\n# end\n",
			"a = 1\n\n# of b\n[b]\nc = 1\n# end\n"},
		{edit.Section("new"), "# Rules\n\n" + section + "\n\nMore.\n", "# Rules\n\nMore.\n"},
	} {
		if got, err := c.edit.Add(c.text, edit.Memo{}); err != nil || got != strings.ReplaceAll(c.text, "old", "new") {
			t.Errorf("renewing %q gives %q, %v", c.text, got, err)
		}
		if got, err := c.edit.Remove(c.text, nil); err != nil || got != c.removed {
			t.Errorf("removing from %q gives %q, %v", c.text, got, err)
		}
	}
}

func TestWhatCannotBeEditedIsAnError(t *testing.T) {
	for _, c := range []struct {
		edit       edit.Edit
		text, want string
	}{
		{entries("ar"), "{\n\"a\": }", "line 2"},
		{entries("ar"), "{unquoted: 1}", "not JSON"},
		{entries("ar"), "[]", "not a JSON object"},
		{entries("ar"), `{"servers": null}`, `"servers" holds a value of another kind`},
		{entries("ar"), `{"hooks": {"Stop": {}}}`, `"hooks.Stop" holds`},
		{entries("ar"), `{"servers": {"ar": {"command": "npx"}}}`, "another entry"},
		{table("ar"), "a = 1\nb =\n", "line 2"},
		{table("ar"), "servers = {b = {command = 'b'}}\n", "not written as tables"},
		{table("ar"), "[servers.ar]\nurl = 'x'\n", "another entry"},
		{edit.Section("x"), "<!-- autoresearch: start -->\nMine.\n", "not one pair"},
		{edit.Section("x"), "\xff\xfea\x00", "not UTF-8"},
		{entries("ar"), "\xff\xfe{\x00}\x00", "not UTF-8"},
		{table("ar"), "\xff\xfe#\x00", "not UTF-8"},
		{entries("ar"), strings.Repeat("[", 10_001), "too deep"},
		{edit.Whole("ours"), "theirs", "another program's"},
	} {
		if _, err := c.edit.Add(c.text, edit.Memo{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("adding to %q gives %v, want %q", c.text, err, c.want)
		}
	}
}

func TestAWholeFileIsRenewedUnlessEdited(t *testing.T) {
	memo := edit.Memo{}
	old, _ := edit.Whole("old\n").Add("", memo)
	if _, err := edit.Whole("new\n").Remove(old+"mine\n", memo); err == nil {
		t.Error("an edited file was removed")
	}
	if got, err := edit.Whole("new\n").Add("old\r\n", memo); got != "new\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
