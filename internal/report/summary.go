package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"autoresearch/internal/text"
)

// rows prints labelled lines. A value's further lines stay under its first.
type rows struct {
	out   io.Writer
	width int
}

func (r rows) add(label, value string) {
	if value != "" {
		value = strings.ReplaceAll(text.Visible(value), "\n", "\n"+strings.Repeat(" ", r.width+4))
		fmt.Fprintf(r.out, "  %s  %s\n", faint.Render(fmt.Sprintf("%-*s", r.width, label)), value)
	}
}

// Summary says where a run stands, and what to do next.
func (r Run) Summary(out io.Writer) {
	r.Ending(out)
	fmt.Fprintln(out)
	for _, s := range r.todos() {
		fmt.Fprintf(out, "%-20s %s\n", text.Line(s.what)+":", bold.Render(text.Visible(r.Command(s.args))))
	}
}

// Ending is the Summary without what to do next.
func (r Run) Ending(out io.Writer) {
	name := "Run " + r.Start.Run
	if r.Contract.Play != nil {
		name += " (" + r.Terms.Playbook() + ")"
	}
	fmt.Fprintf(out, "%s %s\n", bold.Render(text.Line(name)), r.ending())
	if r.Terms.HasSteps() {
		facts := append([][2]string{{"Result", r.Gist()}, {"Found", r.listFindings(8)}}, r.stepFacts()...)
		if r.Pause != nil {
			facts = append(facts, [2]string{"Error", text.Plain(r.Pause.Error)})
		}
		Facts(out, append(facts, [2]string{"Report", filepath.Join(r.Dir, markdownFile)}))
		return
	}
	facts, flight := rows{out, 7}, r.Flight()
	facts.add("Result", r.Gist())
	facts.add("Claim", r.claim())
	facts.add("Skills", r.skills())
	facts.add("Target", r.Targets())
	facts.add("Tried", r.tried())
	facts.add("Left", r.listFindings(8))
	facts.add("Chain", r.chain())
	facts.add("Open", flight.Iterations)
	facts.add("Lanes", strings.Join(flight.Lanes, "\n"))
	facts.add("Cost", r.cost())
	if cautions := r.Cautions(); len(cautions) > 0 {
		facts.add("Look at", strings.Join(cautions[:min(len(cautions), 8)], "\n"))
	}
	facts.add("Needed", r.need())
	if r.Pause != nil {
		facts.add("Error", text.Plain(r.Pause.Error))
	}
	if len(r.Kept) > 0 && !r.Start.Private {
		facts.add("Branch", r.Ref())
	}
	if r.Finish != nil {
		facts.add("Report", filepath.Join(r.Dir, markdownFile))
	}
}

// Facts prints labelled lines, and leaves out those with nothing to say.
func Facts(out io.Writer, facts [][2]string) {
	list := rows{out: out}
	for _, fact := range facts {
		if fact[1] != "" {
			list.width = max(list.width, len(fact[0]))
		}
	}
	for _, fact := range facts {
		list.add(text.Line(fact[0]), fact[1])
	}
}
