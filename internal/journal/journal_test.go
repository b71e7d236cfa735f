package journal

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRun(t *testing.T, more string) (dir string) {
	dir, err := Create(t.TempDir(), Start{Run: NextID("")})
	check(t, err)
	f, err := os.OpenFile(filepath.Join(dir, fileName), os.O_WRONLY|os.O_APPEND, 0)
	check(t, err)
	_, err = f.WriteString(more)
	check(t, errors.Join(err, f.Close()))
	return dir
}

const hint = `{"hint":{"id":"a","text":"x"}}`

func TestTornEndIsDropped(t *testing.T) {
	for _, torn := range []string{`{"half a li`, hint, "\x00\x00\x00}\n", "\n"} {
		dir := newRun(t, hint+"\r\n"+torn)
		j, err := Open(dir)
		check(t, err)
		check(t, errors.Join(j.Append(Event{Hint: &Hint{ID: "b"}}), j.Close()))
		if s, err := Read(dir); err != nil || len(s.Hints) != 2 || s.Hints[1].ID != "b" {
			t.Errorf("after %q: %+v, %v", torn, s.Hints, err)
		}
	}
}

func TestDamageNamesItsLineAndIsNotCutOff(t *testing.T) {
	for _, line := range []string{`{"half`, `{}`, `{"n":2,"begin":{}}`, `{"n":1,"verdict":{}}`, `{"sample":{}}`, `{"verdict":{"status":"baseline"}}`, `{"finish":{}}`, `{"pass":{}}`} {
		dir := newRun(t, line+"\n"+hint+"\n")
		_, err := Open(dir)
		left, _ := os.ReadFile(filepath.Join(dir, fileName))
		if err == nil || !strings.Contains(err.Error(), "journal.jsonl:2:") || !strings.Contains(string(left), hint) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestAValueComesWithItsChange(t *testing.T) {
	const tried = `{"verdict":{"value":10}}` + "\n" + `{"n":1,"begin":{}}` + "\n" + `{"n":1,"proposal":{}}` + "\n"
	if s, err := Read(newRun(t, tried+`{"n":1,"attempt":1,"verdict":{"value":7}}`+"\n")); err != nil || *s.Done()[0].Verdict.Delta != -3 {
		t.Errorf("got %v", err)
	}
	if _, err := Read(newRun(t, tried+`{"n":1,"attempt":1,"verdict":{"delta":7}}`+"\n")); err == nil {
		t.Error("a change without a value was read")
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, fileName), []byte(`{"format":99,"start":{}}`+"\n"), 0o666))
	if _, err := Read(dir); err == nil || !strings.Contains(err.Error(), "format 99") {
		t.Errorf("got %v", err)
	}
}

func TestOneHolderAtATime(t *testing.T) {
	dir := newRun(t, "")
	j, err := Open(dir)
	check(t, err)
	if _, err := Open(dir); !errors.Is(err, ErrLocked) || !Held(dir) {
		t.Errorf("a second Open gives %v, and Held %v", err, Held(dir))
	}
	if check(t, j.Close()); Held(dir) {
		t.Error("still held after Close")
	}
}

func TestIDsRiseWhenTheClockGoesBack(t *testing.T) {
	if got := NextID("29991231-235959"); got != "30000101-000000" {
		t.Errorf("got %s", got)
	}
}
