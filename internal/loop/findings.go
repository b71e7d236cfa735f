package loop

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"autoresearch/internal/brief"
	"autoresearch/internal/diagnose"
	"autoresearch/internal/journal"
	"autoresearch/internal/prompt"
	"autoresearch/internal/text"
)

// openFindings are those that `fix` was given, that no command shows, and that still stand; worst first.
func (l *Loop) openFindings(d diagnosis) []journal.Finding {
	open := slices.DeleteFunc(slices.Clone(l.state.Start.Chain.Findings), func(f journal.Finding) bool {
		return f.Test != "" || f.Reproduction != "" || slices.Contains(d.Closed, f.ID)
	})
	slices.SortStableFunc(open, func(a, b journal.Finding) int { return a.Rank() - b.Rank() })
	return open
}

// turn is which of so many things an iteration takes: the first, unless others are at it or it has resisted twice.
func turn(misses, direction, things int) int { return (misses/2 + direction) % things }

// focus gives an iteration a finding to close, once the commands pass or will not be made to.
func (l *Loop) focus(begin *journal.Begin) error {
	d, err := l.diagnosis(l.state.Best().Judged)
	if open := l.openFindings(d); len(open) > 0 {
		if i := turn(l.state.Misses, begin.Direction, len(d.Problems)+len(open)) - len(d.Problems); i >= 0 {
			begin.Focus = open[i].ID
		}
	}
	return err
}

func (l *Loop) finding(id string) string {
	all := l.state.Start.Chain.Findings
	return brief.Finding(all[max(0, slices.IndexFunc(all, func(f journal.Finding) bool { return f.ID == id }))])
}

// reproduced returns the finding that a problem is the failing reproduction of, or nil.
func (l *Loop) reproduced(p diagnose.Problem) *journal.Finding {
	all := l.state.Start.Chain.Findings
	if i := slices.IndexFunc(all, func(f journal.Finding) bool { return f.Reproduction == p.Check }); i >= 0 && p.Kind == reproduction {
		return &all[i]
	}
	return nil
}

// failing is what an iteration's brief says of the failures, with its own first.
func (l *Loop) failing(it *journal.Iteration) ([]string, error) {
	if it.Begin.Focus != "" {
		return []string{l.finding(it.Begin.Focus)}, nil
	}
	d, err := l.diagnosis(it.Incumbent.Judged)
	if len(d.Problems) == 0 {
		return nil, err
	}
	own := turn(it.Misses, it.Begin.Direction, len(d.Problems))
	first := d.Problems[own]
	lines := []string{first.String() + "\n\nFrom `" + first.Check + "`:\n" + cmp.Or(first.Detail, first.Message)}
	reproductions := slices.DeleteFunc(slices.Clone(d.Problems), func(p diagnose.Problem) bool { return l.reproduced(p) == nil })
	for i, p := range d.Problems {
		switch f := l.reproduced(p); {
		case f != nil && (i == own || len(reproductions) == 1): // the one known cause is likely to be that of the first too
			lines[0] += "\n\nReproduced by `" + p.Check + "`: " + brief.Finding(*f)
		case f != nil:
			lines = append(lines, fmt.Sprintf("Reproduced by `%s`: %s %s", p.Check, f.FileLine, text.Clip(f.Summary, 400)))
		case i != own:
			lines = append(lines, p.String())
		}
	}
	return lines, err
}

// left is what the best version has not mended.
func (l *Loop) left() (left []journal.Finding, err error) {
	const most = 100
	d, err := l.diagnosis(l.state.Best().Judged)
	for i, p := range d.Problems[:min(len(d.Problems), most)] {
		left = append(left, journal.Finding{ID: fmt.Sprint("failure-", i+1), Type: "failure", Severity: "high", Summary: l.oneLine(p.String(), maxHypothesis), Test: p.Test})
		if f := l.reproduced(p); f != nil {
			left[i] = *f
		} else if p.Test == "" {
			left[i].Reproduction = p.Check
		}
	}
	return append(left, l.openFindings(d)...), err
}

const reviewSchema = `{"type": "object", "required": ["stands", "reason"], "properties": {"stands": {"type": "boolean"}, "reason": {"type": "string"}}}`

// review asks an agent that knows nothing of the change whether something still stands. It returns why, after lead; "" if it does not.
func (l *Loop) review(ctx context.Context, it *journal.Iteration, a *journal.Attempt, role string, data prompt.Data, lead string) (string, *journal.Failure, error) {
	question, err := l.site.Prompts.Render(role, data)
	if err != nil {
		return "", nil, err
	}
	answer, err := l.ask(ctx, it, fmt.Sprint("review ", it.N, a.Version.Files), logName(it.N, a.Number, "review.log"), Question{
		Role: "reviewer", Attempt: a.Number, Brief: question, Schema: reviewSchema, Version: a.Version,
	})
	switch {
	case err != nil:
		return "", nil, err
	case answer.Failure != "":
		if failed := l.unreviewed() + 1; failed >= maxFailures {
			return "", nil, fmt.Errorf("%d times in a row, a finding could not be reviewed: %s\nhint: mend the agent, and the same command resumes", failed, answer.Failure)
		}
		return "", &journal.Failure{Status: journal.Crash, Reason: journal.FailedAgent, Detail: "the finding could not be reviewed: " + answer.Failure}, nil
	}
	var said struct {
		Stands bool
		Reason string
	}
	if json.Unmarshal(answer.JSON, &said) != nil || said.Stands {
		return l.oneLine(lead+said.Reason, maxHypothesis), nil, nil
	}
	return "", nil, nil
}

func listed(names []string) string { return text.Clip(text.List(names, 5), 600) }
