// Package tune is an agent that needs no model. It searches the values that
// lines mark in a comment by Bayesian optimization.
//
// It keeps no state: a proposal is a function of the task and the files alone,
// so a run that was killed resumes exactly where it would have gone.
package tune

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"autoresearch/internal/agent"
)

// A Tuner proposes new values for marked lines. It is safe for concurrent use.
type Tuner struct {
	files []string
}

var _ agent.Agent = (*Tuner)(nil)

// New returns a Tuner for the files that hold the marks.
func New(marks []Mark) *Tuner {
	var files []string
	for _, m := range marks {
		files = append(files, m.File)
	}
	return &Tuner{files: files}
}

// Do rewrites the marked values in task.Dir to a point not tried before.
// When there is none left, it returns an error wrapping agent.ErrExhausted.
func (t *Tuner) Do(ctx context.Context, task agent.Task) (agent.Reply, error) {
	if err := ctx.Err(); err != nil {
		return agent.Reply{}, err
	}
	marks, err := Find(task.Dir, t.files)
	if err != nil {
		return agent.Reply{}, err
	}
	if len(marks) == 0 {
		return agent.Reply{}, fmt.Errorf("%w: no line is marked for tuning", agent.ErrExhausted)
	}

	s := space(marks)
	past := recall(s, task)
	next, ok := s.propose(past, rand.New(rand.NewPCG(task.Seed, uint64(task.Iteration))))
	if !ok {
		return agent.Reply{}, fmt.Errorf("%w: every combination of the marked values has been tried", agent.ErrExhausted)
	}
	answer, err := past.answer(s, next)
	if err != nil {
		return agent.Reply{}, fmt.Errorf("record the proposal: %w", err)
	}

	edits := s.edits(next)
	if err := apply(task.Dir, edits); err != nil {
		return agent.Reply{}, fmt.Errorf("write the proposal: %w", err)
	}
	return agent.Reply{Text: describe(edits), Answer: answer}, nil
}

// An edit gives one mark a new value.
type edit struct {
	mark Mark
	text string
}

// edits lists what differs between the files and p, in the order of the marks.
func (s space) edits(p point) []edit {
	var edits []edit
	for i, m := range s {
		if p[i] != m.domain.parse(m.text) {
			edits = append(edits, edit{m, m.domain.spell(p[i], m.text)})
		}
	}
	return edits
}

// apply goes from last to first, so that an edit moves none that is still to come.
func apply(dir string, edits []edit) error {
	contents := map[string]string{}
	for _, e := range slices.Backward(edits) {
		m := e.mark
		content, ok := contents[m.File]
		if !ok {
			content = m.source
		}
		contents[m.File] = content[:m.offset] + e.text + content[m.offset+len(m.text):]
	}
	for file, content := range contents {
		// The file exists, so it keeps its mode.
		if err := os.WriteFile(filepath.Join(dir, filepath.FromSlash(file)), []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func describe(edits []edit) string {
	changes := make([]string, len(edits))
	for i, e := range edits {
		changes[i] = fmt.Sprintf("%s %s → %s", e.mark.Name, e.mark.text, e.text)
	}
	return strings.Join(changes, ", ")
}
