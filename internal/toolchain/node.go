package toolchain

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/jsonc"

	"autoresearch/internal/text"
)

const scriptFiles = "{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}"

// A manifest is a package.json, with the project around it.
type manifest struct {
	project
	manager string // npm, pnpm or yarn

	Scripts                       map[string]string
	Dependencies, DevDependencies map[string]string
	Workspaces, EslintConfig      json.RawMessage
}

func (p project) manifest() (manifest, bool) {
	m := manifest{project: p, manager: "npm"}
	// A value of another kind, such as a list of remarks among the scripts, costs only itself. Of a stray comma npm will tell.
	if _, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(jsonc.ToJSON([]byte(p.read("package.json"))), &m)); broken || !p.has("package.json") {
		return m, false
	}
	switch {
	case p.has("pnpm-lock.yaml"):
		m.manager = "pnpm"
	case p.has("yarn.lock"):
		m.manager = "yarn"
	}
	return m, true
}

func (p project) node() (stack, bool) {
	m, ok := p.manifest()
	if !ok {
		return stack{}, false
	}
	s := stack{
		language: javascript, extensions: strings.Split(strings.Trim(scriptFiles, "{}"), ","),
		tests: []string{"**/*.{test,spec}.*", "**/{test,tests,__tests__}/**/*." + scriptFiles, "test." + scriptFiles},
	}
	s.Scope = p.firstOf("src/**", "lib/**", "**/*."+scriptFiles)
	s.Settings = []string{
		"**/{package.json,.npmrc,tsconfig*.json,jsconfig.json,biome.json,biome.jsonc,eslint-suppressions.json}",
		"**/{eslint,jest,vitest,vite,babel,ava,playwright,cypress}.{config,setup,workspace}.*",
		"**/.{eslintrc,eslintignore,mocharc,babelrc,c8rc,nycrc,oxlintrc}*",
	}
	s.Setup, s.Link = m.dependencies()
	scripts := m.tasks()
	for _, kind := range kinds {
		var line string
		switch kind {
		case Test:
			line = m.test(nil)
		case Types:
			line = s.addChecker(m.tsc())
		case Lint:
			line = s.addChecker(m.eslint())
		}
		if name := scripts.named(kind); line == "" && name != "" && kind != Test {
			line = m.run(name)
		}
		s.add(kind, line)
	}
	s.passes, s.coverage = m.test(nil), nodeCoverage(m)
	if s.passes != "" {
		s.typed = m.manager + " test"
	}
	s.opaque = strings.HasSuffix(s.passes, m.run("test"))
	if name := scripts.named(Build); name != "" {
		s.size, s.sizeOf = bundleSize(m.run(name), m.outputs(scripts.all(name))), "bundle"
	}
	return s, true
}

func (s *stack) addChecker(c checker) string {
	if c.line != "" {
		s.checkers = append(s.checkers, c)
	}
	return c.line
}

func (m manifest) tasks() tasks {
	return tasks{m.Scripts, func(name string) []string {
		calls := []string{"pre" + name, "post" + name}
		if body := m.Scripts[name]; runsScripts.MatchString(body) {
			for _, arg := range strings.Fields(body) {
				arg = strings.TrimPrefix(strings.Trim(arg, `"';()`), "npm:")
				for _, other := range slices.Sorted(maps.Keys(m.Scripts)) {
					if same, _ := path.Match(arg, other); same { // run-s takes patterns
						calls = append(calls, other)
					}
				}
			}
		}
		return calls
	}}
}

var runsScripts = regexp.MustCompile(`\b(npm|pnpm|yarn|run-[sp]|concurrently|turbo)\b|--run\b`)

func (m manifest) run(script string) string {
	if m.manager == "yarn" { // whose later versions have no --silent
		return "yarn run " + text.Quote(script)
	}
	return m.manager + " run --silent " + text.Quote(script)
}

func (m manifest) install() string {
	switch {
	case m.manager == "pnpm":
		return "pnpm install --frozen-lockfile"
	case m.manager == "yarn" && m.has(".yarnrc.yml"):
		return "yarn install --immutable"
	case m.manager == "yarn":
		return "yarn install --frozen-lockfile"
	case m.hasAny("package-lock.json", "npm-shrinkwrap.json"):
		return "npm ci"
	}
	return "npm install --no-package-lock"
}

