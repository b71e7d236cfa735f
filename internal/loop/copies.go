package loop

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/measure"
	"autoresearch/internal/slurm"
	"autoresearch/internal/workspace"
)

func (l *Loop) recipe() workspace.Recipe {
	c := l.contract
	return workspace.Recipe{
		Run: l.state.Start.Run, Setup: c.Setup, Links: l.site.Links, Cache: c.Cache,
		Omits: fmt.Sprintf("%q", []contract.Globs{c.Hide, c.Holdout.Files, c.Final.Files}),
	}
}

func (l *Loop) shell() workspace.Shell {
	shell := workspace.Shell{Runner: l.runner, Sandbox: l.site.Sandbox, Imports: l.site.Imports, Hide: []string{l.site.Copies}, Yields: true}
	if usual, err := workspace.Copies(l.project.Dir, ""); err == nil {
		shell.Hide = append(shell.Hide, filepath.Dir(usual)) // other projects' too
	}
	return shell
}

func (l *Loop) view(hidden func(rel string) bool) (*workspace.View, error) {
	c := l.contract
	return l.project.View(l.state.Start.Base.Files, l.site.Links, len(c.Hide)+len(c.Holdout.Files)+len(c.Final.Files) > 0, hidden)
}

// openLanes makes the benches.
func (l *Loop) openLanes(ctx context.Context) error {
	if l.lanes != nil {
		return nil
	}
	site, err := l.benchSite(ctx)
	if err != nil {
		return err
	}
	views, err := l.benchViews()
	if err != nil {
		return err
	}
	recipe := l.recipe()
	recipe.Links = site.Links
	for i, env := range l.contract.Lanes {
		lane, shell := &lane{Loop: l, index: i}, l.shell()
		shell.Sandbox, shell.Env, shell.Yields = site.Sandbox, append(slices.Clip(env), fmt.Sprint("AUTORESEARCH_LANE=", i)), false
		if l.slurm != nil {
			lane.jobs = &slurm.Lane{Cluster: l.slurm}
			shell.Remote = lane.jobs
		}
		if lane.bench, err = l.openBench(numbered("bench", i), views, recipe, shell); err != nil {
			return err
		}
		if lane.jobs != nil {
			lane.jobs.Dir = lane.bench.Copy.Jobs()
		}
		lane.meter = lane.chooseMeter()
		l.lanes = append(l.lanes, lane)
	}
	if err := l.cancelStrays(ctx); err != nil {
		return err
	}
	return l.onEveryLane(ctx, (*lane).rewarm)
}

func numbered(name string, i int) string {
	if i == 0 {
		return name
	}
	return fmt.Sprint(name, "-", i)
}

// benchViews gives each set a view without the files that are only another's.
func (l *Loop) benchViews() (views map[string]*workspace.View, err error) {
	c := l.contract
	views = map[string]*workspace.View{}
	own := map[string]contract.Globs{journal.Holdout: c.Holdout.Files, journal.Final: c.Final.Files}
	for _, set := range append(l.sealedSets(), journal.Verify) {
		views[set], err = l.view(func(rel string) bool {
			return (c.Holdout.Files.Match(rel) || c.Final.Files.Match(rel)) && !own[set].Match(rel)
		})
		if err != nil {
			return nil, err
		}
	}
	return views, nil
}

func (l *Loop) openBench(name string, views map[string]*workspace.View, r workspace.Recipe, shell workspace.Shell) (*measure.Bench, error) {
	c, err := l.project.OpenCopy(l.copies, name, r, shell)
	return &measure.Bench{Contract: l.contract, Copy: c, Base: l.state.Start.Base.Files, Views: views}, err
}

func (l *Loop) spareBench(name string, shell workspace.Shell) (*measure.Bench, error) {
	if bench := l.spare[name]; bench != nil {
		return bench, nil
	}
	views, err := l.benchViews()
	if err != nil {
		return nil, err
	}
	bench, err := l.openBench(name, views, l.recipe(), shell)
	if err != nil {
		return nil, err
	}
	l.spare[name] = bench
	return bench, nil
}

// A draft is a copy that one agent at a time edits.
type draft struct {
	*workspace.Copy
	taken bool
}

// takeDraft makes another only if all are taken, since each costs a setup.
func (l *Loop) takeDraft() (_ *draft, err error) {
	if l.draftView == nil {
		if l.draftView, err = l.view(l.contract.Hidden); err != nil {
			return nil, err
		}
	}
	if i := slices.IndexFunc(l.drafts, func(d *draft) bool { return !d.taken }); i >= 0 {
		l.drafts[i].taken = true
		return l.drafts[i], nil
	}
	s, r := l.state, l.recipe()
	if !l.briefed {
		r.Setup, r.Links = nil, nil
	} else if len(l.contract.Suite.Skills) > 0 { // which is for the guards, and would find none of its files
		r.Setup = nil
	}
	// An agent's own script may have been mended, and approved, since the snapshot.
	var scripts []string
	for _, a := range append(slices.Clip(l.contract.Members), l.contract.Agent) {
		scripts = append(scripts, contract.Command{Line: a.Command}.Scripts(l.project.Dir)...)
	}
	for _, name := range scripts {
		if hash := s.Terms.Scripts[name]; hash != "" && hash != s.Start.Terms.Scripts[name] && filepath.IsLocal(name) {
			r.Newer = append(r.Newer, [2]string{name, hash})
		}
	}
	c, err := l.project.OpenCopy(l.copies, numbered("draft", len(l.drafts)), r, l.shell())
	if err != nil {
		return nil, err
	}
	l.drafts = append(l.drafts, &draft{c, true})
	return l.drafts[len(l.drafts)-1], nil
}

func (l *Loop) eachCopy(do func(*workspace.Copy)) {
	for _, d := range l.drafts {
		do(d.Copy)
	}
	for _, lane := range l.lanes {
		do(lane.bench.Copy)
	}
	for _, bench := range l.spare {
		do(bench.Copy)
	}
}
