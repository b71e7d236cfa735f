package slurm

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"autoresearch/internal/journal"
	"autoresearch/internal/proc"
	"autoresearch/internal/text"
)

const (
	// margin is added to a command's time limit for the job's, which should never be the one that ends it.
	margin = 2 * time.Minute
	// longestSilence is how long the scheduler may fail to answer.
	longestSilence = time.Hour
	// settling is how long a result may take to show on a network disk, whose clients cache a folder for up to a minute.
	settling = 65 * time.Second
)

type job struct {
	*Lane
	token, dir      string
	order           order
	since           time.Time // only what the scheduler has said after this is about the job
	answered, ended time.Time
	shown           journal.Job
}

// show tells the journal of a change.
func (j *job) show(now journal.Job) error {
	now.What, now.ID, now.Node = j.task.What, cmp.Or(now.ID, j.shown.ID), cmp.Or(now.Node, j.shown.Node)
	if now == j.shown {
		return nil
	}
	j.shown = now
	return j.task.Notify(now)
}

// The failures of sbatch that waiting mends. After one that is unanswered, the job may exist all the same.
var (
	full       = regexp.MustCompile(`(?i)temporarily|MaxSubmit|queue full`)
	unanswered = regexp.MustCompile(`(?i)timed out|unable to contact|signal: killed|zero bytes|standby mode|(communication|message) \w+ failure|missing socket`)
)

func (j *job) submit(ctx context.Context) error {
	program, err := j.ship()
	if err := cmp.Or(err, j.show(journal.Job{State: "SUBMITTING"})); err != nil {
		return err
	}
	// Of two like options the later counts, so the user may set the time, and we have the last word on the rest.
	args := slices.Concat([]string{fmt.Sprint("--time=", int((j.order.Timeout + margin).Minutes()))}, j.Options, []string{
		"--parsable", "--no-requeue", "--export=ALL", "--chdir=/", "--output=/dev/null", "--error=/dev/null", "--job-name=" + j.name(), "--comment=" + j.token,
	})
	if j.task.Node != "" {
		args = append(args, "--nodelist="+j.task.Node)
	}
	script := fmt.Sprintf("#!/bin/sh\nexec %s %s %s >%s 2>&1\n", text.Shell(program), NodeCommand, text.Shell(j.dir), text.Shell(filepath.Join(j.dir, ourLogFile)))
	var out string
	for tries := 0; ; tries++ {
		out, err = j.client(context.WithoutCancel(ctx), script, "sbatch", args...) // or a job could appear after `stop` has looked
		if err == nil || !full.MatchString(err.Error()) {
			break
		}
		if tries == 0 {
			j.task.Warn(err.Error() + "; waiting for room")
		}
		if err := sleep(ctx, j.Poll); err != nil {
			return err
		}
	}
	j.since = time.Now()
	switch id, _, _ := strings.Cut(strings.TrimSpace(out), ";"); {
	case err == nil:
		return j.show(journal.Job{ID: id[strings.LastIndexByte(id, '\n')+1:], State: "PENDING"})
	case unanswered.MatchString(err.Error()):
		j.task.Warn(err.Error())
		return nil
	case j.task.Node != "":
		return &loss{"for " + j.task.Node, "was refused"}
	}
	return fmt.Errorf("%w\nhint: check the partition, resources and options under `slurm`", err)
}

// await watches the job's folder, and now and then looks at what the scheduler says of all our jobs.
func (j *job) await(ctx context.Context, resumed bool) (result, error) {
	began, poll := time.Now(), j.Poll
	if j.answered = began; j.order.Probe { // it is the one that may have no way to write
		poll = min(poll, 5*time.Second)
	}
	for {
		r, done, err := j.read()
		switch {
		case err != nil || done && r.valid():
			return r, err
		case done && !r.Interrupted:
			return r, &loss{j.shown.ID, fmt.Sprintf("could not run on %s: %s", j.shown.Node, r.Error)}
		case done: // only the scheduler knows why
			poll = min(poll, 2*time.Second)
		}
		if resumed || time.Since(began) >= poll {
			if e, over, err := j.consult(ctx, poll); err != nil {
				return r, err
			} else if over && (done || !j.mayHaveWritten(e)) {
				return j.without(e)
			}
		}
		if err := sleep(ctx, min(max(time.Since(began)/20, 20*time.Millisecond), time.Second)); err != nil {
			return r, err
		}
	}
}

