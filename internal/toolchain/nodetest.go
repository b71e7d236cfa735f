package toolchain

import (
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/text"
)

// A runner is a program behind `npm test`.
type runner struct {
	name  string
	call  *regexp.Regexp // up to where flags may go
	drop  *regexp.Regexp // the flags that would watch, stop early or report in another form
	flags string
}

func newRunner(name, call, drop, flags string) runner {
	return runner{name, regexp.MustCompile(`(?:^|[\s/])(?:` + call + `)(?:\s|$)`), regexp.MustCompile(`\s(?:` + drop + `)(?:\s|$)`), flags}
}

var runners = []runner{
	newRunner("node", `(?:node|tsx)(?:\s+\S+)*?\s+--test`, `--watch|--test-reporter(?:-destination)?[= ]\S+`, "--test-reporter=tap"),
	newRunner("vitest", `vitest(?:\s+run)?`, `watch|dev|-w|-u|--(?:watch|ui|run|update)|--(?:reporter|bail|outputFile\S*?)[= ]\S+`, "--run --bail=0 --no-cache --reporter=tap-flat"),
	newRunner("mocha", `_?mocha(?:\.js)?`, `-w|-b|--watch|--bail|(?:-R|--reporter)[= ]\S+`, "--reporter=tap --bail=false --watch=false"),
	newRunner("jest", `jest(?:\.js)?|react-scripts test`, `-b|-o|-u|--(?:watch|watchAll|json|ci|onlyChanged|updateSnapshot)(?:=\w+)?|--bail(?:[= ]\d+)?|--outputFile[= ]\S+`, "--json --ci --bail=0 --watchAll=false"),
	newRunner("ava", `ava`, `-w|-t|--(?:watch|tap|fail-fast|verbose)`, "--tap --no-fail-fast"),
}

var (
	scriptCall = regexp.MustCompile(`^(?:npm|pnpm|yarn)\s+(?:run(?:-script)?\s+)?(?:(?:-s|--silent)\s+)?([\w:.-]+)(?:\s+--)?(\s.*)?$`)
	// A linter's findings would keep the tests from running.
	lintStep = regexp.MustCompile(`^(eslint|xo|standard|semistandard|prettier|biome|oxlint|jshint|tslint|tsd|tsc\b.*--noEmit)\b`)
)

// steps spells out a script with its hooks and the scripts that it calls. One that is called again stays a call.
func (m manifest) steps(name string, seen map[string]bool) []string {
	if m.Scripts[name] == "" || seen[name] {
		return nil
	}
	seen[name] = true
	steps := m.steps("pre"+name, seen)
	for step := range strings.SplitSeq(m.Scripts[name], "&&") {
		step = strings.TrimSpace(step)
		if call := scriptCall.FindStringSubmatch(step); call != nil && !strings.ContainsAny(call[2], "|;") {
			if inner := m.steps(call[1], seen); inner != nil {
				inner[len(inner)-1] += call[2]
				steps = append(steps, inner...)
				continue
			}
		}
		steps = append(steps, step)
	}
	return steps
}

// test is the test script, rewritten to report each test by name; flags that npm passes on would come too late for some runners.
// With measure, it is instead what that makes of the runner's step, or "" if there is not exactly one.
func (m manifest) test(measure func(runner, step string) string) string {
	script := m.Scripts["test"]
	if script == "" || strings.Contains(script, "no test specified") {
		return ""
	}
	var before, runs []string
	known := 0
	for _, step := range m.steps("test", map[string]bool{}) {
		i := slices.IndexFunc(runners, func(r runner) bool { return r.call.MatchString(step) })
		switch {
		case lintStep.MatchString(step):
		case i >= 0:
			known++
			if end := strings.IndexAny(step, ";|"); end >= 0 && ships.MatchString(step[end:]) {
				step = step[:end]
			}
			if step = runners[i].rewrite(step); measure != nil {
				step = measure(runners[i].name, step)
			}
			runs = append(runs, step)
		case ships.MatchString(step):
		case known == 0:
			before = append(before, step)
		case measure == nil:
			runs = append(runs, step)
		}
	}
	if measure != nil && (known != 1 || runs[0] == "") {
		return ""
	}
	if known == 0 {
		if all := m.tasks().all("test"); ships.MatchString(all) || unfit.MatchString(all) {
			return ""
		}
		return "CI=true " + m.run("test")
	}
	line := runs[0]
	if len(runs) > 1 {
		line = "{ failed=0; " + strings.Join(runs, " || failed=1; ") + ` || failed=1; [ "$failed" = 0 ]; }`
	}
	line = strings.Join(append(before, line), " && ")
	if m.has(".yarnrc.yml") {
		return "CI=true yarn exec " + text.Quote(line)
	}
	return `(export CI=true PATH="$PWD/node_modules/.bin:$PATH"; ` + line + ")"
}

func (r runner) rewrite(step string) string {
	start := r.call.FindStringIndex(step)[0] // flags before it belong to a wrapper such as nyc
	call := step[start:]
	for r.drop.MatchString(call) {
		call = r.drop.ReplaceAllString(call, " ")
	}
	end := r.call.FindStringIndex(call)[1]
	return strings.TrimSpace(step[:start] + strings.TrimRight(call[:end], " ") + " " + r.flags + " " + call[end:])
}
