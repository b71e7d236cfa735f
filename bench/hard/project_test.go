//go:build linux

package hard

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"autoresearch/bench/rig"
	"autoresearch/internal/journal"
	"autoresearch/internal/sandbox"
)

func TestMain(m *testing.M) { rig.Main(m) }

// A project is a repository with one commit, and a user whose home folder is beside it.
type project struct {
	testing.TB
	program, dir, home, tmp string
	user                    *syscall.Credential // nil for ourselves
}

func newProject(t testing.TB, files map[string]string) *project {
	root := t.TempDir()
	p := &project{TB: t, program: rig.Program(t), dir: filepath.Join(root, "project"), home: filepath.Join(root, "home"), tmp: filepath.Join(root, "tmp")}
	t.Cleanup(func() { _ = sandbox.RemoveAll(root) })
	rig.Check(t, cmp.Or(os.Mkdir(p.home, 0o777), os.Mkdir(p.tmp, 0o777)))
	for name, content := range files {
		rig.Check(t, os.MkdirAll(filepath.Dir(filepath.Join(p.dir, name)), 0o777))
		rig.Check(t, os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o666))
	}
	p.git("init", "-q", "-b", "main")
	p.git("add", "-A")
	p.git("-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "gc.auto=0", "commit", "-qm", "work")
	return p
}

func (p *project) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.Context(), name, args...)
	cmd.Dir, cmd.Env = p.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.home, "TMPDIR=" + p.tmp, "GIT_CONFIG_NOSYSTEM=1"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.user}
	return cmd
}

func (p *project) output(name string, args ...string) string {
	p.Helper()
	cmd, stderr := p.command(name, args...), new(bytes.Buffer)
	cmd.Stderr = stderr
	out, err := cmd.Output()
	if err != nil {
		p.Fatalf("%s: %v\n%s%s", cmd, err, out, stderr)
	}
	return strings.TrimSpace(string(out))
}

func (p *project) git(args ...string) string {
	p.Helper()
	return p.output("git", args...)
}

func (p *project) status() (s journal.Status) {
	p.Helper()
	rig.Check(p, json.Unmarshal([]byte(p.output(p.program, "status", "--json")), &s))
	return s
}

// diskMB is what a folder takes in whole blocks.
func (p *project) diskMB(dir string) float64 {
	var kib float64
	_, err := fmt.Sscan(p.output("du", "-sk", dir), &kib)
	rig.Check(p, err)
	return kib * 1024 / 1e6
}

// A launch is the program at work. Its other fields may be read once it has ended.
type launch struct {
	cmd            *exec.Cmd
	ended          chan struct{}
	err            error
	stdout, stderr bytes.Buffer
}

func (p *project) start(args ...string) *launch {
	l := &launch{cmd: p.command(p.program, args...), ended: make(chan struct{})}
	l.cmd.Stdout, l.cmd.Stderr = &l.stdout, &l.stderr
	rig.Check(p, l.cmd.Start())
	go func() {
		l.err = l.cmd.Wait()
		close(l.ended)
	}()
	return l
}
