package loop

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"autoresearch/internal/brief"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/proc"
	"autoresearch/internal/text"
)

const hookTimeout = 5 * time.Minute

// before runs the hook whose output joins the brief, and whose failure blocks the iteration.
func (l *Loop) before(ctx context.Context, n int) (journal.Begin, error) {
	if l.contract.Hooks.Before == "" {
		return journal.Begin{}, nil
	}
	stdout, failure, err := l.hook(ctx, "before", l.contract.Hooks.Before, n)
	return journal.Begin{Hook: text.Tail(strings.TrimSpace(text.Plain(stdout)), brief.HookSize), Blocked: failure}, err
}

// notify runs a hook that cannot affect the run.
func (l *Loop) notify(ctx context.Context, name, line string, n int) {
	if line == "" {
		return
	}
	_, failure, err := l.hook(ctx, name, line, n)
	if err != nil && ctx.Err() == nil {
		failure = fmt.Sprintf("the %s hook could not run: %v", name, err)
	}
	if failure != "" {
		l.observer.Warn(failure)
	}
}

// hook runs one at a time, as whoever wrote it will have assumed.
func (l *Loop) hook(ctx context.Context, name, line string, n int) (stdout, failure string, err error) {
	done, err := l.alone(ctx, &l.hooking)
	if err != nil {
		return "", "", err
	}
	defer done()
	log := l.path(logName(n, 0, name+".log"))
	dir, err := l.hookFolder(ctx, line, log)
	if err != nil {
		return "", "", err
	}
	whole, err := l.state.Whole()
	if err != nil {
		return "", "", err
	}
	status, err := json.Marshal(whole.Status(true))
	if err != nil {
		return "", "", err
	}
	out := proc.Tail{Size: 64 << 10}
	var result proc.Result
	l.meanwhile(func() {
		result, err = l.runner.Run(ctx, proc.Command{
			Line: line, Dir: dir, Stdin: string(status) + "\n", Stdout: &out, Log: log, Timeout: hookTimeout, Yields: true,
			Env: []string{"AUTORESEARCH_ITERATION=" + strconv.Itoa(n)},
		})
	})
	if err == nil && !result.OK() {
		failure = strings.TrimSuffix(fmt.Sprintf("the %s hook %s: %s", name, result, text.Line(proc.LogTail(log, 200))), ": ")
	}
	return out.String(), failure, err
}

// hookFolder is the user's own, where their hooks expect to be. But if the
// hook's script there is no longer the approved one, the snapshot's is run.
func (l *Loop) hookFolder(ctx context.Context, line, log string) (dir string, err error) {
	changed := plan.ChangedScripts(l.state.Terms.Scripts, l.contract.Scripts(l.project.Dir))
	if !slices.ContainsFunc(contract.Command{Line: line}.Scripts(l.project.Dir), func(script string) bool { return slices.Contains(changed, script) }) {
		return l.project.Dir, nil
	}
	bench, err := l.spareBench("hooks", l.shell())
	if err != nil {
		return "", err
	}
	best := l.state.Best().Version().Files
	l.meanwhile(func() { err = bench.Load(ctx, best, log) })
	return bench.Copy.Dir, err
}
