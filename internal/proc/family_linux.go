package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

func processes() []int {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(-1)
	var pids []int
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// stateOf takes a zombie for gone, since in a container it may never be reaped.
func stateOf(pid int) state {
	const exitingFlag = 4 // PF_EXITING
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]) // from the third of proc_pid_stat(5)
	if len(fields) < 7 || string(fields[0]) == "Z" {
		return gone
	}
	if flags, _ := strconv.Atoi(string(fields[6])); flags&exitingFlag != 0 {
		return exiting
	}
	return running
}

func environOf(pid int) []byte {
	environ, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid)) // it has gone, or is another user's
	return environ
}

// newestProcess is the id that was given out last, 0 if that is not known.
func newestProcess() int {
	last, _ := os.ReadFile("/proc/sys/kernel/ns_last_pid")
	pid, _ := strconv.Atoi(string(bytes.TrimSpace(last)))
	return pid
}

// adoptOrphans makes this process the parent of any descendant that loses its own.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }
