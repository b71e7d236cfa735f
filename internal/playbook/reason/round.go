package reason

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"autoresearch/internal/loop"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/playbook/panel"
	"autoresearch/internal/prompt"
	"autoresearch/internal/text"
	"autoresearch/internal/vote"
)

// round sets a rival and a synthesis against the incumbent. In the first, author and rival see nothing of each other.
func (c *contest) round(ctx context.Context) (err error) {
	var other, merged *answer
	opening := c.best == nil
	if opening {
		if c.best, other, err = c.open(ctx); err != nil || c.best == nil {
			return err
		}
	}
	weaknesses, err := c.criticise(ctx)
	if err == nil && !opening {
		other, err = c.answer(ctx, rival, "rival", "Give a rival answer", prompt.Data{"Answer": c.show(c.best), "Weaknesses": weaknesses})
	}
	if err == nil && other != nil {
		merged, err = c.answer(ctx, synthesist, "synthesist", "Make one of the two", prompt.Data{"Answer": c.show(c.best), "Weaknesses": weaknesses, "Other": c.show(other)})
	}
	if err != nil {
		return err
	}
	return c.vote(ctx, c.best, other, merged)
}

func (c *contest) answer(ctx context.Context, seat int, role, title string, data prompt.Data) (*answer, error) {
	a, err := panel.Ask[answer](ctx, c.Panel, seat, inquiry.Call{Key: fmt.Sprint("answer-", seat+1), Title: title, Question: loop.Question{Role: role}, Data: data})
	if a == nil || strings.TrimSpace(a.Gist) == "" {
		return nil, err
	}
	return a, nil
}

// open returns the two first answers. If there is only one, it is the first.
func (c *contest) open(ctx context.Context) (first, second *answer, err error) {
	var both [2]*answer
	var group errgroup.Group
	group.SetLimit(c.Contract.Parallel)
	for _, seat := range []int{author, rival} {
		group.Go(func() (err error) {
			both[seat], err = c.answer(ctx, seat, "answerer", "Answer alone", nil)
			return err
		})
	}
	if err = group.Wait(); both[author] == nil {
		return both[rival], nil, err
	}
	return both[author], both[rival], err
}

type critique struct {
	Weaknesses []string `json:"weaknesses" jsonschema:"At least three, the gravest first"`
}

const leastWeaknesses = 3

func (c *contest) criticise(ctx context.Context) (string, error) {
	said, err := panel.Ask[critique](ctx, c.Panel, critic, inquiry.Call{
		Key: "critic", Title: "Find its weaknesses", Question: loop.Question{Role: "critic", Also: enoughWeaknesses}, Data: prompt.Data{"Answer": c.show(c.best)},
	})
	if said == nil {
		return "", err
	}
	return text.Head("- "+strings.Join(said.Weaknesses, "\n- "), c.Room(48_000)/6), nil
}

func enoughWeaknesses(answer []byte) error {
	var said critique
	if err := json.Unmarshal(answer, &said); err != nil {
		return err
	}
	slices.Sort(said.Weaknesses)
	if n := len(slices.DeleteFunc(slices.Compact(said.Weaknesses), func(w string) bool { return strings.TrimSpace(w) == "" })); n < leastWeaknesses {
		return fmt.Errorf("name at least %d different weaknesses; this has %d", leastWeaknesses, n)
	}
	return nil
}

// vote takes the incumbent, the rival and the synthesis. To stay for want of a majority is no win.
func (c *contest) vote(ctx context.Context, entered ...*answer) error {
	poll := vote.Poll{Seed: c.Start.Seed, Occasion: c.Key("vote"), Width: c.Contract.Parallel}
	var answers []*answer
	var names []string
	for i, a := range entered {
		if a != nil && !slices.Contains(poll.Texts, c.show(a)) { // two that are the same would split their votes
			answers, poll.Texts = append(answers, a), append(poll.Texts, c.show(a))
			names = append(names, []string{"the incumbent", "the rival", "the synthesis"}[i])
		}
	}
	if len(answers) < 2 {
		c.agreed = !slices.Contains(entered, nil)
		c.streak, c.votes = 0, append(c.votes, fmt.Sprintf("round %d: there was no other answer to vote on", c.Round))
		return nil
	}
	t, err := poll.Hold(func(b vote.Ballot) (*vote.Choice, error) {
		return panel.Ask[vote.Choice](ctx, c.Panel, firstJudge+b.Judge, inquiry.Call{
			Key: b.Name, Title: fmt.Sprint("Judge ", b.Judge+1, " votes"), Question: loop.Question{Role: "juror"}, Data: prompt.Data{"Entries": b.Entries},
		})
	})
	if err != nil {
		return err
	}
	switch winner := t.Winner(); {
	case winner == vote.None:
		c.streak = 0
	case answers[winner] == c.best:
		c.wins, c.streak = c.wins+1, c.streak+1
	default:
		c.best, c.wins, c.streak, c.changes = answers[winner], 1, 1, append(c.changes, c.Round)
	}
	c.votes, c.dissent = append(c.votes, fmt.Sprintf("round %d: %s", c.Round, t.Describe(names...))), nil
	for judge, v := range t {
		if v.For == vote.None {
			c.dissent = append(c.dissent, t.Explain(judge, names...))
		} else if answers[v.For] != c.best {
			gist, _, _ := strings.Cut(poll.Texts[v.For], "\n")
			c.dissent = append(c.dissent, t.Explain(judge, names...)+" That answer: "+gist)
		}
	}
	return nil
}
