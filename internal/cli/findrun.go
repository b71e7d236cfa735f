package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/migrate"
	"autoresearch/internal/report"
	"autoresearch/internal/text"
)

// A finder returns the folder of a project's run. The two differ in which they take for the latest.
type finder func(project, id string) (string, error)

// findRun returns the project's folder, and that of the run that the flags name.
func (a *app) findRun(find finder) (project, dir string, err error) {
	if project, err = a.projectDir(); err == nil {
		dir, err = find(project, a.runID)
	}
	if !errors.Is(err, journal.ErrNoRun) || hasContractFile(project) {
		return project, dir, err
	}
	if above := contract.Above(project); above != "" {
		err = fmt.Errorf("%w, or name the project above with -C %s", err, text.Shell(above))
	} else if !canRun(project) {
		err = fmt.Errorf("%w in %s, and no contract yet\nhint: write one with `%s`", journal.ErrNoRun, project, a.command("init"))
	}
	return project, dir, err
}

// readRun returns the project's folder, and the run that the flags name as it is now.
func (a *app) readRun(find finder) (string, report.Run, error) {
	project, dir, err := a.findRun(find)
	if err != nil {
		return "", report.Run{}, err
	}
	held := journal.Held(dir) // asked first, or a run that ends in between would look interrupted
	state, err := journal.Read(dir)
	if err != nil {
		return "", report.Run{}, err
	}
	run, err := report.Describe(state, held, a.command)
	if err == nil && !held && run.Stale() {
		_ = run.WriteFiles() // reading a run must work where writing does not
	}
	return project, run, err
}

// latestRun returns the run that the flags name, or nil if the project has had none. It fails if that is locked.
func (a *app) latestRun(dir string, find finder, fresh bool) (*journal.State, error) {
	folder, err := find(dir, a.runID)
	switch {
	case errors.Is(err, journal.ErrNoRun):
		return nil, nil
	case err != nil:
		return nil, err
	case journal.Held(folder):
		lock, err := journal.Lock(dir) // its holder may be on the way out
		if err != nil {
			return nil, err
		}
		defer lock.Close()
	}
	state, err := journal.Read(folder)
	switch {
	case err == nil:
		return state, nil
	case fresh: // a damaged journal does not stand in the way of a new one
		return nil, nil
	}
	return nil, err
}

func hasContractFile(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, contract.File))
	return err == nil
}

// canRun reports whether the project has a contract, ours or another tool's. One that is damaged counts, and mere settings do not.
func canRun(dir string) bool {
	if hasContractFile(dir) {
		_, err := contract.Load(dir)
		return !errors.Is(err, contract.ErrOnlySettings)
	}
	other, err := migrate.Find(dir, journal.Given{})
	return other != nil || err != nil
}
