package research

import (
	"context"
	"fmt"
	"time"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook"
	"autoresearch/internal/text"
)

const (
	stuckQueries = 3
	// waitForPerson keeps a question from holding up a run all night.
	waitForPerson = 2 * time.Minute
)

// ForStuck returns what a stuck loop turns to. Unless its contract allows research, it asks the person, if there is one.
func ForStuck(person playbook.Person) func(context.Context, *loop.Stage, loop.Stuck) error {
	return func(ctx context.Context, stage *loop.Stage, stuck loop.Stuck) error {
		search, missing := stage.Search()
		switch allowed := stage.Contract.Research; {
		case allowed && missing != nil:
			stage.Warn("the run is stuck, and cannot turn to research: %v", missing)
			return nil
		case allowed:
		case missing != nil || person == nil && !stage.Took(consent):
			return nil
		default:
			if yes, err := ask(ctx, stage, person, search.Name); !yes {
				return err
			}
		}
		d, err := Open(stage, fmt.Sprint("R", stuck.Since), "Techniques that would serve this goal: "+stage.Contract.Goal, nil)
		if err != nil {
			return err
		}
		d.Rounds, d.Width, d.Private = 1, stuckQueries, stuck.Tried
		if err := d.Run(ctx); err != nil && ctx.Err() == nil { // advice is not worth the run
			stage.Warn("the run goes on without research: %v", err)
		}
		return context.Cause(ctx)
	}
}

const consent = "may-search"

func ask(ctx context.Context, stage *loop.Stage, person playbook.Person, engine string) (bool, error) {
	return loop.Step(stage, consent, "Ask whether to search the web", func(step *journal.Step) (bool, error) {
		waiting, cancel := context.WithTimeout(ctx, waitForPerson)
		defer cancel()
		shown := fmt.Sprintf("The run is stuck. It could search for ideas with %s. The queries would have none of your code,\n"+
			"paths or secrets. It goes on without in %s; `research: true` in the contract spares this question.", engine, text.Duration(waitForPerson))
		yes := person.Confirm(waiting, shown, "Search the web?")
		if step.Detail = "no"; yes {
			step.Detail = "yes"
		}
		return yes, context.Cause(ctx)
	})
}
