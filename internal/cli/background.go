package cli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
)

const pollEvery = 50 * time.Millisecond

// detach has a second process resume the run in dir, and returns once that has taken it up.
func (a *app) detach(ctx context.Context, project, dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	logPath := filepath.Join(dir, "background.log")
	log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer log.Close()
	child := exec.Command(self, "run", "--project", project, "--run", filepath.Base(dir))
	child.Args[0] = "autoresearch"
	child.Stdout, child.Stderr = log, log
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := child.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- child.Wait() }()
	for waiting := true; waiting && !journal.Held(dir) && !journal.Followed(project, filepath.Base(dir)); {
		select {
		case err := <-exited:
			if err != nil {
				return fmt.Errorf("the background run failed%s", loop.LastWords(logPath))
			}
			waiting = false // it has finished already
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollEvery / 10):
		}
	}
	return a.status()
}
