package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
)

func (f fixture) edit(t *testing.T, content string) journal.Version {
	v, err := f.project.With(f.base, []File{{Path: "a", Mode: "100644", Data: []byte(content)}}, "change")
	check(t, err)
	return v
}

func TestTidyKeepsEveryAttempt(t *testing.T) {
	f := newFixture(t, "echo a > a", Recipe{})
	check(t, f.project.Reserve("run", f.base.Commit))
	var attempts []journal.Version
	for n := 1; n <= 6; n++ {
		attempts = append(attempts, f.edit(t, fmt.Sprint(n)))
		if check(t, f.project.Pin("run", fmt.Sprint(n, ".1"), attempts[n-1].Commit)); n%3 == 0 {
			check(t, f.project.Tidy("run", func(iteration int) bool { return iteration < n }))
		}
	}
	if refs := sh(t, f.project.Dir, "git for-each-ref --format='%(refname:lstrip=3)'"); refs != "6.1\nbase\nearlier\n" {
		t.Errorf("the refs are\n%s", refs)
	}
	if counts := sh(t, f.project.Dir, "git count-objects"); !strings.HasPrefix(counts, "3 objects") { // the snapshot's
		t.Errorf("loose: %s", counts)
	}
	sh(t, f.project.Dir, "git gc -q --prune=now; git fsck --strict")
	for i, v := range attempts {
		if got := sh(t, f.project.Dir, "git show "+v.Commit+":a"); got != fmt.Sprint(i+1) {
			t.Errorf("attempt %d has %q", i+1, got)
		}
	}
}

func TestACopyForgetsOldVersions(t *testing.T) {
	f := newFixture(t, "echo a > a; mkdir b; echo c > b/c", Recipe{})
	f.load(t, f.edit(t, "first"))
	first := strings.TrimSpace(sh(t, f.copy.Dir, "git rev-parse HEAD:a"))
	f.copy.repo.exports = mostExports
	f.load(t, f.edit(t, "later"))
	if got := sh(t, f.copy.Dir, "git fsck; git show HEAD:a HEAD:b/c; git cat-file -e "+first+" || echo gone"); !strings.HasSuffix(got, "laterc\ngone\n") {
		t.Errorf("got %q", got)
	}
}

func TestACacheFromTheFutureIsDropped(t *testing.T) {
	f := newFixture(t, "echo a > a", Recipe{Cache: contract.Globs{"built"}})
	for jump, want := range []string{"a\nbuilt\n", "a\n"} {
		sh(t, f.copy.Dir, "touch built")
		before := time.Now().Add(time.Duration(jump) * time.Hour)
		check(t, os.Chtimes(filepath.Join(f.copy.state, "last-use"), before, before))
		f.load(t, f.edit(t, fmt.Sprint(jump)))
		if got := sh(t, f.copy.Dir, "git diff --exit-code; ls"); got != want {
			t.Errorf("with the clock set back by %d hours the copy has %q", jump, got)
		}
	}
}

func TestANameThatIsBeingTakenIsTaken(t *testing.T) {
	f := newFixture(t, "echo a > a; mkdir -p .git/refs/autoresearch/run; touch .git/refs/autoresearch/run/base.lock", Recipe{})
	if err := f.project.Reserve("run", f.base.Commit); !errors.Is(err, ErrTaken) {
		t.Errorf("got %v", err)
	}
}
