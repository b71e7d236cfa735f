package workspace

import (
	"os"
	"path/filepath"
	"time"
)

// tick reads the file system's clock, which may be another machine's, by writing a file of that name.
func (c *Copy) tick(name string) (nanoseconds int64, err error) {
	file := filepath.Join(c.state, name)
	if err := os.WriteFile(file, []byte("tick"), 0o666); err != nil {
		return 0, err
	}
	now, err := stampOf(file)
	return now.Modified, err
}

// outliveCache makes the files written next newer than any build output, or make would skip them.
func (c *Copy) outliveCache() error {
	if len(c.recipe.Cache) == 0 {
		return nil
	}
	return c.awaitTicks()
}

// awaitTicks waits until the file system's clock has moved twice: a few milliseconds on most.
func (c *Copy) awaitTicks() error {
	seen := map[int64]bool{}
	for began := time.Now(); len(seen) < 3 && time.Since(began) < 5*time.Second; time.Sleep(time.Millisecond) {
		now, err := c.tick("clock")
		if err != nil {
			return err
		}
		seen[now] = true
	}
	return nil
}

// cacheIsAhead reports whether the clock has been set back since it was last asked. The build
// outputs would then be newer than any change, and make would have an older version measured.
func (c *Copy) cacheIsAhead() bool {
	const name, coarsest = "last-use", 2 * time.Second
	if len(c.recipe.Cache) == 0 {
		return false
	}
	var passed time.Duration // at least
	if !c.ticked.IsZero() {
		passed = time.Since(c.ticked)
	}
	before, never := stampOf(filepath.Join(c.state, name))
	now, err := c.tick(name)
	c.ticked = time.Now()
	return never == nil && err == nil && time.Duration(now-before.Modified) < passed-coarsest
}
