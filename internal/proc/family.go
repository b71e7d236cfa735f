package proc

import (
	"bytes"
	"crypto/rand"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A family is a command's shell and all that it started. Children leave the
// process group (timeout does) and even the session (a daemon does), so the
// family is also known by a tag that they inherit in their environment.
type family struct {
	leader int
	tag    string
	began  time.Time // zero if that is not known
}

func newTag() string { return rand.Text() }

// The tag is in the name, so that a run inside a run keeps the outer one's too.
func tagVariable(tag string) string { return "AUTORESEARCH_PROCESS_" + tag + "=1" }

// end asks the family to stop, then makes it, and waits for the leader.
// A leader that only wraps the command is not asked, as it would kill the rest at once.
func (f family) end(exited <-chan struct{}, wrapped bool) {
	f.signal(syscall.SIGTERM, wrapped)
	select {
	case <-exited:
	case <-time.After(grace):
		f.kill()
		<-exited
	}
}

type state int

const (
	gone    state = iota
	exiting       // it runs no more code, but may still hold a sandbox's mounts
	running
)

// kill goes on until no member runs, since one may fork while we look, and
// returns those that are still exiting. It gives up on one that the kernel cannot end yet.
func (f family) kill() (leaving []int) {
	for began := time.Now(); ; time.Sleep(200 * time.Microsecond) {
		if reached := f.signal(syscall.SIGKILL, false); len(reached[running]) == 0 || time.Since(began) > grace {
			return reached[exiting]
		}
	}
}

// await waits for processes that are exiting.
func await(pids []int) {
	for _, pid := range pids {
		for began := time.Now(); stateOf(pid) == exiting && time.Since(began) < time.Minute; {
			time.Sleep(200 * time.Microsecond)
		}
	}
}

// reap collects our dead children in a process group, and reports whether none is left.
func reap(group int) bool {
	for {
		if pid, err := syscall.Wait4(-group, nil, syscall.WNOHANG, nil); pid <= 0 {
			return err != nil
		}
	}
}

// signal returns the members by the state that they were in.
func (f family) signal(sig syscall.Signal, spareLeader bool) map[state][]int {
	reached := map[state][]int{}
	for _, pid := range members(f) {
		if s := stateOf(pid); s != gone && (pid != f.leader || !spareLeader) && syscall.Kill(pid, sig) == nil {
			reached[s] = append(reached[s], pid)
		}
	}
	return reached
}

// members lists the processes of some families, parents mostly before their children.
func members(families ...family) []int {
	if len(families) == 0 {
		return nil
	}
	all := processes()
	newest := newestProcess() // after the list, so that none in that is newer
	pids := slices.DeleteFunc(all, func(pid int) bool {
		session, err := unix.Getsid(pid)
		if err != nil || slices.ContainsFunc(families, func(f family) bool { return f.leader == session }) {
			return err != nil
		}
		environ := sync.OnceValue(func() []byte { return environOf(pid) })
		return !slices.ContainsFunc(families, func(f family) bool {
			return f.mayHave(pid, newest) && bytes.Contains(environ(), []byte(tagVariable(f.tag)))
		})
	})
	slices.Sort(pids)
	return pids
}

// mayHave spares reading every environment, which would cost more than a quick command does. Ids rise until they wrap
// around, so the members of a young family lie between its leader and the newest process. For an older one they may have gone full circle.
func (f family) mayHave(pid, newest int) bool {
	switch {
	case newest == 0 || time.Since(f.began) > time.Second:
		return true
	case newest < f.leader:
		return pid > f.leader || pid <= newest
	}
	return pid > f.leader && pid <= newest
}
