package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/text"
)

func (p project) golang() (stack, bool) {
	all := p.goPackages()
	if all == "" {
		return stack{}, false
	}
	s := stack{language: golang, extensions: []string{"go"}, tests: []string{"**/*_test.go", "**/testdata/**"}}
	s.Scope = []string{"**/*.go"}
	s.Settings = []string{"**/.golangci.{yml,yaml,toml,json}", "**/staticcheck.conf", "**/go.{mod,work}"}
	s.compiles, s.passes = "go build -gcflags=-e -o /dev/null "+all, "go test -count=1 "+all
	s.typed = "go test " + all
	withTests := "go test -gcflags=-e -vet=off -exec=true " + all // compiles them, which build does not, and runs none
	s.add(Build, s.compiles)
	s.add(Types, withTests)
	s.add(Test, "go test -json -count=1 "+all)

	s.checkers = []checker{{kind: Lint, name: "vet", line: "go vet " + all, finding: located, broken: `^vet: `, worst: 1}}
	if p.hasAny(".golangci.{yml,yaml,toml,json}") && installed("golangci-lint") {
		s.checkers = append(s.checkers, checker{
			kind: Lint, name: "golangci", finding: located, broken: `\(typecheck\)$`, worst: 1,
			line: "golangci-lint run --fix=false --allow-parallel-runners --max-issues-per-linter=0 --max-same-issues=0 " + all,
		})
	}
	if p.has("staticcheck.conf") && installed("staticcheck") {
		s.checkers = append(s.checkers, checker{kind: Lint, name: "staticcheck", line: "staticcheck " + all, finding: located, broken: `\(compile\)$`, worst: 1})
	}
	for _, c := range s.checkers {
		s.add(Lint, c.line)
	}
	s.coverage, s.size, s.sizeOf = goCoverage(all), goSize(p.goPrograms()), "binary"
	return s, true
}

var workspaceModule = regexp.MustCompile(`(?m)^\s*(?:use\s+)?"?(\.[^\s"]*)`)

// goPackages is the pattern for all the packages; ./... alone would stop at a workspace's other modules.
func (p project) goPackages() string {
	var patterns []string
	if p.has("go.mod") {
		patterns = []string{"./..."}
	}
	if p.has("go.work") {
		for _, m := range workspaceModule.FindAllStringSubmatch(p.read("go.work"), -1) {
			if dir := path.Clean(m[1]); dir != "." && p.has(dir+"/go.mod") {
				patterns = append(patterns, "./"+dir+"/...")
			}
		}
	}
	return text.Quote(patterns...)
}

// goFiles are those of the glob that the pattern for all packages reaches.
func (p project) goFiles(glob string) []string {
	all, modules := p.goPackages(), p.matching("*/**/go.mod")
	return slices.DeleteFunc(p.matching(glob), func(name string) bool {
		return passedOverByGo.MatchString(name) || slices.ContainsFunc(modules, func(module string) bool {
			dir := path.Dir(module) + "/"
			return strings.HasPrefix(name, dir) && !strings.Contains(all, "./"+dir+"...")
		})
	})
}

var (
	passedOverByGo = regexp.MustCompile(`(^|/)(vendor/|testdata/|[._])`)
	mainPackage    = regexp.MustCompile(`(?ms)^package main\b.*^func main\(`)
	neverBuilt     = regexp.MustCompile(`(?m)^//go:build (ignore|tools|generate|mage)\b`)
	notShipped     = regexp.MustCompile(`(^|/)(examples?|tools|scripts|hack|internal|bench|benchmarks?|tests?)(/|$)`)
)

// goPrograms are the main packages, without examples and tools if there are others.
func (p project) goPrograms() []string {
	var programs []string
	for _, name := range p.goFiles("**/*.go") {
		if source := p.read(name); !strings.HasSuffix(name, "_test.go") && mainPackage.MatchString(source) && !neverBuilt.MatchString(source) {
			programs = union(programs, []string{goPackageOf(name)})
		}
	}
	if shipped := slices.DeleteFunc(slices.Clone(programs), notShipped.MatchString); len(shipped) > 0 {
		return shipped
	}
	return programs
}

func goPackageOf(file string) string { return strings.TrimSuffix("./"+path.Dir(file), "/.") }
