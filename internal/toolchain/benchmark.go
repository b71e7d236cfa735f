package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/text"
)

type benchmark struct{ name, pkg string }

var (
	benchmarkFunc = regexp.MustCompile(`(?m)^func (Benchmark(?:[^a-z(]\w*)?)\(\w+ \*testing\.B\)`)
	nameParts     = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`)
	afterAcronym  = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
	ending        = regexp.MustCompile(`(ations?|ings?|ers?|ors?|ions?|e[sd]?|s)$`)
	// These say what to improve, and not where.
	filler = words(`the|a|an|to|of|in|on|for|and|it|is|up|by|go|make|run|test|bench\w*|fast\w*|slow\w*|quick\w*|speed|time|alloc\w*|memory|less|fewer|reduce|small|large|big|new`)
)

// benchmark completes a draft with the Go benchmarks that the goal means.
func (p project) benchmark(d Draft, want aim, goal string, s stack) (Draft, bool) {
	if s.language != golang {
		return d, false
	}
	var names, packages []string
	for _, b := range meant(p.benchmarks(), goal) {
		names, packages = append(names, b.name), append(packages, b.pkg)
	}
	names, packages = union(names), union(packages)
	d.Title = map[aim]string{speed: "Time", allocations: "Allocations", memory: "Memory"}[want] + " of " + strings.Join(names, ", ")
	d.Metric = map[aim]string{speed: "ns/op", allocations: "allocs/op", memory: "B/op"}[want]
	d.Verify = "go test -run '^$' -bench " + text.Quote("^("+strings.Join(names, "|")+")$") + " -benchmem -count=1 " + text.Quote(packages...)
	return d, len(names) > 0
}

func (p project) benchmarks() []benchmark {
	var all []benchmark
	for _, name := range p.goFiles("**/*_test.go") {
		for _, m := range benchmarkFunc.FindAllStringSubmatch(p.read(name), -1) {
			all = append(all, benchmark{m[1], goPackageOf(name)})
		}
	}
	return all
}

// meant gives the benchmarks that the goal names, or else those whose subject and package it fits best.
func meant(all []benchmark, goal string) []benchmark {
	if named := regexp.MustCompile(`\bBenchmark[A-Z_]\w*`).FindAllString(goal, -1); named != nil {
		return slices.DeleteFunc(all, func(b benchmark) bool { return !slices.Contains(named, b.name) })
	}
	if len(all) == 1 {
		return all
	}
	said := stems(condition.ReplaceAllString(goal, ""))
	var best []benchmark
	most := 1
	for _, b := range all {
		fit := 0
		for _, stem := range union(stems(strings.TrimPrefix(b.name, "Benchmark")), stems(path.Base(b.pkg))) {
			if slices.Contains(said, stem) {
				fit++
			}
		}
		if fit > most {
			best, most = nil, fit
		}
		if fit == most {
			best = append(best, b)
		}
	}
	return best
}

// stems splits text and identifiers into words without their endings, so that "parser" and "parsing" meet Parse.
func stems(s string) []string {
	var found []string
	for _, part := range nameParts.FindAllString(afterAcronym.ReplaceAllString(s, "$1 $2"), -1) {
		if filler.MatchString(part) {
			continue
		}
		stem := strings.ToLower(part)
		for range 2 { // "rendering" and "render" must end alike
			if short := ending.ReplaceAllString(stem, ""); len(short) >= 3 {
				stem = short
			}
		}
		if n := len(stem); n > 3 && stem[n-1] == stem[n-2] { // scanner
			stem = stem[:n-1]
		}
		found = append(found, stem)
	}
	return found
}
