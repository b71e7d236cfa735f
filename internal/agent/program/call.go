package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"autoresearch/internal/agent"
	"autoresearch/internal/budget"
	"autoresearch/internal/proc"
	"autoresearch/internal/text"
)

const (
	maxReply  = 1 << 20 // bytes
	pollEvery = 100 * time.Millisecond
)

// A call is one run of a program, and what its events have said so far.
type call struct {
	*agent.Transcript
	setup   *setup
	launch  launch
	home    *home
	cancel  func()
	queries *[]string // the task's, which outlast a call

	mu     sync.Mutex // events and polls come from two goroutines
	diary  *os.File
	unread *records // of the diary

	meter
	reply   proc.Tail
	done    bool      // the program has given its last reply
	closing bool      // stopping it now would lose an answer and save nothing
	failure *failure  // why it gave up, or why we did
	trouble *failure  // what it is retrying
	giveUp  time.Time // on that; zero if the program does so soon enough by itself
	fault   error     // of ours, in keeping the login
}

func (p *program) call(ctx context.Context, task agent.Task, brief string, timeout time.Duration, transcript *agent.Transcript, queries *[]string) (_ string, err error) {
	s, d := p.survey()
	if s.Missing != nil {
		return "", s.Missing
	}
	h, err := makeHome(task.Scratch)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, h.remove()) }()
	running, cancel := context.WithCancel(ctx)
	defer cancel()
	if left, capped := task.Account.LeftUSD(); capped && !p.named.Price.Known { // a program counts at its own prices
		s.capUSD = left
	}
	task.Searches, task.Skills = task.Searches && s.Searches, task.Skills && !task.Bare
	c := &call{Transcript: transcript, setup: s, launch: d.launch(s, task, h.dir), home: h, cancel: cancel, queries: queries, reply: proc.Tail{Size: maxReply}}
	if err := c.launch.furnish(h, s); err != nil {
		return "", err
	}
	log := strings.TrimSuffix(task.Transcript, filepath.Ext(task.Transcript))
	if c.launch.inquiry.args != nil {
		if err := c.inquire(ctx, task, log+"-inquiry.log"); err != nil {
			return "", err
		}
	}
	if c.meter, err = p.openMeter(task.Account); err != nil {
		return "", err
	}

	log += "-events.log"
	result, err := c.run(running, task, d, proc.Command{Line: c.launch.line(s), Env: c.launch.environment(s), Stdin: brief, Log: log, Timeout: timeout})
	stopped := running.Err() != nil
	if stopped && ctx.Err() == nil {
		err = nil
	}
	refused := !c.done && c.idle() && (c.failure != nil || !stopped && !result.TimedOut)
	if err := errors.Join(err, c.fault, c.settle(refused, s.Priced)); err != nil {
		return "", err
	}
	if err := c.outcome(result, stopped, log); err != nil {
		if outage, ok := errors.AsType[*agent.Outage](err); ok {
			outage.Wasted = !c.idle()
		}
		return "", err
	}
	if c.reply.Cut() {
		return "", fmt.Errorf("%w: its reply is longer than %d MiB", agent.ErrFailed, maxReply>>20)
	}
	return strings.TrimSpace(c.reply.String()), nil
}

// inquire runs the program for what its configuration still lacks.
func (c *call) inquire(ctx context.Context, task agent.Task, log string) error {
	l, out := c.launch, proc.Tail{Size: maxRecord}
	l.args = l.inquiry.args
	result, err := task.Run(ctx, proc.Command{Line: l.line(c.setup), Env: l.environment(c.setup), Stdout: &out, Log: log, Timeout: time.Minute}, c.mounts(task)...)
	if err != nil {
		return err
	}
	content, err := l.inquiry.digest([]byte(out.String()))
	if !result.OK() {
		err = fmt.Errorf("it %s: %s", result, lastWords(log))
	}
	if err != nil {
		return fmt.Errorf("run `%s %s`: %w\nhint: install the version that is tested, with `npm install -g %s`", c.setup.cli, strings.Join(l.args, " "), err, products[c.setup.cli].npm)
	}
	_ = os.Remove(log) // it is long, and the same every time
	return c.home.write(l.inquiry.file, content)
}

