// Package journal is a run's record: an append-only file of events, and the
// state that they fold into. An event is on disk before it has any effect, and
// nothing else is remembered, so a run that is killed resumes from its journal
// alone. docs/journal.md describes the format.
package journal

import (
	"encoding/json"
	"time"
)

// Format is the version of the journal's format, given on its first line.
const Format = 1

// An Event is one line of a journal. Exactly one of its pointers is set.
type Event struct {
	Format  int       `json:"format,omitempty"`
	Time    time.Time `json:"time"`
	Elapsed float64   `json:"elapsed"` // seconds of running, which leaves out the time between a kill and a resume

	// The candidate that the event is about. Iteration 0 is the baseline, or the run as a whole.
	N       int `json:"n,omitempty"`
	Attempt int `json:"attempt,omitempty"`
	// The lane of a job, a sample, a guard or a check of health.
	Lane int `json:"lane,omitempty"`

	Start    *Start    `json:"start,omitempty"`
	Terms    *Terms    `json:"terms,omitempty"`
	Hint     *Hint     `json:"hint,omitempty"`
	Begin    *Begin    `json:"begin,omitempty"`
	Call     *Call     `json:"call,omitempty"`
	Bill     *Bill     `json:"bill,omitempty"`
	Wait     *Wait     `json:"wait,omitempty"`
	Proposal *Proposal `json:"proposal,omitempty"`
	Rematch  *Rematch  `json:"rematch,omitempty"`
	Cluster  *Cluster  `json:"cluster,omitempty"`
	Job      *Job      `json:"job,omitempty"`
	Sample   *Sample   `json:"sample,omitempty"`
	Pass     *Pass     `json:"pass,omitempty"`
	Output   *Output   `json:"output,omitempty"`
	Score    *Score    `json:"score,omitempty"`
	Guard    *Guard    `json:"guard,omitempty"`
	Setback  *Verdict  `json:"setback,omitempty"` // of an attempt that the agent is to mend
	Verdict  *Verdict  `json:"verdict,omitempty"`
	Step     *Step     `json:"step,omitempty"`
	Target   *Target   `json:"target,omitempty"`
	Undone   *Undone   `json:"undone,omitempty"`
	Healthy  *Healthy  `json:"healthy,omitempty"`
	Pause    *Pause    `json:"pause,omitempty"`
	Stop     *Stop     `json:"stop,omitempty"`
	Finish   *Finish   `json:"finish,omitempty"`
}

// A Version is one state of the project.
type Version struct {
	Commit string `json:"commit"`
	Files  string `json:"files"` // a tree of the exact bytes; equal for equal content
}

// Start opens a journal with what stays the same for the whole run.
type Start struct {
	Run     string  `json:"run"`
	Metric  Metric  `json:"metric"`
	Base    Version `json:"base"`
	Head    string  `json:"head,omitempty"`    // the user's HEAD
	Private bool    `json:"private,omitempty"` // the project is not in git
	Seed    uint32  `json:"seed"`
	Terms   Terms   `json:"terms"`

	Chain    Chain   `json:"chain,omitzero"`
	Suite    *Suite  `json:"suite,omitempty"`
	Unseeded Version `json:"unseeded,omitzero"` // the snapshot, if Base has skills from elsewhere or reproductions too
}

// Metric names the number, and says which way is better.
type Metric struct {
	Name      string `json:"name"`
	Direction string `json:"direction"`
}

// Terms are what the user approved. A later event replaces them when a run
// resumes, and reopens a run that had finished.
type Terms struct {
	Contract string            `json:"contract"`
	Scripts  map[string]string `json:"scripts,omitempty"` // a hash for each script that it names
	Prompts  map[string]string `json:"prompts,omitempty"` // the text of each that the project overrides
	Program  string            `json:"program,omitempty"`
	History  string            `json:"history,omitempty"` // what the brief has of the contract's `history`
	Given    Given             `json:"given,omitzero"`    // already part of Contract; kept to read the project again
	Checks   string            `json:"checks,omitempty"`  // a hash of the commands that cases run
	Sandbox  string            `json:"sandbox"`
	Manual   bool              `json:"manual,omitempty"` // driven by try
	Found    string            `json:"found,omitempty"`  // the agent, where neither the contract nor a flag names one

	Play *Play `json:"play,omitempty"`

	// Flags that override the contract.
	Agent      string  `json:"agent,omitempty"`
	Iterations *int    `json:"iterations,omitempty"`
	USD        float64 `json:"usd,omitempty"`
	Parallel   int     `json:"parallel,omitempty"`
	Force      bool    `json:"force,omitempty"`
	Compare    *Cast   `json:"compare,omitempty"`

	// Where the limits count from, once --continue has granted them afresh.
	FromIteration int     `json:"from_iteration,omitempty"`
	FromElapsed   float64 `json:"from_elapsed,omitempty"`
}

