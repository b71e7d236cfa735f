package loop

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"reflect"

	"autoresearch/internal/brief"
	"autoresearch/internal/cases"
	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/workspace"
)

// Begin snapshots the checkout and returns the folder of a run that starts from
// it. The caller holds the project's lock. Unless fresh, a latest run that was cut
// off before it had a baseline is taken up again if it has the same snapshot.
func Begin(p *plan.Plan, latest *journal.State, fresh bool) (dir string, err error) {
	project := p.Project
	if err := project.Init(); err != nil {
		return "", err
	}
	begun, err := start(p)
	if err != nil {
		return "", err
	}
	if latest != nil && latest.Finish == nil {
		if was := latest.Start; !fresh && latest.Baseline.Verdict == nil && was.Base.Files == begun.Base.Files && was.Head == begun.Head &&
			reflect.DeepEqual(was.Suite, begun.Suite) && reflect.DeepEqual(was.Terms.Play, begun.Terms.Play) {
			return latest.Dir, nil
		}
		if c, err := plan.Contract(latest.Terms); err == nil { // a kill may have kept it from saying what it learned
			_ = brief.SaveLessons(project.Dir, c, latest, p.Secrets) // what is wrong with the file, the new run warns of
		}
	}
	if begun.Run, err = reserve(project, begun.Base.Commit); err != nil {
		return "", err
	}
	return journal.Create(project.Dir, begun)
}

// Outdated reports whether the checkout has changed since a run's chain began, and beginning anew would lose nothing of worth.
func Outdated(project *workspace.Project, s *journal.State) (bool, error) {
	mends := s.Terms.Playbook() != journal.Loop && len(s.Start.Chain.Links) == 0 // its misses were at failures that may have gone
	if len(s.History()) > 1 || len(s.Iterations) > 0 && !mends || s.Terms.Play.Blind {
		return false, nil
	}
	site, err := plan.Survey(project, s.Terms)
	if err = cmp.Or(err, project.Init()); err != nil {
		return false, err
	}
	now, err := project.Snapshot(site.Named(), site.Secrets)
	return now.Head != s.Start.Head || now.Files != s.Result().Files, err
}

// start is a run's first event, but for its name.
func start(p *plan.Plan) (s journal.Start, err error) {
	snapshot := workspace.Snapshot{Version: p.From, Head: p.Project.Resolve("HEAD")}
	switch {
	case p.From.Commit != "":
	case p.Terms.Play != nil && p.Terms.Play.Blind:
		snapshot.Version, err = p.Project.Nothing()
	default:
		snapshot, err = p.Project.Snapshot(p.Named(), p.Secrets)
	}
	if err != nil {
		return s, err
	}
	s = journal.Start{Chain: p.Chain, Base: snapshot.Version, Head: snapshot.Head, Private: p.Project.Private, Metric: p.Metric(), Seed: rand.Uint32(), Terms: p.Terms}
	if len(p.Seeds) > 0 {
		message := "Bring in the skill to begin from"
		if p.Suite == nil {
			message = "Add a reproduction of the failure"
		}
		s.Unseeded = s.Base
		if s.Base, err = p.Project.With(s.Base, p.Seeds, message); err != nil {
			return s, err
		}
	}
	if p.Suite == nil {
		return s, nil
	}
	tree, err := p.Project.Tree(s.Base.Files)
	if err == nil {
		_, _, s.Suite, err = cases.Read(p.Contract, tree, p.Terms.Prompts)
	}
	return s, err
}

// reserve picks a name that comes after the project's other runs, and that no project in the repository has.
func reserve(project *workspace.Project, base string) (id string, err error) {
	ids, err := journal.Runs(project.Dir)
	if err != nil {
		return "", err
	}
	if len(ids) > 0 {
		id = ids[len(ids)-1]
	}
	for {
		id = journal.NextID(id)
		if err := project.Reserve(id, base); !errors.Is(err, workspace.ErrTaken) {
			return id, err
		}
	}
}
