// Package doctor says what a run would find on this machine, and what to do about it.
// It asks the same code that a run asks, calls no model, and runs none of a project's commands.
package doctor

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"autoresearch/internal/contract"
	"autoresearch/internal/git"
	"autoresearch/internal/plan"
	"autoresearch/internal/refuse"
	"autoresearch/internal/sandbox"
	"autoresearch/internal/workspace"
)

// A State says how much a finding matters.
type State string

// The states.
const (
	OK      State = "ok"
	Absent  State = "absent"  // an agent that is not set up, and need not be
	Warning State = "warning" // a run goes on, with less
	Failed  State = "failed"  // a run would not start
)

// A Check is one finding.
type Check struct {
	Name   string `json:"name"`
	State  State  `json:"state"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

// problem takes the remedy from the error's hint.
func problem(name string, state State, err error) Check {
	detail, remedy := refuse.Split(err.Error())
	return Check{name, state, detail, remedy}
}

// Examine checks the machine, and the project in dir if there is one.
func Examine(dir string) []Check {
	gitCheck := checkGit()
	checks := []Check{gitCheck}
	p, err := plan.For(dir, plan.Flags{}, nil)
	workdir := ""
	if p != nil {
		defer p.Project.Close()
		workdir = p.Contract.Workdir
	}
	checks = append(checks, checkCopies(dir, workdir)...)
	checks = append(checks, checkAgents()...)
	switch {
	case errors.Is(err, contract.ErrMissing) || errors.Is(err, contract.ErrOnlySettings) || gitCheck.State == Failed:
		return checks
	case err != nil:
		return append(checks, problem("project", Failed, err))
	}
	return append(checks, checkPlan(p))
}

func checkGit() Check {
	version, err := git.Git{Dir: "/"}.Run("version")
	if _, ok := errors.AsType[*git.Error](err); ok {
		return Check{"git", Failed, err.Error(), "see that `git version` works in your shell"}
	} else if err != nil {
		return problem("git", Failed, err)
	}
	var major, minor int
	if _, err := fmt.Sscanf(version, "git version %d.%d", &major, &minor); err != nil || major < 2 || major == 2 && minor < 34 {
		return Check{"git", Warning, version + ", which is slower here than a newer one, and untested", "install git 2.34 or later"}
	}
	return Check{"git", OK, version, ""}
}

// checkCopies tries the folder for copies, and the sandbox there, since its layers depend on the file system.
func checkCopies(dir, workdir string) []Check {
	copies, err := workspace.Copies(dir, workdir)
	if err != nil {
		return []Check{problem("copies", Failed, err)}
	}
	folder := filepath.Dir(copies)
	if err := tryWriting(folder); err != nil {
		return []Check{{"copies", Failed, err.Error(), "make that folder writable, or give another as `workdir` in the contract"}}
	}
	return []Check{{"copies", OK, "kept in " + folder, ""}, checkSandbox(sandbox.Probe(folder, nil))}
}

func tryWriting(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	probe, err := os.MkdirTemp(folder, "probe-")
	if err != nil {
		return err
	}
	return os.Remove(probe)
}

func checkSandbox(s *sandbox.Sandbox) Check {
	switch {
	case s.Kind == sandbox.None:
		return Check{"sandbox", Warning, "none, so agents and the code under test can do all that you can", s.Missing}
	case !s.Layered:
		return Check{"sandbox", Warning, s.Kind + ", without overlays, so the home folder is read-only and caches start cold",
			"use bubblewrap 0.11 on Linux 5.13, or later ones, with `workdir` on a local disk"}
	}
	return Check{"sandbox", OK, s.Kind + ", with overlays", ""}
}

func checkPlan(p *plan.Plan) Check {
	for _, err := range []error{p.Require(), p.AgentReady()} {
		if err != nil {
			return problem("project", Failed, err)
		}
	}
	if err := p.NeedAgent(); err != nil && p.Suite == nil { // `start` and `try` need none
		return problem("project", Warning, err)
	} else if err != nil {
		return problem("project", Failed, err)
	}
	return Check{"project", OK, "the contract is valid, and its agent is " + p.Agent.String(), ""}
}
