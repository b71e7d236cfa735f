package cli

import (
	"context"
	"fmt"

	"autoresearch/internal/plan"
	"autoresearch/internal/text"
)

// A person is the user at the terminal, as a playbook asks them.
type person struct{ *app }

func (p person) Confirm(ctx context.Context, shown, question string) (yes bool) {
	p.beat.Aside(func() {
		fmt.Fprintf(p.stderr, "\n%s\n", shown)
		yes = p.confirm(ctx, question)
	})
	return yes
}

func (p person) Ask(ctx context.Context, question, enter string) (answer string) {
	p.beat.Aside(func() { answer = p.prompt(ctx, "\n"+text.Visible(question)+"\n(Enter "+enter+") > ") })
	return answer
}

// trust has the user approve commands that a playbook has come up with.
func (a *app) trust(ctx context.Context, p *plan.Plan) (err error) {
	a.beat.Aside(func() {
		a.showPlan(a.stderr, p, false)
		err = a.approve(ctx, false, p)
	})
	return err
}
