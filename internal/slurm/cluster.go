// Package slurm runs a bench's commands as jobs. It schedules nothing itself: each command is one sbatch.
//
// A job is a folder on the shared disk. It runs this program on the node, which times the command there and leaves
// its result in the folder. So time in the queue counts for nothing, a job outlives the process that submitted
// it, and the scheduler need only be asked about jobs that leave no result.
package slurm

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/renameio/v2"

	"autoresearch/internal/contract"
	"autoresearch/internal/proc"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
)

// A Cluster is Slurm as one folder of copies uses it.
type Cluster struct {
	contract.Slurm
	Copies   string   // its jobs are named after it, so that no others are ever touched
	Shared   string   // a folder for the program
	Keep     []string // the secret variables that commands get
	Withheld []string // the others, which Slurm would store with each job
	Secrets  *screen.Redactor

	mu      sync.Mutex
	program string
	queue   map[string]entry // by token
	asked   time.Time
	trouble error // of that question
}

// An entry is a job as the scheduler lists it.
type entry struct{ id, state, reason string }

// over reports whether nothing more will run. The states are those of squeue(1).
func (e entry) over() bool {
	return slices.Contains([]string{"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"}, e.state)
}

// Missing returns an error if this machine cannot submit jobs.
func Missing() error {
	for _, name := range []string{"sbatch", "squeue", "scancel"} {
		if _, err := exec.LookPath(name); err != nil {
			return fmt.Errorf("the contract has `slurm`, and %s is not on the PATH\nhint: run this on the cluster's login node, or remove the key", name)
		}
	}
	return nil
}

func (c *Cluster) name() string {
	return fmt.Sprintf("autoresearch-%.6x", sha256.Sum256([]byte(c.Copies)))
}

// client runs one of Slurm's programs, without the variables that would filter its jobs or change what it does.
func (c *Cluster) client(ctx context.Context, stdin, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = slices.DeleteFunc(proc.Environ(append([]string{"SBATCH_WAIT", "SBATCH_ARRAY_INX", "SBATCH_CLUSTERS"}, c.Withheld...)...), func(v string) bool {
		return strings.HasPrefix(v, "SQUEUE_") || strings.HasPrefix(v, "SCANCEL_")
	})
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() && len(exit.Stderr) > 0 {
		err = errors.New(text.Line(text.Ends(string(exit.Stderr), 500))) // a site's own notices come before the cause
	} else if err != nil {
		err = fmt.Errorf("%s: %w", program, err)
	}
	return string(out), err
}

// look returns all our jobs, and when the scheduler was asked. It asks again only if that was before since.
func (c *Cluster) look(ctx context.Context, since time.Time) (queue map[string]entry, asked time.Time, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.asked.After(since) {
		return c.queue, c.asked, c.trouble
	}
	asked = time.Now()
	out, err := c.client(ctx, "", "squeue", "--me", "--all", "--name="+c.name(), "--states=all", "--noheader", "--format=%k|%i|%T|%r")
	if ctx.Err() != nil {
		return nil, asked, context.Cause(ctx)
	}
	c.queue, c.asked, c.trouble = map[string]entry{}, asked, err
	for line := range strings.Lines(out) {
		if f := strings.SplitN(strings.TrimSpace(line), "|", 4); len(f) == 4 {
			c.queue[f[0]] = entry{f[1], f[2], f[3]}
		}
	}
	return c.queue, c.asked, c.trouble
}

// CancelAll cancels our jobs, and waits until they have left the nodes.
func (c *Cluster) CancelAll(ctx context.Context) error {
	return c.cancel(ctx, func(string) bool { return true })
}

func (c *Cluster) cancel(ctx context.Context, chosen func(token string) bool) error {
	for began, pause := time.Now(), 250*time.Millisecond; ; pause = min(2*pause, 10*time.Second) {
		queue, _, err := c.look(ctx, time.Now())
		var left, ids []string
		for token, e := range queue {
			if chosen(token) && !e.over() {
				if left = append(left, e.id); e.state != "COMPLETING" {
					ids = append(ids, e.id)
				}
			}
		}
		// One that is still completing after so long is on a node that has hung.
		if err == nil && (len(left) == 0 || len(ids) == 0 && pause == 10*time.Second) {
			return nil
		}
		if err != nil && (!unanswered.MatchString(err.Error()) || time.Since(began) > longestSilence) {
			return err
		}
		if len(ids) > 0 {
			_, _ = c.client(ctx, "", "scancel", ids...) // it may have ended meanwhile, which the next look shows
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return context.Cause(ctx)
}

// ship puts this program where the nodes can run it.
func (c *Cluster) ship() (path string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.program != "" {
		return c.program, nil
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	from, err := os.Open(self)
	if err != nil {
		return "", err
	}
	defer from.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, from); err != nil {
		return "", err
	}
	path = filepath.Join(c.Shared, fmt.Sprintf("program-%.6x", digest.Sum(nil)), "autoresearch")
	if _, missing := os.Stat(path); missing != nil {
		err = copyProgram(from, path)
	}
	if err == nil {
		c.program = path
	}
	return path, err
}

func copyProgram(from io.ReaderAt, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	to, err := renameio.NewPendingFile(path, renameio.WithPermissions(0o700))
	if err != nil {
		return err
	}
	defer func() { _ = to.Cleanup() }() // there is nothing to clean once it has its name
	if _, err := io.Copy(to, io.NewSectionReader(from, 0, 1<<62)); err != nil {
		return err
	}
	return to.CloseAtomicallyReplace()
}