// consult reports whether the job is over, going by an answer that may be as old as poll.
func (j *job) consult(ctx context.Context, poll time.Duration) (e entry, over bool, err error) {
	queue, asked, err := j.look(ctx, time.Now().Add(-poll))
	if err != nil && (ctx.Err() != nil || time.Since(j.answered) > longestSilence) {
		return e, false, err
	}
	if err != nil || asked.Before(j.since) {
		return e, false, nil
	}
	j.answered = asked
	if e, listed := queue[j.token]; !listed || e.over() {
		j.ended = cmp.Or(j.ended, asked)
		return e, true, nil
	}
	return e, false, j.queued(queue[j.token])
}

// mayHaveWritten reports whether a job that is over may have left a result that does not show here yet.
func (j *job) mayHaveWritten(e entry) bool {
	return (e.state == "COMPLETED" || e.state == "" && j.shown.ID != "") && time.Since(j.ended) < settling
}

// read takes in what the job has written.
func (j *job) read() (r result, done bool, err error) {
	_, _ = os.ReadDir(j.dir) // which makes a network disk forget that a file was not there
	done = readJSON(filepath.Join(j.dir, resultFile), &r) == nil
	var s started
	if j.shown.Node == "" && readJSON(filepath.Join(j.dir, startedFile), &s) == nil {
		err = j.show(journal.Job{ID: s.ID, Node: s.Node, State: "RUNNING"})
	}
	return r, done, err
}

// never matches the reasons for which a job would wait for ever. For some, squeue prints a sentence in place of the code.
var never = regexp.MustCompile(`^(PartitionTimeLimit|PartitionConfig|BadConstraints|InvalidQOS|DependencyNeverSatisfied|MaxMemPerLimit|` +
	`\w*Max\w*Per(Job|Node)\w*|QOSMin\w+|(QOS|Account)NotAllowed|Job's QOS not permitted to use this partition.*)$`)

func (j *job) queued(e entry) error {
	switch {
	case e.state == "PENDING" && never.MatchString(e.reason):
		return cmp.Or(j.clear(context.Background()), fmt.Errorf("job %s would never start, for the reason %s\n"+
			"hint: ask for less under `slurm`; its time limit is %s, which `options: [--time=MINUTES]` changes", e.id, e.reason, text.Duration(j.order.Timeout+margin)))
	case e.state == "PENDING" && j.task.Node != "" && strings.HasPrefix(e.reason, "ReqNodeNotAvail"):
		return &loss{e.id, "cannot have its node"}
	case e.state == "PENDING" && j.shown.Node != "": // the folder knows better than an older answer
		return nil
	}
	return j.show(journal.Job{ID: e.id, State: e.state})
}

const suspended = "was suspended while it was being timed"

var reasons = map[string]string{"": "has gone", "CANCELLED": "was cancelled", "PREEMPTED": "was preempted", "NODE_FAIL": "lost its node"}

// without says what to make of a job that has ended. Only the limits that the user gave it are the candidate's to keep.
func (j *job) without(e entry) (result, error) {
	r, done, err := j.read()
	said := proc.LogTail(filepath.Join(j.dir, ourLogFile), 300)
	switch id := cmp.Or(e.id, j.shown.ID, "(never submitted)"); {
	case err != nil || done && r.valid():
		return r, err
	case e.state == "FAILED" && j.order.Probe && said == "":
		return r, fmt.Errorf("job %s failed without a trace, so its node cannot write to %s\nhint: set `workdir` to a folder that the nodes have at the same path", id, j.Copies)
	case e.state == "FAILED" && j.order.Probe:
		return r, fmt.Errorf("job %s cannot run this program: %s\nhint: the nodes need this machine's kind of processor, and leave to run programs from `workdir`", id, text.Line(said))
	case e.state == "COMPLETED" && r.Interrupted:
		return r, &loss{id, suspended}
	case e.state == "TIMEOUT" && !j.order.Probe:
		return result{Result: proc.Result{TimedOut: true, Duration: j.order.Timeout}}, nil
	case e.state == "OUT_OF_MEMORY" && !j.order.Probe:
		return result{Result: proc.Result{Exit: 137}}, nil
	default:
		return r, &loss{id, strings.TrimSuffix(cmp.Or(reasons[e.state], "ended as "+e.state)+": "+text.Line(said), ": ")}
	}
}
