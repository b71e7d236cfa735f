package cases

import (
	"slices"

	"autoresearch/internal/journal"
	"autoresearch/internal/skill"
	"autoresearch/internal/workspace"
)

// A Version is what is being improved, as one tree has it.
type Version struct {
	Skills []*skill.Skill
	Texts  []workspace.File // the files in scope, where there are no skills
}

// Version reads the skills of a tree.
func (s *Suite) Version(tree *workspace.Tree) (*Version, error) {
	c, v := s.Contract, &Version{}
	for _, named := range c.Suite.Skills {
		read, err := skill.Read(c, named, tree)
		if err != nil {
			return nil, err
		}
		v.Skills = append(v.Skills, read)
	}
	for _, name := range tree.Names {
		if len(v.Skills) == 0 && c.InScope(name) {
			f, err := tree.Read(name)
			if err != nil {
				return nil, err
			}
			v.Texts = append(v.Texts, f)
		}
	}
	return v, nil
}

// Skill returns nil if there is none of that name.
func (v *Version) Skill(name string) *skill.Skill {
	if i := slices.IndexFunc(v.Skills, func(s *skill.Skill) bool { return s.Name == name }); i >= 0 {
		return v.Skills[i]
	}
	return nil
}

// Bare is the version with no skills to help the producer.
func (v *Version) Bare() *Version {
	bare := &Version{}
	for _, s := range v.Skills {
		bare.Skills = append(bare.Skills, &skill.Skill{Skill: s.Skill, Prompt: s.Prompt})
	}
	return bare
}

// Editions says what cases can see of the version.
func (v *Version) Editions() journal.Editions {
	if len(v.Skills) == 0 {
		return journal.Editions{"": (&skill.Skill{Prompt: true, Files: v.Texts}).Edition()}
	}
	editions := journal.Editions{}
	var descriptions []string
	for _, s := range v.Skills {
		editions[s.Name], descriptions = s.Edition(), append(descriptions, s.Called(), s.Description())
	}
	editions[journal.Descriptions] = digest(descriptions)
	return editions
}

// Tokens is the version's size.
func (v *Version) Tokens() (n int) {
	for _, s := range v.Skills {
		n += s.Tokens()
	}
	for _, f := range v.Texts {
		n += skill.Tokens(f.Data)
	}
	return n
}
