package migrate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// A Gap is something that a run needs and the project does not settle.
type Gap struct {
	Flag     string
	Question string
	Options  []string // the answers, if there are only a few
	Prose    string   // what the file says of it
	Mentions []string // the project's paths that the prose names; they may as well be forbidden there

	example string
}

var questions = []Gap{
	{Flag: "--goal", Question: "What should get better?", example: "'Make it faster'"},
	{Flag: "--scope", Question: "What may the agent change?", example: "'src/**'"},
	{Flag: "--verify", Question: "Which command prints the number?", example: "./bench.sh"},
	{Flag: "--metric", Question: "What is the number called?", example: "NAME"},
	{Flag: "--direction", Question: "Which way is better?", Options: []string{"minimize", "maximize"}},
	{Flag: "--score", Question: "Is the evaluator's score the metric itself, or its negative?", Options: []string{"raw", "negated"}},
}

// Gaps lists what the user has yet to give.
func (p *Project) Gaps() []Gap {
	needed, have := append([]string{"--scope", "--verify", "--direction"}, p.needs...), flagsOf(p.Given)
	var gaps []Gap
	for _, gap := range questions {
		if !slices.Contains(needed, gap.Flag) || slices.Contains(have, gap.Flag) {
			continue
		}
		gap.Prose = text.Clip(p.prose[gap.Flag], 300)
		if gap.Flag == "--scope" {
			gap.Mentions = p.mentions(p.prose[gap.Flag])
		}
		gaps = append(gaps, gap)
	}
	return gaps
}

func (p *Project) mentions(prose string) []string {
	var paths []string
	for _, word := range strings.FieldsFunc(text.Head(prose, contract.MaxSize), func(r rune) bool { return strings.ContainsRune(" \t\n`,;:()\"'", r) }) {
		word = strings.TrimRight(word, ".")
		if _, err := os.Stat(filepath.Join(p.dir, word)); err == nil && filepath.IsLocal(word) && strings.ContainsAny(word, "./") && !slices.Contains(paths, word) {
			paths = append(paths, word)
		}
	}
	return paths
}

func (p *Project) refuseGaps(gaps []Gap) error {
	var lines, flags []string
	for _, gap := range gaps {
		line := fmt.Sprintf("  %-12s %s", gap.Flag, gap.Question)
		if gap.Prose != "" {
			line += " It says: " + gap.Prose
		}
		example := gap.example + strings.Join(gap.Options, "|")
		if len(gap.Mentions) > 0 {
			example = text.Shell(strings.Join(gap.Mentions[:min(len(gap.Mentions), 8)], ","))
		}
		lines, flags = append(lines, line), append(flags, gap.Flag+" "+example)
	}
	return refuse.Errorf("%s leaves open what a run needs:\n%s\nhint: add flags such as %s; on a terminal they are asked for, and `autoresearch init` saves the answers",
		p.Origin, strings.Join(lines, "\n"), strings.Join(flags, " "))
}
