package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/sandbox"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

func (a *app) cleanCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "clean",
		Short:   "Remove the project's copies; journals and branches stay",
		Example: "  autoresearch clean",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return a.clean() },
	}
}

func (a *app) clean() error {
	dir, err := a.projectDir()
	if err != nil {
		return err
	}
	runs, err := journal.Runs(dir)
	if err != nil {
		return err
	}
	if len(runs) > 0 {
		lock, err := journal.Lock(dir)
		if err != nil {
			return err
		}
		defer lock.Close()
	}
	removed := []string{}
	for _, workdir := range workdirs(dir, runs) {
		copies, err := workspace.Copies(dir, workdir)
		if _, missing := os.Lstat(copies); err != nil || missing != nil {
			continue
		}
		if err := sandbox.RemoveAll(copies); err != nil {
			return err
		}
		removed = append(removed, copies)
	}
	sandbox.Sweep()
	switch {
	case a.json:
		return a.printJSON(map[string][]string{"removed": removed})
	case len(removed) == 0:
		fmt.Fprintln(a.stdout, "The project has no copies.")
	}
	for _, copies := range removed {
		fmt.Fprintln(a.stdout, "Removed", text.Visible(copies))
	}
	return nil
}

// workdirs lists each place that the project's copies may be in. What cannot be read names none.
func workdirs(dir string, runs []string) []string {
	all := []string{""}
	if c, err := contract.LoadSettings(dir); err == nil {
		all = append(all, c.Workdir)
	}
	for _, id := range runs {
		_ = journal.NewReader(journal.RunFolder(dir, id)).Advance(func(e journal.Event) {
			if e.Start != nil {
				e.Terms = &e.Start.Terms
			}
			if e.Terms != nil {
				if c, err := contract.ParseFor(e.Terms.Contract, e.Terms.Play); err == nil {
					all = append(all, c.Workdir)
				}
			}
		})
	}
	slices.Sort(all)
	return slices.Compact(all)
}
