package measure

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"autoresearch/internal/journal"
	"autoresearch/internal/testlog"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// Guard runs the guards and then the tests on a version. They may look at what its
// verify wrote, but whatever that did to the version's own files is undone first.
// The tests that passed at the baseline are in passed, which is nil for the baseline itself.
func (b *Bench) Guard(ctx context.Context, r Request, passed map[string]int) (guard journal.Guard, err error) {
	if b.ran != [2]string{journal.Verify, r.Files} { // its outputs are gone, as after a resume
		if _, err := b.measure(ctx, r, workspace.Sample); err != nil {
			return guard, err
		}
	}
	b.ran = [2]string{}
	for _, line := range b.Contract.Guards {
		if err := b.Copy.Mend(); err != nil {
			return guard, err
		}
		result, err := b.run(ctx, r, workspace.Sample, line, nil)
		if guard.Seconds += journal.Seconds(result.Duration); err != nil {
			return guard, err
		}
		if !result.OK() {
			guard.Failed = fmt.Sprintf("the guard `%s` %s", line, result)
			return guard, nil
		}
	}
	if b.Contract.Tests != "" {
		err = b.test(ctx, r, passed, &guard)
	}
	return guard, err
}

// test goes by each test and not by the exit code, since some may have failed all along.
func (b *Bench) test(ctx context.Context, r Request, passed map[string]int, guard *journal.Guard) error {
	result, results, err := b.readTests(ctx, r, b.Contract.Tests, io.Discard)
	if err != nil {
		return err
	}
	guard.Seconds += journal.Seconds(result.Duration)
	switch lost := results.Regressions(passed); {
	case result.TimedOut:
		guard.Failed = "the tests " + result.String()
	case len(lost) > 0:
		guard.Failed = "of the tests that passed at the baseline, " + text.Line(text.Head(text.List(lost, 5), 600))
	case passed != nil:
	case len(results.Baseline()) == 0:
		guard.Failed = "`tests` reported no passing test as `go test -json`, TAP or JUnit XML, on stdout or in an .xml file within the project"
	default:
		guard.Passed = results.Baseline()
	}
	switch {
	case result.TimedOut || len(results.Broken) == 0:
	case guard.Failed != "":
		guard.Failed += "; " + text.Clip(results.Broken[0], 200)
	case passed == nil:
		guard.Unrun = text.Clip(results.Broken[0], 200)
	}
	return nil
}

// reports finds the files that may be JUnit reports, with when each was written.
func (b *Bench) reports() map[string]time.Time {
	found := map[string]time.Time{}
	_ = filepath.WalkDir(b.Copy.Dir, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case d.Name() == ".git" || d.Name() == "node_modules":
			return fs.SkipDir
		case d.Type().IsRegular() && filepath.Ext(path) == ".xml":
			if info, err := d.Info(); err == nil {
				found[path] = info.ModTime()
			}
		}
		return nil
	})
	return found
}

func readReport(results *testlog.Results, path string) {
	if f, err := os.Open(path); err == nil { // else its tests count as gone
		defer f.Close()
		results.Read(f)
	}
}
