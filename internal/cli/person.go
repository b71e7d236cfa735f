package cli

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"golang.org/x/term"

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

func (a *app) confirm(ctx context.Context, question string) bool {
	answer := strings.ToLower(a.prompt(ctx, question+" [y/N] "))
	return answer == "y" || answer == "yes"
}

// prompt returns a line that the user types, or "" if they interrupt.
func (a *app) prompt(ctx context.Context, shown string) string {
	fmt.Fprint(a.stderr, shown)
	select {
	case <-a.typing: // a late answer to an earlier question is none to this one
		a.typing = nil
	default:
	}
	if a.typing == nil {
		line := make(chan string, 1)
		a.typing = line
		go func() {
			typed, _ := bufio.NewReader(a.stdin).ReadString('\n')
			line <- strings.TrimSpace(typed)
		}()
	}
	defer fmt.Fprintln(a.stderr)
	select {
	case answer := <-a.typing:
		a.typing = nil
		return answer
	case <-ctx.Done():
		return ""
	}
}

// interactive reports whether there is a person to ask.
func (a *app) interactive() bool {
	return term.IsTerminal(int(a.stdin.Fd())) && term.IsTerminal(int(a.tty.Fd()))
}
