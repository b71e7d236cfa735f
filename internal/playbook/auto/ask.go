package auto

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/prompt"
	"autoresearch/internal/text"
)

// ask has the user, or else an agent, place a goal that the rules cannot. The orchestrator then begins again, with a plan to approve.
func ask(ctx context.Context, p *playbook.Play) (journal.Outcome, error) {
	var list strings.Builder
	for i, a := range archetypes {
		fmt.Fprintf(&list, "%2d. %s: %s\n", i+1, a.Name, a.Means)
	}
	name, err := loop.Step(p.Stage, "user", "Ask the user what kind of goal it is", func(step *journal.Step) (string, error) {
		if p.Person == nil {
			step.Status, step.Detail = journal.StepSkipped, "there is no terminal"
			return "", nil
		}
		for {
			said := strings.ToLower(p.Person.Ask(ctx, list.String()+"What kind of goal is it?", "leaves it to the agent"))
			if n, _ := strconv.Atoi(said); n >= 1 && n <= len(archetypes) {
				said = archetypes[n-1].Name
			}
			if step.Detail = said; archetypeOf(said).Name == said {
				return said, context.Cause(ctx)
			}
		}
	})
	by := "you said so"
	if err == nil && name == "" && !p.Contract.Play.Agentless {
		var a *placement
		a, err = inquiry.Ask[placement](ctx, &inquiry.Inquiry{Stage: p.Stage}, inquiry.Call{
			Key: "agent", Title: "Ask the agent what kind of goal it is", Question: loop.Question{Role: "router"},
			Data: prompt.Data{"Goal": p.Contract.Goal, "Kinds": list.String()},
		})
		if a != nil {
			name, by = archetypeOf(a.Archetype).Name, "an agent placed it, as the rules could not: "+text.Clip(a.Why, 300)
		}
	}
	if err != nil {
		return journal.Outcome{}, err
	} else if name == "" {
		return journal.Outcome{
			Status: journal.Failed, Verdict: Blocked, Summary: Blocked + ": nobody could say what kind of goal this is", Ends: true,
			Facts: [][2]string{{"Remedy", "say what should be true when it is done, or give --archetype: " + strings.Join(archetypeNames(), ", ")}},
		}, nil
	}
	return journal.Outcome{
		Status: journal.Complete, Summary: "it is of the kind " + name, Then: []string{journal.Auto}, Gives: journal.Flags{"archetype": {name}, placedBy: {by}},
	}, nil
}

type placement struct {
	Why       string `json:"why" jsonschema:"One sentence, for the user"`
	Archetype string `json:"archetype" jsonschema:"The kind's name, or empty if the goal is too vague to place"`
}
