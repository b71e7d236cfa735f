//go:build linux

package hard

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"time"

	"autoresearch/bench/rig"
)

// A process is what Linux says of one.
type process struct {
	pid, parent int
	own, reaped time.Duration // processor time: its own, and that of the children that have ended
	residentMB  float64
}

// processes are those that have the project's home folder for their own. A zombie has none.
func (p *project) processes() (found []process) {
	entries, err := os.ReadDir("/proc")
	rig.Check(p, err)
	for _, e := range entries {
		pid, err := strconv.Atoi(e.Name())
		if err != nil {
			continue
		}
		environ, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid)) // it may have gone
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if !bytes.Contains(environ, []byte("HOME="+p.home+"\x00")) || len(fields) < 22 {
			continue
		}
		field := func(n int) int { // as proc_pid_stat(5) numbers them
			value, _ := strconv.Atoi(string(fields[n-3]))
			return value
		}
		const tick = 10 * time.Millisecond
		found = append(found, process{
			pid: pid, parent: field(4), own: time.Duration(field(14)+field(15)) * tick, reaped: time.Duration(field(16)+field(17)) * tick,
			residentMB: float64(field(24)*os.Getpagesize()) / 1e6,
		})
	}
	return found
}
