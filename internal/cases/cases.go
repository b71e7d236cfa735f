// Package cases reads a suite from a project's files: ours in Markdown, and those of other tools in JSON.
package cases

import (
	"path"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

const (
	maxCases = 10_000
	// Reference is the project's folder for what both the producer and the judge may look up.
	Reference = "reference"
	// Text is the id of the one case of a contract that has only criteria.
	Text = "text"
)

// A Suite is a contract's cases, with the files that they name.
type Suite struct {
	Cases     []*Case
	Rubric    string
	Reference []string
	Split     bool // the author gave no splits, and these are ours

	Contract *contract.Contract
	Tree     *workspace.Tree
	byID     map[string]*Case
}

// A Case is a task with its files. Its Skill and its Set are always filled in.
type Case struct {
	contract.Case
	ID     string
	Origin string // where it is written, for messages
	Inputs []File
	Tools  []File // what its commands need, which the producer never sees
	Expect string // what a good output has, for the judge alone
}

// A File is placed in a role's folder under a Name. It comes From the project, or else is Text.
type File struct{ Name, From, Text string }

// Load reads and checks the suite. Whatever is wrong with it is a refusal.
func Load(c *contract.Contract, tree *workspace.Tree) (*Suite, error) {
	s := &Suite{Contract: c, Tree: tree, byID: map[string]*Case{}}
	s.Reference = slices.DeleteFunc(slices.Clone(tree.Under(Reference)), func(name string) bool { return c.InScope(name) })
	if len(c.Suite.Skills) == 0 {
		return s, s.add(&Case{ID: Text, Origin: contract.File, Case: contract.Case{Task: c.Goal, Set: journal.Verify}})
	}
	for _, name := range tree.Under(c.Suite.Cases) {
		if err := s.read(name); err != nil {
			return nil, err
		}
	}
	if len(s.Cases) == 0 {
		return nil, c.Errorf("cases", "%s has no case\nhint: write one as %[1]s/NAME.md or %[1]s/NAME/case.md, where git does not ignore it; `init --skill` shows how", c.Suite.Cases)
	}
	return s, s.split()
}

// read takes in a file of the cases' folder, if it is of a kind that holds cases.
func (s *Suite) read(name string) error {
	rel := strings.ToLower(strings.TrimPrefix(name, s.Contract.Suite.Cases+"/"))
	parse, limit, hint := s.readMarkdown, contract.MaxSize, "move long material into a case's input folder, or into "+Reference+"/"
	switch depth := strings.Count(rel, "/"); {
	case rel == "rubric.md":
		parse = func(_, source string) error { s.Rubric = strings.TrimSpace(source); return nil }
	case rel == "evals.json" || rel == "eval-cases.json":
		parse, limit = s.readForeign, contract.MaxJSON
	case depth == 0 && strings.Contains(rel, "trigger") && slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(rel)):
		parse, hint = s.readTriggers, "part it into several files, each with `trigger` in its name"
	case depth == 0 && path.Ext(rel) == ".md" && rel != "readme.md" && rel[0] != '.':
	case depth > 0 && path.Base(rel) == "case.md" && !strings.Contains(rel, "/input/"):
	default:
		return nil
	}
	f, err := s.Tree.Read(name)
	if err != nil {
		return refuse.Errorf("%w", err)
	}
	if len(f.Data) > limit {
		return refuse.Errorf("%w\nhint: %s", text.TooLarge(name, limit), hint)
	}
	source := text.Decode(f.Data)
	if err := contract.CheckText(name, source); err != nil {
		return err
	}
	return parse(name, source)
}

// Commands are the lines that the case's checks run.
func (c *Case) Commands() (lines []string) {
	for _, check := range c.Checks {
		if check.Kind == contract.Runs {
			lines = append(lines, check.Value)
		}
	}
	return lines
}

func (s *Suite) add(c *Case) error {
	if c.Trigger == nil {
		for _, shared := range s.Contract.Suite.Criteria {
			if !slices.ContainsFunc(c.Criteria, func(own contract.Criterion) bool { return own.ID == shared.ID }) {
				c.Criteria = append(c.Criteria, shared)
			}
		}
	}
	switch other := s.byID[c.ID]; {
	case other != nil:
		return refuse.Errorf("%s and %s are both the case %s\nhint: rename or remove one", other.Origin, c.Origin, c.ID)
	case len(s.Cases) == maxCases:
		return refuse.Errorf("there are more than the limit of %d cases", maxCases)
	case c.Points() == 0:
		return refuse.Errorf("%s has neither checks nor criteria\nhint: give it front matter such as  criteria: [Names the riskiest change]", c.Origin)
	}
	s.Cases, s.byID[c.ID] = append(s.Cases, c), c
	return s.findSkill(c)
}

func (s *Suite) findSkill(c *Case) error {
	skills := s.Contract.Suite.Skills
	var names []string
	for _, named := range skills {
		base := path.Base(named.Path)
		if c.Skill == "" && len(skills) == 1 || slices.Contains([]string{named.Name, named.Path, strings.TrimSuffix(base, path.Ext(base))}, path.Clean(c.Skill)) && c.Skill != "" {
			c.Skill = named.Name
			return nil
		}
		names = append(names, named.Name)
	}
	if len(skills) == 0 {
		return nil
	}
	return refuse.Errorf("%s does not name one of the contract's skills%s\nhint: give it `skill:` and one of %s", c.Origin, strings.TrimSuffix(", but "+c.Skill, ", but "), strings.Join(names, ", "))
}

// Points is the most that the case can earn.
func (c *Case) Points() float64 {
	points := float64(len(c.Checks))
	for _, criterion := range c.Criteria {
		points += criterion.Max
	}
	if c.Trigger != nil {
		return 1
	}
	return points
}

// Find returns nil if there is no such case.
func (s *Suite) Find(id string) *Case { return s.byID[id] }

// Read returns a file as a role gets it.
func (s *Suite) Read(f File) (workspace.File, error) {
	if f.From == "" {
		return workspace.File{Path: f.Name, Data: []byte(f.Text)}, nil
	}
	read, err := s.Tree.Read(f.From)
	read.Path = f.Name
	return read, err
}

// Count is how many of the cases are such.
func (s *Suite) Count(such func(*Case) bool) (n int) {
	for _, c := range s.Cases {
		if such(c) {
			n++
		}
	}
	return n
}
