package brief

import (
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/prompt"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
)

// A Brief is what an agent is told before one attempt.
type Brief struct {
	Text   string
	Stable int // the length of its start that is the same all through the run, which a provider can cache

	page page
}

type page struct {
	Contract                                       *contract.Contract
	N, Of                                          int
	Manual, Wide                                   bool
	Standing, Scope, Protected, Program            string
	History, Others, Research                      string
	Lessons, Digest, Notes, Output, Hook, Trouble  string
	Recent, Hints, Skills, Cases, Parents, Failing []string
	Task, Advice                                   string

	secrets *screen.Redactor
	prompts prompt.Set
}

// render returns a part of the researcher's prompt, or for "" all of it.
func (p page) render(part string) (string, error) {
	rendered, err := p.prompts.Part(journal.Researcher, part, p)
	return p.secrets.String(rendered), err
}

// Within returns the brief in at most size bytes. The longest parts give way first, and the task itself last.
func (b Brief) Within(size int) string {
	const shortest = 40
	brief, p := b.Text, b.page
	p.Recent, p.Cases, p.Parents = slices.Clone(p.Recent), slices.Clone(p.Cases), slices.Clone(p.Parents)
	for limit := size; len(brief) > size && limit >= shortest; limit = limit * 3 / 4 {
		p.Program = text.Head(p.Program, 2*limit)
		p.Lessons, p.Digest, p.Notes = text.Head(p.Lessons, limit/2), text.Tail(p.Digest, limit), text.Tail(p.Notes, limit/2)
		p.History, p.Others, p.Research = text.Head(p.History, limit/2), text.Head(p.Others, limit), text.Head(p.Research, limit)
		for i := range p.Parents {
			p.Parents[i] = text.Head(p.Parents[i], 2*limit)
		}
		p.Output, p.Hook, p.Trouble = text.Tail(p.Output, limit), text.Tail(p.Hook, limit), text.Tail(p.Trouble, 2*limit)
		for i := range p.Recent {
			p.Recent[i] = text.Head(p.Recent[i], limit)
		}
		for len(p.Cases) > 1 && len(strings.Join(p.Cases, "")) > 5*limit {
			p.Cases = p.Cases[:len(p.Cases)-1]
		}
		for i := range p.Cases {
			p.Cases[i] = text.Head(p.Cases[i], 5*limit)
		}
		if shorter, err := p.render(""); err == nil { // an override may fail on what is left, and is then cut as it is
			brief = shorter
		}
	}
	if len(brief) > size {
		if least, err := p.render("least"); err == nil {
			brief = least
		}
	}
	return text.Ends(brief, size)
}
