// Package proc is the one place where the project's commands run. Whatever a
// command does, it ends by its deadline, leaves no process behind, and takes
// bounded memory and disk.
package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"autoresearch/internal/screen"
	"autoresearch/internal/text"
)

// grace is how long a command has to clean up between SIGTERM and SIGKILL.
const grace = 2 * time.Second

// A Command is a line for sh and its surroundings.
type Command struct {
	Line    string
	Dir     string
	Env     []string // added to ours
	Stdin   string
	Stdout  io.Writer // optional; sees all of stdout, however long
	Log     string    // the file for both streams, cut to MaxLog
	Timeout time.Duration
	Yields  bool // to whatever is being timed; see Runner.Pause
	Confinement
}

// A Confinement is what a sandbox changes about a command. The zero value changes nothing.
type Confinement struct {
	Wrapper []string // a program and its arguments, which runs the shell
	Unset   []string // variables of ours that the command does not get
	Set     []string
	Writes  []string // the folders that take what the command writes to its caches
}

// A Result says how a command ended.
type Result struct {
	Exit     int // 128 plus the signal, if one ended it
	TimedOut bool
	Duration time.Duration
}

// OK reports whether the command succeeded.
func (r Result) OK() bool { return r.Exit == 0 && !r.TimedOut }

func (r Result) String() string {
	if r.TimedOut {
		return "timed out after " + text.Duration(r.Duration)
	}
	return fmt.Sprintf("exited with %d", r.Exit)
}

// A Runner runs commands, and sees to it that they die with this process.
type Runner struct {
	guardian *guardian
	secrets  *screen.Redactor
	gate     gate

	mu sync.Mutex
	// leaving are the processes that are taking a sandbox down. That can overlap
	// with our own work, but not with a command that may mount the same folders.
	leaving []int
	ended   []int // process groups that may hold orphans for us to reap
}

// NewRunner returns a Runner, which the caller must close. No command's output gets past it with the secrets in it.
func NewRunner(secrets *screen.Redactor) (*Runner, error) {
	g, err := startGuardian()
	return &Runner{guardian: g, secrets: secrets}, err
}

// Close releases the Runner.
func (r *Runner) Close() error {
	r.awaitLeaving()
	return r.guardian.close()
}

func (r *Runner) awaitLeaving() {
	r.mu.Lock()
	defer r.mu.Unlock()
	await(r.leaving)
	r.leaving, r.ended = nil, slices.DeleteFunc(r.ended, reap)
}

func (r *Runner) end(f family) {
	pids := f.kill()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.leaving, r.ended = append(r.leaving, pids...), append(r.ended, f.leader)
}

// Run runs c to its end. A command that fails is a Result; an error means that
// ctx ended or that the machine is at fault, and says nothing about the command.
func (r *Runner) Run(ctx context.Context, c Command) (Result, error) {
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	log, err := CreateLog(c.Log)
	if err != nil {
		return Result{}, err
	}
	result, err := r.run(ctx, c, log)
	if err = errors.Join(err, log.Close()); err == nil && !result.OK() {
		err = checkSpace(append([]string{c.Dir, os.TempDir()}, c.Writes...)...)
	} else if err == nil { // a script goes on after a write has failed
		err = checkSpace(c.Dir)
	}
	return result, err
}

func (r *Runner) run(ctx context.Context, c Command, log io.Writer) (Result, error) {
	streams, err := openStreams(c, log, r.secrets)
	if err != nil {
		return Result{}, err
	}
	defer streams.finish()

	tag := newTag()
	cmd := exec.Command("/bin/sh", "-c", enlist(tag)+c.Line, "sh")
	if c.Wrapper != nil {
		// Bubblewrap exits before its own child does. A container's first process may reap nothing, and a night of zombies would use up its ids.
		adoptOrphans()
		cmd.Args = slices.Concat([]string{"/bin/sh", "-c", enlist(tag) + `exec "$@"`, "sh"}, c.Wrapper, []string{"/bin/sh", "-c", c.Line, "sh"})
	}
	cmd.Dir = c.Dir
	cmd.Env = slices.Concat(Environ(c.Unset...), []string{"PWD=" + c.Dir, tagVariable(tag)}, c.Set, c.Env)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = streams.stdin, streams.stdout, streams.stderr
	cmd.ExtraFiles = []*os.File{r.guardian.pipe}
	// With a session of its own it has no terminal to wait on, and Ctrl-C reaches only us.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	r.awaitLeaving()
	start := func() (family, error) {
		began := time.Now()
		if err := cmd.Start(); err != nil {
			return family{}, fmt.Errorf("start a shell in %s: %w", c.Dir, err)
		}
		return family{leader: cmd.Process.Pid, tag: tag, began: began}, nil
	}
	var f family
	elapsed := r.stopwatch(c)
	if c.Yields {
		f, err = r.gate.admit(ctx, start)
		defer r.gate.forget(f)
	} else {
		f, err = start()
	}
	if err != nil {
		return Result{}, err
	}
	defer r.guardian.release(f)
	defer r.end(f)

	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // cmd.ProcessState tells all
		close(exited)
	}()
	for left := c.Timeout; left > 0; left = c.Timeout - elapsed() {
		select {
		case <-exited:
			result := Result{Exit: exitCode(cmd.ProcessState), Duration: elapsed()}
			streams.drain(100 * time.Millisecond) // a tee in the background may be a moment behind
			return result, nil
		case <-ctx.Done():
			f.end(exited, c.Wrapper != nil)
			return Result{}, context.Cause(ctx)
		case <-time.After(max(left, 10*time.Millisecond)): // a pause puts the deadline off
		}
	}
	f.end(exited, c.Wrapper != nil)
	return Result{TimedOut: true, Duration: c.Timeout}, nil
}

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// Environ is our environment without the variables named, or those that point git at
// a repository. Under a git hook these are set, and would lead a child to the user's.
func Environ(unset ...string) []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(unset, name) || slices.Contains([]string{
			"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_NAMESPACE",
			"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
		}, name)
	})
}

// checkSpace keeps a command from being blamed for a full disk.
func checkSpace(dirs ...string) error {
	for _, dir := range dirs {
		var disk syscall.Statfs_t
		if syscall.Statfs(dir, &disk) != nil {
			continue
		}
		free := disk.Bavail
		if os.Geteuid() == 0 {
			free = disk.Bfree // with what is reserved for root
		}
		if disk.Blocks > 0 && free < 16 || disk.Files > 0 && disk.Ffree == 0 {
			return fmt.Errorf("run a command that writes to %s: %w", dir, syscall.ENOSPC)
		}
	}
	return nil
}
