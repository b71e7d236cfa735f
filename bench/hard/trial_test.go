//go:build linux

package hard

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"autoresearch/bench/rig"
	"autoresearch/internal/agent/scripted"
	"autoresearch/internal/journal"
)

// A trial is a kind of run, and what comes of it when nothing goes wrong.
type trial struct {
	name     string
	files    func(url, more string) map[string]string
	contract string
	flags    []string
	links    int
	width    int // the most requests in flight
	requests int
	result   string // the files in scope after apply, joined
}

var trials = []trial{
	{name: "parallel", files: sum, contract: "parallel: 3\nlanes: 2\nlimits: {iterations: 6}", links: 1, width: 3, requests: 3 * 6, result: "100\n1\n1\n1"},
	{name: "skill", files: notes, contract: "limits: {iterations: 3, concurrency: 3}", links: 1, width: 3, requests: 93, result: skillPage + "MAGIC MAGIC"},
	{
		name: "chain", files: sum, contract: "limits: {iterations: 2}", flags: []string{"--chain", "regression,predict,regression", "--test", "sh test.sh"},
		links: 4, width: 5, requests: 3*2 + 2*5, result: "100\n1",
	},
}

// An ordeal is a trial that is under way, and is interrupted again and again.
type ordeal struct {
	trial
	*project
	model *scripted.Server
	saved []byte // the journals, when the program last ended
}

func (k trial) begin(t *testing.T, sandbox string) *ordeal {
	model := scripted.Serve(t, func(r scripted.Request) scripted.Reply {
		time.Sleep(10 * time.Millisecond)
		return play(r)
	})
	return &ordeal{trial: k, model: model, project: newProject(t, k.files(model.URL, k.contract+"\nsandbox: {mode: "+sandbox+"}"))}
}

func (o *ordeal) args() []string { return append([]string{"run", "--yes"}, o.flags...) }

func (o *ordeal) over() bool { return count(o.record(), "finish") >= o.links }

// awaitMoment waits for a random number of events, so that the moments spread over the run on a machine of any speed, and then for a random time.
func (o *ordeal) awaitMoment(run *launch, rng *rand.Rand) {
	events := func() int { return bytes.Count(o.record(), []byte("\n")) }
	more, pause := rng.IntN(40)-4, time.Duration(rng.Int64N(int64(time.Millisecond<<rng.IntN(8))))
	for until := events() + more; events() < until; {
		select {
		case <-run.ended:
			return
		case <-time.After(5 * time.Millisecond):
		}
	}
	time.Sleep(pause)
}

// settle checks that the program has left no process, and has taken back no event.
func (o *ordeal) settle() {
	for began := time.Now(); len(o.processes()) > 0; time.Sleep(10 * time.Millisecond) {
		if time.Since(began) < 30*time.Second {
			continue
		}
		for _, left := range o.processes() {
			line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", left.pid))
			o.Errorf("left behind: %q", line)
			_ = syscall.Kill(left.pid, syscall.SIGKILL)
		}
		o.FailNow()
	}
	before := o.saved
	if o.saved = o.record(); !bytes.HasPrefix(o.saved, before) {
		o.Fatalf("the journals had\n%s\nand now have\n%s", before, o.saved)
	}
}

// verify holds a run that is over against an unbroken one. Only a request that was in flight may have been made twice, and it returns how many were.
func (o *ordeal) verify(interruptions int) (cutOff int) {
	o.settle()
	calls, bills, served := count(o.saved, "call"), bytes.Count(o.saved, []byte(`"reply":[`)), len(o.model.Requests())
	if cutOff = calls - bills; bills != o.requests || served < bills || served > calls || cutOff > interruptions*o.width {
		o.Errorf("after %d interruptions the model has served %d requests, and the journals have %d calls and %d replies; an unbroken run needs %d",
			interruptions, served, calls, bills, o.requests)
	}
	for _, failure := range []string{journal.Crash, journal.MetricError, journal.NoOp, journal.StepFailed} {
		if strings.Contains(string(o.saved), `"status":"`+failure+`"`) {
			o.Errorf("something has been blamed with %s", failure)
		}
	}
	o.git("fsck", "--full", "--no-dangling")
	o.output(o.program, "apply")
	if got := o.output("sh", "-c", "cat notes/* src/* 2>/dev/null; true"); got != o.result {
		o.Errorf("the result is %q, want %q", got, o.result)
	}
	if o.Failed() {
		o.Logf("%s", o.saved)
	}
	return cutOff
}

// record is the whole lines of all the project's journals.
func (p *project) record() (all []byte) {
	ids, err := journal.Runs(p.dir)
	rig.Check(p, err)
	for _, id := range ids {
		lines, err := os.ReadFile(filepath.Join(journal.RunFolder(p.dir, id), "journal.jsonl"))
		rig.Check(p, err)
		all = append(all, lines[:bytes.LastIndexByte(lines, '\n')+1]...)
	}
	return all
}

// count is the number of events of a kind.
func count(record []byte, kind string) (n int) {
	for line := range bytes.Lines(record) {
		var event map[string]json.RawMessage
		if json.Unmarshal(line, &event) == nil && event[kind] != nil {
			n++
		}
	}
	return n
}
