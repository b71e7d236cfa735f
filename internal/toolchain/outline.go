package toolchain

import "autoresearch/internal/text"

// An Outline has a project's commands as a person would type them, for showing to one.
type Outline struct {
	Tests        []string // commands that fail if a test does
	TestFiles    []string // globs
	Benchmarks   []string // commands of the project's own, whose output can be anything
	GoBenchmarks bool
	Install      string // of a package.json's dependencies
	Bundle       string // its build
}

// Sketch outlines the project in dir, whose unignored paths are files.
func Sketch(dir string, files []string) Outline {
	p := project{dir, files}
	o := Outline{GoBenchmarks: p.says(`^func Benchmark`, "**/*_test.go") && p.goPackages() != ""}
	for _, s := range p.stacks() {
		o.Tests, o.TestFiles = union(o.Tests, []string{s.typed}), union(o.TestFiles, s.tests)
	}
	if m, ok := p.manifest(); ok {
		o.Install = m.install()
		if name := m.tasks().named(Perf); name != "" {
			o.Benchmarks = append(o.Benchmarks, m.manager+" run "+text.Quote(name))
		}
		if name := m.tasks().named(Build); name != "" {
			o.Bundle = m.manager + " run " + text.Quote(name)
		}
	}
	if p.has("Cargo.toml") && p.hasAny("benches/**") {
		o.Benchmarks = append(o.Benchmarks, "cargo bench")
	}
	if targets, ok := p.makeTargets(); ok {
		if name := targets.named(Perf); name != "" {
			o.Benchmarks = append(o.Benchmarks, "make "+text.Quote(name))
		}
		if name := targets.named(Test); name != "" {
			o.Tests = append(o.Tests, "make "+text.Quote(name))
		}
	}
	return o
}
