package cases

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// readMarkdown reads a case in our own form, and finds the files beside it.
func (s *Suite) readMarkdown(name, source string) error {
	parsed, err := contract.ParseCase(name, source)
	if err != nil {
		return err
	}
	c, folder := &Case{Case: parsed, Origin: name}, strings.TrimSuffix(name, path.Ext(name))
	if strings.EqualFold(path.Base(name), "case.md") && path.Dir(name) != s.Contract.Suite.Cases {
		folder = path.Dir(name)
	}
	c.ID = strings.TrimPrefix(folder, s.Contract.Suite.Cases+"/")
	for _, file := range s.Tree.Under(folder) {
		rel := strings.TrimPrefix(file, folder+"/")
		switch top, input, _ := strings.Cut(rel, "/"); {
		case strings.EqualFold(top, "input") && input != "":
			c.Inputs = append(c.Inputs, File{Name: input, From: file})
		case file != name && len(c.Commands()) > 0:
			c.Tools = append(c.Tools, File{Name: rel, From: file})
		}
	}
	// The files go where the task looks for them.
	if slices.ContainsFunc(c.Inputs, func(f File) bool { return strings.Contains(c.Task, "input/"+f.Name) }) {
		for i := range c.Inputs {
			c.Inputs[i].Name = "input/" + c.Inputs[i].Name
		}
	}
	if err := s.findTools(c); err != nil {
		return err
	}
	return s.add(c)
}

// findTools adds the project's scripts, and the files among the cases, that a command names.
func (s *Suite) findTools(c *Case) error {
	for _, line := range c.Commands() {
		for _, word := range contract.Words(line) {
			amongCases := strings.HasPrefix(word, s.Contract.Suite.Cases+"/")
			switch taken := slices.ContainsFunc(slices.Concat(c.Inputs, c.Tools), func(f File) bool { return f.Name == word }); {
			case taken:
			case amongCases && !s.Tree.Has(word) && len(s.Tree.Under(word)) == 0 && !strings.ContainsAny(word, "*?[ "):
				return refuse.Errorf("%s has a check that names %s, which does not exist", c.Origin, word)
			case !s.Tree.Has(word) || !amongCases && !contract.IsScript(word):
			case s.Contract.SkillOf(word) != nil:
				return refuse.Errorf("%s has a check that runs %s, which is part of the skill, where the researcher could change it\nhint: move it to %s", c.Origin, word, s.Contract.Suite.Cases)
			default:
				c.Tools = append(c.Tools, File{Name: word, From: word})
			}
		}
	}
	return nil
}

func (s *Suite) readTriggers(name, source string) error {
	triggers, err := contract.ParseTriggers(name, source)
	for _, trigger := range triggers {
		id := fmt.Sprintf("trigger-%.3x", sha256.Sum256([]byte(trigger.Skill+trigger.Task))) // the same wherever it stands in the list
		err = cmp.Or(err, s.add(&Case{Case: trigger, ID: id, Origin: fmt.Sprintf("%s (%s)", name, text.Clip(trigger.Task, 40))}))
	}
	return err
}
