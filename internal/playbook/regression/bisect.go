package regression

import (
	"context"
	"slices"
	"strings"

	"autoresearch/internal/journal"
)

const uncommitted = "uncommitted"

// bisect returns the first commit after the base at which a run is not good. The regressions of a command share their runs.
func (g *Gate) bisect(ctx context.Context, c journal.Command, key string, tried map[string]*side, good func(testRun) bool) (string, error) {
	listed, err := g.Project.Git().Run("rev-list", "--reverse", "--topo-order", "--first-parent", g.Head.Commit, "^"+g.Base.Commit)
	if err != nil {
		return "", err
	}
	commits := strings.Fields(listed) // the last is known to be bad
	for len(commits) > 1 {
		i := (len(commits) - 2) / 2
		s := tried[commits[i]]
		if s == nil {
			s = &side{name: "commit " + commits[i][:10]}
			if s.version, err = g.Project.At(commits[i], g.Head); err == nil {
				err = g.try(ctx, s, c, key)
			}
			if tried[commits[i]] = s; err != nil {
				return "", err
			}
		}
		if good(s.runs[0]) {
			commits = commits[i+1:]
		} else {
			commits = commits[:i+1]
		}
	}
	snapshot := slices.Concat(g.Start.Chain.Earlier, []journal.Version{g.Start.Base})[0].Commit
	if len(commits) == 0 || commits[0] == snapshot && snapshot != g.Start.Head {
		return uncommitted, nil
	}
	return commits[0], nil
}
