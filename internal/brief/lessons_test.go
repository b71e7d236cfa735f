package brief

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"autoresearch/internal/journal"
	"autoresearch/internal/screen"
)

// saveOver has a run add its lessons to a file, and returns what that holds then.
func saveOver(t *testing.T, content string) (r run, now string, err error) {
	r = newRun(t)
	r.State.Start.Run = "20260102-030405"
	r.iterate(journal.Keep, 1)
	r.State.Iterations[0].Attempts[0].Hypothesis = "an\x00 id\xffea" // which must not spoil the file
	if err := os.WriteFile(lessonsFile(r.Project), []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	err = SaveLessons(r.Project, r.Contract, r.State, screen.NewRedactor(nil))
	data, _ := os.ReadFile(lessonsFile(r.Project))
	return r, string(data), err
}

func TestLessonsInAnotherEncodingAreLeftAlone(t *testing.T) {
	const content = "# Lessons\r\n\r\nMind the caf\xe9.\r\n"
	r, now, err := saveOver(t, content)
	if err == nil || !strings.Contains(err.Error(), "lessons.md:3: this is not UTF-8") || now != content {
		t.Errorf("got %v, and the file has %q", err, now)
	}
	if told := Lessons(r.Project, "next"); told != "" {
		t.Errorf("an agent is told %q", told)
	}
}

func TestTheUsersNotesOutlastOldRuns(t *testing.T) {
	const notes = "Mind the café.\n\n## Run it twice\n\nThe first time is slow.\n"
	content := notes
	for i := range mostRuns {
		content += fmt.Sprintf("\n## Run 20250101-0000%02d: g\n\n- old %[1]d.\n", i)
	}
	r, now, err := saveOver(t, "\uFEFF"+strings.ReplaceAll(content, "\n", "\r\n"))
	if err != nil || !strings.Contains(now, notes) || strings.Contains(now, "old 0.") || !strings.Contains(now, "old 1.") {
		t.Errorf("got %v, and the file has %q", err, now)
	}
	if told := Lessons(r.Project, "next"); !strings.HasPrefix(told, notes+"\n## Run 20260102-030405") {
		t.Errorf("an agent is told %q", told)
	}
}
