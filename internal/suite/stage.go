package suite

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"autoresearch/internal/agent"
	"autoresearch/internal/budget"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/proc"
	"autoresearch/internal/prompt"
	"autoresearch/internal/sandbox"
	"autoresearch/internal/workspace"
)

// A Player is an agent in a role.
type Player struct {
	agent.Agent
	Named contract.Agent
}

// A Stage is what a role's calls need of the run that they are part of.
type Stage struct {
	Contract *contract.Contract
	Prompts  prompt.Set
	Shared   agent.Task // what all tasks have
	OpenRoom func(name string) (*workspace.Room, error)
	Record   func(journal.Event) error
	State    *journal.State
	Lock     sync.Locker // over State
}

// A Call is one task for a role, in a room of its own.
type Call struct {
	Player
	Room    string
	Files   []workspace.File
	Account budget.Account // but for its Budget and its Agent
	Prompt  string         // the file that keeps the brief
	Prepare func(*agent.Task)
	Then    func(*workspace.Room, agent.Reply) error // optional; while the room stands
}

// Play makes the call, and returns how long the agent took.
func (s *Stage) Play(ctx context.Context, c Call) (_ agent.Reply, _ time.Duration, err error) {
	var room *workspace.Room
	leave := func() (err error) {
		if room != nil {
			err, room = room.Close(), nil
		}
		return err
	}
	defer func() { err = errors.Join(err, leave()) }()
	reply, took, err := agent.Persist(ctx, c.Agent, func() (task agent.Task, err error) {
		if err := leave(); err != nil {
			return task, err
		}
		if room, err = s.OpenRoom(c.Room); err != nil {
			return task, err
		}
		task, c.Account.Budget, c.Account.Agent = s.Shared, s.Shared.Account.Budget, c.Named.Name()
		task.Role, task.Iteration, task.Attempt, task.Account = c.Account.Role, c.Account.N, max(1, c.Account.Attempt), c.Account
		task.Dir, task.Scratch, task.Transcript = room.Dir, room.Scratch, strings.TrimSuffix(c.Prompt, ".md")+".log"
		task.Run = func(ctx context.Context, command proc.Command, mounts ...sandbox.Mount) (proc.Result, error) {
			return room.Run(ctx, command, !s.Contract.Sandbox.Network && c.Named.Provider != "", mounts...)
		}
		c.Prepare(&task)
		return task, cmp.Or(room.Put(c.Files...), os.MkdirAll(filepath.Dir(c.Prompt), 0o777), os.WriteFile(c.Prompt, []byte(task.Brief), 0o666))
	})
	if err == nil && c.Then != nil {
		err = c.Then(room, reply)
	}
	return reply, took, err
}
