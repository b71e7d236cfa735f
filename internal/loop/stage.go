package loop

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"autoresearch/internal/budget"
	"autoresearch/internal/journal"
	"autoresearch/internal/measure"
	"autoresearch/internal/plan"
	"autoresearch/internal/proc"
	"autoresearch/internal/sandbox"
	"autoresearch/internal/workspace"
)

// A Stage is a run as a playbook has it: the loop's agents, sandbox, budget and journal, without its iterations.
// Its methods may be called from many goroutines, each with benches of its own.
type Stage struct {
	*plan.Plan
	Start journal.Start
	Dir   string // the run's folder

	loop *Loop
}

// Play has a playbook take its steps, and ends the run with what that comes to.
// One that is Halted may still return what it has, along with the error.
func (l *Loop) Play(ctx context.Context, p *plan.Plan, play func(context.Context, *Stage) (journal.Outcome, error)) error {
	return l.attend(ctx, func() (err error) {
		l.agent, l.briefed = p.NewAgent(p.Agent), true
		var outcome *journal.Outcome
		if l.state.Stop != nil && l.state.Stop.Reason != journal.StopDone {
			return l.finish(ctx)
		}
		err = l.stopWhen(ctx, func(ctx context.Context) (err error) {
			var o journal.Outcome
			stage := l.stageFor(p)
			if l.meanwhile(func() { o, err = play(ctx, stage) }); o.Status != "" {
				outcome = &o
			}
			return cmp.Or(err, error(&stop{Reason: journal.StopDone}))
		})
		if err != nil {
			return err
		} else if outcome == nil {
			return l.finish(ctx)
		}
		defer l.saveLessons()
		return l.record(journal.Event{Finish: &journal.Finish{Outcome: outcome}})
	})
}

func (l *Loop) stageFor(p *plan.Plan) *Stage {
	return &Stage{Plan: p, Start: l.state.Start, Dir: l.state.Dir, loop: l}
}

// Halted names the stop that an error stands for, such as the budget's; "" for any other.
func Halted(err error) string {
	if errors.Is(err, budget.ErrSpent) {
		return journal.StopBudget
	} else if stop, ok := errors.AsType[*stop](err); ok {
		return stop.Reason
	}
	return ""
}

// longestResult is the most of a step's result that goes into the journal itself.
const longestResult = 8 << 10

// Step does work once: when a run resumes, a step that has ended only gives its result again. Work may set the step's
// Status, Detail and Log. Its key names it within the run, and the calls of agents that it makes.
func Step[T any](s *Stage, key, title string, work func(*journal.Step) (T, error)) (result T, err error) {
	l, began := s.loop, time.Now()
	var step *journal.Step
	err = l.inTurn(func() error {
		if step = l.state.Step(key); step != nil {
			return nil
		}
		return l.record(journal.Event{Step: &journal.Step{Key: key, Title: title}})
	})
	switch {
	case err != nil:
		return result, err
	case step != nil:
		return result, l.state.Load(step, &result)
	}
	step = &journal.Step{Key: key, Title: title, Status: journal.StepOK}
	if result, err = work(step); err != nil {
		return result, err
	}
	step.Seconds, step.Detail = journal.Seconds(time.Since(began)), l.oneLine(step.Detail, maxHypothesis)
	if step.Result, err = json.Marshal(result); err == nil && len(step.Result) > longestResult {
		step.Stored, step.Result = "steps/"+key+".json", nil
		err = l.store(step.Stored, result)
	}
	if err != nil {
		return result, err
	}
	return result, l.inTurn(func() error { return l.record(journal.Event{Step: step}) })
}

// store puts a file safely in the run's folder, before the event that names it.
func (l *Loop) store(name string, v any) error {
	data, err := json.Marshal(v)
	return cmp.Or(err, save(l.path(name), data))
}

func save(path string, data []byte) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), renameio.WriteFile(path, data, 0o666))
}

// Save puts a file in the run's folder, and returns its path.
func (s *Stage) Save(name string, data []byte) (string, error) {
	return s.Path(name), save(s.Path(name), data)
}

func (l *Loop) load(name string, v any) error {
	data, err := os.ReadFile(l.path(name))
	if err == nil {
		err = json.Unmarshal(data, v)
	}
	if err != nil {
		return fmt.Errorf("the run's record is damaged: %w\nhint: begin anew with --fresh", err)
	}
	return nil
}

