// Package agent is the seam between the loop and whatever proposes changes.
// An agent edits a folder and says what it did. It never measures, and nothing
// that it says is taken as a result.
package agent

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"autoresearch/internal/budget"
	"autoresearch/internal/journal"
	"autoresearch/internal/proc"
	"autoresearch/internal/sandbox"
	"autoresearch/internal/screen"
)

// An Agent carries out one task with a fresh context: all that it knows of
// earlier calls is in the Task, which is why a run can resume from its journal.
//
// An error wrapping ErrFailed costs one iteration. ErrExhausted ends the run as
// stalled, and budget.ErrSpent on its budget. After an *Outage the task is set up
// again once that is over. Any other error interrupts the run, so it names the remedy.
type Agent interface {
	Do(ctx context.Context, task Task) (Reply, error)
}

var (
	// ErrFailed means that this call failed, though the next one may work.
	ErrFailed = errors.New("the agent failed")
	// ErrExhausted means that the agent has tried all that it can propose.
	ErrExhausted = errors.New("the agent has nothing left to try")
)

// An Outage is a provider that cannot serve for now, through no fault of the task.
type Outage struct {
	Why   string
	Since time.Time // when it began to fail; set for Task.Wait
	Until time.Time // zero if it did not say
	// Wasted says that it broke off work which was paid for, and must be paid for again.
	Wasted bool
}

func (o *Outage) Error() string { return o.Why }

// Researcher is the role that proposes changes.
const Researcher = journal.Researcher

// A Task is one call's work.
type Task struct {
	Role      string
	Iteration int // from 1
	Attempt   int // from 1; later attempts mend the one before
	Timeout   time.Duration

	Brief   string
	Stable  int                   // the length of the brief's start that later tasks share
	Shorten func(size int) string // optional; the brief again, in at most that many bytes
	Schema  *Schema               // of the answer, if one is wanted

	Dir     string
	InScope func(rel string) bool // optional; whether a file in Dir may change
	Reads   bool                  // it need neither change a file nor run a command
	// Bare takes every tool away, for text that nobody vouches for. Dir is then empty.
	Bare bool
	// Searches gives a Bare task one tool: the agent's own search of the web, if its Offer has that.
	Searches bool
	Skills   bool // Dir has skills in its program.SkillsFolder, which an agent program is to find by itself
	// Scratch is a folder for the agent's own files, which it creates and clears. No other role's commands see it.
	Scratch string
	// Run runs a command in Dir, within the sandbox, where Scratch is writable and the
	// mounts are added. An agent starts no process in any other way.
	Run      func(context.Context, proc.Command, ...sandbox.Mount) (proc.Result, error)
	Confined bool // there is a sandbox
	// Paused, if set, is how long Run's commands have been held up in all, which is not the agent's time.
	Paused func() time.Duration

	Account    budget.Account
	Wait       func(context.Context, *Outage) error // returns when it is time to ask again
	Secrets    *screen.Redactor
	Unkept     bool   // its replies may hold secrets that are not known yet, so the journal gets none
	Transcript string // the file for the call's full record
	// Watch, if set, sees each entry of the transcript as it is made. The tool is "" for all but a call of one.
	Watch func(tool, text string)

	// The run so far in numbers, for an agent that searches and does not read.
	Seed   uint64  // the same for the whole run
	Loss   float64 // of the files in Dir
	Noise  float64 // of one measurement of them; 0 for an exact metric
	Trials []Trial // oldest first; read-only
}

// Stopwatch starts to count the agent's own time.
func (t Task) Stopwatch() func() time.Duration {
	paused := t.Paused
	if paused == nil {
		paused = func() time.Duration { return 0 }
	}
	began, before := time.Now(), paused()
	return func() time.Duration { return max(0, time.Since(began)-(paused()-before)) }
}

// A Trial is an earlier answer and how it did.
type Trial struct {
	Answer  json.RawMessage
	Loss    float64 // the metric, negated if need be so that lower is better
	Failed  bool    // it crashed or broke a guard, so Loss means nothing
	Pending bool    // it is still to be measured
}

// A Reply is what the agent says about its work.
type Reply struct {
	Text    string          // a researcher's has its hypothesis and its notes
	Answer  json.RawMessage // valid under the task's schema, if it has one; a researcher's is handed back in Task.Trials
	Queries []string        // that it was seen to search the web for, whatever it says itself
}

// A Paid agent sends its tasks to a model, and bills them to their Account.
type Paid interface {
	Agent
	// Offer runs nothing and sends nothing.
	Offer() Offer
}

// An Offer is what the user should know of a Paid agent before it spends.
type Offer struct {
	Name      string       // who it is: "claude, at /usr/bin/claude"
	Recipient string       // who gets the brief and the files that it reads, "" if they stay on this machine
	Payer     string       // "the key in ANTHROPIC_API_KEY", "your Claude subscription"
	Model     string       // "" if the agent chooses
	Price     budget.Price // for an estimate
	Like      string       // the model whose Price that is, if it only stands in for the agent's
	Priced    bool         // its bills will have a cost, so a cap in dollars can hold it
	Window    int          // in tokens; 0 if that is the agent's own affair
	Searches  bool         // it has a search of the web, as it is set up
	Searcher  string       // whose that search is, if a third party's
	Overshoot string       // by how much it can pass a cap: "one request"; "" if it cannot

	Missing   error    // what keeps it from working at all, with the remedy
	Warnings  []string // what may
	Variables []string // that hold its keys, which no other command may get
	Secrets   []string // the values of its keys and logins
}
