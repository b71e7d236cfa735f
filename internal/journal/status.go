package journal

import "encoding/json"

// A run's state.
const (
	Running     = "running"
	Interrupted = "interrupted"
	Finished    = "finished"
)

// Status is a run as `status --json` prints it and as hooks receive it.
type Status struct {
	Run        string             `json:"run"`
	Dir        string             `json:"dir"`
	Branch     string             `json:"branch"`
	State      string             `json:"state"`
	StopReason *string            `json:"stop_reason"`
	Error      string             `json:"error,omitempty"`
	Sandbox    string             `json:"sandbox"`
	Metric     Metric             `json:"metric"`
	Baseline   *Level             `json:"baseline"`
	Best       *Best              `json:"best"`
	Claim      *Claim             `json:"claim"`
	Spend      Spend              `json:"spend"`
	Skills     map[string]float64 `json:"skills,omitempty"` // the best score of each, where there are several
	Waiting    *Wait              `json:"waiting,omitempty"`
	InFlight   []int              `json:"in_flight,omitempty"` // the iterations that have begun and have no verdict
	Lanes      []LaneStatus       `json:"lanes,omitempty"`
	Playbook   string             `json:"playbook,omitempty"`
	Chain      []Link             `json:"chain,omitempty"` // the links before it
	Outcome    *Outcome           `json:"outcome,omitempty"`
	Iterations []Entry            `json:"iterations"`
}

// A Level is a measured value.
type Level struct {
	Value   float64 `json:"value"`
	Samples int     `json:"samples"`
}

// Best is the incumbent.
type Best struct {
	Value     float64 `json:"value"`
	Iteration int     `json:"iteration"`
	Commit    string  `json:"commit"`
}

// Spend is what the program itself paid for. A command agent's own bills are not in it.
type Spend struct {
	USD          *float64 `json:"usd"` // null if a model has no price
	Calls        int      `json:"calls"`
	InputTokens  int      `json:"input_tokens"`
	OutputTokens int      `json:"output_tokens"`
}

// Spend is the sum as a Status has it.
func (s Sum) Spend() Spend {
	spend := Spend{Calls: s.Calls, InputTokens: s.Input, OutputTokens: s.Output}
	if s.Priced() {
		spend.USD = new(s.USD())
	}
	return spend
}

// MarshalJSON writes the sum as its Spend.
func (s Sum) MarshalJSON() ([]byte, error) { return json.Marshal(s.Spend()) }

// An Entry is one iteration in a Status.
type Entry struct {
	N          int      `json:"n"`
	Status     string   `json:"status"`
	Reason     string   `json:"reason"`
	Detail     string   `json:"detail,omitempty"`
	Value      *float64 `json:"value"`
	Samples    int      `json:"samples"`
	Hypothesis string   `json:"hypothesis"`
	Commit     *string  `json:"commit"`
	Flags      []string `json:"flags,omitempty"`
	Lane       int      `json:"lane,omitempty"`
	Parents    []int    `json:"parents,omitempty"`
}

// Entry describes an iteration that has its verdict.
func (it *Iteration) Entry() Entry {
	v := it.Verdict
	e := Entry{N: it.N, Status: v.Status, Reason: v.Reason, Detail: v.Detail, Value: v.Value, Samples: v.Samples, Hypothesis: it.Hypothesis(), Flags: v.Flags}
	if e.Parents = it.Begin.Parents; it.Judged.Measured() && it.N > 0 {
		e.Lane = it.Judged.Lane
	}
	if commit := it.Version().Commit; commit != "" {
		e.Commit = &commit
	}
	return e
}

// RunState returns Running, Interrupted or Finished, given whether a process holds the run.
// One that is driven by hand is running between its commands too.
func (s *State) RunState(held bool) string {
	switch {
	case s.Finish != nil:
		return Finished
	case s.Pause == nil && (held || s.Terms.Manual && s.Baseline.Verdict != nil && s.Stop == nil):
		return Running
	}
	return Interrupted
}

// Status describes a run that is Whole, given whether a process holds it.
func (s *State) Status(held bool) Status {
	status := Status{
		Run: s.Start.Run, Dir: s.Dir, Branch: Branch(s.Start.Run), State: s.RunState(held), Sandbox: s.Sandbox(),
		Metric: s.Start.Metric, Spend: s.Spending.Total.Spend(), Iterations: make([]Entry, 0, len(s.Iterations)),
	}
	if s.Finish != nil {
		status.StopReason, status.Claim, status.Outcome = &s.Stop.Reason, s.Finish.Claim, s.Finish.Outcome
	} else if s.Pause != nil && s.Pause.Error != "" {
		status.StopReason, status.Error = new(StopError), s.Pause.Error
	}
	if status.State == Running {
		status.Waiting = s.Wait
	}
	if base, best := s.Baseline.Verdict, s.Best(); base != nil {
		status.Baseline = &Level{Value: *base.Value, Samples: base.Samples}
		status.Skills = best.Verdict.Skills
		status.Best = &Best{Value: *best.Verdict.Value, Iteration: best.N, Commit: best.Version().Commit}
	}
	for _, it := range s.Iterations {
		if it.Verdict != nil {
			status.Iterations = append(status.Iterations, it.Entry())
		} else if s.Stop == nil {
			status.InFlight = append(status.InFlight, it.N)
		}
	}
	if status.Lanes = s.Lanes(); s.Terms.Play != nil {
		status.Playbook, status.Chain = s.Terms.Playbook(), s.Start.Chain.Links
	}
	return status
}
