// Package verdict decides whether a candidate beat the incumbent. It sees only
// numbers, higher being better, and never a process or a clock, so each decision
// can be recomputed from the samples in the journal.
//
// The caller asks a Record a question. While the answer is Undecided, it takes
// the sample that Next names, adds it, and asks again. docs/trust.md gives
// the method and its measured error rates.
package verdict

// An Outcome is the answer to a question.
type Outcome int

// The outcomes.
const (
	Undecided Outcome = iota
	Better
	Simpler // less code, and shown to be no worse
	Worse
	Noise // equal, not shown to be better, or too small a gain to keep
	Yes
	No
)

func (o Outcome) String() string {
	return [...]string{"undecided", "better", "simpler", "worse", "noise", "yes", "no"}[o]
}

// An Interval is an estimate with its 95% bounds.
type Interval struct{ Value, Low, High float64 }

// A Request names the sample to take next.
type Request struct {
	Version string
	Seed    int
}

// A Verdict is an outcome with its evidence.
type Verdict struct {
	Outcome Outcome
	Next    Request  // when Undecided
	Value   float64  // of the candidate, or of the version asked about
	Gain    Interval // over the incumbent
	Samples int      // of the candidate; for a claim, of each side
	Why     string   // for a person, and true whichever way the metric runs; empty while Undecided
}

// A Contest sets a candidate against the incumbent.
type Contest struct {
	Incumbent, Candidate string
	Anchor               string // the latest version kept as Better, else the baseline
	Since                int    // the Record's Len when this question was first asked
	Growth               int    // lines of code that the candidate adds; negative if it is simpler
	Free                 bool   // the candidate cost nothing to propose, and so will the next
}

func (v Verdict) ask(next Request) Verdict {
	v.Outcome, v.Next, v.Why = Undecided, next, ""
	return v
}

func (v Verdict) conclude(outcome Outcome, why string) Verdict {
	v.Outcome, v.Why = outcome, why
	return v
}
