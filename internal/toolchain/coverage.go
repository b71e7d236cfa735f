package toolchain

import (
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/text"
)

// Each package's tests report on every block, so a block is covered if any report says so.
func goCoverage(packages string) string {
	return `go test -count=1 -coverpkg=` + strings.ReplaceAll(packages, " ./", ",./") + ` -coverprofile="$tmp/profile" ` + packages + ` >&2 || fail "the tests failed"
awk 'NR > 1 { size[$1] = $(NF-1); if ($NF > 0) hit[$1] = 1 }
END {
	for (block in size) { all += size[block]; if (block in hit) covered += size[block] }
	if (!all) exit 1
	printf "METRIC coverage=%.4f\n", 100 * covered / all
}' "$tmp/profile" || fail "there are no statements to cover"
`
}

var notSource = contract.Globs{
	"**/{test,tests,__tests__,__mocks__,testdata,fixtures,docs,examples,benchmarks,bench,scripts,dist,node_modules}/**", "**/.*", "**/*.d.ts",
	"**/{test_*,*_test,conftest,setup,noxfile}.py", "**/*{.,-,_}{test,spec,config}.{js,jsx,mjs,cjs,ts,tsx,mts,cts}", "**/test{,-*}.{js,mjs,cjs,ts}",
}

// covered names the source files once and for all: were they found at each run, lines in a new test would count as covered.
func (p project) covered(globs ...string) []string {
	return slices.DeleteFunc(p.matching(p.firstOf(globs...)...), notSource.Match)
}

// The standard library's tracer is enough for a project that does not have coverage.py.
const pythonTracer = `import os, sys, threading, trace, pytest
files = {os.path.realpath(name): set() for name in sys.argv[2:]}
known = {}
def call(frame, event, arg):
    name = frame.f_code.co_filename
    if name not in known:
        known[name] = files.get(os.path.realpath(name))
    if known[name] is not None:
        known[name].add(frame.f_lineno)
        return call
sys.path.insert(0, os.getcwd())
threading.settrace(call)
sys.settrace(call)
status = pytest.main(["-q", "--cache-clear"])
sys.settrace(None)
if status not in (0, 5):  # 5 is for no tests yet
    sys.exit(1)
lines = {name: {n for n in trace._find_executable_linenos(name) if n} for name in files}
share = sum(len(lines[name] & files[name]) for name in files) / sum(map(len, lines.values()))
with open(sys.argv[1], "w") as metric:
    print("METRIC coverage=%.4f" % (100 * share), file=metric)
`

func pythonCoverage(py interpreter) string {
	sources := text.Quote(py.covered("src/**/*.py", "**/*.py")...)
	switch {
	case sources == "":
		return ""
	case py.imports("coverage"):
		return `export COVERAGE_FILE="$tmp/data"
` + py.module("coverage") + ` run -p --source=. -m pytest -q --cache-clear >&2 || fail "the tests failed"
` + py.module("coverage") + ` combine >&2 &&
	` + py.module("coverage") + ` report --fail-under=0 --precision=4 ` + sources + ` >"$tmp/report" || fail "there is no report"
cat "$tmp/report" >&2
awk '/^TOTAL|%/ { for (i = 1; i <= NF; i++) if ($i ~ /%$/) share = $i + 0 } END { if (share == "") exit 1; print "METRIC coverage=" share }' "$tmp/report"
`
	}
	return py.command() + ` - "$tmp/metric" ` + sources + ` >&2 <<'PYTHON' || fail "the tests failed"
` + pythonTracer + `PYTHON
cat "$tmp/metric"
`
}

// nodeCoverage has the runner write LCOV. A file that no test loads counts with all of its lines,
// or else loading less would raise the share.
func nodeCoverage(m manifest) string {
	sources := m.covered("src/**/*."+scriptFiles, "lib/**/*."+scriptFiles, "**/*."+scriptFiles)
	run := m.test(m.withLCOV)
	if len(sources) == 0 || run == "" {
		return ""
	}
	return "export tmp\n" + run + ` >&2 || fail "the tests failed"
[ -f "$tmp/lcov.info" ] || fail "there is no report"
ROOT=$(pwd -P)/ awk -F '[:,]' 'FILENAME ~ /lcov.info$/ {
	if ($1 == "SF") { file = substr($0, 4); if (index(file, ENVIRON["ROOT"]) == 1) file = substr(file, length(ENVIRON["ROOT"]) + 1); file = "./" file; loaded[file] = 1 }
	if ($1 == "DA") { code[file, $2] = 1; if ($3 > 0) hit[file, $2] = 1 }
	next
}
NF && (!(FILENAME in loaded) || (FILENAME, FNR) in code) { all++; if ((FILENAME, FNR) in hit) covered++ }
END { if (!all) exit 1; printf "METRIC coverage=%.4f\n", 100 * covered / all }' "$tmp/lcov.info" ` + text.Quote(relative(sources)...) + "\n"
}

// relative keeps a file's name from being taken for a flag or an assignment.
func relative(names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = "./" + name
	}
	return paths
}

var coverageWrapper = regexp.MustCompile(`\b(c8|nyc)\s+(--?\S+\s+)*`)

func (m manifest) withLCOV(runner, step string) string {
	switch {
	case runner == "node":
		return strings.Replace(coverageWrapper.ReplaceAllString(step, ""), "--test-reporter=tap", `--experimental-test-coverage --test-reporter=tap `+
			`--test-reporter-destination=stdout --test-reporter=lcov --test-reporter-destination="$tmp/lcov.info"`, 1)
	case runner == "jest":
		return step + ` --coverage --coverageReporters=lcovonly --coverageDirectory="$tmp" --coverageThreshold={}`
	case runner == "vitest" && (m.declares("@vitest/coverage-v8") || m.declares("@vitest/coverage-istanbul")):
		return step + ` --coverage.enabled --coverage.reporter=lcovonly --coverage.reportsDirectory="$tmp" --coverage.clean=false`
	case runner == "vitest":
		return ""
	}
	for _, wrapper := range []string{"c8", "nyc"} {
		if m.declares(wrapper) {
			return wrapper + ` --reporter=lcovonly --report-dir="$tmp" --check-coverage=false sh -c ` + text.Quote(coverageWrapper.ReplaceAllString(step, ""))
		}
	}
	return ""
}
