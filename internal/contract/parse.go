package contract

import (
	"cmp"
	"slices"
	"time"

	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
)

const (
	defaultIterations = 25
	defaultStall      = 15
	defaultRework     = 2
	defaultAgentTime  = 20 * time.Minute
)

// Parse reads the text of a contract. Every error is a refusal that gives the line.
func Parse(source string) (*Contract, error) { return runnable(read(source, nil)) }

// ParseFor reads the contract of a run. That of a playbook is made by the program, and has the playbook's commands in place of verify.
func ParseFor(source string, play *journal.Play) (*Contract, error) {
	if play != nil && play.Name == journal.Loop {
		play = nil
	}
	return runnable(read(source, play))
}

// Aims are the keys that say what to improve, and how that is measured.
var Aims = []string{"goal", "metric", "verify", "scope", "skills", "cases", "criteria", "judge"}

// OnlySettings reports whether the file has none of the Aims. Only LoadSettings returns such a one.
func (c *Contract) OnlySettings() bool { return !slices.ContainsFunc(Aims, c.has) }

func runnable(c *Contract, err error) (*Contract, error) {
	if err == nil && c.OnlySettings() {
		return nil, refuse.Errorf("%w\nhint: the file has only settings, which is enough for playbooks; the loop also needs goal, metric, verify and scope", ErrOnlySettings)
	}
	return c, err
}

func read(source string, play *journal.Play) (*Contract, error) {
	root, err := parseYAML(source)
	if err != nil {
		return nil, err
	}
	if root.node == nil {
		return nil, errorAt(0, "the file is empty\nhint: remove it and run `autoresearch init`")
	}
	c := &Contract{
		Source:  source,
		Play:    play,
		Metric:  Metric{Name: "score", Certainty: "auto", Quiet: "auto"},
		Limits:  Limits{Iterations: defaultIterations, Stall: defaultStall, Rework: defaultRework, Agent: defaultAgentTime, Concurrency: defaultConcurrency},
		Suite:   Suite{Baseline: ReuseBaseline},
		Sandbox: Sandbox{Mode: "auto", Network: true},
		Lanes:   []Lane{nil},
		lines:   root.doc.lines,
	}
	known := c.fields()
	if play != nil {
		known["members"] = many(&c.Members, ParseAgent)
	}
	if err := root.read(known); err != nil {
		return nil, err
	}
	c.SetIterations(c.Limits.Iterations)
	if !c.has("feedback") { // code under test can print what verify can read
		c.ScoreOnly = len(c.Hide) > 0
	}
	if c.Metric.Timed && !c.has("metric.name") {
		c.Metric.Name = "seconds"
	}
	if c.Metric.Timed && !c.has("metric.direction") {
		c.Metric.Direction = Minimize
	}
	return c, c.complete()
}

// SetIterations changes limits.iterations, and the default that follows from it.
func (c *Contract) SetIterations(n int) {
	c.Limits.Iterations = n
	if c.has("limits.stall") {
		return
	}
	c.Limits.Stall = defaultStall
	if n == Unlimited {
		c.Limits.Stall = Unlimited
	}
}

func (c *Contract) has(key string) bool { return c.lines[key] != 0 }

// fields is the whole grammar of a contract.
func (c *Contract) fields() fields {
	return fields{
		"goal": one(&c.Goal, verbatim),
		"metric": c.readMetric(fields{
			"name":      one(&c.Metric.Name, parseName),
			"direction": one(&c.Metric.Direction, ParseDirection),
			"target":    one(&c.Metric.Target, parseBound),
			"pattern":   one(&c.Metric.Pattern, parsePattern),
			"min_gain":  one(&c.Metric.MinGain, parseAmount),
			"timed":     one(&c.Metric.Timed, parseBool),
			"certainty": one(&c.Metric.Certainty, word("auto", "high", "quick")),
			"noise":     one(&c.Metric.Noise, parseNoise),
			"quiet":     one(&c.Metric.Quiet, choice(map[string]string{"auto": "auto", "always": "always", "true": "always", "never": "never", "false": "never"})),
			"evaluator": one(&c.Metric.Evaluator, parseBool),
			"score":     one(&c.Metric.Score, choice(map[string]string{"auto": "", Raw: Raw, Negated: Negated})),
		}),
		"verify":   one(&c.Verify, verbatim),
		"guard":    many(&c.Guards, verbatim),
		"tests":    one(&c.Tests, verbatim),
		"holdout":  c.Holdout.read,
		"final":    c.Final.read,
		"require":  c.readRequire,
		"hide":     many(&c.Hide, parseGlob),
		"setup":    many(&c.Setup, verbatim),
		"scope":    many(&c.Scope, parseGlob),
		"protect":  many(&c.Protect, parseGlob),
		"cache":    many(&c.Cache, parseGlob),
		"link":     many(&c.Link, parseLink),
		"program":  one(&c.Program, parsePath),
		"history":  many(&c.History, parsePath),
		"keep":     one(&c.Keep, choice(map[string]string{"auto": "", KeepBetter: KeepBetter, KeepPassing: KeepPassing})),
		"feedback": one(&c.ScoreOnly, choice(map[string]bool{"log": false, "score": true})),
		"agent":    c.Agent.read,
		"roles":    section(fields{"researcher": c.Agent.read, "producer": c.Suite.Producer.read, "judge": c.Suite.Judge.read}),
		"workdir":  one(&c.Workdir, expandHome),
		"limits": section(fields{
			"iterations":  one(&c.Limits.Iterations, ParseLimit),
			"stall":       one(&c.Limits.Stall, ParseLimit),
			"rework":      one(&c.Limits.Rework, parseCount),
			"time":        one(&c.Limits.Time, parseDuration),
			"verify":      one(&c.Limits.Verify, parseDuration),
			"agent":       one(&c.Limits.Agent, parseDuration),
			"usd":         one(&c.Limits.USD, ParseCap),
			"tokens":      one(&c.Limits.Tokens, parseTokens),
			"concurrency": one(&c.Limits.Concurrency, parseCount),
		}),
		"hooks": section(fields{
			"before": one(&c.Hooks.Before, verbatim),
			"after":  one(&c.Hooks.After, verbatim),
			"done":   one(&c.Hooks.Done, verbatim),
		}),
		"sandbox": section(fields{
			"mode":    one(&c.Sandbox.Mode, word("auto", "required", "off")),
			"write":   many(&c.Sandbox.Write, expandHome),
			"env":     many(&c.Sandbox.Env, verbatim),
			"network": one(&c.Sandbox.Network, parseBool),
		}),
		"parallel": one(&c.Parallel, ParseWidth),
		"lanes":    c.readLanes,
		"slurm":    c.readSlurm,
		"search":   one(&c.Search, choice(map[string]string{"auto": "", Climb: Climb, Wide: Wide})),
		"research": one(&c.Research, parseBool),
		"web":      section(fields{"search": one(&c.Web.Search, ParseSearch), "private": many(&c.Web.Private, verbatim)}),
		"skills":   c.Suite.readSkills,
		"cases":    one(&c.Suite.Cases, parsePath),
		"criteria": readCriteria(&c.Suite.Criteria),
		"judge":    one(&c.Votes, choice(map[string]bool{Reason: true})),
		"baseline": one(&c.Suite.Baseline, parseBaseline),
	}
}