// Scrub takes out of the logs and the stored steps the secrets that the run has learned since it wrote them.
func (s *Stage) Scrub() error {
	for _, folder := range []string{"logs", "steps"} {
		files, _ := os.ReadDir(s.Path(folder)) // it may have none
		for _, f := range files {
			path := filepath.Join(s.Path(folder), f.Name())
			data, err := os.ReadFile(path)
			if clean := s.Secrets.String(string(data)); err == nil && clean != string(data) {
				err = save(path, []byte(clean))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// Took reports whether the step with that key has ended.
func (s *Stage) Took(key string) bool {
	s.loop.mu.Lock()
	defer s.loop.mu.Unlock()
	return s.loop.state.Step(key) != nil
}

// Warn tells whoever is watching.
func (s *Stage) Warn(format string, args ...any) { s.loop.warnf(format, args...) }

// Path is where a log is, given its name in the run's folder.
func (s *Stage) Path(log string) string { return s.loop.path(log) }

func (s *Stage) log(step *journal.Step) string {
	step.Log = "logs/" + step.Key + ".log"
	return s.Path(step.Log)
}

// A Batch is some of the project's own commands, to be run on a version.
type Batch struct {
	Bench    string // the copy to use, so that each of two versions can stay built
	Version  journal.Version
	Commands []journal.Command
	Seed     int
	Offline  bool
	Timeout  time.Duration // by default limits.verify, or an hour
	Env      []string
}

// Check runs them in the sandbox, and returns how the last went. If setup fails, it is that which it returns.
func (s *Stage) Check(ctx context.Context, step *journal.Step, c Batch) (measure.Checked, error) {
	all, err := s.CheckAll(ctx, step, c)
	if err != nil {
		return measure.Checked{}, err
	}
	return all[len(all)-1], nil
}

// CheckAll is Check, and returns how each went.
func (s *Stage) CheckAll(ctx context.Context, step *journal.Step, c Batch) ([]measure.Checked, error) {
	l := s.loop
	bench, err := s.bench(c.Bench, l.shell())
	if err != nil {
		return nil, err
	}
	r := measure.Request{
		Set: journal.Verify, Files: c.Version.Files, Seed: seed(s.Start.Seed, journal.Verify, c.Seed), Own: true, Offline: c.Offline, Env: c.Env,
		Timeout: cmp.Or(c.Timeout, l.contract.Limits.Verify, time.Hour), Log: s.log(step),
	}
	all, err := bench.Check(ctx, r, c.Commands...)
	if setup, ok := errors.AsType[*workspace.SetupError](err); ok {
		return []measure.Checked{{Command: journal.Command{Key: "setup", Line: setup.Command}, Result: setup.Result, Log: r.Log}}, nil
	} else if err != nil {
		return nil, err
	}
	step.Log, err = filepath.Rel(s.Dir, all[len(all)-1].Log)
	return all, err
}

func (s *Stage) bench(name string, shell workspace.Shell) (bench *measure.Bench, err error) {
	err = s.loop.inTurn(func() (err error) {
		bench, err = s.loop.spareBench(name, shell)
		return err
	})
	return bench, err
}

// Outside runs a command with no sandbox and with all of the user's credentials, in a folder. It returns the end of its stdout.
func (s *Stage) Outside(ctx context.Context, step *journal.Step, dir, line, stdin string) (string, proc.Result, error) {
	stdout := proc.Tail{Size: 1 << 20}
	result, err := s.loop.runner.Run(ctx, proc.Command{
		Line: line, Dir: dir, Stdin: stdin, Stdout: &stdout, Log: s.log(step), Timeout: time.Hour, Env: []string{"GIT_TERMINAL_PROMPT=0"},
	})
	return stdout.String(), result, err
}

// Unpack returns a folder that holds a version after setup, for commands that run Outside.
func (s *Stage) Unpack(ctx context.Context, step *journal.Step, v journal.Version) (string, error) {
	shell := s.loop.shell()
	shell.Sandbox = sandbox.Off()
	bench, err := s.bench("unpacked", shell)
	if err != nil {
		return "", err
	}
	return bench.Copy.Dir, bench.Load(ctx, v.Files, s.log(step))
}
