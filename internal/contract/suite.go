package contract

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/screen"
)

const defaultConcurrency = 4

// What `baseline` may say, other than a path to import from.
const (
	ReuseBaseline = "reuse"
	FreshBaseline = "fresh"
)

// A Suite takes the place of verify: cases that a producer works on, or
// with no Skills only criteria, by which the files in scope are judged.
type Suite struct {
	Skills   []Skill
	Cases    string
	Criteria []Criterion // of every case, besides its own
	Baseline string

	Producer, Judge Agent
}

// A Skill is a folder with a SKILL.md, or a prompt's file. It need not exist yet.
type Skill struct {
	Path   string
	Name   string   // what cases call it
	Target *Bound   // nil for the metric's
	Seed   string   // a folder elsewhere to begin from, if Path does not exist
	Types  []string // the eval_type of its cases, in a suite that goes by that
}

// Judged reports whether the metric is a score on cases, and not a command's number.
func (c *Contract) Judged() bool {
	return !c.Votes && (len(c.Suite.Skills) > 0 || c.Suite.Cases != "" || len(c.Suite.Criteria) > 0)
}

// Kind is "skill" or "metric".
func (c *Contract) Kind() string {
	if c.Judged() {
		return "skill"
	}
	return "metric"
}

// TargetOf is the score at which a skill needs no more work, nil if there is none.
func (c *Contract) TargetOf(skill string) *Bound {
	for _, s := range c.Suite.Skills {
		if s.Name == skill && s.Target != nil {
			return s.Target
		}
	}
	return c.Metric.Target
}

// HasTarget reports whether the run can end on reaching one.
func (c *Contract) HasTarget() bool {
	return c.Metric.Target != nil || len(c.Suite.Skills) > 0 && !slices.ContainsFunc(c.Suite.Skills, func(s Skill) bool { return s.Target == nil })
}

// Roles returns who plays each of the roles that the contract has. One that it leaves out goes to the researcher's agent.
func (c *Contract) Roles() map[string]Agent {
	roles := map[string]Agent{journal.Researcher: c.Agent}
	if c.Judged() || c.Votes {
		roles[journal.Judge] = cmp.Or(c.Suite.Judge, c.Agent)
	}
	if len(c.Suite.Skills) > 0 {
		roles[journal.Producer] = cmp.Or(c.Suite.Producer, c.Agent)
	}
	return roles
}

// SkillOf returns the skill that a file is a part of, nil if none. A skill's own cases are no part of it.
func (c *Contract) SkillOf(name string) *Skill {
	if name == File || name == c.ProgramFile() || within(name, c.Suite.Cases) || within(name, c.Suite.Cases+".draft") || within(name, c.Suite.Baseline) || screen.SecretFile(name) {
		return nil
	}
	for i, s := range c.Suite.Skills {
		if within(name, s.Path) && !strings.Contains("/"+strings.TrimPrefix(name, s.Path+"/"), "/evals/") {
			return &c.Suite.Skills[i]
		}
	}
	return nil
}

