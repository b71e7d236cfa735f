package brief

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
)

const lessonsTitle = "# Lessons\n"

// The file has a section for each run, below whatever the user writes at its top.
var runHeading = regexp.MustCompile(`(?m)^## Run \d{8}-\d{6}`)

func lessonsFile(project string) string {
	if journal.Shared(project) { // the usual name may be the other tool's
		return filepath.Join(project, journal.Folder, "runs", "lessons.md")
	}
	return filepath.Join(project, journal.Folder, "lessons.md")
}

// loadLessons returns the user's own notes, and the sections of all runs but one.
func loadLessons(project, except string) (notes string, sections []string, err error) {
	file := lessonsFile(project)
	content, err := text.ReadFile(file, 1<<20)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", nil, err
	}
	if err := contract.CheckText(file, content); err != nil { // to add to it would mix two encodings
		return "", nil, err
	}
	for _, at := range slices.Backward(runHeading.FindAllStringIndex(content, -1)) {
		if section := content[at[0]:]; !strings.HasPrefix(section, "## Run "+except+":") {
			sections = append(sections, strings.TrimSpace(section)+"\n")
		}
		content = content[:at[0]]
	}
	slices.Reverse(sections)
	return strings.TrimSpace(strings.TrimPrefix(content, lessonsTitle)), sections, nil
}

// Lessons returns the user's notes, and then as many of the latest other runs as fit.
func Lessons(project, run string) string {
	notes, sections, _ := loadLessons(project, run) // a run can do without advice
	slices.Reverse(sections)
	return text.Head(strings.TrimSpace(notes+"\n\n"+strings.Join(sections, "\n")), lessonsSize)
}

// mostRuns is how many the file remembers.
const mostRuns = 40

// SaveLessons writes down what later runs should know of this one, in place of what it wrote before.
func SaveLessons(project string, c *contract.Contract, s *journal.State, secrets *screen.Redactor) error {
	learned := lessons(s)
	if s.Terms.HasSteps() {
		learned = lessonsOf(s.Outcome())
	}
	if len(learned) == 0 {
		return nil
	}
	notes, sections, err := loadLessons(project, s.Start.Run)
	if err != nil {
		return err
	}
	parts := []string{lessonsTitle}
	if notes != "" {
		parts = append(parts, notes+"\n")
	}
	title := text.Clip(c.Goal, 120)
	if name := s.Terms.Playbook(); name != journal.Loop {
		title = name + ", " + title
	}
	section := screen.Mask(secrets.String(fmt.Sprintf("## Run %s: %s\n\n- %s\n", s.Start.Run, title, strings.Join(learned, "\n- "))))
	sections = append(sections[max(0, len(sections)-mostRuns+1):], section)
	return renameio.WriteFile(lessonsFile(project), []byte(strings.Join(append(parts, sections...), "\n")), 0o666)
}

// lessonsOf a playbook are its own, and its few gravest findings about the code. They have no lines, which would not stay true, and nothing from the web.
func lessonsOf(o *journal.Outcome) (learned []string) {
	if o == nil {
		return nil
	}
	add := func(findings []journal.Finding, status, label string, most int) {
		for _, f := range findings {
			if f.Status == status && !f.Advice && f.Sources == nil && (f.Type == "bug" || f.Rank() < 2 && f.FileLine != "") && most > 0 {
				file, _ := f.Place()
				learned, most = append(learned, text.Line(fmt.Sprintf("%s, in %s: %s", label, file, text.Head(f.Summary, 160)))), most-1
			}
		}
	}
	if o.Then == nil { // else it only passes them on
		add(o.Findings, journal.Confirmed, "Found", 4)
		add(o.Unconfirmed, journal.Disproven, "Ruled out", 3)
	}
	for _, lesson := range o.Lessons {
		learned = append(learned, text.Clip(lesson, 200))
	}
	return learned
}

// lessons are a run's notable outcomes: the latest few of each kind.
func lessons(s *journal.State) []string {
	var worked, broke, failed []string
	for _, it := range s.Done() {
		v, idea := it.Verdict, text.Clip(it.Hypothesis(), 140)
		switch {
		case v.Reason == journal.Passed:
			failed = append(failed, "Passed, but showed no gain: "+idea)
		case v.Status == journal.Keep:
			worked = append(worked, fmt.Sprintf("Worked (%s %s): %s", text.Line(s.Start.Metric.Name), text.Number(*v.Value), idea))
		case v.Reason == journal.FailedGuard:
			broke = append(broke, "Scored better, but broke a guard: "+idea)
		case v.Reason == journal.FailedHoldout:
			broke = append(broke, "Scored better, but not on the holdout: "+idea)
		case v.Detail == journal.NotPassed:
			broke = append(broke, "Did not pass the evaluator: "+idea)
		case v.Reason == journal.FailedRequire:
			broke = append(broke, "Scored better, but broke a required bound: "+idea)
		case v.Reason == journal.Worse:
			failed = append(failed, "Made it worse: "+idea)
		case v.Reason == journal.Noise:
			failed = append(failed, "Showed no gain: "+idea)
		}
	}
	last := func(lines []string, n int) []string { return lines[max(0, len(lines)-n):] }
	learned := slices.Concat(last(worked, 6), last(broke, 3), last(failed, 4))
	if s.Stop != nil && s.Stop.Reason == journal.StopStalled {
		learned = append(learned, fmt.Sprintf("Stalled after %s; more of the same is unlikely to help.", text.Count(s.Ended(), "iteration")))
	}
	return learned
}
