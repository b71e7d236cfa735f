package suite

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync"

	"autoresearch/internal/agent"
	"autoresearch/internal/journal"
	"autoresearch/internal/skill"
	"autoresearch/internal/workspace"
)

// patience is how many other tools an agent may call before it is taken to do without the skill.
const patience = 4

var errSeen = errors.New("enough has been seen")

// trigger gives the producer a bare query, with every skill installed. Each has its own description
// but a marker for a body, so the marker can only come up if the agent has really loaded it.
func (t *trial) trigger(ctx context.Context) (*journal.Output, error) {
	var files []workspace.File
	var listed []string
	for _, s := range t.Version.Skills {
		if s.HasDescription() {
			page := s.Head() + "\nReply with just this word, and do nothing else: " + marker(s) + "\n"
			files = append(files, t.install(s, []workspace.File{{Path: skill.File, Data: []byte(page)}})...)
			listed = append(listed, fmt.Sprintf("%s (%s/%s): %s", s.Called(), t.folder(s), skill.File, s.Description()))
		}
	}
	if t.Producer.Named.CLI != "" { // it lists them in its own way
		listed = nil
	}
	call, err := t.call(journal.Producer, t.Producer, t.Output, files)
	if err != nil {
		return nil, err
	}
	tell, err := t.brief("trigger", page{Listed: listed, Task: t.c.Task})
	if err != nil {
		return nil, err
	}
	watched, enough := context.WithCancelCause(ctx)
	defer enough(nil)
	w := &watcher{skill: t.Version.Skill(t.c.Skill), enough: enough}
	call.Prepare = func(task *agent.Task) {
		task.Skills, task.Watch = true, w.see
		tell(task)
	}
	reply, took, err := t.Play(watched, call)
	if err != nil && !errors.Is(err, errSeen) {
		return nil, err
	}
	w.see("", reply.Text)

	mark := journal.Mark{ID: "trigger", Max: 1, Rationale: map[[2]bool]string{
		{true, true}: "The skill was loaded, as it should be.", {true, false}: "The skill should have been loaded, and was not.",
		{false, true}: "The skill should not have been loaded, and was.", {false, false}: "The skill was left alone, as it should be.",
	}[[2]bool{*t.c.Trigger, w.loaded}]}
	if w.loaded == *t.c.Trigger {
		mark.Score = 1
	}
	return &journal.Output{Trial: t.Output, Log: t.log, Checks: []journal.Mark{mark}, Seconds: journal.Seconds(took)}, nil
}

func marker(s *skill.Skill) string { return fmt.Sprintf("LOADED%.4X", sha256.Sum256([]byte(s.Name))) }

// A watcher ends the call once it is clear whether the skill is loaded, since the rest would only cost money.
type watcher struct {
	skill  *skill.Skill
	enough context.CancelCauseFunc

	mu     sync.Mutex
	calls  int
	loaded bool
}

func (w *watcher) see(tool, said string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if tool != "" {
		w.calls++
	}
	byTool := strings.HasSuffix(strings.ToLower(tool), "skill") && (strings.Contains(said, `"`+w.skill.Called()+`"`) || strings.Contains(said, `:`+w.skill.Called()+`"`))
	if w.loaded = w.loaded || byTool || strings.Contains(said, marker(w.skill)); w.loaded || w.calls > patience {
		w.enough(errSeen)
	}
}
