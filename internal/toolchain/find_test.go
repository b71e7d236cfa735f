package toolchain

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"autoresearch/internal/contract"
	"autoresearch/internal/testlog"
)

func scripts(list string) tree { return tree{"package.json": `{"scripts": {` + list + `}}`} }

func TestFindsCommands(t *testing.T) {
	tools := newFixture(t, tree{"ruff": "", "golangci-lint": "", "cargo-clippy": ""})
	t.Setenv("PATH", tools.dir)
	for name, c := range map[string]struct {
		files tree
		kind  Kind
		want  []string // a part of each line
	}{
		"linter that is not configured": {goProject, Lint, []string{"go vet ./..."}},
		"linter that is not installed":  {goProject.with(tree{"staticcheck.conf": ""}), Lint, []string{"go vet"}},
		"linter that is both":           {goProject.with(tree{".golangci.yml": ""}), Lint, []string{"go vet", "golangci-lint run"}},
		"workspace":                     {tree{"go.work": "use (\n\t./x\n\t./y\n)\n", "x/go.mod": "", "y/go.mod": ""}, Test, []string{"-count=1 ./x/... ./y/..."}},
		"make gives way":                {goProject.with(tree{"Makefile": "test:\n\tgo test\n"}), Test, []string{"go test -json"}},
		"make fills in":                 {goProject.with(tree{"Makefile": "a e2e: # ends\r\n\t./e2e\r\n"}), E2E, []string{"make -k -s e2e"}},
		"make variable":                 {tree{"Makefile": "test := 1\nsize = a:b\n"}, Test, nil},
		"make needs a deployment":       {tree{"Makefile": "e2e: up\n\t./e2e\nup:\n\t$(MAKE) out\nout:\n\tdocker push a\n"}, E2E, nil},
		"make hides one":                {tree{"Makefile": "GO = npm publish\nbuild:\n\t$(GO)\n"}, Build, nil},
		"make builds a release":         {tree{"Makefile": "build:\n\tcc --release\ndeploy: build\n\tscp a b:\n"}, Build, []string{"make -k -s build"}},
		"placeholder":                   {scripts(`"test": "echo \"Error: no test specified\" && exit 1"`), Test, nil},
		"broken manifest":               {tree{"package.json": "{"}, Test, nil},
		"node":                          {scripts(`"test": "node --import tsx --test --watch --test-reporter spec a.js"`), Test, []string{"node --import tsx --test --test-reporter=tap a.js)"}},
		"vitest":                        {scripts(`"test": "vitest watch --bail 1"`), Test, []string{"vitest --run --bail=0 --no-cache --reporter=tap-flat)"}},
		"mocha in nyc":                  {scripts(`"test": "nyc --reporter=text mocha -b -R dot t"`), Test, []string{"nyc --reporter=text mocha --reporter=tap --bail=false --watch=false t)"}},
		"jest after a linter":           {scripts(`"pretest": "tsc", "test": "npm run lint && npm run u -- x", "lint": "xo", "u": "jest --watch"`), Test, []string{"; tsc && jest --json --ci --bail=0 --watchAll=false x)"}},
		"tests that upload":             {scripts(`"test": "mocha | coveralls && node more.js && codecov"`), Test, []string{`--watch=false || failed=1; node more.js || failed=1; [`}},
		"script that calls itself":      {scripts(`"test": "npm test"`), Test, []string{"npm run --silent test"}},
		"pnpm":                          {scripts(`"test:visual": "v"`).with(tree{"pnpm-lock.yaml": ""}), Visual, []string{"pnpm run --silent test:visual"}},
		"yarn":                          {scripts(`"test:api": "a"`).with(tree{"yarn.lock": ""}), API, []string{"yarn run test:api"}},
		"migration":                     {scripts(`"db:migrate": "m", "test:migrations": "t"`), Migration, []string{"test:migrations"}},
		"migration that deploys":        {scripts(`"migrate": "prisma migrate deploy"`), Migration, nil},
		"hook that publishes":           {scripts(`"size": "s", "postsize": "run-s out:*", "out:a": "npm publish"`), Size, nil},
		"linter that rewrites":          {scripts(`"lint": "standard --fix"`), Lint, nil},
		"eslint":                        {scripts(`"lint": "eslint --fix src -f pretty"`).with(tree{"eslint.config.js": "", "!node_modules/.bin/eslint": ""}), Lint, []string{"node_modules/.bin/eslint --format json src |"}},
		"tsc after setup":               {tree{"package.json": `{"devDependencies": {"typescript": "5"}}`, "tsconfig.json": ""}, Types, []string{"node_modules/.bin/tsc --noEmit --pretty false"}},
		"no benchmarks of Go":           {goProject.with(tree{"b_test.go": "func BenchmarkA(b *testing.B) {}"}), Perf, nil},
		"ruff unconfigured":             {pythonProject, Lint, nil},
		"ruff":                          {pythonProject.with(tree{"pyproject.toml": "[tool.ruff.lint]\n"}), Lint, []string{"--output-format concise"}},
		"mypy of a venv":                {tree{"a.py": "", "mypy.ini": "[mypy]\n", "!.venv/bin/python": "", "!.venv/lib/python3.12/site-packages/mypy/a": ""}, Types, []string{".venv/bin/python -m mypy"}},
		"clippy unconfigured":           {rustProject, Lint, nil},
		"clippy":                        {rustProject.with(tree{"clippy.toml": ""}), Lint, []string{"cargo clippy"}},
	} {
		f := newFixture(t, c.files)
		found := Find(f.dir, f.files)
		if got := found.lines(c.kind); !slices.EqualFunc(got, c.want, strings.Contains) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestFindsWhatACopyNeeds(t *testing.T) {
	locked := nodeProject.with(tree{"package-lock.json": ""})
	for _, c := range []struct {
		files                               tree
		setup, link, cache, source, setting string
	}{
		{goProject, "", "", "", "a.go", ".golangci.yml"},
		{nodeProject, "", "", "", "src/a.js", "package.json"},
		{locked, "npm ci", "", "", "src/a.js", "tsconfig.build.json"},
		{locked.with(tree{"!node_modules/a": "", "p/package.json": "", "!p/node_modules/a": ""}), "", "p/node_modules node_modules", "", "src/a.js", ".eslintrc.json"},
		{locked.with(tree{"!node_modules/a": "", "vite.config.ts": ""}), "npm ci", "", "", "src/a.js", "vite.config.ts"},
		{pythonProject.with(tree{"!.venv/bin/python": ""}), "", ".venv", "", "src/a.py", "tests/conftest.py"},
		{rustProject, "", "", "target", "src/main.rs", ".clippy.toml"},
		{tree{"Makefile": "", "a.c": ""}, "", "", "", "a.c", "Makefile"},
	} {
		f := newFixture(t, c.files)
		got := Find(f.dir, f.files)
		if strings.Join(got.Setup, " ") != c.setup || strings.Join(got.Link, " ") != c.link || strings.Join(got.Cache, " ") != c.cache ||
			!contract.Globs(got.Scope).Match(c.source) || !contract.Globs(got.Settings).Match(c.setting) || contract.Globs(got.Settings).Match(c.source) {
			t.Errorf("%v: got %+v", f.files, got)
		}
	}
}

// reported runs a command for tests, and gives the names of those that passed.
func (f fixture) reported(line string) (passed string, ok bool) {
	stdout, _, ok := f.sh(line)
	results := testlog.New()
	results.Read(strings.NewReader(stdout))
	results.Read(strings.NewReader(project{dir: f.dir}.read("pytest-report.xml")))
	return strings.Join(slices.Sorted(maps.Keys(results.Baseline())), " "), ok
}

func TestTestsGoOnAfterAFailure(t *testing.T) {
	for _, c := range []struct {
		program string
		files   tree
		want    string
	}{
		{"go", goProject.with(tree{"0_test.go": goTest + "func TestBad(t *testing.T) { t.Fail() }\n"}), "a.TestGood"},
		{"node", nodeProject.with(tree{"test/0.test.js": "syntax error"}), "good"},
		{"node", nodeProject.with(scripts(`"test": "node --test bad.js && node --test test/a.test.js"`)).with(tree{"bad.js": "throw 1"}), "good"},
		{"pytest", pythonProject.with(tree{"pytest.ini": "[pytest]\naddopts = -x\n", "tests/test_0.py": "import missing", "tests/test_1.py": "def test_bad(): assert 0"}), "tests.test_a.test_good"},
	} {
		t.Run(c.program, func(t *testing.T) {
			t.Parallel()
			need(t, c.program)
			f := newFixture(t, c.files)
			found := Find(f.dir, f.files)
			if passed, ok := f.reported(found.lines(Test)[0]); ok || passed != c.want {
				t.Errorf("passed: %q, success: %v; want %q and a failure", passed, ok, c.want)
			}
		})
	}
}

func TestCommandsPrintEveryFailure(t *testing.T) {
	twelve := "package a\n\nfunc _() {\n" + strings.Repeat("\t_ = 1 + \"\"\n", 12) + "}\n" // the compiler stops at ten
	for _, c := range []struct {
		program string
		kind    Kind
		files   tree
		want    string
	}{
		{"go", Build, goProject.with(tree{"b.go": twelve}), "b.go:15:6: "},
		{"go", Types, goProject.with(tree{"b_test.go": twelve}), "b_test.go:15:6: "},
		{"go", Lint, goProject.with(tree{"b.go": goFinding}), "b.go:3:"},
		{"tsc", Types, tsProject, "src/a.ts(2,14): error TS2322"},
		{"npm", Build, nodeProject.with(tree{"src/a.js": "}"}), "SyntaxError"},
		{"cargo", Build, rustProject.with(tree{"src/main.rs": "fn main() { a(); }"}), "src/main.rs:1:13: error"},
		{"cargo", Types, rustProject.with(tree{"tests/a.rs": "#[test] fn a() { b(); }"}), "tests/a.rs:1:18: error"},
		{"cargo", Test, rustProject.with(tree{"src/main.rs": "fn main() {} #[test] fn bad() { panic!() }", "tests/a.rs": "#[test] fn later() {}"}), "test later ... ok"},
		{"make", Test, tree{"Makefile": "check: a b\na:\n\tfalse\nb:\n\techo later\n"}, "later"},
	} {
		t.Run(c.program+" "+string(c.kind), func(t *testing.T) {
			t.Parallel()
			need(t, c.program)
			f := newFixture(t, c.files)
			found := Find(f.dir, f.files)
			if _, out, ok := f.sh(found.lines(c.kind)[0]); ok || !strings.Contains(out, c.want) {
				t.Errorf("success: %v, want a failure with %q in:\n%s", ok, c.want, out)
			}
		})
	}
}

func TestScriptsThatCallEachOtherAreSpelledOutOnce(t *testing.T) {
	scripts := map[string]string{"test": "npm run s0", "s30": "mocha"}
	for i := range 30 {
		scripts[fmt.Sprint("s", i)] = fmt.Sprintf("npm run s%d && npm run s%[1]d", i+1)
	}
	if steps := (manifest{Scripts: scripts}).steps("test", map[string]bool{}); len(steps) != 31 || steps[0] != "mocha" {
		t.Errorf("got %q", steps)
	}
}
