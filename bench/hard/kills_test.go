//go:build linux

package hard

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"syscall"
	"testing"
)

var (
	kills = flag.Int("kills", 6, "how often TestKills kills the program")
	seed  = flag.Uint64("seed", 1, "for the moments at which things go wrong")
)

// TestKills sends SIGKILL at random moments, and repeats the command until the run is over. Every second run has no sandbox.
func TestKills(t *testing.T) {
	t.Parallel()
	for i, trial := range trials {
		t.Run(trial.name, func(t *testing.T) {
			t.Parallel()
			rng, wanted := rand.New(rand.NewPCG(*seed, uint64(i))), (*kills+i)/len(trials)
			var runs, killed, cutOff int
			for ; killed < wanted && !t.Failed(); runs++ {
				t.Run(fmt.Sprint(runs), func(t *testing.T) {
					o := trial.begin(t, []string{"off", "auto"}[(runs+i+1)%2])
					n := o.harass(rng, wanted-killed)
					killed, cutOff = killed+n, cutOff+o.verify(n)
				})
			}
			t.Logf("%d kills in %d runs cut off %d requests", killed, runs, cutOff)
		})
	}
}

// harass takes the run to its end, and returns how often it killed the program on the way.
func (o *ordeal) harass(rng *rand.Rand, most int) (killed int) {
	for !o.over() {
		run := o.start(o.args()...)
		if killed < most {
			o.awaitMoment(run, rng)
			_ = run.cmd.Process.Kill() // it may have ended
		}
		if <-run.ended; run.cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL {
			killed++
		} else if run.err != nil {
			o.Fatalf("after %d kills: %v: %s", killed, run.err, &run.stderr)
		}
		o.settle()
	}
	return killed
}
