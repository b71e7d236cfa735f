package tune

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"autoresearch/internal/agent"
)

// The model is fitted to the best trials and the latest, so that its cost does
// not grow with the run.
const (
	bestKept   = 30
	latestKept = 70
)

// An answer is what a call leaves for later ones.
type answer struct {
	ID     uint64            `json:"id,string"` // of Values; can be read without parsing them
	Values map[string]string `json:"values"`
	Start  *start            `json:"start,omitempty"`
}

// A start is a point that the files held though no trial led to it: the baseline.
type start struct {
	Values map[string]string `json:"values"`
	Loss   float64           `json:"loss"`
}

// An observation is a point and its loss, which is infinite for a failure.
type observation struct {
	point point
	loss  float64
}

// A history is what the search knows of the run.
type history struct {
	ranked  []observation   // a bounded selection, best first
	tried   map[uint64]bool // the id of every point
	pending []point         // the latest of those whose loss is not yet known
	start   *start          // the current point, if no answer has it yet
	noise   float64         // of one measurement
}

// recall reads the trials. It only skims most of them, for their ids.
func recall(s space, task agent.Task) history {
	h := history{tried: make(map[uint64]bool, len(task.Trials)), noise: task.Noise}
	var ours []agent.Trial
	for _, t := range task.Trials {
		if id, ok := skimID(t.Answer); ok {
			h.tried[id] = true
			ours = append(ours, t)
		}
	}

	// Ties go to the current point, then to the newest, which lets the search cross a plateau.
	current := observation{s.current(), lossOf(agent.Trial{Loss: task.Loss})}
	currentID := s.id(current.point)
	h.ranked = []observation{current}
	observe := func(values map[string]string, loss float64) {
		p := s.decode(values)
		id := s.id(p)
		h.tried[id] = true
		if id != currentID && slices.ContainsFunc(p, func(v float64) bool { return !math.IsNaN(v) }) {
			h.ranked = append(h.ranked, observation{p, loss})
		}
	}
	best := bestOf(ours)
	for i, t := range slices.Backward(ours) {
		telling := i >= len(ours)-latestKept || slices.Contains(best, i)
		if !telling && !bytes.Contains(t.Answer, []byte(`"start":`)) {
			continue
		}
		var a answer
		if json.Unmarshal(t.Answer, &a) != nil {
			continue
		}
		if t.Pending {
			h.pending = append(h.pending, s.decode(a.Values))
			h.tried[s.id(h.pending[len(h.pending)-1])] = true
		} else {
			observe(a.Values, lossOf(t))
		}
		if a.Start != nil {
			observe(a.Start.Values, a.Start.Loss)
		}
	}
	slices.SortStableFunc(h.ranked, func(a, b observation) int { return cmp.Compare(a.loss, b.loss) })

	if !h.tried[currentID] {
		h.tried[currentID] = true
		h.start = &start{s.encode(current.point), min(current.loss, math.MaxFloat64)} // JSON has no infinity
	}
	return h
}

// answer records p as the next trial.
func (h history) answer(s space, p point) (json.RawMessage, error) {
	return json.Marshal(answer{ID: s.id(p), Values: s.encode(p), Start: h.start})
}

// skimID finds an answer's id at a fraction of the cost of parsing it.
func skimID(raw []byte) (uint64, bool) {
	_, rest, _ := bytes.Cut(raw, []byte(`"id":`))
	_, rest, _ = bytes.Cut(rest, []byte(`"`))
	digits, _, _ := bytes.Cut(rest, []byte(`"`))
	id, err := strconv.ParseUint(string(digits), 10, 64)
	return id, err == nil
}

// bestOf returns the indices of the best trials, best first.
func bestOf(trials []agent.Trial) []int {
	var best []int
	for i, t := range trials {
		rank := len(best)
		for rank > 0 && lossOf(t) < lossOf(trials[best[rank-1]]) {
			rank--
		}
		best = slices.Insert(best, rank, i)
		best = best[:min(len(best), bestKept)]
	}
	return best
}

func lossOf(t agent.Trial) float64 {
	if t.Failed || t.Pending || math.IsNaN(t.Loss) || math.IsInf(t.Loss, 0) {
		return math.Inf(1)
	}
	return t.Loss
}
