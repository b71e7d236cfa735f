package hook

import (
	"path/filepath"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/text"
)

// A run is one that is open for tries.
type run struct {
	*journal.State
	project  string
	contract *contract.Contract
}

// openIn returns the project's run, or nil. One that cannot be read is in nobody's way,
// and neither is one that was not approved here, whose journal may have come with a clone.
func openIn(project string) *run {
	dir, err := journal.FindLoop(project, "")
	if err != nil {
		return nil
	}
	state, err := journal.Read(dir)
	if err != nil || !state.Terms.Manual || state.Stop != nil || state.Baseline.Verdict == nil || !plan.Approved(project, state.Terms) {
		return nil
	}
	c, err := plan.Contract(state.Terms)
	if err != nil {
		return nil
	}
	return &run{state, project, c}
}

// openAround returns the nearest run in or above dir, or nil.
func openAround(dir string) *run {
	for ; ; dir = filepath.Dir(dir) {
		if r := openIn(dir); r != nil || filepath.Dir(dir) == dir {
			return r
		}
	}
}

func (r *run) command(step string) string {
	return "autoresearch " + step + " -C " + text.Shell(r.project)
}

// changedLines counts the lines that a try would add and remove.
func (r *run) changedLines() (int, error) {
	project, err := plan.OpenProject(r.project, r.State)
	if err != nil {
		return 0, err
	}
	defer project.Close()
	best := r.Best().Version()
	edits, _, err := project.Edits(best, r.contract.InScope)
	if err != nil || len(edits) == 0 {
		return 0, err
	}
	edited, err := project.Commit(best, edits, best.Commit, "A change to be sized")
	if err != nil {
		return 0, err
	}
	patch, err := project.Patch(best, edited)
	if err != nil {
		return 0, err
	}
	files, _, err := gitdiff.Parse(strings.NewReader(patch))
	lines := 0
	for _, f := range files {
		for _, hunk := range f.TextFragments {
			lines += int(hunk.LinesAdded + hunk.LinesDeleted)
		}
	}
	return lines, err
}
