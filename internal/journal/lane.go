package journal

// MaxLanes bounds the lanes of a run, and the iterations in flight.
const MaxLanes = 256

// A Lane is where one measurement is taken at a time. Samples are compared only with others of their lane.
type Lane struct {
	Latest   *Attempt     // the one that it last worked for, which is the baseline's for any question but a contest
	N        int          // that one's iteration
	Steps    int          // samples and guards so far
	Job      *Job         // until its result is in
	Node     string       // of the latest sample
	Failures []*Iteration // in a row

	broke bool
	nodes map[string]string // of the latest sample on each set
}

// A Cluster is what a run's first job found on its node.
type Cluster struct {
	Asked   string `json:"asked"` // the settings that led there
	Node    string `json:"node"`
	Sandbox string `json:"sandbox"`
	Missing string `json:"missing,omitempty"` // why there is none
}

// Sandbox is the weaker of this machine's and the nodes'.
func (s *State) Sandbox() string {
	if s.Cluster != nil && s.Cluster.Missing != "" {
		return s.Cluster.Sandbox
	}
	return s.Terms.Sandbox
}

// A Job is a command that a cluster runs. Each change of its state is an event.
type Job struct {
	ID    string `json:"id"`
	What  string `json:"what"`  // check, verify, guards, holdout or final; any setup goes by the name of what it is for
	State string `json:"state"` // the scheduler's word for it
	Node  string `json:"node,omitempty"`
}

// Lane returns a lane, counting from 0.
func (s *State) Lane(i int) *Lane {
	for len(s.lanes) <= i {
		s.lanes = append(s.lanes, &Lane{nodes: map[string]string{}})
	}
	return s.lanes[i]
}

// workFor notes that an event was the lane's work on an attempt.
func (l *Lane) workFor(e Event, a *Attempt) {
	l.Latest, l.N, l.Job, a.Lane = a, e.N, e.Job, e.Lane
	if e.Job == nil {
		l.Steps++
	}
}

// place marks a sample that cannot be compared with those before it.
func (l *Lane) place(s *Sample) {
	if l.Node = s.Node; !s.Evidence() {
		return
	}
	before, seen := l.nodes[s.Set]
	s.AfterBreak, l.nodes[s.Set] = seen && before != s.Node, s.Node
	if s.Set == Verify {
		s.AfterBreak, l.broke = s.AfterBreak || l.broke, false
	}
}

// Contesting returns the iteration that was last measured on the lane, if that is not yet decided.
func (s *State) Contesting(lane int) *Iteration {
	l := s.Lane(lane)
	if it := s.Iteration(l.N); l.N > 0 && it != nil && it.Verdict == nil && l.Latest.Setback == nil && l.Latest.Lane == lane {
		return it
	}
	return nil
}

// A LaneStatus is what a lane is doing, in a Status.
type LaneStatus struct {
	Lane      int  `json:"lane"`
	Iteration *int `json:"iteration"` // null if it has no candidate
	Measured  int  `json:"measured"`  // samples and guards so far
	Job       *Job `json:"job"`
}

// Lanes describes those that have had work, unless that is just one on this machine.
func (s *State) Lanes() (all []LaneStatus) {
	for i, l := range s.lanes {
		status := LaneStatus{Lane: i, Measured: l.Steps, Job: l.Job}
		if it := s.Contesting(i); it != nil && s.Stop == nil {
			status.Iteration = &it.N
		}
		all = append(all, status)
	}
	if len(all) == 1 && all[0].Job == nil && s.lanes[0].Node == "" {
		return nil
	}
	return all
}
