// Package panel is the engine of the playbooks whose agents answer alone first, and only then debate or vote.
// It is an inquiry with seats, which different models may take, and with one subject that all of them are shown.
package panel

import (
	"context"
	"maps"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/prompt"
	"autoresearch/internal/refuse"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// Member seats other agents than the run's.
var Member = playbook.Flag{Name: "member", Usage: "seat this `agent`, in turn with the other members; may be repeated"}

// Terms are what a panel's plan follows from.
type Terms struct {
	Example       string // of the command, for one that lacks its subject
	Unnamed       string // the subject of a later link of a chain that names none
	Rounds, Width int
	Seats         []string // in the order that members take them
}

// Prepare is what all panels have in common.
func Prepare(r *playbook.Request, t Terms) (s playbook.Setup, err error) {
	s = playbook.Setup{Rounds: t.Rounds, Reads: true, Keys: map[string]any{"parallel": t.Width}, Notes: [][2]string{{"Seats", strings.Join(t.Seats, ", ")}}}
	if s.Goal, err = inquiry.Goal(r, t.Example); err != nil && len(r.Before) == 0 {
		return s, err
	} else if err != nil {
		s.Goal = t.Unnamed
	}
	members := r.Flags[Member.Name]
	if len(members) > len(t.Seats) {
		return s, refuse.Errorf("--member is given %d times, and there are %d seats\nhint: leave some out", len(members), len(t.Seats))
	}
	for _, member := range members {
		if _, err := contract.ParseAgentOf("--"+Member.Name, member); err != nil {
			return s, err
		}
	}
	if len(members) > 0 {
		s.Keys["members"] = members
		s.Notes[0][1] += "; the members take them in turn"
	}
	return inquiry.Prepare(r, s)
}

// A Panel is an inquiry with seats.
type Panel struct {
	*inquiry.Inquiry
	subject prompt.Data
}

// longestChange is how much of a diff a brief has, in bytes.
const longestChange = 24_000

// Open reads what every member is shown: the subject, the code that bears on it, and what earlier links changed and found.
func Open(q *inquiry.Inquiry) (*Panel, error) {
	if err := q.Read(nil, inquiry.About(q.Contract.Goal)); err != nil {
		return nil, err
	}
	var change string
	if earlier := q.Start.Chain.Earlier; len(earlier) > 0 {
		var changed []string
		err := q.Project.Compare(earlier[0], q.Start.Base, func(_, after workspace.File) error {
			changed = append(changed, q.Project.Rel(after.Path))
			return nil
		})
		if err == nil {
			change, err = q.Project.Patch(earlier[0], q.Start.Base)
		}
		if err != nil {
			return nil, err
		}
		if room := q.Room(longestChange); len(change) > room {
			change = text.Head(change, room) + "\nThe rest is cut. The files that changed: " + text.List(changed, 50)
		}
		q.Code.Pack(changed)
	}
	return &Panel{q, prompt.Data{
		"Subject": q.Contract.Goal, "Change": screen.Mask(change), "Earlier": inquiry.Known(q.Start.Chain.Findings), "Code": q.Code.Show(q.Code.First()),
	}}, nil
}

// Ask puts a call to a fresh agent in a seat, counted from 0. That sees the subject, and of the others' work only what the call has.
func Ask[A any](ctx context.Context, p *Panel, seat int, c inquiry.Call) (*A, error) {
	if members := p.Contract.Members; len(members) > 0 {
		c.Agent = members[seat%len(members)]
		c.Title += " (" + text.Clip(c.Agent.Label(), 40) + ")"
	}
	data := maps.Clone(p.subject)
	maps.Copy(data, c.Data)
	c.Key, c.Data = p.Key(c.Key), data
	a, err := inquiry.Ask[A](ctx, p.Inquiry, c)
	if a != nil {
		p.Code.First().Give()
	}
	return a, err
}

// Weigh settles a finding by its citation. One that has none is only advice.
func (p *Panel) Weigh(f journal.Finding, cited inquiry.Citation) journal.Finding {
	if !cited.Given() {
		f.Advice = true
		inquiry.Rule(&f, journal.Assumed, "It cites no code, so there was nothing to check.")
	} else if p.Code.Cite(&f, cited) {
		f.Status = journal.Confirmed
	}
	return f
}

// Same is true of two findings at one place, or at none, that share half of their words. Those who answer alone seldom word a thing alike.
func Same(a, b journal.Finding) bool {
	if a.Type != b.Type || !inquiry.CitationOf(a).Overlaps(inquiry.CitationOf(b)) {
		return false
	}
	if a.FileLine == "" { // with no place to go by, it takes more
		return inquiry.Alike(a.Summary, b.Summary)
	}
	ours, theirs, shared := inquiry.Words(a.Summary), inquiry.Words(b.Summary), 0
	for word := range ours {
		if theirs[word] {
			shared++
		}
	}
	return 2*shared >= min(len(ours), len(theirs))
}
