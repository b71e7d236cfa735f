package proc

import (
	"context"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func newRunner(t *testing.T) *Runner {
	r, err := NewRunner(nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func run(ctx context.Context, t *testing.T, c Command) (Command, Result, error) {
	r := newRunner(t)
	defer r.Close()
	if c.Dir == "" {
		c.Dir = t.TempDir()
	}
	if c.Log == "" {
		c.Log = filepath.Join(c.Dir, "log")
	}
	if c.Timeout == 0 {
		c.Timeout = time.Minute
	}
	result, err := r.Run(ctx, c)
	return c, result, err
}

// child waits for the command to write a process id to the file pid.
func child(t *testing.T, dir string) int {
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(5 * time.Millisecond) {
		data, _ := os.ReadFile(filepath.Join(dir, "pid"))
		if pid, err := strconv.Atoi(strings.TrimSpace(string(data))); err == nil {
			return pid
		}
	}
	t.Error("no child appeared")
	return 0
}

func TestNothingIsLeftRunning(t *testing.T) {
	const sleeper = `sh -c 'echo $$ > pid; exec sleep 100' & until [ -s pid ]; do sleep 0.01; done`
	for name, line := range map[string]string{
		"a child":           sleeper,
		"one with no env":   "env -i " + sleeper,
		"a daemon":          "setsid " + sleeper,
		"one deaf to TERM ": "trap '' TERM; " + sleeper + "; sleep 100",
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath("setsid"); err != nil && name == "a daemon" {
				t.Skip("needs setsid")
			}
			c, result, err := run(t.Context(), t, Command{Line: line, Timeout: 2 * time.Second})
			if err != nil || result.TimedOut != strings.HasPrefix(line, "trap") || stateOf(child(t, c.Dir)) == running {
				t.Errorf("got %+v, %v; the child is in state %v", result, err, stateOf(child(t, c.Dir)))
			}
		})
	}
}

// In a long run ids wrap around many times, and a daemon then gets a lower one than its command's.
func TestADaemonIsFoundAfterIDsWrap(t *testing.T) {
	tag := newTag()
	daemon := exec.CommandContext(t.Context(), "sh", "-c", "echo $$ > pid; read never")
	daemon.Dir, daemon.Env = t.TempDir(), []string{tagVariable(tag)}
	_, err := daemon.StdinPipe()
	if err := errors.Join(err, daemon.Start()); err != nil {
		t.Fatal(err)
	}
	pid := child(t, daemon.Dir)
	for _, f := range []family{{leader: math.MaxInt32, tag: tag, began: time.Now()}, {leader: pid + 1, tag: tag}} {
		if found := members(f); !slices.Contains(found, pid) {
			t.Errorf("the members of %+v are %v, without %d", f, found, pid)
		}
	}
}

// watched tells when Run first waits on it, which is once the command has started.
type watched struct {
	context.Context
	waiting chan struct{}
}

func (w watched) Done() <-chan struct{} {
	close(w.waiting)
	return nil
}

func TestGuardianKillsWhatItsParentLeaves(t *testing.T) {
	r, dir, ctx := newRunner(t), t.TempDir(), watched{t.Context(), make(chan struct{})}
	ended := make(chan Result)
	go func() {
		result, _ := r.Run(ctx, Command{Line: "echo $$ > pid; sleep 100", Dir: dir, Log: filepath.Join(dir, "log"), Timeout: time.Minute})
		ended <- result
	}()
	<-ctx.waiting
	child(t, dir)
	if err := r.Close(); err != nil { // to the guardian this is the same as our death
		t.Fatal(err)
	}
	if result := <-ended; result.Exit != 128+9 {
		t.Errorf("the command %s", result)
	}
}

func TestCancelIsNotAResult(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause, dir := errors.New("cause"), t.TempDir()
	go func() {
		child(t, dir)
		cancel(cause)
	}()
	if _, _, err := run(ctx, t, Command{Line: "echo $$ > pid; sleep 100", Dir: dir}); !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

func TestStdin(t *testing.T) {
	for line, stdin := range map[string]string{"cat; exit 7": "", `test "$(cat)" = hello && exit 7`: "hello", "exit 7": strings.Repeat("unread", 1e6)} {
		if _, result, err := run(t.Context(), t, Command{Line: line, Stdin: stdin}); err != nil || result.Exit != 7 {
			t.Errorf("%s: got %+v, %v", line, result, err)
		}
	}
}

func TestLogKeepsBothEnds(t *testing.T) {
	stdout := Tail{Size: 64 << 10}
	c, _, err := run(t.Context(), t, Command{Line: "echo first; yes | head -c 20000000; echo last", Stdout: &stdout})
	data, _ := os.ReadFile(c.Log)
	log := string(data)
	if err != nil || len(log) > MaxLog+100 || !strings.HasPrefix(log, "first\n") || !strings.Contains(log, "[… 15805707 bytes cut …]") {
		t.Errorf("%v; the log has %d bytes", err, len(log))
	}
	if tail := LogTail(c.Log, 11); tail != "…\ny\nlast" || !strings.HasSuffix(stdout.String(), "y\nlast\n") {
		t.Errorf("the tail is %q", tail)
	}
}

func TestFullDiskIsNotTheCommandsFault(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("needs /dev/full")
	}
	if _, result, err := run(t.Context(), t, Command{Line: "echo x", Log: "/dev/full"}); err == nil {
		t.Errorf("got %+v", result)
	}
}

func TestAPauseHoldsCommandsAndTheirDeadlines(t *testing.T) {
	r, dir := newRunner(t), t.TempDir()
	defer r.Close()
	results := make(chan Result, 2)
	start := func(line string) {
		result, _ := r.Run(t.Context(), Command{Line: line, Dir: dir, Log: filepath.Join(dir, "log"), Timeout: 2 * time.Second, Yields: true})
		results <- result
	}
	go start("echo $$ > pid; until [ -f go ]; do sleep 0.01; done; touch ran")
	child(t, dir)
	resume := r.Pause()
	go start("touch ran")
	timed, err := r.Run(t.Context(), Command{Line: "touch go; sleep 2.1; ! test -f ran", Dir: dir, Log: filepath.Join(dir, "timed"), Timeout: time.Minute})
	resume()
	if first, second := <-results, <-results; err != nil || !timed.OK() || !first.OK() || !second.OK() {
		t.Errorf("the timed command %v (%v), and those that yield %v and %v", timed, err, first, second)
	}
}

func TestTheGistOfALogHasItsFirstFailure(t *testing.T) {
	path, warnings := filepath.Join(t.TempDir(), "log"), strings.Repeat("DeprecationWarning: old\n", 500)
	for log, want := range map[string]string{warnings + "E   assert 1 == 2\n" + warnings: "E   assert 1 == 2", warnings + warnings: "Warning"} {
		if err := os.WriteFile(path, []byte(log+"the end"), 0o666); err != nil {
			t.Fatal(err)
		}
		if got := LogGist(path, 400); len(got) > 400 || !strings.Contains(got, want) || !strings.HasSuffix(got, "the end") {
			t.Errorf("got %q, want it to have %q and the end", got, want)
		}
	}
}
