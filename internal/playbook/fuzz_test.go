package playbook

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// A handoff that is accepted has findings that can be told apart and ranked, and is the same once it has been written again.
func FuzzHandoff(f *testing.F) {
	f.Add(`{"version": "1.0.0", "status": "COMPLETE", "timestamp": 1, // theirs
	"findings": [{"id": "a", "severity": "High", "summary": "s", "file_line": "a.go:3-4", "files": {"r.sh": "false"}},]}`)
	path := filepath.Join(f.TempDir(), "handoff.json")
	f.Fuzz(func(t *testing.T, source string) {
		rewrite := func(data []byte) ([]byte, error) {
			if err := os.WriteFile(path, data, 0o600); err != nil {
				t.Fatal(err)
			}
			h, err := readHandoff(path)
			if err != nil {
				return nil, err
			}
			ids := map[string]bool{}
			for _, f := range h.Findings {
				if _, line := f.Place(); ids[f.ID] || f.Rank() < 0 || line < 0 {
					t.Errorf("%+v is accepted", f)
				}
				ids[f.ID] = true
			}
			return json.Marshal(h)
		}
		once, err := rewrite([]byte(source))
		if err != nil {
			return
		}
		if twice, err := rewrite(once); err != nil || !bytes.Equal(once, twice) {
			t.Errorf("%s becomes %s, %v", once, twice, err)
		}
	})
}