// run follows the program's stdout, its diary and its login until it has ended.
func (c *call) run(ctx context.Context, task agent.Task, d driver, command proc.Command) (proc.Result, error) {
	stdout := &records{end: "\n", each: func(line []byte) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if line == nil {
			c.Notef("an event of over %d MiB was passed over", maxRecord>>20)
			c.newReply()
			return
		}
		d.event(c, line)
		c.check()
	}}
	command.Stdout = stdout
	c.unread = &records{end: c.launch.diary.end, each: func(record []byte) { c.launch.diary.read(c, record) }}

	mounts, ended := c.mounts(task), make(chan struct{})
	var polling sync.WaitGroup
	polling.Go(func() {
		for {
			select {
			case <-ended:
				return
			case <-time.After(pollEvery):
				c.poll()
			}
		}
	})
	result, err := task.Run(ctx, command, mounts...)
	close(ended)
	polling.Wait()
	stdout.flush()
	c.poll()
	if c.diary != nil {
		_ = c.diary.Close() // it was only read
	}
	if err == nil && !result.TimedOut && c.launch.exited != nil {
		c.launch.exited(c, result.Exit)
	}
	return result, err
}

func (c *call) poll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if l := c.setup.login; l != nil {
		if c.fault = l.sync(c.home); c.fault != nil {
			c.fault = fmt.Errorf("save the login that %s has refreshed: %w\nhint: make %s writable, and %s", c.setup.cli, c.fault, l.file, c.setup.remedy)
		}
	}
	c.readDiary()
	if c.trouble != nil && !c.giveUp.IsZero() && time.Now().After(c.giveUp) {
		c.stop(c.trouble)
	}
	c.check()
}

func (c *call) readDiary() {
	if c.diary == nil && c.launch.diary.pattern != "" {
		c.diary = c.home.find(c.launch.diary.pattern)
	}
	if c.diary != nil {
		_, _ = io.CopyN(c.unread, c.diary, 8*maxRecord) // it mostly ends sooner
	}
}

// check stops the program once the budget is spent.
func (c *call) check() {
	if c.report(); c.halt != nil && !c.closing && !c.done {
		c.cancel()
	}
}

func (c *call) say(words string) {
	c.Said(words)
	_, _ = io.WriteString(&c.reply, words) // a Tail cannot fail
}

func (c *call) newReply() { c.reply = proc.Tail{Size: maxReply} }

// use records a tool call. What the model said before one is not its reply.
func (c *call) use(tool, arguments string) {
	c.Called(tool, arguments)
	c.newReply()
}

// searched records searches of the web that met no error.
func (c *call) searched(queries ...string) {
	for _, query := range queries {
		if query != "" && !slices.Contains(*c.queries, query) {
			*c.queries = append(*c.queries, query)
		}
	}
}

// retrying records an error that the program has not given up on.
func (c *call) retrying(f *failure) {
	c.trouble = f
	c.Notef("retrying after: %s", f.message)
}

// stop ends the program over an error that it would go on retrying.
func (c *call) stop(f *failure) {
	c.failure = f
	c.cancel()
}

// outcome is nil if the reply stands.
func (c *call) outcome(result proc.Result, stopped bool, log string) error {
	switch {
	case c.done && c.failure == nil && result.OK() && !stopped:
		return nil
	case c.halt != nil:
		return fmt.Errorf("%s was stopped: %w", c.setup.cli, budget.ErrSpent)
	case c.failure != nil:
		return c.failure.explain(c.setup)
	case result.TimedOut && c.trouble != nil:
		return c.trouble.explain(c.setup)
	case result.TimedOut:
		return fmt.Errorf("%w: %s %s", agent.ErrFailed, c.setup.cli, result)
	}
	ended := strings.TrimSuffix(fmt.Sprintf("it %s and no reply: %s", result, lastWords(log)), ": ")
	if !c.idle() {
		return fmt.Errorf("%w: %s", agent.ErrFailed, text.Head(ended, maxMessage))
	}
	return (&failure{message: ended, exit: result.Exit}).explain(c.setup)
}
