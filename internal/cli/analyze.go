package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"autoresearch/internal/analysis"
	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
	"autoresearch/internal/report"
	"autoresearch/internal/results"
	"autoresearch/internal/text"
)

func (a *app) analyzeCommand() *cobra.Command {
	var o results.Options
	c := a.addRunFlag(&cobra.Command{
		Use:     "analyze [FILE]",
		Aliases: []string{"evals"},
		Short:   "Find the trend in a run or another tool's log, and advise whether to go on",
		Long: "Find the trend, plateaus, regressions and the keeps within the noise, and advise whether to go on.\n" +
			fmt.Sprintf("FILE is a TSV or JSONL log of up to %d MiB. Without one, it takes the project's latest run,\n", results.MaxSize>>20) +
			"or else a log that another tool left in the project.",
		Example: "  autoresearch analyze\n  autoresearch analyze results.tsv --direction minimize",
		Args:    a.takeLog,
		RunE:    func(_ *cobra.Command, args []string) error { return a.analyze(args, o) },
	})
	addLogFlags(c, &o)
	return c
}

func (a *app) analyze(args []string, o results.Options) error {
	log, run, err := a.logToAnalyze(args, o)
	if err != nil {
		return err
	}
	for _, open := range log.Unsettled {
		report.Warn(a.stderr, open)
	}
	found := analysis.Of(log)
	if a.json {
		return a.printJSON(found)
	}
	if run != nil && run.Terms.HasSteps() {
		fmt.Fprintf(a.stdout, "Run %s\n%s\nThere is no trend to find, since %s has steps and no experiments. Read its report: %s\n",
			log.Name, run.Gist(), text.Line(run.Terms.Playbook()), text.Visible(a.command("report")))
		return nil
	}
	title := log.Name
	if log.Format == results.FormatRun {
		title = "Run " + title
	} else if log.Segment > 0 && log.Segments > 1 {
		title += fmt.Sprintf(", segment %d of %d", log.Segment, log.Segments)
	}
	fmt.Fprint(a.stdout, analysisText(title, found))
	for _, note := range log.Notes {
		fmt.Fprintln(a.stderr, "note:", note)
	}
	return nil
}

// logToAnalyze also returns the run that the log is of, nil for a file.
func (a *app) logToAnalyze(args []string, o results.Options) (*results.Log, *report.Run, error) {
	if len(args) > 0 {
		log, err := results.Read(args[0], o)
		return log, nil, err
	}
	_, run, err := a.readRun(journal.FindLoop)
	switch {
	case errors.Is(err, journal.ErrNoRun):
		log, err := a.logInProject(o, err)
		return log, nil, err
	case err != nil:
		return nil, nil, err
	}
	return results.FromRun(run.State), &run, noLogFlags(o)
}

// logInProject takes the latest that can be read, since other files go by the same names.
func (a *app) logInProject(o results.Options, noRun error) (*results.Log, error) {
	var first error
	paths := results.Find(a.dir)
	for _, path := range paths {
		log, err := results.Read(path, o)
		if err != nil {
			first = cmp.Or(first, err)
			continue
		}
		if len(paths) > 1 {
			log.Notes = append(log.Notes, fmt.Sprintf("The project has %d files named as logs are; `analyze FILE` takes another.", len(paths)))
		}
		return log, nil
	}
	return nil, cmp.Or(first, refuse.Errorf("%w, or name another tool's log: `analyze FILE`", noRun))
}

func analysisText(title string, found analysis.Analysis) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n%s\n", title, found.Summary())
	for _, finding := range found.Findings() {
		fmt.Fprintf(&b, "  - %s\n", finding)
	}
	fmt.Fprintln(&b, found.Advice)
	return b.String()
}
