package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"autoresearch/internal/journal"
	"autoresearch/internal/report"
)

func (a *app) statusCommand() *cobra.Command {
	var watch bool
	c := &cobra.Command{
		Use:     "status",
		Short:   "Say where a run stands",
		Example: "  autoresearch status --watch\n  autoresearch status --json",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			for again := watch; again; again = a.awaitLink(c.Context()) {
				if err := a.watch(c.Context(), func(r report.Run) bool { return r.RunState(r.Held) == journal.Running }); err != nil {
					return err
				}
				fmt.Fprintln(a.stderr)
			}
			return a.status()
		},
	}
	c.Flags().BoolVar(&watch, "watch", false, "follow the run, and the rest of its chain, to the end")
	return a.addRunFlag(c)
}

func (a *app) status() error {
	_, run, err := a.readRun(journal.Find)
	if err != nil {
		return err
	}
	return a.printStatus(run)
}

// awaitLink reports whether a chain has a link at work, and waits if it is between two.
// If the flags name a run that its chain has left behind, they then name the latest link.
func (a *app) awaitLink(ctx context.Context) bool {
	project, err := a.projectDir()
	for ; err == nil && ctx.Err() == nil; time.Sleep(pollEvery) {
		busy := journal.Busy(project) // asked first, or a link that ends in between would be missed
		newest, _ := journal.Find(project, "")
		_, run, err := a.readRun(journal.Find)
		switch {
		case err != nil || run.Terms.Play == nil:
			return false
		case run.Held && run.Finish == nil:
			return true
		case run.Finish != nil && library.Upcoming(run) == nil:
			return false
		case run.Finish != nil && journal.Followed(project, run.Start.Run):
			if a.runID != "" {
				a.runID = lastLink(project, a.runID)
			}
		case !busy, newest > run.Dir && journal.Held(newest): // or else another run has the project
			return false
		}
	}
	return false
}

// lastLink returns the latest run of a chain that has gone on from the run with that id. One that cannot be read is returned, for the reader to complain of.
func lastLink(project, id string) string {
	ids, _ := journal.Runs(project) // they have just been listed
	damaged := id
	for _, later := range slices.Backward(ids[slices.Index(ids, id)+1:]) {
		s, err := journal.Read(journal.RunFolder(project, later))
		if err != nil {
			damaged = later
		} else if slices.ContainsFunc(s.Start.Chain.Links, func(l journal.Link) bool { return l.Run == id }) {
			return later
		}
	}
	return damaged
}

// watch shows the latest iterations of another process's run, and then its heartbeat while goOn says so.
func (a *app) watch(ctx context.Context, goOn func(report.Run) bool) error {
	const backlog = 10
	_, dir, err := a.findRun(journal.Find)
	if err != nil {
		return err
	}
	reader, held := journal.NewReader(dir), journal.Held(dir)
	if err := reader.Advance(nil); err != nil {
		return err
	}
	run, err := report.Describe(reader.State, held, a.command)
	if err != nil {
		return err
	}
	heartbeat := a.heartbeat()
	defer heartbeat.Close()
	for n := max(0, run.Ended()-backlog); n <= run.Ended() && run.Baseline.Verdict != nil; n++ {
		heartbeat.Show(run, journal.Event{N: run.Decided(n).N, Verdict: run.Decided(n).Verdict})
	}
	heartbeat.Show(run, journal.Event{})
	for goOn(run) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollEvery):
		}
		run.Held = journal.Held(dir)
		if err := reader.Advance(func(e journal.Event) { heartbeat.Show(run, e) }); err != nil {
			return err
		}
	}
	return nil
}
