package cli

import (
	"fmt"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"autoresearch/internal/journal"
	"autoresearch/internal/report"
	"autoresearch/internal/report/web"
	"autoresearch/internal/results"
	"autoresearch/internal/text"
)

func (a *app) reportCommand() *cobra.Command {
	var html string
	var options results.Options
	c := &cobra.Command{
		Use:     "report [FILE]",
		Short:   "Print the report of a run, or of another tool's log",
		Example: "  autoresearch report | gh pr create --body-file -\n  autoresearch report --html night.html",
		Args:    a.takeLog,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return a.reportLog(&web.Log{Path: args[0], Options: options}, html)
			}
			if err := noLogFlags(options); err != nil {
				return err
			}
			return a.report(html)
		},
	}
	c.Flags().StringVar(&html, "html", "", "write the dashboard's page to this `file`, which needs nothing else")
	addLogFlags(c, &options)
	return a.addRunFlag(c)
}

func (a *app) report(html string) error {
	dir, run, err := a.readRun(journal.Find)
	if err != nil {
		return err
	}
	if !run.Held { // else its holder keeps them
		if err := run.WriteFiles(); err != nil {
			report.Warn(a.stderr, "write the results: "+err.Error())
		}
	}
	if html != "" {
		return a.writePage(html, func() ([]byte, error) { return a.webProject(dir).File(run.Dir) })
	}
	return a.printReport(run.Start.Run, run.Markdown())
}

func (a *app) reportLog(log *web.Log, html string) error {
	if html != "" {
		return a.writePage(html, log.File)
	}
	markdown, err := log.Markdown()
	if err != nil {
		return err
	}
	return a.printReport("", markdown)
}

func (a *app) printReport(run, markdown string) error {
	if a.json {
		return a.printJSON(map[string]string{"run": run, "report": markdown})
	}
	fmt.Fprint(a.stdout, markdown)
	return nil
}

func (a *app) writePage(path string, render func() ([]byte, error)) error {
	page, err := render()
	if err != nil {
		return err
	}
	if err := renameio.WriteFile(path, page, 0o666); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	if a.json {
		return a.printJSON(map[string]string{"html": path})
	}
	fmt.Fprintln(a.stdout, "Wrote", text.Visible(path))
	return nil
}
