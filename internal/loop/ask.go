package loop

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"autoresearch/internal/agent"
	"autoresearch/internal/brief"
	"autoresearch/internal/budget"
	"autoresearch/internal/contract"
	"autoresearch/internal/git"
	"autoresearch/internal/journal"
	"autoresearch/internal/suite"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// A Question is a task for a fresh agent, in a draft that holds a version.
type Question struct {
	Role    string
	Agent   contract.Agent // by default the run's
	Attempt int
	Brief   string
	Schema  string
	Also    func(answer []byte) error // optional; what the schema cannot say
	Version journal.Version
	Writes  bool // it may run commands and change files
	// Advised adds the lessons of earlier runs. No role whose word decides a gate is.
	Advised bool
	Unkept  bool // as a Task's
	// Bare has it asked in an empty room instead, with no tools; or with Searches, only its own search of the web.
	Bare, Searches bool
}

// An Answer is valid under its question's schema, unless it has a Failure.
type Answer struct {
	JSON    json.RawMessage  `json:"json,omitempty"`
	Changes []workspace.File `json:"changes,omitempty"` // with paths relative to the project
	Queries []string         `json:"queries,omitempty"` // that it searched for
	Failure string           `json:"failure,omitempty"`
}

// Ask puts a question to an agent. One that gives no valid answer in a few tries fails the step.
func (s *Stage) Ask(ctx context.Context, step *journal.Step, q Question) (Answer, error) {
	return s.askFor(ctx, s.loop.state.Baseline, step, q)
}

func (s *Stage) askFor(ctx context.Context, it *journal.Iteration, step *journal.Step, q Question) (a Answer, err error) {
	s.log(step)
	step.Role = q.Role
	err = s.loop.inTurn(func() (err error) {
		a, err = s.loop.ask(ctx, it, step.Key, step.Log, q)
		return err
	})
	if a.Failure != "" {
		step.Status, step.Detail = journal.StepFailed, a.Failure
	}
	return a, err
}

// ask bills the call to an iteration, under the name of a task.
func (l *Loop) ask(ctx context.Context, it *journal.Iteration, name, log string, q Question) (a Answer, err error) {
	schema, err := agent.NewSchema(q.Schema)
	if err != nil {
		return a, err
	}
	if lessons := brief.Lessons(l.project.Dir, l.state.Start.Run); q.Advised && lessons != "" {
		q.Brief += "\n## Lessons from earlier runs\n\nThey are advice, and the code may have changed since.\n\n" + text.Fence(lessons)
	}
	schema.Also, q.Attempt, q.Brief = q.Also, max(1, q.Attempt), l.site.Secrets.String(q.Brief)
	if q.Bare {
		a, err = l.askInRoom(ctx, it, name, log, q, schema)
	} else {
		a, err = l.askInDraft(ctx, it, name, log, q, schema)
	}
	if errors.Is(err, agent.ErrFailed) || errors.Is(err, workspace.ErrUnfit) {
		return Answer{Failure: l.oneLine(err.Error(), maxHypothesis)}, nil
	}
	return a, err
}

func (l *Loop) respondent(q Question) suite.Player {
	if q.Agent == (contract.Agent{}) {
		return suite.Player{Agent: l.agent, Named: l.contract.Agent}
	}
	return l.player(q.Agent)
}

func (l *Loop) askInRoom(ctx context.Context, it *journal.Iteration, name, log string, q Question, schema *agent.Schema) (Answer, error) {
	call := suite.Call{
		Player: l.respondent(q), Room: name, Prompt: l.path(log) + ".brief.md",
		Account: budget.Account{Role: q.Role, Task: name, N: it.N, Attempt: q.Attempt},
		Prepare: func(task *agent.Task) {
			task.Brief, task.Schema, task.Transcript = q.Brief, schema, l.path(log)
			task.Reads, task.Bare, task.Searches = true, true, q.Searches
			task.Iteration = 0 // it would tell a judge how old the text is
		},
	}
	for _, script := range (contract.Command{Line: call.Named.Command}).Scripts(l.project.Dir) { // a command agent needs itself
		if data, err := os.ReadFile(filepath.Join(l.project.Dir, script)); err == nil && filepath.IsLocal(script) {
			call.Files = append(call.Files, workspace.File{Path: script, Mode: git.Executable, Data: data})
		}
	}
	var reply agent.Reply
	var err error
	stage := l.stage()
	l.meanwhile(func() { reply, _, err = stage.Play(ctx, call) })
	return Answer{JSON: reply.Answer, Queries: reply.Queries}, err
}

func (l *Loop) askInDraft(ctx context.Context, it *journal.Iteration, name, log string, q Question, schema *agent.Schema) (a Answer, err error) {
	d, err := l.takeDraft()
	if err != nil {
		return a, err
	}
	defer func() { d.taken = false }()
	player := l.respondent(q)
	task := l.task(d, it, player.Named)
	task.Role, task.Attempt, task.Account.Role, task.Account.Task = q.Role, q.Attempt, q.Role, name
	task.Brief, task.Schema, task.Reads, task.InScope, task.Transcript = q.Brief, schema, !q.Writes, nil, l.path(log)
	task.Unkept = q.Unkept
	l.meanwhile(func() {
		var reply agent.Reply
		reply, _, err = agent.Persist(ctx, player.Agent, func() (agent.Task, error) {
			return task, cmp.Or(l.loadDraft(ctx, d, q.Version, q.Version, log+".setup"), saveBrief(l.path(log)+".brief.md", task.Brief))
		})
		if a.JSON = reply.Answer; err == nil && q.Writes {
			a.Changes, err = d.Changes()
		}
	})
	for i := range a.Changes {
		a.Changes[i].Path = l.project.Rel(a.Changes[i].Path)
	}
	return a, err
}

func saveBrief(file, content string) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(content), 0o666))
}
