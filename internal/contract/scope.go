package contract

import (
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/screen"
)

// InScope reports whether an agent may change a path.
func (c *Contract) InScope(name string) bool {
	return c.Scope.Match(name) && !c.Protected(name) && (len(c.Suite.Skills) == 0 || c.SkillOf(name) != nil)
}

// Protected reports whether a path may never change, in scope or not.
func (c *Contract) Protected(name string) bool {
	return name == File || name == c.ProgramFile() || name == c.Origin() || slices.Contains(c.History, name) || c.Protect.Match(name) || c.Hidden(name) ||
		c.Play != nil && (Globs(c.Play.Protect).Match(name) || slices.Contains(c.Play.Sealed, name)) ||
		c.ProtectsTests() && IsTest(name) && !c.singlesOut(name, IsTest) ||
		isPrompt(name) && !c.singlesOut(name, isPrompt)
}

// Prompts is the folder in which a project overrides what agents are told.
const Prompts = "autoresearch-prompts"

func isPrompt(name string) bool { return within(name, Prompts) }

// ProtectsTests reports whether tests and benchmarks are protected by convention, for want of a protect key.
func (c *Contract) ProtectsTests() bool { return !c.has("protect") && len(c.Suite.Skills) == 0 }

// Docs is what `learn` is to do, nil for any other run.
func (c *Contract) Docs() *journal.Docs {
	if c.Play == nil {
		return nil
	}
	return c.Play.Docs
}

// Hidden reports whether a path is kept out of the agent's sight.
func (c *Contract) Hidden(name string) bool {
	return c.besideSkills(name) || name != File && (c.Hide.Match(name) || c.Holdout.Files.Match(name) || c.Final.Files.Match(name)) ||
		screen.SecretFile(name) && !c.singlesOut(name, screen.SecretFile)
}

var testName = regexp.MustCompile(
	`(^|/)(tests?|__tests__|__snapshots__|spec|testdata|bench|benches|benchmarks?)/` + // in such a folder
		`|(^|/)((test|bench|benchmark)(_[^/]*)?|tests|conftest)\.\w+$` + // test_parser.py, bench.js
		`|[._-](tests?|unittest|spec|bench|benchmark)\.\w+$` + // parser_test.go, parser.spec.ts
		`|((Tests?|Spec|Benchmarks?|[a-z]IT)|(^|/)Test[A-Z]\w*)\.(java|kt|scala|cs|swift|php|hs|cpp|cc)$|\.t$`)

// TestGlobs is much the same, for a contract that has a protect key and must name them.
var TestGlobs = []string{
	"**/{test,tests,__tests__,__snapshots__,spec,testdata,bench,benches,benchmark,benchmarks}/**",
	"**/*[._-]{test,tests,spec,bench,benchmark}.*", "**/{test_*,conftest.py}", "**/*{Test,Tests,Spec}.{java,kt,scala,cs,swift,php}",
}

// IsTest reports whether a file is a test or a benchmark, going by its name.
func IsTest(name string) bool { return testName.MatchString(name) }

var wildcard = strings.NewReplacer("**", "x", "*", "x", "?", "x")

// singlesOut reports whether the scope covers name by a glob that is itself of
// the kind, as tests/** and **/*_test.go are tests while src/** is not.
func (c *Contract) singlesOut(name string, kind func(string) bool) bool {
	return slices.ContainsFunc(c.Scope, func(glob string) bool {
		return slices.ContainsFunc(alternatives(glob), func(glob string) bool {
			example := wildcard.Replace(glob)
			return (kind(example) || kind(example+"/x") || kind(example+".x")) && Globs{glob}.Match(name)
		})
	})
}
