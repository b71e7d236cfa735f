package brief

import (
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

// headline is an iteration on one line, with its hypothesis cut to size.
func headline(it *journal.Iteration, size int) string {
	value := ""
	if v := it.Verdict.Value; v != nil {
		value = " at " + text.Number(*v)
	}
	return fmt.Sprintf("%d. %s%s: %s", it.N, it.Verdict.Outcome(), value, text.Head(it.Hypothesis(), size))
}

// digest lists as many of the older iterations as fit: the latest keeps first, then the latest of the rest.
func digest(s *journal.State, older []*journal.Iteration) string {
	const ideaSize = 110
	lines := map[int]string{}
	var listed []int
	used, all := 0, s.Forgotten.Done+len(older)
	fill := func(from []*journal.Iteration, limit int) {
		for _, it := range slices.Backward(from) {
			if it.Order > all || lines[it.N] != "" {
				continue
			}
			line := headline(it, ideaSize)
			if used+len(line) >= limit {
				return
			}
			lines[it.N], listed, used = line, append(listed, it.N), used+len(line)+1
		}
	}
	fill(s.Kept, digestSize/3)
	fill(older, digestSize)

	var b strings.Builder
	if cut := all - len(listed); cut > 0 {
		fmt.Fprintf(&b, "[%s cut. In all: %s]\n", text.Count(cut, "iteration"), s.Totals())
	}
	slices.Sort(listed)
	for _, n := range listed {
		fmt.Fprintln(&b, lines[n])
	}
	return b.String()
}

// notes lists the latest that fit.
func notes(all []string) string {
	var latest []string
	room := notesSize
	for _, note := range slices.Backward(all) {
		if room -= len(note) + len("- \n"); room < 0 {
			latest = append(latest, "[earlier notes cut]")
			break
		}
		latest = append(latest, "- "+note)
	}
	slices.Reverse(latest)
	return strings.Join(latest, "\n")
}

func (w *Writer) describeRecent(recent []*journal.Iteration) ([]string, error) {
	described := map[int]string{}
	var all []string
	for _, it := range recent {
		if described[it.N] = w.recent[it.N]; described[it.N] == "" {
			var err error
			if described[it.N], err = w.describe(it); err != nil {
				return nil, err
			}
		}
		all = append(all, described[it.N])
	}
	w.recent = described
	return all, nil
}

// explain holds back, if it must, the explanations that quote a command's output or name a test.
func (w *Writer) explain(v *journal.Verdict) string {
	switch {
	case w.Contract.ScoreOnly && v.Status == journal.MetricError:
		return ""
	case w.Contract.ScoreOnly && v.Reason == journal.FailedGuard:
		return "a guard failed"
	}
	return v.Explanation()
}

// describe is an iteration in full: its idea, why it ended as it did, and the start of its diff.
func (w *Writer) describe(it *journal.Iteration) (string, error) {
	description := headline(it, 600)
	if why := w.explain(it.Verdict); why != "" {
		description += "\n(" + text.Head(why, 300) + ")"
	}
	if moved := w.moved(it); moved != "" {
		description += "\n(" + moved + ")"
	}
	// A change outside the scope may have replaced a hidden file, which its diff would show.
	if version := it.Version(); version.Commit != "" && it.Verdict.Reason != journal.Scope {
		patch, err := w.Patch(it.Base, version)
		if err != nil {
			return "", err
		}
		description += "\n" + text.Plain(text.Head(w.Secrets.String(patch), 2*recentSize))
	}
	return text.Head(description, recentSize), nil
}
