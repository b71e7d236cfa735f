package journal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"autoresearch/internal/text"
)

// A Play makes a run that of a playbook, or a link of a chain.
type Play struct {
	Name      string      `json:"name"`
	Commands  []Command   `json:"commands,omitempty"`  // that it runs, besides its contract's
	Protect   []string    `json:"protect,omitempty"`   // likewise
	Sealed    []string    `json:"sealed,omitempty"`    // the files of the reproductions that it was given, which are protected too
	OnLoop    bool        `json:"on_loop,omitempty"`   // it has iterations; any other has steps
	InRounds  bool        `json:"in_rounds,omitempty"` // its steps come in rounds, which limits.iterations counts
	Agentless bool        `json:"agentless,omitempty"`
	Searches  bool        `json:"searches,omitempty"` // the web
	Blind     bool        `json:"blind,omitempty"`    // it begins from no files at all
	Pinned    string      `json:"pinned,omitempty"`   // what else is approved with it, in the playbook's own form
	Ahead     []string    `json:"ahead,omitempty"`    // links that may follow, to be shown with it
	Drafting  bool        `json:"drafting,omitempty"` // it only works out what is to be approved
	Anew      bool        `json:"anew,omitempty"`     // it replaces what was approved, so no earlier yes counts
	Notes     [][2]string `json:"notes,omitempty"`    // for the plan: each a label and a text
	Docs      *Docs       `json:"docs,omitempty"`     // for learn

	Flags  Flags    `json:"flags,omitempty"` // as typed; every link of a chain gets them all
	Handed Flags    `json:"own,omitempty"`   // that the link before gave it, over those
	Then   []string `json:"then,omitempty"`  // the rest of the chain
	// What the earlier links have spent of the one budget.
	SpentUSD    float64 `json:"spent_usd,omitempty"`
	SpentTokens int     `json:"spent_tokens,omitempty"`
}

// Docs is what `learn` is to do.
type Docs struct {
	Mode  string   `json:"mode"`
	Dir   string   `json:"dir"`             // where the pages are
	Goal  string   `json:"goal,omitempty"`  // the user's own, in words
	Code  []string `json:"code,omitempty"`  // globs of what is to be described, if not all
	Force bool     `json:"force,omitempty"` // people's pages may be changed
}

// All returns the flags that it goes by.
func (p Play) All() Flags {
	flags := Flags{}
	maps.Copy(flags, p.Flags)
	maps.Copy(flags, p.Handed)
	maps.DeleteFunc(flags, func(_ string, values []string) bool { return len(values) == 0 })
	return flags
}

// Auto is the name of the orchestrator, the playbook that chooses a chain's links. It has a run of its own before and after each.
const Auto = "auto"

// Unattended is a flag that only the orchestrator gives, to a link that is not to wait for a person.
const Unattended = "unattended"

// Loop is the name of the link that is a plain run.
const Loop = "run"

// A Command is a line for sh, and what it is for.
type Command struct {
	Key  string `json:"key"`
	Line string `json:"line"`
}

// Flags are a command line, by each flag's name.
type Flags map[string][]string

// One returns a flag's last value, "" if it was not given.
func (f Flags) One(name string) string {
	if values := f[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// On is the value of a switch that was given. No other flag can be empty.
const On = ""

// On reports whether a switch was given.
func (f Flags) On(name string) bool { return len(f[name]) > 0 }

// Spell returns the flags as they would be typed, each after a space.
func (f Flags) Spell(but ...string) (line string) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		for _, value := range f[name] {
			switch {
			case slices.Contains(but, name):
			case value == On:
				line += " --" + name
			default:
				line += " --" + name + " " + text.Shell(value)
			}
		}
	}
	return line
}

// A Chain is what a run has from the links before it.
type Chain struct {
	Links    []Link    `json:"links,omitempty"`
	Earlier  []Version `json:"earlier,omitempty"` // the history that led to its base
	Findings []Finding `json:"findings,omitempty"`
}

// A Link is an earlier run of a chain.
type Link struct {
	Run      string   `json:"run"`
	Playbook string   `json:"playbook"`
	Status   string   `json:"status"`
	Summary  string   `json:"summary,omitempty"`
	Seconds  float64  `json:"seconds,omitempty"`
	Findings []string `json:"findings,omitempty"` // their ids
}