func (c *Contract) readMetric(known fields) func(value) error {
	return func(v value) error {
		if !v.isMapping() {
			return v.errorf("needs a name and a direction\nhint: metric: {name: ms, direction: minimize}")
		}
		return v.read(known)
	}
}

func (s *Set) read(v value) error {
	if !v.isMapping() {
		return one(&s.Command, verbatim)(v)
	}
	err := v.read(fields{"command": one(&s.Command, verbatim), "files": many(&s.Files, parseGlob)})
	if err == nil && s.Command == "" {
		return v.errorf("has no command\nhint: %s: {command: ./bench -set b, files: [\"data/b/**\"]}", v.key)
	}
	return err
}

func (c *Contract) readRequire(v value) error {
	const most = 16
	return v.entries(func(name string, v value) error {
		r := Requirement{Name: name}
		switch err := one(&r.Bound, parseBound)(v); {
		case err != nil:
			return err
		case r.Bound.Op == "" || r.Bound.unit != "" && r.Bound.unit != "%":
			return v.errorf("needs a comparison and a bare number\nhint: write it as \"<= 512\" or \">= 0.9\"")
		case len(c.Require) == most:
			return v.errorf("at most %d numbers can be required", most)
		}
		c.Require = append(c.Require, r)
		return nil
	})
}

// complete checks what no single key can: that the required ones are there, and agree.
func (c *Contract) complete() error {
	if err := cmp.Or(c.completeSuite(), c.completeLanes(), c.lacks()); err != nil {
		return err
	}
	if c.Metric.Timed && c.Metric.Pattern != nil {
		return c.Errorf("metric.pattern", "would be ignored, since the metric is timed\nhint: remove one of the two")
	}
	if c.Metric.Evaluator && (c.Metric.Timed || c.Metric.Pattern != nil || c.Judged()) {
		return c.Errorf("metric.evaluator", "would be ignored, since the metric is read in another way\nhint: remove it")
	}
	if c.Metric.Score != "" && !c.Metric.Evaluator {
		return c.Errorf("metric.score", "is only for an evaluator that prints `pass` and `score`\nhint: remove it, or set `metric.evaluator`")
	}
	if c.Keep != "" && c.Judged() {
		return c.Errorf("keep", "is only for a metric that verify prints\nhint: remove it")
	}
	if c.has("agent") && c.has("roles.researcher") {
		return c.Errorf("roles.researcher", "and `agent` name the same role\nhint: remove one of the two")
	}
	if c.Limits.Stall == 0 {
		return c.Errorf("limits.stall", "must be 1 or more\nhint: `never` turns the limit off")
	}
	if target := c.Metric.Target; target != nil {
		if err := target.fit(c.Metric.Name, c.Metric.Direction); err != nil {
			return c.Errorf("metric.target", "%v", err)
		}
	}
	return nil
}

// lacks names the first required key that is not there.
func (c *Contract) lacks() error {
	if c.OnlySettings() {
		return nil
	}
	for _, need := range []struct {
		missing      bool
		key, example string
	}{
		{c.Goal == "", "goal", "goal: Make the parser faster"},
		{c.Verify == "" && !c.Judged() && !c.Votes && c.Play == nil, "verify", "verify: ./bench.sh   # a command that prints the metric"},
		{len(c.Scope) == 0, "scope", `scope: ["src/**"]   # what the agent may change`},
	} {
		if need.missing {
			return errorAt(0, "%s is missing\nhint: add a line such as  %s", need.key, need.example)
		}
	}
	if c.Metric.Direction == "" {
		return c.Errorf("metric", "direction is missing\nhint: under `metric:`, add `direction: minimize` or `direction: maximize`")
	}
	return nil
}
