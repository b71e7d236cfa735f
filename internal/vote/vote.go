// Package vote has judges choose among texts without knowing whose they are. A model favours a place in a list, and a
// label, so each judge votes twice, with every text in another place and under another label. Only a judge who
// chooses the same text both times counts. One who goes by place or by label therefore never does.
package vote

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"autoresearch/internal/text"
)

const (
	// Judges is how many sit in a vote.
	Judges = 3
	// Ballots is how many calls of an agent a vote takes.
	Ballots = 2 * Judges
	// None stands for no text: as a judge's choice, and as the winner.
	None = -1
)

// A Choice is a judge's answer. Its reason comes first, so that it is thought of first.
type Choice struct {
	Reason string `json:"reason" jsonschema:"The difference that decides it, in two or three sentences"`
	Best   string `json:"best" enum:"X Y Z none" jsonschema:"The label of the best one; none if they are equally good"`
}

// An Entry is a text as a judge is shown it.
type Entry struct {
	Label, Text string
	index       int
}

// A Ballot is one call of a judge.
type Ballot struct {
	Judge   int    // from 0
	Name    string // within the vote
	Entries []Entry
}

// A Poll is a vote to be held on two or three texts.
type Poll struct {
	Seed     uint32 // the run's, so that a resume draws the same ballots
	Occasion string // tells it from the run's other votes
	Texts    []string
	Width    int // ballots at once
}

func (p Poll) ballots() (all []Ballot) {
	occasion := fnv.New64a()
	occasion.Write([]byte(p.Occasion))
	random, n := rand.New(rand.NewPCG(uint64(p.Seed), occasion.Sum64())), len(p.Texts)
	for judge := range Judges {
		order, labels := random.Perm(n), random.Perm(n)
		for turn := range 2 { // the labels keep their places, and the texts move on by one
			b := Ballot{Judge: judge, Name: fmt.Sprintf("judge-%d%c", judge+1, 'a'+turn)}
			for place := range n {
				i := order[(place+turn)%n]
				b.Entries = append(b.Entries, Entry{string("XYZ"[labels[place]]), p.Texts[i], i})
			}
			all = append(all, b)
		}
	}
	return all
}

// A Vote is what one judge came to.
type Vote struct {
	For    int  // the index of a text, or None
	Absent bool // it left a ballot unanswered

	ballot Ballot
	reason string
}

// A Tally has each judge's vote.
type Tally [Judges]Vote

// Hold has ask put each ballot to a fresh agent. That returns nil for one that gave no answer.
func (p Poll) Hold(ask func(Ballot) (*Choice, error)) (t Tally, _ error) {
	ballots, choices := p.ballots(), make([]*Choice, Ballots)
	var group errgroup.Group
	group.SetLimit(p.Width)
	for i, b := range ballots {
		group.Go(func() (err error) {
			choices[i], err = ask(b)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return t, err
	}
	for judge := range t {
		a, b := 2*judge, 2*judge+1
		v := Vote{For: None, Absent: choices[a] == nil || choices[b] == nil}
		if !v.Absent && ballots[a].chosen(choices[a]) == ballots[b].chosen(choices[b]) {
			v.For, v.ballot, v.reason = ballots[a].chosen(choices[a]), ballots[a], choices[a].Reason
		}
		t[judge] = v
	}
	return t, nil
}

func (b Ballot) chosen(c *Choice) int {
	if i := slices.IndexFunc(b.Entries, func(e Entry) bool { return e.Label == c.Best }); i >= 0 {
		return b.Entries[i].index
	}
	return None
}

func (t Tally) count(counts func(Vote) bool) (n int) {
	for _, v := range t {
		if counts(v) {
			n++
		}
	}
	return n
}

// For counts the judges who chose a text.
func (t Tally) For(i int) int { return t.count(func(v Vote) bool { return v.For == i }) }

// Quorate reports whether enough judges answered for any text to have won.
func (t Tally) Quorate() bool { return 2*t.count(func(v Vote) bool { return !v.Absent }) > Judges }

// Winner is the text that most of all the judges chose, or None.
func (t Tally) Winner() int {
	for _, v := range t {
		if 2*t.For(v.For) > Judges {
			return v.For
		}
	}
	return None
}

// Describe gives the count, with a name for each text: "2 for the change, 0 for the incumbent, 1 undecided".
func (t Tally) Describe(names ...string) string {
	var counts []string
	for i, name := range names {
		counts = append(counts, fmt.Sprint(t.For(i), " for ", name))
	}
	if n := t.For(None); n > 0 {
		counts = append(counts, fmt.Sprint(n, " undecided"))
	}
	return strings.Join(counts, ", ")
}

// Explain says what a judge chose and why. Its reason speaks of labels, so it says what they stood for.
func (t Tally) Explain(judge int, names ...string) string {
	v := t[judge]
	switch {
	case v.Absent:
		return fmt.Sprintf("Judge %d gave no answer.", judge+1)
	case v.For == None:
		return fmt.Sprintf("Judge %d saw no difference, or chose otherwise when the order was changed.", judge+1)
	}
	var key []string
	for _, e := range v.ballot.Entries {
		key = append(key, e.Label+" is "+names[e.index])
	}
	return fmt.Sprintf("Judge %d chose %s: %s (%s)", judge+1, names[v.For], text.Clip(v.reason, 500), strings.Join(key, ", "))
}
