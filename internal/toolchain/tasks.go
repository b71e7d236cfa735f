package toolchain

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// conventions are the usual names of npm scripts and make targets, the likeliest first, with - for any separator.
var conventions = map[Kind][]string{
	Build:     {"build", "compile", "all"},
	Types:     {"typecheck", "type-check", "check-types", "types", "test-types", "tsc", "mypy"},
	Test:      {"test", "tests", "check", "test-unit", "unit"},
	Lint:      {"lint", "vet"},
	API:       {"test-api", "api-test", "test-contract", "test-contracts", "contract-test", "api-check", "check-api", "api-diff", "apidiff"},
	Migration: {"test-migrations", "test-migration", "migration-test", "migrate-test", "test-migrate", "migrate-check", "check-migrations", "db-migrate-test", "migrate", "db-migrate"},
	E2E:       {"test-e2e", "e2e", "e2e-test", "e2e-tests", "test-integration", "integration-test", "integration"},
	Perf:      {"bench", "benchmark", "benchmarks", "perf", "test-perf", "test-performance"},
	Size:      {"size", "test-size", "check-size", "size-check", "size-limit", "bundlesize", "bundle-size"},
	Visual:    {"test-visual", "visual", "visual-test", "test-screenshots", "vrt"},
}

var (
	separators = strings.NewReplacer(":", "-", "_", "-", ".", "-", "/", "-")
	// A check may not send anything away. --release and target/release are only a build's profile.
	ships = regexp.MustCompile(`(?i)(^|[\s;&|(:@_"'/]|\w-)(deploy|publish|upload)\b|\b(git|docker|podman|helm)\s+push\b|--(push|publish|deploy)\b|` +
		`\b(semantic-release|release-it|goreleaser|gh-pages|gh\s+release|codecov|coveralls|chromatic|percy|vercel|netlify|scp|(kubectl|terraform)\s+apply)\b`)
	// Nor may it wait for a person, or rewrite what it checks.
	unfit = regexp.MustCompile(`--(watch|watchAll|fix|write|ui|update-snapshots|updateSnapshot)(\s|$|=true)|\b(nodemon|cypress open)\b|\btsc\b.*\s-w\b`)
	word  = regexp.MustCompile(`[\w:./-]+`)
)

// tasks are a project's scripts or targets: what each runs, by name.
type tasks struct {
	bodies map[string]string
	calls  func(name string) []string // the words that may name another task which this one runs
}

// all is the text of a task and of those that it leads to.
func (t tasks) all(name string) string {
	var text strings.Builder
	names, seen := []string{name}, map[string]bool{name: true}
	for i := 0; i < len(names); i++ {
		text.WriteString(names[i] + "\n" + t.bodies[names[i]] + "\n")
		for _, next := range t.calls(names[i]) {
			if _, ok := t.bodies[next]; ok && !seen[next] {
				names, seen[next] = append(names, next), true
			}
		}
	}
	return text.String()
}

// named gives the task of a kind that is safe to run unattended, or "".
func (t tasks) named(kind Kind) string {
	for _, usual := range conventions[kind] {
		for _, name := range slices.Sorted(maps.Keys(t.bodies)) {
			if separators.Replace(name) != usual {
				continue
			}
			if all := t.all(name); !ships.MatchString(all) && !unfit.MatchString(all) {
				return name
			}
		}
	}
	return ""
}
