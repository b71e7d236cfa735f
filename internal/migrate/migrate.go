// Package migrate reads the projects that people made for other tools, and a
// contract written on the command line. It only reads, and what a file leaves
// in prose it reports as a gap for the user to fill.
package migrate

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// CommandLine is the origin of a project that no file describes.
const CommandLine = "the command line"

// A Project is what another tool's files say, in a contract's words. An empty field is one that they leave open.
type Project struct {
	journal.Given
	Origin string // the file by which it is known

	Pattern, MinGain, Keep string
	Evaluator              bool
	VerifyTime, Time       string
	Protect                []string
	Program                string
	History                []string

	dir     string
	needs   []string          // flags that it must have beyond those that any project must
	prose   map[string]string // by flag: what the file says in place of a value
	remarks []remark
}

// A remark is something for the plan to say, unless the user has given its flag.
type remark struct{ flag, text string }

func (p *Project) remark(flag, text string) { p.remarks = append(p.remarks, remark{flag, text}) }

// Remarks say what was read with a doubt, and what is not acted on.
func (p *Project) Remarks() []string {
	var all []string
	for _, r := range p.remarks {
		all = append(all, p.Origin+": "+r.text)
	}
	return all
}

// Find returns the project in dir with what the user gave laid over it. It is nil
// if there is an autoresearch.yaml, or neither another tool's file nor anything given.
func Find(dir string, given journal.Given) (*Project, error) {
	if _, err := os.Lstat(filepath.Join(dir, contract.File)); err == nil {
		if flags := flagsOf(given); len(flags) > 0 {
			return nil, refuse.Errorf("this project has an %s, so it takes no %s, as a flag or inline\nhint: edit that file, or remove it",
				contract.File, text.List(flags, 8))
		}
		return nil, nil
	}
	var found *Project
	for _, read := range []func(*Project) (bool, error){readConfig, readResearch, readPi} {
		if standsAlone(given) {
			break
		}
		p := &Project{dir: dir, prose: map[string]string{}}
		switch ok, err := read(p); {
		case found != nil && (ok || err != nil):
			found.remark("", "it is read in place of "+p.Origin+", which describes a project too")
		case err != nil:
			return nil, err
		case ok:
			found = p
		}
	}
	if found == nil && len(flagsOf(given)) == 0 {
		return nil, nil
	}
	found = cmp.Or(found, &Project{Origin: CommandLine, dir: dir, needs: []string{"--goal"}})
	found.Given = Merge(found.Given, given)
	found.remarks = slices.DeleteFunc(found.remarks, func(r remark) bool { return slices.Contains(flagsOf(given), r.flag) })
	found.settleSign()
	return found, nil
}

// Load is contract.Load for any kind of project. The Project is nil if the contract is not read from one.
func Load(dir string, given journal.Given) (*contract.Contract, *Project, error) {
	p, err := Find(dir, given)
	if err != nil {
		return nil, nil, err
	}
	if p == nil {
		c, err := contract.Load(dir)
		return c, nil, err
	}
	c, err := p.Contract()
	return c, p, err
}

// Contract returns the contract that the project stands for, or a refusal that names the flags for its gaps.
func (p *Project) Contract() (*contract.Contract, error) {
	if gaps := p.Gaps(); len(gaps) > 0 {
		return nil, p.refuseGaps(gaps)
	}
	if p.Goal == "" {
		direction, _ := contract.ParseDirection(p.Direction) // the contract refuses a bad one
		p.Goal = "Change the files in scope to " + string(direction) + " " + cmp.Or(p.Metric, "the score")
	}
	return contract.Translated(p.Origin, filled(map[string]any{
		"goal": p.Goal, "verify": p.Verify, "guard": p.Guards, "scope": p.Scope, "protect": p.Protect,
		"keep": p.Keep, "program": p.Program, "history": p.History,
		"metric": filled(map[string]any{
			"name": p.Metric, "direction": p.Direction, "target": p.Target, "pattern": p.Pattern, "min_gain": p.MinGain,
			"evaluator": p.Evaluator, "score": p.Score,
		}),
		"limits": filled(map[string]any{"iterations": p.Iterations, "verify": p.VerifyTime, "time": p.Time}),
	}))
}

// filled drops the keys that have no value, so that their defaults hold.
func filled(keys map[string]any) map[string]any {
	for key, value := range keys {
		if list, isList := value.([]string); isList && len(list) == 0 || !isList && (value == "" || value == false) {
			delete(keys, key)
		}
	}
	return keys
}

// existing returns those of the names that are files of the project.
func (p *Project) existing(names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		info, err := os.Stat(filepath.Join(p.dir, name))
		return err != nil || !info.Mode().IsRegular()
	})
}

func (p *Project) has(name string) bool { return len(p.existing(name)) > 0 }

// Files lists the other tools' own files in dir. Their commands need them, and git often ignores them.
func Files(dir string) []string {
	p := &Project{dir: dir}
	var files []string
	for _, layout := range piLayouts {
		if p.has(layout.measure) {
			files = append(files, p.existing(layout.measure, layout.checks)...)
		}
	}
	if !journal.Shared(dir) {
		return files
	}
	const most = 1000 // more is data, which `link` is for
	_ = fs.WalkDir(os.DirFS(dir), journal.Folder, func(name string, e fs.DirEntry, err error) error {
		rel, below := strings.CutPrefix(name, journal.Folder+"/")
		switch {
		case err != nil || !below: // a command that needs what cannot be read will say so
		case len(files) == most:
			return fs.SkipAll
		case slices.Contains(journal.Own, rel) || strings.HasPrefix(e.Name(), ".") || e.Name() == "__pycache__":
			if e.IsDir() {
				return fs.SkipDir
			}
		case e.Type().IsRegular():
			files = append(files, name)
		}
		return nil
	})
	return files
}
