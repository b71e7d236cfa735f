package brief

import (
	"fmt"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

const failureSize = 3000

func (w *Writer) addFailures(p *page, it *journal.Iteration, mend *Mend) error {
	failing, err := w.Failing(it)
	if len(failing) == 0 {
		return err
	}
	p.Failing, p.Output = []string{text.Ends(failing[0], failureSize)}, ""
	if len(failing) > 1 {
		p.Failing = append(p.Failing, text.Head(strings.Join(failing[1:], "\n"), failureSize))
	}
	switch {
	case mend != nil:
		p.Advice = "Your change is still in the folder (`git diff` shows it), and cannot be kept: " + w.explain(&mend.Verdict) + " Mend that."
	case p.Task != "":
		p.Advice = "Begin with the first problem under \"What fails\", and mend as many others as you can do well."
	case it.Misses < refineAfter:
		p.Advice = "Mend the first failure under \"What fails\", at its cause."
	}
	return err
}

// Finding describes one to an agent.
func Finding(f journal.Finding) string {
	lines := []string{fmt.Sprintf("%s, %s: %s %s", f.ID, f.Severity, f.FileLine, text.Head(f.Summary, 2000))}
	for _, d := range append([][2]string{{"The code", f.Quote}}, f.Details...) {
		if d[1] != "" {
			lines = append(lines, d[0]+": "+text.Head(d[1], 700))
		}
	}
	return strings.Join(lines, "\n")
}
