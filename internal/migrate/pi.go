package migrate

import (
	"cmp"
	"path/filepath"

	"autoresearch/internal/refuse"
	"autoresearch/internal/results"
	"autoresearch/internal/text"
)

type piLayout struct{ prompt, measure, checks, log, config, ideas, hooks string }

// The newer layout comes first, as it does for pi.
var piLayouts = []piLayout{
	{".auto/prompt.md", ".auto/measure.sh", ".auto/checks.sh", ".auto/log.jsonl", ".auto/config.json", ".auto/ideas.md", ".auto/hooks"},
	{"autoresearch.md", "autoresearch.sh", "autoresearch.checks.sh", "autoresearch.jsonl", "autoresearch.config.json", "autoresearch.ideas.md", "autoresearch.hooks"},
}

func readPi(p *Project) (bool, error) {
	for _, l := range piLayouts {
		if p.has(l.config) {
			if err := p.readPiConfig(l.config); err != nil {
				return false, err
			}
		}
		if p.has(l.measure) || p.has(l.prompt) && p.has(l.log) {
			return true, p.readPiLayout(l)
		}
	}
	return false, nil
}

func (p *Project) readPiConfig(name string) error {
	p.Origin = name
	c, err := loadConfig(p.dir, name)
	if err != nil {
		return err
	}
	p.Iterations = c.one("maxIterations")
	work := c.one("workingDir")
	if !filepath.IsAbs(work) {
		work = filepath.Join(p.dir, work)
	}
	if target, err := filepath.EvalSymlinks(work); err != nil || target != p.dir {
		flags := "-C " + text.Shell(work)
		if p.Iterations != "" {
			flags += " --iterations " + text.Shell(p.Iterations)
		}
		return refuse.Errorf("%s: workingDir puts the project in another folder\nhint: run it there, with %s", name, flags)
	}
	return c.err
}

func (p *Project) readPiLayout(l piLayout) error {
	p.Origin, p.needs = p.existing(l.measure, l.prompt)[0], []string{"--metric"}
	p.History = p.existing(l.log, l.prompt, l.ideas)
	if p.has(l.measure) {
		p.Verify = "bash " + l.measure
	}
	if p.has(l.checks) {
		p.Guards = []string{"bash " + l.checks}
	}
	if len(p.existing(l.hooks+"/before.sh", l.hooks+"/after.sh")) > 0 {
		p.remark("", "the hooks in "+l.hooks+" are not run, since they expect pi's input")
	}
	if p.has(l.log) {
		// Where the log declares no direction pi assumes one, at times wrongly.
		config, err := results.LastConfig(filepath.Join(p.dir, l.log))
		if err != nil {
			return err
		}
		p.Goal, p.Metric, p.Direction = config.Name, config.Metric, config.Direction
	}
	if !p.has(l.prompt) {
		return nil
	}
	doc, err := readDocument(p.dir, l.prompt)
	p.Program, p.Goal = l.prompt, cmp.Or(doc.goal(), p.Goal)
	p.prose["--scope"], p.prose["--verify"] = doc.section("files in scope", "scope").body, doc.section("how to run").body
	p.prose["--metric"], p.prose["--direction"] = doc.section("metric").body, doc.section("metric").body
	return err
}
