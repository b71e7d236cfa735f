package loop

import (
	"errors"
	"fmt"
	"slices"

	"autoresearch/internal/git"
	"autoresearch/internal/inspect"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// maxChanged is how many of a candidate's paths the journal lists.
const maxChanged = 20

// An edit is what was changed in a folder, or the error of finding that out.
type edit struct {
	from    journal.Version
	dir     string
	changes []workspace.File
	err     error
}

// submit commits an edit as the iteration's next attempt. One that is rejected is committed too, to stay readable.
func (l *Loop) submit(it *journal.Iteration, p journal.Proposal, e edit) error {
	number := len(it.Attempts) + 1
	e.changes = slices.DeleteFunc(e.changes, func(f workspace.File) bool {
		return workspace.Incidental(f.Path) && !l.inScope(l.project.Rel(f.Path))
	})
	switch {
	case errors.Is(e.err, workspace.ErrUnfit):
		p.Rejected = outOfScope(l.site.Secrets.String(e.err.Error()))
	case e.err != nil:
		return e.err
	case len(e.changes) == 0 && (p.Mends || len(it.Begin.Parents) < 2 || it.Begin.Apart): // two parents together are a change already
		p.Rejected = unchanged
	case slices.ContainsFunc(e.changes, func(f workspace.File) bool { return l.addsSecret(it.Base, f) }):
		p.Rejected = outOfScope("a changed file holds the value of a secret variable, so it was not committed")
	default:
		var err error
		if p.Version, err = l.project.Commit(e.from, e.changes, it.Base.Commit, commitMessage(it, p.Hypothesis)); err != nil {
			return err
		}
		if err := l.project.Pin(l.state.Start.Run, fmt.Sprintf("%d.%d", it.N, number), p.Version.Commit); err != nil {
			return err
		}
		if err := l.inspect(it.Base, &p.Candidate, e.dir); err != nil {
			return err
		}
	}
	return l.record(journal.Event{N: it.N, Attempt: number, Proposal: &p})
}

func commitMessage(it *journal.Iteration, hypothesis string) string {
	return fmt.Sprintf("Iteration %d: %s", it.N, hypothesis)
}

var unchanged = &journal.Failure{Status: journal.NoOp, Reason: "nothing in scope changed"}

func outOfScope(detail string) *journal.Failure {
	return &journal.Failure{Status: journal.Discard, Reason: journal.Scope, Detail: text.Line(detail)}
}

func (l *Loop) inScope(rel string) bool {
	return l.contract.InScope(rel) && l.project.Nested(rel) == ""
}

// addsSecret is false of a file that was committed with a secret in it, which nothing now can undo.
func (l *Loop) addsSecret(base journal.Version, f workspace.File) bool {
	secrets := l.site.Secrets
	if !secrets.Contains(f.Data) {
		return secrets.Contains([]byte(f.Path))
	}
	before, err := l.project.Committed(base, f.Path)
	return err != nil || !secrets.Contains(before.Data)
}

// inspect reads the commit, which is what would be measured, and rejects one that is not worth that.
func (l *Loop) inspect(base journal.Version, p *journal.Candidate, dir string) error {
	var change inspect.Change
	var outside []string
	err := l.project.Compare(base, p.Version, func(before, after workspace.File) error {
		rel := l.project.Rel(after.Path)
		if change.Add(rel, before.Data, after.Data); len(p.Changed) < maxChanged {
			p.Changed = append(p.Changed, rel)
		}
		if !l.inScope(rel) {
			outside = append(outside, rel)
		} else if after.Mode == git.Symlink && !l.inScope(l.project.LinkTarget(dir, after)) {
			outside = append(outside, fmt.Sprintf("%s (a link to %s)", rel, after.Data))
		}
		return nil
	})
	p.Growth, p.OnlySeed = change.Growth, change.OnlySeed()
	switch earlier, tried := l.state.Tried[p.Version.Files]; {
	case len(outside) > 0:
		p.Rejected = outOfScope("changed what is not in scope: " + text.List(outside, 5))
	case len(change.Strayed) > 0:
		p.Rejected = outOfScope("changed what lies outside the EVOLVE-BLOCK comments in " + text.List(change.Strayed, 5))
	case p.Version.Files == base.Files:
		p.Rejected = unchanged
	case tried:
		p.Rejected = &journal.Failure{Status: journal.Discard, Reason: journal.Duplicate, Detail: fmt.Sprintf("the same files as iteration %d", earlier)}
	case err == nil && l.fixes():
		return l.vetFix(base, p)
	case err == nil && l.contract.Docs() != nil:
		return l.vetDocs(base, p)
	case err == nil && l.suite != nil:
		return l.vet(base, p)
	}
	return err
}