// How a run's handoff says that it ended.
const (
	Complete      = "COMPLETE"
	Converged     = "CONVERGED"
	Saturated     = "SATURATED"
	Bounded       = "BOUNDED"
	Partial       = "PARTIAL"
	UserInterrupt = "USER_INTERRUPT"
	DryRun        = "DRY_RUN"
	Rollback      = "ROLLBACK"
	Failed        = "ERROR"
)

// A Step is a piece of a playbook's work. It is recorded when it begins, with no Status, and when it ends.
// A resume runs the playbook again, and each step that has ended then only gives its Result.
type Step struct {
	Key     string          `json:"key"`
	Title   string          `json:"title"`
	Status  string          `json:"status,omitempty"`
	Detail  string          `json:"detail,omitempty"`
	Role    string          `json:"role,omitempty"` // of the agent that it asked
	Log     string          `json:"log,omitempty"`
	Seconds float64         `json:"seconds,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Stored  string          `json:"stored,omitempty"` // the file that has a Result too long for the journal
	Tally   *Tally          `json:"tally,omitempty"`
}

// A step's status.
const (
	StepOK      = "ok"
	StepWarned  = "warning"
	StepFailed  = "failed"
	StepSkipped = "skipped"
)

// An Outcome is what a playbook that has steps came to.
type Outcome struct {
	Status      string          `json:"status"`
	Verdict     string          `json:"verdict,omitempty"`
	Summary     string          `json:"summary"`
	SaysNo      bool            `json:"says_no,omitempty"` // as a gate
	Facts       [][2]string     `json:"facts,omitempty"`   // each a label and a text
	Findings    []Finding       `json:"findings,omitempty"`
	Unconfirmed []Finding       `json:"unconfirmed,omitempty"` // what an agent claimed, and its check did not bear out
	Coverage    []Item          `json:"coverage,omitempty"`
	Next        [][2]string     `json:"next,omitempty"`  // each what to do, and our command for it
	Then        []string        `json:"then,omitempty"`  // links to come before the rest of the chain
	Gives       Flags           `json:"gives,omitempty"` // to the first of them
	Ends        bool            `json:"ends,omitempty"`  // the chain, whatever its status
	Lessons     []string        `json:"lessons,omitempty"`
	Version     Version         `json:"version,omitzero"` // its result, if that is not its base
	Config      map[string]any  `json:"config,omitempty"` // for the handoff, over the run's own
	Data        json.RawMessage `json:"data,omitempty"`   // an object, for --json
}

// Playbook names what the run does.
func (t Terms) Playbook() string {
	if t.Play == nil {
		return Loop
	}
	return t.Play.Name
}

// HasSteps reports whether the run has steps in place of iterations.
func (t Terms) HasSteps() bool { return t.Playbook() != Loop && !t.Play.OnLoop }

// First names the playbook that was typed: the first of the run's chain.
func (s *State) First() string {
	if links := s.Start.Chain.Links; len(links) > 0 {
		return links[0].Playbook
	}
	return s.Terms.Playbook()
}

// Step returns the step with that key, if it has ended.
func (s *State) Step(key string) *Step {
	if i := slices.IndexFunc(s.Steps, func(step *Step) bool { return step.Key == key }); i >= 0 {
		return s.Steps[i]
	}
	return nil
}

// Load reads the result of a step that has ended.
func (s *State) Load(step *Step, result any) (err error) {
	data := step.Result
	if step.Stored != "" {
		data, err = os.ReadFile(filepath.Join(s.Dir, step.Stored))
	}
	if err = cmp.Or(err, json.Unmarshal(data, result)); err != nil {
		return fmt.Errorf("the run's record is damaged: %w\nhint: begin anew with --fresh", err)
	}
	return nil
}

func (s *State) step(step *Step) {
	if s.Doing = step; step.Status != "" {
		s.Steps, s.Doing = append(s.Steps, step), nil
		if step.Role != "" {
			s.Spending.end(step.Key, step.Role, s.Baseline)
		}
		if step.Tally != nil {
			s.Inquiry.add(step.Tally)
		}
	}
}

// Outcome is nil unless the run has taken all its steps.
func (s *State) Outcome() *Outcome {
	if s.Finish == nil {
		return nil
	}
	return s.Finish.Outcome
}

// Result is the version that the next link works on.
func (s *State) Result() Version {
	if o := s.Outcome(); o != nil && o.Version.Commit != "" {
		return o.Version
	} else if s.onlyReproduces() {
		return s.Start.Unseeded
	}
	return s.Best().Version()
}
