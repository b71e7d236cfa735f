package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"autoresearch/internal/journal"
	"autoresearch/internal/report"
)

func (a *app) stopCommand() *cobra.Command {
	return a.addRunFlag(&cobra.Command{
		Use:     "stop",
		Short:   "End a run now, with its claim and its report",
		Example: "  autoresearch stop",
		Args:    cobra.NoArgs,
		RunE:    func(c *cobra.Command, _ []string) error { return a.stop(c.Context()) },
	})
}

func (a *app) stop(ctx context.Context) error {
	patience, cancel := context.WithTimeout(ctx, 10*time.Second) // between two links it may be waiting for a person
	defer cancel()
	a.awaitLink(patience)
	_, run, err := a.readRun(journal.Find)
	if err != nil {
		return err
	}
	if run.Held && run.Finish == nil {
		if err := journal.InboxOf(run.Dir).RequestStop(); err != nil {
			return err
		}
		fmt.Fprintln(a.stderr, "Stopping. The run will finish even if you do not wait.")
		if err := a.watch(ctx, func(r report.Run) bool { return r.Held }); err != nil {
			return err
		}
		fmt.Fprintln(a.stderr)
	}
	return a.finish(ctx, journal.Find) // which has work to do only if no process was there to ask
}
