package toolchain

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/text"
)

// silencers are extended regular expressions for the comments that hide findings.
var silencers = map[Kind]map[language]string{
	Lint: {
		golang:     `//[ ]*(nolint|lint:(file-)?ignore|#nosec|revive:disable)`,
		javascript: `(//|/\*)[ ]*eslint(-disable| )`,
		python:     `#.*(noqa|NOQA|ruff: *(disable|ignore))`,
		rust:       `(#!?\[|cfg_attr.*)[ ]*(allow|expect)[ ]*\(`,
	},
	Types: {
		javascript: `@ts-(ignore|expect-error|nocheck)`,
		python:     `#[ ]*(type:[ ]*ignore|mypy:)|no_type_check`,
	},
}

// exemptions also hide findings, but have honest uses. They are not counted, and may only not grow.
var exemptions = map[Kind]map[language]string{
	Lint:  {golang: `^//go:build |^// Code generated `, rust: `cfg.*clippy`},
	Types: {javascript: `(as|:|<)[ ]*any([^A-Za-z0-9_]|$)`, python: `(:|->|\[|cast\()[ ]*(typing\.)?Any([^A-Za-z0-9_]|$)`},
}

var (
	namedChecker = words(checkerNames)
	otherChecker = words(`pylint|pyright|biome|oxlint|stylelint|shellcheck|markdownlint|yamllint|hadolint|flow`)
	// What setup or a build may put in a copy.
	notOurs = []string{".*", "node_modules", "vendor", "venv", "target", "dist", "testdata"}
)

// count is a script that counts the findings of a stack's checkers, or "" if it has none that the goal could mean.
func (p project) count(s stack, kind Kind, goal string) string {
	named := namedChecker.FindAllString(strings.ToLower(goal), -1)
	checkers := slices.DeleteFunc(slices.Clone(s.checkers), func(c checker) bool {
		return c.kind != kind || len(named) > 0 && !slices.Contains(named, c.name)
	})
	if len(checkers) == 0 || otherChecker.MatchString(goal) {
		return ""
	}
	if len(named) == 0 && len(checkers) > 1 && checkers[1].name == "golangci" { // which runs vet as well
		checkers = checkers[1:]
	}
	var script strings.Builder
	script.WriteString(p.countSilencers(s, kind))
	if s.compiles != "" {
		fmt.Fprintf(&script, "%s >\"$tmp/out\" 2>&1 || { cat \"$tmp/out\" >&2; fail \"the build failed\"; }\n", s.compiles)
	}
	for _, c := range checkers {
		fmt.Fprintf(&script, "\n{ %s; } >\"$tmp/out\" 2>&1\nstatus=$?\ncat \"$tmp/out\" >&2\n", c.line)
		fmt.Fprintf(&script, "found=$(grep -cE %s \"$tmp/out\")\n", text.Quote(c.finding))
		fmt.Fprintf(&script, "[ $status -eq 0 ] || { [ $status -le %d ] && [ \"$found\" -gt 0 ]; } || fail \"%s did not finish\"\n", c.worst, c.name)
		if c.broken != "" {
			fmt.Fprintf(&script, "! grep -qE %s \"$tmp/out\" || fail \"%s could not check everything\"\n", text.Quote(c.broken), c.name)
		}
		script.WriteString("count=$((count + found))\n")
	}
	fmt.Fprintf(&script, "\necho \"METRIC %s=$count\"\n", map[Kind]string{Lint: "findings", Types: "errors"}[kind])
	return script.String()
}

// countSilencers starts the count. One comment can hide many findings, so more of them than there are now is a failure.
func (p project) countSilencers(s stack, kind Kind) string {
	silencer := silencers[kind][s.language]
	either := strings.Join(union([]string{silencer, exemptions[kind][s.language]}), "|")
	re, now := regexp.MustCompile(either), 0
	for _, name := range p.matching(s.sources()) {
		if slices.ContainsFunc(strings.Split(name, "/"), isNotOurs) {
			continue
		}
		for line := range strings.SplitSeq(p.read(name), "\n") {
			if re.MatchString(line) {
				now++
			}
		}
	}
	return fmt.Sprintf(`find . ! -name . \( -name '%s' \) -prune -o -type f \( -name '*.%s' \) -exec awk '{ sub(/\r$/, ""); print }' {} + >"$tmp/source"
# A finding that is silenced still counts; and since one comment can silence many, there may be no more of them.
count=$(grep -acE %s "$tmp/source")
[ "$(grep -acE %s "$tmp/source")" -le %d ] || fail "more of the code is exempt from the checker than before"
`, strings.Join(notOurs, "' -o -name '"), strings.Join(s.extensions, "' -o -name '*."), text.Quote(silencer), text.Quote(either), now)
}

func isNotOurs(name string) bool {
	return slices.ContainsFunc(notOurs, func(pattern string) bool {
		same, _ := path.Match(pattern, name)
		return same
	})
}