func within(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// besideSkills reports whether a file is none of the researcher's business, where the target is a skill.
func (c *Contract) besideSkills(name string) bool {
	switch {
	case len(c.Suite.Skills) == 0 || name == File || name == c.ProgramFile() || c.SkillOf(name) != nil:
		return false
	case within(name, c.Suite.Cases):
		return true
	}
	ownScript := strings.Contains(c.Agent.Command, name) && slices.Contains(Words(c.Agent.Command), name)
	return name != ".gitignore" && !Globs(c.Link).Match(name) && !ownScript
}

func (s *Suite) readSkills(v value) error {
	const most = 1000 // each file of the project is held against them all
	items, err := v.items()
	if len(items) > most {
		return v.errorf("there are more than the limit of %d", most)
	}
	for _, item := range items {
		var skill Skill
		if !item.isMapping() {
			err = one(&skill.Path, parsePath)(item)
		} else if err = item.read(fields{
			"path": one(&skill.Path, parsePath), "name": one(&skill.Name, verbatim), "target": one(&skill.Target, parseBound),
			"seed": one(&skill.Seed, expandHome), "eval_type": many(&skill.Types, verbatim),
		}); err == nil && skill.Path == "" {
			err = item.errorf("has no path\nhint: {path: skills/notes, target: 0.8}")
		}
		if err != nil {
			return err
		}
		if path.Base(skill.Path) == "SKILL.md" {
			skill.Path = path.Dir(skill.Path)
		}
		skill.Name = cmp.Or(skill.Name, path.Base(skill.Path))
		for _, other := range s.Skills {
			if other.Name == skill.Name || within(other.Path, skill.Path) || within(skill.Path, other.Path) {
				return item.errorf("%s and %s overlap, or have the same name\nhint: list each skill once, in a folder of its own", other.Path, skill.Path)
			}
		}
		s.Skills = append(s.Skills, skill)
	}
	return err
}

func parseBaseline(s string) (string, error) {
	if word := strings.ToLower(s); word == ReuseBaseline || word == FreshBaseline {
		return word, nil
	}
	return expandHome(s)
}

// completeSuite fills in what a suite implies, and refuses what it would ignore.
func (c *Contract) completeSuite() error {
	if c.Votes {
		return c.completeVote()
	}
	if !c.Judged() {
		for _, key := range []string{"roles.producer", "roles.judge", "limits.concurrency", "baseline"} {
			if c.has(key) {
				return c.Errorf(key, "would be ignored, since there are no cases\nhint: remove it, or give `skills` and `cases` in place of `scope` and `verify`")
			}
		}
		return nil
	}
	s := &c.Suite
	for _, key := range []string{"verify", "holdout", "final", "require", "metric.pattern", "metric.timed"} {
		if c.has(key) {
			return c.Errorf(key, "is for a metric that a command prints, and this contract has cases or criteria\nhint: remove it; a case has `split`, and `checks` that can run a command")
		}
	}
	switch {
	case len(s.Skills) > 0 && s.Cases == "":
		return c.Errorf("skills", "need cases\nhint: add `cases: evals`, the folder that has them")
	case len(s.Skills) == 0 && s.Cases != "":
		return c.Errorf("cases", "need a skill or a prompt to try\nhint: add `skills: [skills/NAME]`")
	case s.Cases == ".":
		return c.Errorf("cases", "is the whole project\nhint: put them in a folder of their own")
	case len(s.Skills) > 0 && c.has("scope"):
		return c.Errorf("scope", "would be ignored, since `skills` takes its place\nhint: remove it; `protect` keeps a skill's file from changing")
	case len(s.Skills) == 0 && c.has("roles.producer"):
		return c.Errorf("roles.producer", "would be ignored, since the files are judged as they are\nhint: remove it")
	case c.Metric.Direction == Minimize:
		return c.Errorf("metric.direction", "a score on cases is maximized\nhint: remove the key")
	case c.Limits.Concurrency == 0:
		return c.Errorf("limits.concurrency", "must be 1 or more")
	}
	c.Metric.Direction, c.ScoreOnly = Maximize, c.ScoreOnly && c.has("feedback")
	err := c.fitScore("metric.target", c.Metric.Target)
	for _, skill := range s.Skills {
		err = cmp.Or(err, c.fitScore("skills", skill.Target))
		c.Scope = append(c.Scope, map[bool]string{true: "**", false: skill.Path}[skill.Path == "."])
	}
	return err
}

func (c *Contract) fitScore(key string, target *Bound) error {
	if target == nil {
		return nil
	}
	if target.unit == "%" {
		target.Value, target.unit = target.Value/100, ""
	}
	if err := target.fit(c.Metric.Name, Maximize); err != nil {
		return c.Errorf(key, "%v", err)
	}
	if !target.Holds(1) {
		return c.Errorf(key, "a target of %s cannot be reached\nhint: the score is points earned over points possible, from 0 to 1; 2.7 of 3 is 0.9", target)
	}
	return nil
}
