// Package sandbox confines a command with bubblewrap. The command sees the
// machine read-only, without the user's credentials, and can write only to its
// own copy. The home folder and other caches get a private layer on top, so that
// toolchains find them warm and writable while the originals never change.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"autoresearch/internal/proc"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
)

// The kinds of sandbox, as the journal and `status` name them.
const (
	Bubblewrap = "bubblewrap"
	None       = "none"
)

// A Sandbox is the confinement that this machine offers.
type Sandbox struct {
	Kind    string
	Missing string // why there is none, with the remedy
	Layered bool   // it has overlays; without them the home folder is read-only, and caches start cold

	program string
	unset   []string
	caches  []string
	secrets []Mount
}

// Off is no confinement at all.
func Off() *Sandbox { return &Sandbox{Kind: None, Missing: "`sandbox.mode` is off"} }

// Probe finds out by trial what works here, using a temporary folder in scratch,
// where the layers will be. Commands get the secret variables named in keep.
func Probe(scratch string, keep []string) *Sandbox { return probe(scratch, keep, true, false) }

// ProbeFlat is Probe without overlays, whose layers would stay on the one machine that made them.
func ProbeFlat(scratch string, keep []string) *Sandbox { return probe(scratch, keep, false) }

func probe(scratch string, keep []string, layered ...bool) *Sandbox {
	s := &Sandbox{Kind: None, unset: secretVariables(keep)}
	var err error
	if s.program, err = exec.LookPath("bwrap"); runtime.GOOS != "linux" {
		s.Missing = "bubblewrap runs only on Linux; use a Linux container or virtual machine"
		return s
	} else if err != nil {
		s.Missing = "bwrap is not installed; install the bubblewrap package"
		return s
	}
	s.Kind, s.caches, s.secrets = Bubblewrap, cacheFolders(), secretMounts(keep)
	for _, s.Layered = range layered {
		// A full disk soon stops the run, and is no reason to go on with less.
		if err = s.try(scratch); err == nil || strings.Contains(strings.ToLower(err.Error()), syscall.ENOSPC.Error()) {
			return s
		}
	}
	s.Kind = None
	s.Missing = fmt.Sprintf("bwrap does not work here (%s); allow unprivileged user namespaces", text.Clip(err.Error(), 200))
	return s
}

func (s *Sandbox) try(scratch string) error {
	if err := os.MkdirAll(scratch, 0o777); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(scratch, "probe-")
	if err != nil {
		return err
	}
	defer Sweep()
	defer func() { _ = RemoveAll(dir) }() // it is all but empty
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return err
	}
	c, err := s.Confine(Cell{Dir: "/", Layers: []string{filepath.Join(dir, "lower"), filepath.Join(dir, "upper")}})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if out, err := exec.CommandContext(ctx, c.Wrapper[0], append(c.Wrapper[1:], "/bin/sh", "-c", ":")...).CombinedOutput(); err != nil {
		return errors.New(cmp.Or(string(out), err.Error()))
	}
	return nil
}

// Withhold keeps more variables from every command.
func (s *Sandbox) Withhold(names []string) { s.unset = append(s.unset, names...) }

// Withheld names all that no command gets.
func (s *Sandbox) Withheld() []string { return s.unset }

func secretVariables(keep []string) []string {
	names := []string{"SSH_AUTH_SOCK", "DBUS_SESSION_BUS_ADDRESS"} // each stands for a login
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); screen.SecretVariable(name) {
			names = append(names, name)
		}
	}
	// Git counts its GIT_CONFIG_KEY_n, and fails if one is missing.
	if slices.Contains(names, "GIT_CONFIG_KEY_0") && !slices.Contains(keep, "GIT_CONFIG_KEY_0") {
		names = append(names, "GIT_CONFIG_COUNT")
	}
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(keep, name) })
}

// An Access is what a command may do at a path.
type Access int

// The kinds of access.
const (
	Hide Access = iota // it sees an empty file or folder
	Read
	Write
)

// A Mount shows what is at From in the place To. To hide, only From's kind matters.
type Mount struct {
	From, To string
	Access   Access
}

// A Cell is what one command may see and do, beyond reading the machine.
type Cell struct {
	Dir     string
	Mounts  []Mount  // of two at the same place, the later wins
	Layers  []string // folders that hold changes to the caches, lowest first; it writes to the last
	Forget  bool     // what it writes to the last need not be kept
	Offline bool
}

// A step is the arguments that set up one place.
type step struct {
	at   string
	args []string
}

// Confine returns what makes a command run in the cell. Without a sandbox that only withholds the secret variables.
func (s *Sandbox) Confine(cell Cell) (proc.Confinement, error) {
	c := proc.Confinement{Unset: s.unset}
	if s.Kind == None {
		return c, nil
	}
	steps, env, err := s.writable(cell)
	if err != nil {
		return c, err
	}
	empty := filepath.Join(filepath.Dir(cell.Layers[0]), "empty") // where no command can change it
	if _, err := os.Lstat(empty); err != nil {
		if err := os.WriteFile(empty, nil, 0o444); err != nil {
			return c, err
		}
	}
	for _, m := range slices.Concat(s.secrets, cell.Mounts) {
		steps = append(steps, step{m.To, m.args(empty)})
	}
	// Outer places go first, so that what is hidden stays so within a folder that is shown.
	slices.SortStableFunc(steps, func(a, b step) int { return strings.Count(a.at, "/") - strings.Count(b.at, "/") })

	c.Set, c.Writes = env, cell.Layers
	c.Wrapper = slices.Concat([]string{
		s.program, "--die-with-parent", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL",
		"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
	}, devices())
	for _, step := range steps {
		c.Wrapper = append(c.Wrapper, step.args...)
	}
	if cell.Offline {
		c.Wrapper = append(c.Wrapper, "--unshare-net")
	}
	c.Wrapper = append(c.Wrapper, "--chdir", cell.Dir, "--")
	return c, nil
}

func (m Mount) args(empty string) []string {
	info, err := os.Stat(m.From)
	switch {
	case err != nil:
		return nil // what has gone need be neither hidden nor shown
	case m.Access == Write:
		return []string{"--dev-bind", m.From, m.To} // it may be a device
	case m.Access == Read:
		return []string{"--ro-bind", m.From, m.To}
	case info.IsDir():
		return []string{"--tmpfs", m.To}
	}
	return []string{"--ro-bind", empty, m.To}
}
