package migrate_test

import (
	"testing"

	"autoresearch/internal/migrate"
)

func FuzzInline(f *testing.F) {
	f.Add("Goal: faster Scope: src/*.{go,c}, lib Metric: ms (lower is better) Verify: `sh run.sh` Guard: \"make test\" Iterations: 5")
	f.Add("/autoresearch\n**Goal:** é\n- Verify: a \\\n  b\n")
	f.Fuzz(func(t *testing.T, line string) {
		given, _ := migrate.ParseInline(line)
		for _, glob := range append(migrate.SplitGlobs(line), given.Scope...) {
			if glob == "" {
				t.Error("an empty glob")
			}
		}
	})
}
