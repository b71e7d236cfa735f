package workspace

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"autoresearch/internal/journal"
)

// shelter keeps a version's Files from the user's `git gc`. The store does not take an object that their
// repository has already, but no ref may lead to it there, as to a file that was kept out of the commit.
func (p *Project) shelter(v journal.Version) error {
	tree, err := p.repo.TreeOf(v.Commit)
	if err != nil || tree == v.Files || p.Private {
		return err
	}
	own, err := p.store.Pipe(nil, "rev-list", "--objects", "--no-object-names", v.Files, "^"+tree)
	if err != nil {
		return err
	}
	answers, err := p.repo.With("GIT_NO_LAZY_FETCH=1").Pipe(own, "cat-file", "--batch-check=%(objectname)")
	var borrowed []byte
	for line := range bytes.Lines(answers) {
		if !bytes.HasSuffix(line, []byte(" missing\n")) {
			borrowed = append(borrowed, line...)
		}
	}
	if err != nil || borrowed == nil {
		return err
	}
	_, err = p.store.Pipe(borrowed, "pack-objects", "--quiet", "--window=0", filepath.Join(p.storeDir(), "pack", "pack"))
	return err
}

// Tidy puts one ref in place of those of a run's old iterations, and packs the run's loose objects. Every commit stays reachable.
func (p *Project) Tidy(run string, old func(iteration int) bool) error {
	pins, err := p.repo.Run("for-each-ref", "--format=%(objectname) %(refname)", Ref(run, ""))
	if err != nil {
		return err
	}
	earlier := Ref(run, "earlier")
	var parents, deletions, tips []string
	for pin := range strings.SplitSeq(pins, "\n") {
		commit, ref, _ := strings.Cut(pin, " ")
		number, _, _ := strings.Cut(strings.TrimPrefix(ref, Ref(run, "")), ".")
		if n, err := strconv.Atoi(number); err == nil && old(n) {
			parents, deletions = append(parents, commit), append(deletions, fmt.Sprintln("delete", ref, commit))
		} else if ref == earlier {
			parents = append(parents, commit)
		} else {
			tips = append(tips, commit)
		}
	}
	if deletions == nil {
		return nil
	}
	nothing, err := p.repo.Write("tree", nil)
	if err != nil {
		return err
	}
	// A commit has a line for each parent.
	all, err := p.commit(nothing, strings.Join(parents, "\nparent "), "The earlier attempts of the run "+run)
	if err != nil {
		return err
	}
	if err := p.repo.SetRef(earlier, all); err != nil {
		return err
	}
	if _, err := p.repo.Pipe([]byte(strings.Join(deletions, "")), "update-ref", "--stdin"); err != nil {
		return err
	}
	return p.pack(append(tips, all, "^"+Ref(run, "base")))
}

func (p *Project) pack(revisions []string) error {
	_, err := p.repo.Pipe([]byte(strings.Join(revisions, "\n")+"\n"), "pack-objects", "--quiet", "--revs", "--incremental", "--local", "--non-empty",
		"--delta-base-offset", "--threads=1", filepath.Join(p.common, "objects", "pack", "pack"))
	if err == nil {
		_, err = p.repo.Run("prune-packed", "--quiet")
	}
	return err
}

// diskFull knows git's own words for that, which it has for a pack or an index.
func diskFull(err error) error {
	if err != nil && strings.Contains(err.Error(), "Out of diskspace") {
		return fmt.Errorf("%w: %w", err, syscall.ENOSPC)
	}
	return err
}