// Given is what the user said of a project that has no autoresearch.yaml: by flags, inline or when asked.
type Given struct {
	Goal       string   `json:"goal,omitempty"`
	Metric     string   `json:"metric,omitempty"`
	Direction  string   `json:"direction,omitempty"`
	Target     string   `json:"target,omitempty"`
	Verify     string   `json:"verify,omitempty"`
	Score      string   `json:"score,omitempty"`
	Iterations string   `json:"iterations,omitempty"`
	Guards     []string `json:"guards,omitempty"`
	Scope      []string `json:"scope,omitempty"`
}

// A Hint is the user's advice to the agent.
type Hint struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Begin opens an iteration.
type Begin struct {
	Hook    string `json:"hook,omitempty"`    // what the before hook printed
	Blocked string `json:"blocked,omitempty"` // why, if it failed
	// Direction tells its brief from those of the others in flight. Zero leaves the choice to the agent.
	Direction int `json:"direction,omitempty"`
	// Parents are iterations that were not kept and that it builds on, and From is the version that has their changes.
	Parents []int   `json:"parents,omitempty"`
	From    Version `json:"from,omitzero"`
	Behind  bool    `json:"behind,omitempty"` // the first parent's did not merge, so From lacks later keeps
	Focus   string  `json:"focus,omitempty"`  // the finding that it is to close
	Apart   bool    `json:"apart,omitempty"`  // the second parent's changes did not merge, and are the agent's to bring in
}

// Wait says that a provider cannot serve, and when it will be asked again.
type Wait struct {
	Why   string    `json:"why"`
	Until time.Time `json:"until"`
}

// A Proposal is what one call of the agent came to.
type Proposal struct {
	Hypothesis string          `json:"hypothesis"`
	Notes      []string        `json:"notes,omitempty"` // for later iterations
	Gaps       string          `json:"gaps,omitempty"`  // what the researcher found lacking in a skill
	Mends      bool            `json:"mends,omitempty"` // the attempt before it
	Answer     json.RawMessage `json:"answer,omitempty"`
	Candidate
	Seconds float64 `json:"seconds"`
	Log     string  `json:"log,omitempty"` // relative to the run's folder, as are all logs
}

// Tuned reports whether the tuner made the proposal. No other agent leaves an Answer.
func (p Proposal) Tuned() bool { return p.Answer != nil }

// A Candidate is a version, and how it differs from the incumbent.
type Candidate struct {
	Version  Version  `json:"version,omitzero"`
	Changed  []string `json:"changed,omitempty"` // the first few paths
	Growth   int      `json:"growth,omitempty"`  // in lines of code, or for a suite in tokens
	Tokens   int      `json:"tokens,omitempty"`  // its size, for a suite
	Editions Editions `json:"editions,omitempty"`
	OnlySeed bool     `json:"only_seed,omitempty"`
	Rejected *Failure `json:"rejected,omitempty"`
}

// A Rematch sets an attempt against the incumbent as that is now, and begins its measuring afresh.
type Rematch struct {
	Candidate
	// Conflicts are the files in which it did not merge, so that it competes as it stands.
	Conflicts []string `json:"conflicts,omitempty"`
	Won       bool     `json:"won,omitempty"` // its last contest, against an older incumbent
}

// A Failure stands where there is no number.
type Failure struct {
	Status string `json:"status"`
	Reason string `json:"reason"`
	Detail string `json:"detail,omitempty"`
}

// The sets that a sample can be taken on.
const (
	Verify  = "verify"
	Holdout = "holdout"
	Final   = "final"
)

// What a sample is taken for.
const (
	ForWarmUp    = "warm-up" // of a timed metric; its value is no evidence
	ForBaseline  = "baseline"
	ForLane      = "lane"  // of the baseline, on a lane other than the first
	ForProbe     = "probe" // of the baseline with its files in scope broken; no evidence either
	ForCandidate = "candidate"
	ForIncumbent = "incumbent" // to compare with a candidate
	ForTarget    = "target"
	ForHealth    = "health" // after failures in a row; no evidence either
	ForClaim     = "claim"
	ForCompare   = "compare"
)

