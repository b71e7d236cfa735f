//go:build linux

package hard

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"autoresearch/bench/rig"
)

var fills = flag.Int("fills", 0, "how often TestFullDisk fills each disk")

// TestFullDisk puts one folder on a small disk, fills that at a random moment, and resumes once there is room again.
func TestFullDisk(t *testing.T) {
	if *fills == 0 {
		t.Skip("takes some minutes; pass -fills 12")
	}
	if !inOwnMounts(t) {
		return
	}
	rig.Check(t, syscall.Mount("none", "/var/tmp", "tmpfs", 0, "")) // we only seem to be root, and so leave root's layers alone
	for i, folder := range []string{"project/.autoresearch", "project/.git/objects", "home/.cache", "tmp", "/var/tmp"} {
		t.Run(strings.ReplaceAll(folder, "/", "-"), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(*seed, uint64(i)))
			for round := range *fills {
				t.Run(fmt.Sprint(round), func(t *testing.T) {
					r := trials[round%len(trials)].begin(t, "auto")
					filler := r.smallDisk(folder)
					run := r.start(r.args()...)
					r.awaitMoment(run, rng)
					fill(t, filler, rng.IntN(3)*rng.IntN(8)*4096)
					<-run.ended
					rig.Check(t, os.Remove(filler))
					if run.err != nil && (run.cmd.ProcessState.ExitCode() != 1 || !strings.Contains(run.stderr.String(), "the disk is full")) {
						t.Errorf("%v: %s", run.err, &run.stderr)
					}
					t.Logf("%s: %v", r.name, run.err)
					if r.settle(); !r.over() {
						r.output(r.program, r.args()...)
					}
					r.verify(1)
				})
			}
		})
	}
}

// inOwnMounts runs the test again in a namespace where it may mount. It reports whether this is that process.
func inOwnMounts(t *testing.T) bool {
	if os.Getenv("OWN_MOUNTS") != "" {
		return true
	}
	cmd := exec.CommandContext(t.Context(), "unshare", "-Urm", os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$", fmt.Sprint("-fills=", *fills), fmt.Sprint("-seed=", *seed))
	cmd.Env = append(os.Environ(), "OWN_MOUNTS=1", rig.Given+"="+rig.Program(t))
	out, err := cmd.CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Error(err)
	}
	return false
}

// smallDisk moves a folder to a disk of its own, and returns the name of a file beside it there.
func (p *project) smallDisk(folder string) (beside string) {
	disk := p.TempDir()
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(p.dir, "..", folder)
	}
	rig.Check(p, syscall.Mount("none", disk, "tmpfs", 0, "size=8m"))
	p.Cleanup(func() { _ = syscall.Unmount(disk, syscall.MNT_DETACH) })
	rig.Check(p, os.MkdirAll(folder, 0o777))
	p.output("cp", "-R", folder, filepath.Join(disk, "folder"))
	rig.Check(p, syscall.Mount(filepath.Join(disk, "folder"), folder, "", syscall.MS_BIND, ""))
	p.Cleanup(func() { _ = syscall.Unmount(folder, syscall.MNT_DETACH) })
	return filepath.Join(disk, "filler")
}

// fill takes all of a disk but so many bytes.
func fill(t *testing.T, file string, but int) {
	f, err := os.Create(file)
	rig.Check(t, err)
	defer f.Close()
	size, _ := f.Write(make([]byte, 8<<20)) // which fails
	rig.Check(t, f.Truncate(int64(size-but)))
}