// dependencies links what is installed already, and else installs it.
func (m manifest) dependencies() (setup, link []string) {
	if m.hasAny("node_modules") {
		return nil, nil
	}
	// Vite cannot load its settings without writing to node_modules, and a link is read-only.
	if m.onDisk("node_modules") && !m.hasAny("**/{vite,vitest}.config.*") {
		for _, name := range m.matching("**/package.json") { // a workspace's packages have their own
			folder := path.Join(path.Dir(name), "node_modules")
			if info, err := os.Stat(filepath.Join(m.dir, folder)); err == nil && info.IsDir() && !m.hasAny(folder) {
				link = append(link, folder)
			}
		}
		return nil, link
	}
	if len(m.Dependencies)+len(m.DevDependencies)+len(m.Workspaces) == 0 && !m.hasAny("package-lock.json", "pnpm-lock.yaml", "yarn.lock") {
		return nil, nil
	}
	return []string{m.install()}, nil
}

func (m manifest) declares(name string) bool {
	return m.Dependencies[name] != "" || m.DevDependencies[name] != ""
}

// program is how to run what a package provides, or "" if it neither is installed nor will be.
func (m manifest) program(name, from string) string {
	switch {
	case m.onDisk("node_modules/.bin/" + name):
	case m.declares(from) && m.has(".yarnrc.yml"): // which may keep no node_modules
		return "yarn run " + name
	case m.declares(from) && !m.onDisk("node_modules"):
	case installed(name):
		return name
	default:
		return ""
	}
	return "node_modules/.bin/" + name
}

func (m manifest) tsc() checker {
	program := m.program("tsc", "typescript")
	if m.declares("vue-tsc") {
		program = m.program("vue-tsc", "vue-tsc")
	}
	if program == "" || !m.has("tsconfig.json") {
		return checker{}
	}
	mode := " --noEmit"
	if m.says(`"references"\s*:\s*\[\s*\{`, "tsconfig.json") { // which only a build follows
		mode = " --build --force"
	}
	return checker{
		kind: Types, name: "tsc", line: program + mode + " --pretty false", finding: `^[^ ].*\([0-9]+,[0-9]+\): error TS`, worst: 2,
		// After an error of syntax or in its settings, tsc checks no types.
		broken: `^error TS|\.json\(.*: error TS|: error TS(10(0[0-9]|1[012]|34)|11(09|1[0-9]|2[1-9]|3[0-9]|4[0-6]|6[01]|8[015])|13(51|59|8[1259]|90)|14(3[4-9]|4[0-3]|72)|170(0[28]|1[45])):`,
	}
}

// eslintLines turns ESLint's JSON into path:line:col: message, for which it has had no formatter since version 9.
const eslintLines = `node -e 'for (const f of JSON.parse(fs.readFileSync(0))) for (const m of f.messages) { ` +
	`console.log("%s:%d:%d: %s (%s)", path.relative(".", f.filePath), m.line || 1, m.column || 1, m.message.split("\n")[0], m.fatal ? "fatal" : m.ruleId); process.exitCode = 1 }'`

var (
	eslintCall  = regexp.MustCompile(`(?:^|&&\s*)eslint\s+([^&|;]*)`)
	eslintFlags = regexp.MustCompile(`(^|\s)((-f|--format|-o|--output-file|--fix-type|--cache-\w+)[= ]\S+|--fix\S*|--cache)`)
)

func (m manifest) eslint() checker {
	program := m.program("eslint", "eslint")
	if program == "" || len(m.EslintConfig) == 0 && !m.hasAny("eslint.config.*", ".eslintrc*") {
		return checker{}
	}
	var args string
	if call := eslintCall.FindStringSubmatch(m.Scripts["lint"]); call != nil {
		args = strings.TrimSpace(eslintFlags.ReplaceAllString(call[1], ""))
	}
	return checker{
		kind: Lint, name: "eslint", finding: located, broken: `\(fatal\)$`, worst: 1,
		line: program + " --format json " + cmp.Or(args, ".") + " | " + eslintLines,
	}
}
