package sandbox

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestSweepSparesWhatAContainerMayBeUsing(t *testing.T) {
	for _, c := range []struct {
		namespace string
		age       time.Duration
		stays     bool
	}{{namespace(), 0, false}, {"other-", 0, true}, {"other-", 40 * 24 * time.Hour, false}} {
		dir, made := filepath.Join(annex(), c.namespace+rand.Text()), time.Now().Add(-c.age)
		t.Cleanup(func() { _ = RemoveAll(dir) })
		if err := errors.Join(openAnnex(), os.Mkdir(dir, 0o700), os.Symlink(filepath.Join(t.TempDir(), "unseen"), filepath.Join(dir, "owner"))); err != nil {
			t.Fatal(err)
		}
		_ = os.Chtimes(dir, made, made) // another process may have swept it
		Sweep()
		if _, err := os.Lstat(dir); (err == nil) != c.stays {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
