package report

import (
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

// mostListed bounds each table; results.tsv has every row.
const mostListed = 50

func fact(b *strings.Builder, label, value string) {
	if value == "" {
		return
	}
	fmt.Fprintf(b, "- **%s:**", text.Markdown(label))
	if lines := strings.Split(value, "\n"); len(lines) > 1 {
		for _, line := range lines {
			b.WriteString("\n  - " + text.Markdown(line))
		}
	} else {
		b.WriteString(" " + text.Markdown(value))
	}
	b.WriteString("\n")
}

// Evidence is the text of a pull request: what a reviewer needs, and nothing about this machine.
// What still fails is only counted, since it may lie in uncommitted work.
func (r Run) Evidence() string {
	var b strings.Builder
	b.WriteString("These changes were proposed by an agent, and measured and kept by autoresearch.\n\n")
	for _, f := range [][2]string{
		{"Result", r.Gist()}, {"Claim", r.claim()}, {"Skills", r.skills()}, {"Measured by", r.measuredBy()},
		{"Guards", strings.Join(r.Contract.Guards, "; ")}, {"Tests", r.Contract.Tests},
		{"Holdout", r.Contract.Holdout.Command}, {"Final", r.Contract.Final.Command}, {"Tried", r.tried()},
	} {
		fact(&b, f[0], f[1])
	}
	r.cautionary(&b)
	r.kept(&b, false)
	return b.String()
}

func (r Run) measuredBy() string {
	if r.Contract.Votes {
		return byVote
	}
	if r.Contract.Play == nil {
		return r.Contract.Verify
	}
	if r.Contract.Docs() != nil {
		return "the validator of `learn`"
	}
	var lines []string
	for _, c := range r.Contract.Play.Commands {
		lines = append(lines, c.Line)
	}
	return strings.Join(lines, "\n")
}

func (r Run) cautionary(b *strings.Builder) {
	if cautions := r.Cautions(); len(cautions) > 0 {
		b.WriteString("\n## For a person to look at\n\n")
		for _, caution := range cautions {
			fmt.Fprintf(b, "- %s\n", text.Markdown(caution))
		}
	}
}

// Markdown is report.md: the result, what was kept and why, what failed, and what to do next.
func (r Run) Markdown() string {
	if r.Terms.HasSteps() {
		return r.stepsMarkdown()
	}
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n", text.Markdown(r.Contract.Goal))
	fact := func(label, value string) { fact(&b, label, value) }
	fact("Result", r.Gist())
	fact("Claim", r.claim())
	fact("Skills", r.skills())
	fact("Target", r.Targets())
	fact("Run", r.Start.Run+", "+r.ending())
	if r.Stop != nil {
		fact("Stop reason", r.Stop.Reason)
	}
	fact("Cost", r.cost())
	fact("Chain", r.chain())
	fact("Measured by", r.measuredBy())
	if r.Contract.Judged() {
		fact("Producer", r.Contract.Roles()[journal.Producer].Label())
	}
	fact("Judge", r.Contract.Roles()[journal.Judge].Label())
	fact("Guards", strings.Join(r.Contract.Guards, "; "))
	fact("Tests", r.Contract.Tests)
	fact("Holdout", r.Contract.Holdout.Command)
	fact("Final", r.Contract.Final.Command)
	fact("Prompts", overridden(r.Terms))
	fact("Sandbox", r.Sandbox())
	if r.Terms.Manual {
		fact("Made by", "try, in the checkout, where nothing can be hidden or confined")
	}
	if !r.Start.Private {
		fact("Branch", r.Ref())
	}
	if r.Pause != nil && r.Pause.Error != "" {
		b.WriteString("\n" + text.Fence(r.Pause.Error))
	}
	r.cautionary(&b)
	listed(&b, "Still failing", r.Findings())
	r.kept(&b, true)
	r.claimedCases(&b)
	r.notKept(&b)
	listed(&b, "What it found on the web when it was stuck", r.Advice())
	r.inquiry(&b)
	r.costs(&b)
	r.next(&b)
	return b.String()
}

// kept names the commits only where they have those ids.
func (r Run) kept(b *strings.Builder, commits bool) {
	b.WriteString("\n## Kept\n\n")
	if len(r.Kept) == 0 {
		b.WriteString("Nothing.\n")
		return
	}
	header := " | Why |\n|--:|---|---|---|"
	if commits {
		header = " | Why | Commit |\n|--:|---|---|---|---|"
	}
	table(b, r.Kept, len(r.Kept), "| Iteration | Hypothesis | "+text.Markdown(r.metric())+header, func(it *journal.Iteration) string {
		v := it.Verdict
		why := v.Reason + ", " + r.samples(v.Samples)
		if v.Detail != "" {
			why += ": " + v.Detail
		}
		row := fmt.Sprintf("| %d | %s | %s | %s |", it.N, text.Markdown(it.Hypothesis()), r.effect(it), text.Markdown(why))
		if commits {
			row += fmt.Sprintf(" %.10s |", v.Commit)
		}
		return row
	})
}

func (r Run) notKept(b *strings.Builder) {
	others := slices.DeleteFunc(slices.Clone(r.Done()), func(it *journal.Iteration) bool { return it.Verdict.Status == journal.Keep })
	if len(others) == 0 {
		return
	}
	fmt.Fprintf(b, "\n## Not kept\n\nOf %s.\n\n<details><summary>Each of them</summary>\n\n", r.tried())
	defer b.WriteString("\n</details>\n")
	table(b, others, r.Ended()-len(r.Kept), "| Iteration | Hypothesis | "+text.Markdown(r.metric())+" | Why not |\n|--:|---|--:|---|", func(it *journal.Iteration) string {
		v := it.Verdict
		value, why := "", v.Outcome()
		if v.Value != nil {
			value = text.Number(*v.Value)
		}
		if v.Explanation() != "" {
			why += ": " + v.Explanation()
		}
		return fmt.Sprintf("| %d | %s | %s | %s |", it.N, text.Markdown(text.Head(it.Hypothesis(), 200)), value, text.Markdown(why))
	})
}

// table lists the latest of so many iterations.
func table(b *strings.Builder, iterations []*journal.Iteration, of int, header string, row func(*journal.Iteration) string) {
	if iterations = iterations[max(0, len(iterations)-mostListed):]; len(iterations) < of {
		fmt.Fprintf(b, "The latest %d are listed; %s has the other %d.\n\n", len(iterations), tsvFile, of-len(iterations))
	}
	fmt.Fprintln(b, header)
	for _, it := range iterations {
		fmt.Fprintln(b, row(it))
	}
}

func (r Run) next(b *strings.Builder) {
	b.WriteString("\n## What to do next\n\n")
	if need := r.need(); need != "" {
		b.WriteString(need + "\n\n")
	}
	b.WriteString("In the project's folder:\n\n")
	show := todo{"Read an iteration's diff, samples and logs", "show N"}
	if r.Terms.HasSteps() {
		show.what = "Read a step's log"
	}
	for _, s := range append(r.todos(), show) {
		args := s.args
		if TakesRun(args) && (args != journal.Loop || !r.Terms.HasSteps()) { // the report may be read after later runs
			args += " --run " + r.Start.Run
		}
		fmt.Fprintf(b, "- %s: `autoresearch %s`\n", text.Markdown(s.what), strings.ReplaceAll(text.Line(args), "`", "ˋ"))
	}
}
