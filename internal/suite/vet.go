package suite

import (
	"fmt"
	"strings"

	"autoresearch/internal/cases"
	"autoresearch/internal/journal"
	"autoresearch/internal/skill"
	"autoresearch/internal/text"
)

// Vet says why a candidate is not worth measuring, "" if it is. The researcher reads that, so it names only a working case.
func Vet(s *cases.Suite, before, after *cases.Version) string {
	for _, now := range after.Skills {
		was := before.Skill(now.Name)
		if now.Edition() == was.Edition() && now.Page == was.Page {
			continue
		}
		if problems := now.Problems(was); len(problems) > 0 {
			return fmt.Sprintf("%s is not a valid skill: %s", now.Path, strings.Join(problems, "; "))
		}
		if Frozen(s, was) && now.Description() != was.Description() {
			return now.Path + " has another description, and there are no trigger cases to show that it is as good"
		}
		tasks := s.Count(func(c *cases.Case) bool { return c.Trigger == nil && c.Skill == was.Name && c.Set == journal.Verify })
		if tasks == 0 && len(was.Files) > 0 && now.Edition() != was.Edition() {
			return now.Path + " has changed beyond its description, and its cases are all triggers, which test only that"
		}
		if c, phrase := copied(s, now.NewPhrases(was)); c != nil && c.Set == journal.Verify {
			return fmt.Sprintf("%s copies the text of the case %s (%q), where it should teach what holds for any task", now.Path, c.ID, phrase)
		} else if c != nil {
			return now.Path + " copies the text of a case, where it should teach what holds for any task"
		}
	}
	return ""
}

// Frozen reports whether a skill's description must stay: nothing would measure a change to it.
func Frozen(s *cases.Suite, was *skill.Skill) bool {
	return was.HasDescription() && s.Count(func(c *cases.Case) bool { return c.Trigger != nil && c.Skill == was.Name && c.Set == journal.Verify }) == 0
}

func copied(s *cases.Suite, phrases *skill.Phrases) (*cases.Case, string) {
	const mostRead = 256 << 10
	for _, c := range s.Cases {
		if phrases.Whole(c.Task) {
			return c, text.Clip(c.Task, 80)
		}
		texts := []string{c.Task}
		for _, input := range c.Inputs {
			f, _ := s.Read(input) // each was read when the run began
			texts = append(texts, string(f.Data[:min(len(f.Data), mostRead)]))
		}
		for _, source := range texts {
			if phrase := phrases.In(source); phrase != "" {
				return c, phrase
			}
		}
	}
	return nil, ""
}