// A Sample is one measurement: a Value or a Failure.
type Sample struct {
	For     string   `json:"for"`
	Set     string   `json:"set"`
	Files   string   `json:"files"`
	Seed    int      `json:"seed"` // an index, which pairs samples; AUTORESEARCH_SEED follows from it and the run's seed
	Value   *float64 `json:"value,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
	Seconds float64  `json:"seconds"`
	Log     string   `json:"log"`
	Node    string   `json:"node,omitempty"`   // of a cluster
	Report  string   `json:"report,omitempty"` // for fix, the file that lists what fails

	Unit   string           `json:"unit,omitempty"`   // printed after the number
	Parts  []string         `json:"parts,omitempty"`  // the benchmarks that the value is the mean of
	Prints map[string]int   `json:"prints,omitempty"` // how often the metric was printed, in each way
	Others map[string]Other `json:"others,omitempty"` // the numbers that require bounds

	Pass    *bool `json:"pass,omitempty"`    // as an evaluator printed it
	Negated bool  `json:"negated,omitempty"` // its score was the negative of Value

	Lane       int  `json:"-"`
	AfterBreak bool `json:"-"` // the first on its lane since the machine may have changed
}

const (
	// PassAlone is the Unit of a sample from an evaluator that gives no score. Its Value is 1 or 0, with a pass the better.
	PassAlone = "pass"
	// NotPassed is the detail of a discard for an evaluator's `pass: false`.
	NotPassed = "the evaluator printed pass: false"
)

// An Other is a number that verify prints besides the metric.
type Other struct {
	Value  float64        `json:"value"`
	Prints map[string]int `json:"prints"`
}

// Guard is the result of running the guards and the tests, up to the first that fails.
type Guard struct {
	Failed  string         `json:"failed,omitempty"` // which, and how
	Passed  map[string]int `json:"passed,omitempty"` // the baseline's tests, with how many have each name
	Unrun   string         `json:"unrun,omitempty"`  // what kept others of the baseline's from running
	Seconds float64        `json:"seconds"`
	Log     string         `json:"log"`
}

// An iteration's status.
const (
	Baseline    = "baseline"
	Keep        = "keep"
	Discard     = "discard"
	Crash       = "crash"
	NoOp        = "no-op"
	MetricError = "metric-error"
	HookBlocked = "hook-blocked"
)

// The reasons for Keep, Discard and Crash. The other statuses have free text.
const (
	Better  = "better"
	Simpler = "simpler"
	Passed  = "passed" // no gain was shown, and the contract asks for none

	Worse         = "worse"
	Noise         = "noise"
	FailedGuard   = "guard"
	FailedRequire = "require"
	FailedHoldout = "holdout"
	Suspect       = "suspect"
	Scope         = "scope"
	Duplicate     = "duplicate"

	Exit        = "exit"
	Timeout     = "timeout"
	FailedAgent = "agent"
)

// A Verdict closes an iteration, or the baseline. Its event names the attempt that it is about.
type Verdict struct {
	Status  string   `json:"status"`
	Reason  string   `json:"reason,omitempty"`
	Detail  string   `json:"detail,omitempty"`
	Value   *float64 `json:"value,omitempty"`
	Delta   *float64 `json:"delta,omitempty"` // from the incumbent, in the metric's units
	Samples int      `json:"samples,omitempty"`
	Commit  string   `json:"commit,omitempty"` // for a keep, the one on the branch
	// Skills has each one's score, where there are several.
	Skills map[string]float64 `json:"skills,omitempty"`
	// Flags are what a person should look at before believing it.
	Flags []string `json:"flags,omitempty"`
}

// Target says whether the incumbent has been shown to meet the contract's target.
type Target struct {
	Reached bool `json:"reached"`
}

// Undone says that a try which was not kept has been taken out of the checkout.
type Undone struct{}

// Healthy says that the incumbent still works on a lane where candidates failed in a row.
type Healthy struct{}

// Pause records why a run was interrupted, if it had the time to.
type Pause struct {
	Error  string `json:"error,omitempty"`  // "" for a signal
	Broken bool   `json:"broken,omitempty"` // the incumbent failed too, so the latest failures prove nothing
}

// Why a run stops.
const (
	StopTarget     = "target"
	StopIterations = "iterations"
	StopBudget     = "budget"
	StopTime       = "time"
	StopStalled    = "stalled"
	StopStopped    = "stopped"
	StopDone       = "done" // a playbook has taken all its steps
	StopError      = "error"
)

// Stop ends the search. The claim's samples follow.
type Stop struct {
	Reason string `json:"reason"`
	Detail string `json:"detail,omitempty"`
}

// Finish ends the run.
type Finish struct {
	Claim *Claim `json:"claim,omitempty"` // nil when nothing was kept
	// Failure says why there is no claim, if the result could not be measured on the final set.
	Failure string `json:"failure,omitempty"`
	// Ref has the result if the branch does not, because the user took that over.
	Ref string `json:"ref,omitempty"`
	// Left is for `fix`: the first of the failures and findings that still stand.
	Left []Finding `json:"left,omitempty"`
	// Outcome is for a playbook that has steps.
	Outcome *Outcome `json:"outcome,omitempty"`
}

// A Claim is the result's gain over the baseline in fresh samples, with its 95% interval.
type Claim struct {
	Gain      float64 `json:"gain"`
	Low       float64 `json:"low"`
	High      float64 `json:"high"`
	On        string  `json:"on"`
	Confirmed bool    `json:"confirmed"`
	Baseline  float64 `json:"baseline"`
	Result    float64 `json:"result"`
	Samples   int     `json:"samples"` // of each
}
