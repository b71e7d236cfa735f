// Package contract reads autoresearch.yaml: what to improve, how it is measured
// and what may change. It takes a file as people type it, and refuses whatever
// it could only guess at or would have to ignore.
package contract

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"autoresearch/internal/budget"
	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

const (
	// File is the contract's name in a project folder.
	File = "autoresearch.yaml"
	// DefaultProgram is the research brief that is read when the contract names none.
	DefaultProgram = "program.md"
	// MaxSize bounds the contract and the program, in bytes.
	MaxSize = 64 << 10
	// Unlimited is the value of a count that has no limit.
	Unlimited = -1
)

// ErrMissing means that the folder has no contract.
var ErrMissing = errors.New("no " + File)

// ErrOnlySettings means that the file says how playbooks are to work, and not what to improve.
var ErrOnlySettings = errors.New(File + ": goal is missing")

// A Contract is a valid autoresearch.yaml with its defaults filled in.
type Contract struct {
	Source string        // the text that it was parsed from
	Play   *journal.Play // nil but for a playbook's

	Goal     string
	Metric   Metric
	Verify   string
	Guards   []string
	Tests    string
	Holdout  Set
	Final    Set
	Require  []Requirement
	Setup    []string
	Scope    Globs
	Protect  Globs
	Hide     Globs
	Link     []string
	Cache    Globs
	Program  string   // "" for DefaultProgram, if that exists
	History  []string // files with the results and lessons of earlier work
	Keep     string   // "" for a gain, or the same with less code; else KeepBetter or KeepPassing
	Agent    Agent
	Members  []Agent // of a playbook's panel, who take the place of Agent
	Votes    bool    // `judge: reason`: a blind vote takes the place of verify
	Suite    Suite
	Limits   Limits
	Hooks    Hooks
	Sandbox  Sandbox
	Workdir  string
	Parallel int    // iterations in flight
	Lanes    []Lane // at least one
	Slurm    *Slurm // nil to measure on this machine
	Search   string // Climb, Wide, or "" to widen only when stuck
	Research bool   // the run may search the web without asking
	Web      Web
	// ScoreOnly keeps the output of the measuring commands from the agent.
	ScoreOnly bool

	lines map[string]int // of each key, by its dotted name
}

// A Metric is the number that a run improves.
type Metric struct {
	Name      string
	Direction Direction
	Target    *Bound
	Pattern   *regexp.Regexp
	Timed     bool // the value is verify's own wall time, in seconds
	MinGain   Amount
	Noise     *Amount // nil to learn it
	Certainty string  // auto, high or quick
	Quiet     string  // auto, always or never: whether agents are paused while it is measured

	Evaluator bool   // verify prints {"pass": …, "score": …}
	Score     string // Raw or Negated; "" to go by the sign of a score that is minimized
}

var timeWords = regexp.MustCompile(`(?i)(^|[^a-z])([mnuµ]?s|secs?|seconds|minutes|p[59][059]|[qrtf]ps)($|[^a-z])|time|latenc|duration|elapsed|throughput|speed`)

// IsTime reports whether the metric is timed, or is named like a time or a rate.
func (m Metric) IsTime() bool { return m.Timed || timeWords.MatchString(m.Name) }

// The values of `keep`, and of `metric.score`.
const (
	KeepBetter  = "better"
	KeepPassing = "passing"

	Raw     = "raw"
	Negated = "negated"
)

// An Amount is in the metric's units, or else a fraction of its value.
type Amount struct {
	Value    float64
	Relative bool
}

// A Set is another way to measure the metric, with files that exist only while it runs.
type Set struct {
	Command string
	Files   Globs
}

// A Requirement bounds another number that verify prints.
type Requirement struct {
	Name  string
	Bound *Bound
}

// A Direction says which way is better.
type Direction string

// The two directions.
const (
	Minimize Direction = "minimize"
	Maximize Direction = "maximize"
)

// Sign turns a change in the metric into a gain: positive is better.
func (d Direction) Sign() float64 {
	if d == Minimize {
		return -1
	}
	return 1
}

// Limits end a run, or one of its calls.
type Limits struct {
	Iterations int           // or Unlimited
	Stall      int           // iterations without a keep, or Unlimited
	Rework     int           // further attempts after a failed guard
	Time       time.Duration // 0 for none
	Verify     time.Duration // 0 to derive it from the baseline
	Agent      time.Duration
	// Concurrency is how many cases are worked on at once.
	Concurrency int
	budget.Caps
}

// Hooks are the user's commands around each iteration and after the run.
type Hooks struct{ Before, After, Done string }

// Sandbox says how commands are to be confined.
type Sandbox struct {
	Mode    string // auto, required or off
	Write   []string
	Env     []string
	Network bool
}

// Load reads the contract of the project in dir.
func Load(dir string) (*Contract, error) { return runnable(LoadSettings(dir)) }

// LoadSettings is Load for what needs no more than the project's settings, and so also takes a file that has only those.
func LoadSettings(dir string) (*Contract, error) {
	source, err := ReadText(filepath.Join(dir, File))
	if errors.Is(err, fs.ErrNotExist) {
		if c, err := loadForeign(dir); c != nil || err != nil {
			return c, err
		}
		hint := "write one with `autoresearch init`, or name the project with -C DIR"
		if _, err := os.Stat(filepath.Join(dir, "autoresearch.yml")); err == nil {
			hint = "rename autoresearch.yml to " + File
		} else if above := Above(dir); above != "" {
			hint = "there is one further up; name its folder with -C " + text.Shell(above)
		}
		return nil, refuse.Errorf("%w in %s\nhint: %s", ErrMissing, dir, hint)
	}
	if err != nil {
		return nil, err
	}
	return read(source, nil)
}

// Above returns the nearest folder above dir that has a contract, "" if none has.
func Above(dir string) string {
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		if _, err := os.Stat(filepath.Join(parent, File)); err == nil {
			return parent
		}
	}
	return ""
}

// ProgramFile is the research brief's path in the project.
func (c *Contract) ProgramFile() string {
	if c.Program == "" {
		return DefaultProgram
	}
	return c.Program
}

// ReadProgram returns the research brief of the project in dir, "" if it has none.
func (c *Contract) ReadProgram(dir string) (string, error) {
	program, err := ReadText(filepath.Join(dir, c.ProgramFile()))
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return strings.TrimSpace(program), err
	case c.Program != "":
		return "", c.Errorf("program", "%s does not exist\nhint: write it, or remove the key", c.Program)
	}
	return "", nil
}

// Errorf is a refusal that points at the line of key.
func (c *Contract) Errorf(key, format string, args ...any) error {
	line := c.lines[key]
	if c.Play != nil {
		return refuse.Errorf("--"+key+": "+format, args...)
	}
	if c.Origin() != File { // it would be one that the user never wrote
		line = 0
	}
	return relocate(errorAt(line, key+": "+format, args...), c.Origin())
}
