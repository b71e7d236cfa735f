package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAWrapperLeavesNoZombie(t *testing.T) {
	// Like bubblewrap's own child, this one outlives its parent.
	const orphan = `(sh -c 'echo $$ > pid; exec sleep 100' &); until [ -s pid ]; do sleep 0.01; done; cat /proc/$(cat pid)/status > status`
	c, _, err := run(t.Context(), t, Command{Line: orphan, Confinement: Confinement{Wrapper: []string{"env"}}})
	status, _ := os.ReadFile(filepath.Join(c.Dir, "status"))
	if err != nil || !strings.Contains(string(status), fmt.Sprintf("PPid:\t%d\n", os.Getpid())) {
		t.Errorf("it was left to another to reap: %v\n%s", err, status)
	}
	if _, err := os.Stat(fmt.Sprint("/proc/", child(t, c.Dir))); err == nil {
		t.Error("it was not reaped")
	}
}
