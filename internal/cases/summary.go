package cases

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/prompt"
	"autoresearch/internal/refuse"
	"autoresearch/internal/workspace"
)

func digest(of ...any) string { return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%#v", of))) }

// Read is Load, with the version that the same tree has and a summary of both, for a run that overrides those prompts.
func Read(c *contract.Contract, tree *workspace.Tree, overrides map[string]string) (*Suite, *Version, *journal.Suite, error) {
	s, err := Load(c, tree)
	if err != nil {
		return nil, nil, nil, err
	}
	v, err := s.Version(tree)
	if err != nil {
		return nil, nil, nil, refuse.Errorf("%w", err)
	}
	summary, err := s.summary(v, prompt.Scoring(overrides))
	return s, v, summary, err
}

// prompts changes whenever the producer's or the judge's does, so that older scores are not reused.
const prompts = 1

// summary is the suite as the journal has it. It reads every file that a case names, and so shows that each is there.
func (s *Suite) summary(base *Version, overridden string) (*journal.Suite, error) {
	roles, known := s.Contract.Roles(), sums{}
	shared := s.hashes(known, slices.Concat(s.ReferenceFiles(), s.Scripts(roles[journal.Producer]), s.Scripts(roles[journal.Judge])))
	setting := digest(prompts, roles[journal.Producer].Identity(), roles[journal.Judge].Identity(), s.Rubric, shared.sums, overridden)
	summary := &journal.Suite{Base: base.Editions()}
	for _, c := range s.Cases {
		own := s.hashes(known, slices.Concat(c.Inputs, c.Tools))
		if err := cmp.Or(shared.err, own.err); err != nil {
			return nil, refuse.Errorf("%s: %w", c.Origin, err)
		}
		if c.Trigger != nil && base.Skill(c.Skill).Prompt {
			return nil, refuse.Errorf("%s is a trigger, and %s is a prompt, which has no description", c.Origin, c.Skill)
		}
		key := digest(setting, own.sums, c.Task, c.Checks, c.Criteria, c.Expect, c.Trigger != nil && *c.Trigger)
		summary.Cases = append(summary.Cases, journal.Case{ID: c.ID, Skill: c.Skill, Set: c.Set, Points: c.Points(), Trigger: c.Trigger != nil, Key: key})
	}
	return summary, nil
}

type hashes struct {
	sums []string
	err  error
}

// sums has those of the files that have been read, since many cases may name the same.
type sums map[File][sha256.Size]byte

func (s *Suite) hashes(known sums, files []File) (h hashes) {
	for _, f := range files {
		if _, ok := known[f]; !ok {
			read, err := s.Read(f)
			known[f], h.err = sha256.Sum256(read.Data), cmp.Or(h.err, err)
		}
		h.sums = append(h.sums, fmt.Sprintf("%s %x", f.Name, known[f]))
	}
	return h
}

// ReferenceFiles are placed as the project has them.
func (s *Suite) ReferenceFiles() (files []File) {
	for _, name := range s.Reference {
		files = append(files, File{Name: name, From: name})
	}
	return files
}

// Scripts are the project's files that a command agent names, and so needs in its folder.
func (s *Suite) Scripts(a contract.Agent) (files []File) {
	for _, word := range contract.Words(a.Command) {
		if s.Tree.Has(word) && !s.Contract.InScope(word) {
			files = append(files, File{Name: word, From: word})
		}
	}
	return files
}

// Commands lists what the cases' checks run, each once.
func (s *Suite) Commands() []string {
	lines := map[string]bool{}
	for _, c := range s.Cases {
		for _, line := range c.Commands() {
			lines[line] = true
		}
	}
	return slices.Sorted(maps.Keys(lines))
}

// Checks is a hash of those commands and their files, for approval. It is "" if there are none.
func (s *Suite) Checks() string {
	var files []File
	for _, c := range s.Cases {
		files = append(files, c.Tools...)
	}
	if len(s.Commands()) == 0 {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", s.Commands(), s.hashes(sums{}, files).sums)))
}
