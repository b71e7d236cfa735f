package loop

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"autoresearch/internal/agent"
	"autoresearch/internal/budget"
	"autoresearch/internal/cases"
	"autoresearch/internal/contract"
	"autoresearch/internal/git"
	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/skill"
	"autoresearch/internal/suite"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// openSuite reads the cases, if there are any, from the run's snapshot, so that nothing can change them while it lasts.
func (l *Loop) openSuite() error {
	if l.suite != nil || !l.contract.Judged() {
		return nil
	}
	tree, err := l.project.Tree(l.state.Start.Base.Files)
	if err != nil {
		return err
	}
	loaded, err := cases.Load(l.contract, tree)
	if err != nil {
		return err
	}
	l.suite, l.briefs.Suite = &suite.Meter{Stage: l.stage(), Suite: loaded}, loaded
	return nil
}

func (l *Loop) player(named contract.Agent) suite.Player {
	return suite.Player{Agent: l.site.NewAgent(named), Named: named}
}

func (l *Loop) stage() suite.Stage {
	return suite.Stage{
		Contract: l.contract, Prompts: l.site.Prompts, State: l.state, Lock: &l.mu,
		Record: func(e journal.Event) error { return l.inTurn(func() error { return l.record(e) }) },
		Shared: agent.Task{Timeout: l.contract.Limits.Agent, Confined: l.site.Confined(), Account: budget.Account{Budget: l.budget}, Wait: l.wait, Secrets: l.site.Secrets},
		OpenRoom: func(name string) (*workspace.Room, error) {
			return l.project.OpenRoom(l.copies, name, l.shell(), l.site.Links)
		},
	}
}

func (l *Loop) version(v journal.Version, changes ...workspace.File) (*cases.Version, error) {
	tree, err := l.project.Tree(v.Files)
	if err != nil {
		return nil, err
	}
	return l.suite.Suite.Version(tree.With(changes))
}

func (l *Loop) versions(attempts ...*journal.Attempt) ([]*cases.Version, error) {
	versions := make([]*cases.Version, len(attempts))
	for i, a := range attempts {
		var err error
		if versions[i], err = l.version(a.Version); err != nil {
			return nil, err
		}
	}
	return versions, nil
}

// keepDescriptions takes a change of description out of an edit, where no case would measure it. The rest may still be a gain.
func (l *Loop) keepDescriptions(it *journal.Iteration, changes []workspace.File) error {
	before, err := l.version(it.Base)
	if err != nil {
		return err
	}
	for _, was := range before.Skills {
		name := path.Join(was.Path, skill.File)
		i := slices.IndexFunc(changes, func(f workspace.File) bool {
			return l.project.Rel(f.Path) == name && f.Mode != "" && f.Mode != git.Symlink
		})
		if i < 0 || !suite.Frozen(l.suite.Suite, was) {
			continue
		}
		after, err := l.version(it.Base, workspace.File{Path: name, Data: changes[i].Data})
		if err != nil {
			return err
		}
		if now := after.Skill(was.Name); now.Description() != was.Description() && now.Head() != "" {
			changes[i].Data = []byte(now.WithDescriptionOf(was))
		}
	}
	return nil
}

// vet fills in what cases can see of a proposal, and rejects one that breaks the rules for a skill. The agent may mend that.
func (l *Loop) vet(base journal.Version, p *journal.Candidate) error {
	before, err := l.version(base)
	if err != nil {
		return err
	}
	after, err := l.version(p.Version)
	var why string
	switch {
	case errors.Is(err, fs.ErrNotExist): // a link that leads nowhere
		why = err.Error()
	case err != nil:
		return err
	default:
		p.Editions, p.Tokens, p.Growth = after.Editions(), after.Tokens(), after.Tokens()-before.Tokens()
		why = suite.Vet(l.suite.Suite, before, after)
	}
	if why != "" {
		p.Rejected = &journal.Failure{Status: journal.Discard, Reason: journal.FailedGuard, Detail: text.Clip(why, maxHypothesis)}
	}
	return nil
}

// skillScores is nil unless there are several.
func (l *Loop) skillScores(a *journal.Attempt) map[string]float64 {
	if len(l.contract.Suite.Skills) < 2 {
		return nil
	}
	return l.ledger.Skills(a.Editions)
}

// Draft has the contract's agent write cases for its first skill, outside any run.
func Draft(ctx context.Context, site *plan.Site, count int, observer Observer) (files []workspace.File, spent journal.Sum, err error) {
	err = briefly(&plan.Plan{Site: site}, observer, func(l *Loop) error {
		tree, err := l.project.Tree(l.state.Start.Base.Files)
		if err != nil {
			return err
		}
		meter := suite.Meter{Stage: l.stage(), Suite: &cases.Suite{Contract: l.contract, Tree: tree}}
		l.meanwhile(func() { files, err = meter.Draft(ctx, l.player(l.contract.Agent), count) })
		if errors.Is(err, agent.ErrFailed) {
			return fmt.Errorf("%w%s", err, LastWords(l.path(journal.Author+".log")))
		}
		spent = l.state.Spending.Total
		return err
	})
	return files, spent, err
}
