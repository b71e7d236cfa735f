package plan

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"autoresearch/internal/cases"
	"autoresearch/internal/contract"
	"autoresearch/internal/screen"
	"autoresearch/internal/workspace"
)

// findSuite reads the cases and the skills as the checkout has them.
func (p *Plan) findSuite() error {
	c := p.Contract
	if !c.Judged() {
		return nil
	}
	tree, err := p.Project.Checkout()
	if err != nil {
		return err
	}
	if err := cmp.Or(p.findSeeds(tree), p.findIgnored(tree)); err != nil {
		return err
	}
	if p.Suite, p.Version, p.Summary, err = cases.Read(c, tree.With(p.Seeds), p.Terms.Prompts); err != nil {
		return err
	}
	if p.Known, err = cases.Known(c, p.Project.Dir, p.Summary); err != nil {
		return err
	}
	p.Terms.Checks = p.Suite.Checks()
	p.Warnings = append(p.Warnings, p.Suite.Warnings()...)
	for _, line := range p.Suite.Commands() {
		if name := contract.Missing(line); name != "" {
			return c.Errorf("cases", "a check runs %s, which is not on the PATH\nhint: install it, or every output would fail that check", name)
		}
		for _, f := range screen.Command(line) {
			p.warnf("a case's check is risky: %s", f.Reason)
		}
	}
	for _, s := range p.Version.Skills {
		if problems := s.Problems(s); len(s.Files) > 0 && len(problems) > 0 {
			p.warnf("%s is not a valid skill, and a change to it must mend that: %s", s.Path, strings.Join(problems, "; "))
		}
		if nested := p.Project.Nested(path.Join(s.Path, "x")); nested != "" {
			return c.Errorf("skills", "%s lies in %s, which is a repository of its own\nhint: put the contract in that folder, and run it there", s.Path, nested)
		}
	}
	return nil
}

// findIgnored refuses an input that the snapshot would lack, which would leave its case to be scored without it.
func (p *Plan) findIgnored(tree *workspace.Tree) error {
	folder := p.Contract.Suite.Cases
	if folder == "" {
		return nil
	}
	return fs.WalkDir(os.DirFS(p.Project.Dir), folder, func(name string, entry fs.DirEntry, err error) error {
		isInput := strings.Contains(strings.ToLower(name[len(folder):]), "/input/")
		if err != nil || !isInput || entry.IsDir() || tree.Has(name) || entry.Name()[0] == '.' || workspace.Incidental(name) || strings.HasSuffix(name, ".pyc") {
			return nil // a folder that is missing has an error of its own
		}
		return p.Contract.Errorf("cases", "git ignores the input %s, so its case would lack it\nhint: add `!%s/**` to .gitignore, or remove the file", name, folder)
	})
}

// findSeeds reads the skills that are to be brought in from elsewhere.
func (p *Plan) findSeeds(project *workspace.Tree) error {
	for _, s := range p.Contract.Suite.Skills {
		if s.Seed == "" || len(project.Under(s.Path)) > 0 {
			continue
		}
		if p.Terms.Manual {
			return p.Contract.Errorf("skills", "%s is not in the checkout, where `try` would need it\nhint: copy it there from %s", s.Path, s.Seed)
		}
		from := s.Seed
		if !filepath.IsAbs(from) {
			from = filepath.Join(p.Project.Dir, from)
		}
		seed, err := workspace.Folder(from)
		for _, name := range seed.Names {
			if to := path.Join(s.Path, name); err == nil && p.Contract.SkillOf(to) != nil {
				var f workspace.File
				f, err = seed.Read(name)
				f.Path = to
				p.Seeds = append(p.Seeds, f)
			}
		}
		if err != nil {
			return p.Contract.Errorf("skills", "the seed %s cannot be read: %v", s.Seed, err)
		}
	}
	return nil
}
