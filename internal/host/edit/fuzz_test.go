package edit_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"autoresearch/internal/host/edit"
)

// comesBack returns the text with our part in it, unless it cannot be edited or has one of ours already.
func comesBack(t *testing.T, e edit.Edit, original string) (added string, ok bool) {
	without, unremoved := e.Remove(original, edit.Memo{})
	if _, unadded := e.Add(original, edit.Memo{}); unadded != nil || unremoved != nil || without != original {
		return "", false
	}
	return strings.TrimPrefix(roundTrip(t, e, original), "\uFEFF"), true
}

func FuzzJSON(f *testing.F) {
	f.Add("\uFEFF{\r\n\t\"servers\": {\"b\": 1, /* c */}, // d\r\n\"hooks\": {\"Stop\": [1, {\"run\": []}]}\n}")
	f.Add(`{"servers": {}, "servers": {"a": null}, "hooks": {}}`)
	f.Fuzz(func(t *testing.T, original string) {
		added, ok := comesBack(t, entries("ar"), original)
		if !ok {
			return
		}
		_, err := hujson.Parse([]byte(added + "\n"))
		if err != nil || json.Valid([]byte(original)) && !json.Valid([]byte(added)) {
			t.Errorf("%q becomes %q: %v", original, added, err)
		}
	})
}

func FuzzTOML(f *testing.F) {
	f.Add("a = 1 # b\r\n[servers.b]\r\ncommand = 'b'\n[[c]]\ns = '''\n[servers.ar]\n'''")
	f.Add("servers.b.command = \"b\"\n")
	f.Fuzz(func(t *testing.T, original string) {
		added, ok := comesBack(t, table("ar"), original)
		if !ok {
			return
		}
		var before, after map[string]any
		if err := errors.Join(toml.Unmarshal([]byte(strings.TrimPrefix(original, "\uFEFF")), &before), toml.Unmarshal([]byte(added), &after)); err != nil {
			t.Fatal(err)
		}
		servers, _ := after["servers"].(map[string]any)
		if delete(servers, "ar"); before["servers"] == nil {
			delete(after, "servers")
		}
		if fmt.Sprint(before) != fmt.Sprint(after) {
			t.Errorf("the other settings of %q become %v", original, after)
		}
	})
}

func FuzzSection(f *testing.F) {
	f.Add("\uFEFF# Rules\r\n\r\n<!-- mine -->\r")
	f.Fuzz(func(t *testing.T, original string) {
		if added, ok := comesBack(t, edit.Section("Read this."), original); ok && !strings.Contains(added, "Read this.") {
			t.Errorf("%q becomes %q", original, added)
		}
	})
}
