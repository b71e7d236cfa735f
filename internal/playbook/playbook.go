// Package playbook is what the commands beyond the loop have in common. A playbook is a Definition:
// its flags, what it will run, and its steps. The run around it is the loop's, with the same agents,
// sandbox, budget and journal, so a playbook has no code for resuming, paying or reporting.
package playbook

import (
	"context"
	"slices"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/plan"
)

// A Definition is one playbook.
type Definition struct {
	Name, Argument, Short, Example string
	Flags                          []Flag
	Common                         string   // the common flags that it acts on, with spaces between
	Modes                          []string // a first argument that is one of these means --mode

	// Prepare reads the project, and runs nothing. What it returns is what the user approves.
	Prepare func(*Request) (Setup, error)
	// Play takes the steps. It is nil for a playbook that runs on the loop.
	Play func(context.Context, *Play) (journal.Outcome, error)
	// Then, if set, returns links to come before the rest of the chain.
	Then func(ended *journal.State) []string
	// MayAdd names those links beforehand, to be approved.
	MayAdd func(journal.Flags) []string
	// Preview, if set, answers --dry-run in place of a run: as facts, and for --json.
	Preview func(*Request) ([][2]string, any, error)
	// Covers is the orchestrator's. It says whether the approval of one of its runs extends to a later link.
	Covers func(approved, link journal.Terms) bool

	Mends  bool // it may follow a gate that said no
	Drafts bool // it writes the contract, so the links after it are approved with that
	Ships  bool // it takes --approve
	Blind  bool // it needs none of the project's files
}

// A Setup is what a playbook will do in one project.
type Setup struct {
	Goal           string
	Commands       []journal.Command
	Protect        []string
	Agent          Need
	Rounds         int  // how many it takes at most, if it works in rounds
	Reads          bool // it runs nothing, so its copies need no setup
	Searches       bool // the web
	Pinned         string
	Ahead          []string
	Drafting, Anew bool           // these four as a Play's
	Notes          [][2]string    // for the plan
	Keys           map[string]any // of its contract, besides those that all playbooks have
	OnLoop         bool           // this time, although it has a Play
	Docs           *journal.Docs  // for learn
}

// A Need is whether a playbook calls an agent.
type Need int

// The needs.
const (
	Never Need = iota
	Perhaps
	Always
)

// A Play is a playbook at work.
type Play struct {
	*loop.Stage
	Flags  journal.Flags
	Person Person // nil without a terminal
	// Approved is true only of the playbook that was typed with --approve, in the process that it was typed to.
	Approved bool
	// Trust returns nil once the user has agreed to the commands of another plan.
	Trust   func(context.Context, *plan.Plan) error
	Library Library
}

// Why labels the fact in which a playbook that has failed gives its reason.
const Why = "Why"

// A Person is the user at a terminal.
type Person interface {
	Confirm(ctx context.Context, shown, question string) bool
	// Ask is told what Enter alone does.
	Ask(ctx context.Context, question, enter string) string
}

// Earlier returns the latest run of a playbook in the chain so far, nil if there is none.
func (p *Play) Earlier(name string) (*journal.State, error) {
	return Latest(p.Project.Dir, p.Start.Chain, name)
}

// Latest is Earlier for any chain.
func Latest(project string, chain journal.Chain, name string) (*journal.State, error) {
	for _, link := range slices.Backward(chain.Links) {
		if link.Playbook == name && link.Run != "" { // one that is only planned has no run
			return journal.Read(journal.RunFolder(project, link.Run))
		}
	}
	return nil, nil
}

// Lines returns the approved commands that have a key.
func (p *Play) Lines(key string) (commands []journal.Command) {
	for _, c := range p.Contract.Play.Commands {
		if c.Key == key {
			commands = append(commands, c)
		}
	}
	return commands
}
