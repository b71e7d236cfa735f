package loop

import (
	"fmt"

	"autoresearch/internal/doccheck"
	"autoresearch/internal/git"
	"autoresearch/internal/journal"
	"autoresearch/internal/workspace"
)

// docs is what `learn` has read. The code is read once, since no candidate may change it.
type docs struct {
	*doccheck.Checker
	began   *workspace.Tree
	base    *doccheck.Report
	reports map[string]*doccheck.Report // of the latest few versions
}

func (l *Loop) openDocs() error {
	tree, err := l.project.Tree(l.state.Start.Base.Files)
	if err != nil {
		return err
	}
	if l.docs.Checker, err = doccheck.New(tree, *l.contract.Docs(), l.contract.Hidden, l.site.Secrets); err != nil {
		return err
	}
	l.docs.began = tree
	l.docs.base, err = l.docs.Check(tree)
	l.docs.reports = map[string]*doccheck.Report{l.state.Start.Base.Files: l.docs.base}
	return err
}

func (l *Loop) validate(v journal.Version) (*doccheck.Report, error) {
	if r := l.docs.reports[v.Files]; r != nil {
		return r, nil
	}
	tree, err := l.project.Tree(v.Files)
	if err != nil {
		return nil, err
	}
	r, err := l.docs.Check(tree)
	if err != nil {
		return nil, err
	}
	if len(l.docs.reports) > 8 {
		clear(l.docs.reports)
	}
	l.docs.reports[v.Files] = r
	return r, nil
}

// theirs reports whether a person wrote a page, or has edited it. That is settled when the run begins.
func (l *Loop) theirs(name string) bool {
	return l.docs.began.Has(name) && !l.docs.base.Generated(name)
}

func (l *Loop) mayWrite(name string) bool {
	return l.inScope(name) && (l.contract.Docs().Force || !l.theirs(name))
}

// docProblems returns those that the agent may mend, and those in pages that it may not change.
func (l *Loop) docProblems(v journal.Version) (open, barred []doccheck.Problem, err error) {
	r, err := l.validate(v)
	if err != nil {
		return nil, nil, err
	}
	for _, p := range r.Problems {
		if l.docs.IsPage(p.File) && !l.mayWrite(p.File) {
			barred = append(barred, p)
		} else {
			open = append(open, p)
		}
	}
	return open, barred, nil
}

// markPages marks what the agent has written, and keeps a secret from being committed at all. A person's page stays theirs.
func (l *Loop) markPages(it *journal.Iteration, changes []workspace.File) error {
	for i, f := range changes {
		name := l.project.Rel(f.Path)
		source, plain := doccheck.Text(f.Data)
		page := f.Mode != "" && l.docs.IsPage(name)
		if page && (!plain || f.Mode == git.Symlink) {
			return fmt.Errorf("%w: %s is no page of plain text", workspace.ErrUnfit, name)
		}
		before, err := l.project.Committed(it.Base, f.Path)
		if err != nil {
			return err
		}
		was, _ := doccheck.Text(before.Data)
		if lines := l.docs.SecretLines(source); len(lines) > len(l.docs.SecretLines(was)) {
			return fmt.Errorf("%w: line %d of %s holds a secret, so it was not committed", workspace.ErrUnfit, lines[len(lines)-1], name)
		}
		if page && !l.theirs(name) {
			changes[i].Data = []byte(doccheck.Mark(source))
		}
	}
	return nil
}

// vetDocs rejects, unmeasured, a change that oversteps or does harm. The agent may mend that.
func (l *Loop) vetDocs(base journal.Version, c *journal.Candidate) error {
	why, err := l.harm(base, c.Version)
	if why != "" {
		c.Rejected = &journal.Failure{Status: journal.Discard, Reason: journal.FailedGuard, Detail: l.oneLine(why, maxHypothesis)}
	}
	return err
}

func (l *Loop) harm(from, to journal.Version) (string, error) {
	edits, err := l.edits(from, to)
	if err != nil {
		return "", err
	}
	for _, e := range edits {
		switch {
		case !l.docs.IsPage(e.Path):
			return e.Path + " is no page of the docs", nil
		case !l.mayWrite(e.Path):
			return "a person wrote " + e.Path + ", so it is not changed without --force", nil
		}
	}
	before, err := l.validate(from)
	if err != nil {
		return "", err
	}
	after, err := l.validate(to)
	if err != nil {
		return "", err
	}
	return doccheck.Harm(before, after), nil
}
