// Package rig is what the tests under bench share: the built program, and what a run of it cost.
package rig

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"testing"
)

// Given is the variable that names a program which is already built.
const Given = "AUTORESEARCH_BIN"

var program string

// Main is the TestMain of a package that calls Program.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "autoresearch-bench-")
	if err = cmp.Or(err, os.Chmod(dir, 0o755)); err != nil { // for another user too
		panic(err)
	}
	defer os.RemoveAll(dir)
	program = filepath.Join(dir, "autoresearch")
	m.Run()
}

var build = sync.OnceValues(func() ([]byte, error) {
	if given := os.Getenv(Given); given != "" { // a copy, since another user may not reach it where it is
		return exec.Command("cp", given, program).CombinedOutput()
	}
	return exec.Command("go", "build", "-ldflags=-s -w", "-o", program, "autoresearch/cmd/autoresearch").CombinedOutput()
})

// Program returns the path of the program, which is built when a test first needs it.
func Program(t testing.TB) string {
	t.Helper()
	if out, err := build(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return program
}

// Check ends the test at an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// PeakMB is the most memory that the largest of a command's processes held.
func PeakMB(ended *exec.Cmd) float64 {
	rss := float64(ended.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "linux" { // which counts in KiB
		rss *= 1024
	}
	return rss / 1e6
}
