package proc

import "golang.org/x/sys/unix"

func processes() []int {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var pids []int
	for i := range all {
		if pid := int(all[i].Proc.P_pid); pid > 0 {
			pids = append(pids, pid)
		}
	}
	return pids
}

func stateOf(pid int) state {
	const zombie = 5 // SZOMB in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || info.Proc.P_stat == zombie {
		return gone
	}
	return running
}

func environOf(pid int) []byte {
	argsAndEnviron, _ := unix.SysctlRaw("kern.procargs2", pid) // it has gone, or is another user's
	return argsAndEnviron
}

// newestProcess is not known.
func newestProcess() int { return 0 }

// adoptOrphans leaves them to launchd.
func adoptOrphans() {}
