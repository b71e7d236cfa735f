package sandbox

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Linux will not stack a layer on a folder that the layer lies in, and copies
// usually lie in the home folder. A layer that others go on top of is therefore
// kept in an annex, and a symbolic link stands in its place.
func annex() string { return fmt.Sprintf("/var/tmp/autoresearch-%d", os.Getuid()) }

// stackable returns the folder that really holds the layer.
func (s *Sandbox) stackable(layer string) (string, error) {
	if dir, err := os.Readlink(layer); err == nil && filepath.Dir(dir) == annex() {
		return dir, nil
	}
	if !slices.ContainsFunc(s.caches, func(cache string) bool { return Within(layer, cache) }) {
		return layer, nil
	}
	if err := openAnnex(); err != nil {
		return "", err
	}
	dir := filepath.Join(annex(), namespace()+rand.Text())
	// In this order Sweep never takes a layer that is being made for one that was left.
	return dir, errors.Join(
		os.MkdirAll(filepath.Dir(layer), 0o777), RemoveAll(layer), os.Symlink(dir, layer),
		os.Mkdir(dir, 0o700), os.Symlink(layer, filepath.Join(dir, "owner")))
}

func openAnnex() error {
	if err := os.Mkdir(annex(), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	info, err := os.Lstat(annex())
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || int(stat.Uid) != os.Getuid() || info.Mode() != fs.ModeDir|0o700 {
		return fmt.Errorf("%s is not a private folder of yours", annex())
	}
	return nil
}

// namespace begins the name of a layer. A container may share the annex, and have copies that we cannot see.
func namespace() string {
	name, _ := os.Readlink("/proc/self/ns/mnt") // without it, all count as one
	return strings.Trim(name, "mnt:[]") + "-"
}

func isOld(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && time.Since(info.ModTime()) > 30*24*time.Hour
}

// Sweep removes the layers in the annex whose copies have gone. Those from another namespace get a month.
func Sweep() {
	entries, _ := os.ReadDir(annex())
	if len(entries) == 0 || openAnnex() != nil {
		return
	}
	for _, e := range entries {
		dir := filepath.Join(annex(), e.Name())
		if owner, err := os.Readlink(filepath.Join(dir, "owner")); err == nil {
			if target, _ := os.Readlink(owner); target != dir && (strings.HasPrefix(e.Name(), namespace()) || isOld(dir)) {
				_ = RemoveAll(dir) // the next sweep tries again
			}
		}
	}
}
