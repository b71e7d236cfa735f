package screen

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/text"
)

var shells = set("sh bash zsh dash ksh ash mksh fish csh tcsh")

// An interpreter runs code from an option, from a file or, failing both, from its input.
type interpreter struct {
	inline string // options whose value is code
	valued string // other options that take a value
}

var interpreters = byName(map[string]interpreter{
	"python pypy":      {"-c", "-m -W -X"},
	"node tsx ts-node": {"-e -p --eval --print", "-r --require --import --env-file"},
	"perl":             {"-e -E", "-I -M"},
	"ruby lua rscript": {"-e", "-I -r"},
	"php":              {"-r", "-d -c -S"},
	"pwsh powershell":  {"-c -Command", ""},
})

// interpret judges a call that runs code or other commands given to it as text.
func (sh *shell) interpret(c call) (out string, ok bool) {
	if lang, ok := interpreters[c.name]; ok {
		return sh.foreign(c, lang), true
	}
	if shells[c.name] {
		return sh.nestedShell(c), true
	}
	switch c.name {
	case "eval":
		return sh.shellText(c, strings.Join(parseLeading(c.args, "").operands, " "), c.in), true
	case "trap":
		return sh.shellText(c, first(parseLeading(c.args, "").operands), ""), true
	case "source", ".":
		sh.readsFile(c.name, first(c.args))
		return sh.shellText(c, sh.content(first(c.args), c.in), ""), true
	case "find":
		return sh.find(c), true
	case "hyperfine":
		const scripts = "-p -s -c --prepare --setup --cleanup --conclude --reference"
		a := parse(c.args, scripts+" -n --command-name -S --shell --export-json --export-csv --export-markdown")
		for _, text := range append(a.values(scripts), a.operands...) {
			sh.shellText(c, text, "")
		}
		return sh.unknown(), true
	case "git":
		sh.git(c)
	case "deno", "bun", "go":
		if rest, ok := subcommand(c.args, "run"); ok {
			name := first(parseLeading(rest, "").operands)
			if isURL(name) || strings.Contains(sh.content(name, c.in), downloaded) {
				sh.refuse(ruleDownload, c.String(), "runs a download")
			}
		}
	}
	return "", false
}

// shellText judges text that c hands to a shell.
func (sh *shell) shellText(c call, text, in string) string {
	if strings.Contains(text, downloaded) {
		sh.refuse(ruleDownload, c.String(), "runs a download")
		return ""
	}
	return sh.script(text, in)
}

func (sh *shell) nestedShell(c call) string {
	args := slices.Clone(c.args)
	for i := 0; i < len(args) && hasPrefix(args[i], "+", "-"); i++ {
		args[i] = "-" + args[i][1:] // +x is an option too
	}
	a := parseLeading(args, "-o -O --rcfile --init-file")
	if a.has("-n --version") {
		return ""
	}
	defer sh.subshell()()
	name := first(a.operands)
	switch {
	case a.has("-c"):
		sh.params = drop(a.operands, 1)
		return sh.shellText(c, name, c.in)
	case a.has("-s") || name == "" || stdinNames[name]:
		return sh.shellText(c, c.in, "")
	}
	sh.params = a.operands
	sh.readsFile(c.name, name)
	if text := sh.content(name, c.in); text != "" {
		return sh.shellText(c, text, c.in)
	}
	sh.judge(call{programName(name), a.operands[1:], c.in})
	return sh.unknown()
}

// runFile judges a program whose text the line itself wrote.
func (sh *shell) runFile(c call, text string) {
	head, _, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(head, "#!") && !strings.Contains(head, "sh") {
		sh.code(c, text)
		return
	}
	defer sh.subshell()()
	sh.params = append([]string{c.name}, c.args...)
	sh.shellText(c, text, c.in)
}

func (sh *shell) foreign(c call, lang interpreter) string {
	if i := slices.Index(c.args, "-m"); c.name == "python" && i >= 0 && len(parseLeading(c.args[:i], lang.valued).operands) == 0 {
		return sh.run(c.args[i+1:], c.in) // a module is judged as the program of that name
	}
	a := parseLeading(c.args, lang.inline+" "+lang.valued)
	name := first(a.operands)
	switch {
	case a.has(lang.inline):
		sh.code(c, strings.Join(a.values(lang.inline), "\n"))
	case a.has("-m -V --version --check"):
	case name == "":
		sh.code(c, c.in)
	default:
		sh.code(c, sh.content(name, c.in))
	}
	sh.readsFile(c.name, a.value("--env-file"))
	sh.judge(call{c.name, a.operands, c.in})
	return sh.output(c)
}

// Other languages are not parsed. These patterns catch only the plainest one-liners.
var (
	evaluates  = regexp.MustCompile(`(^|[^\w.])(exec|eval)\b`)
	fetches    = regexp.MustCompile(`urlopen\(|requests\.get\(|\bfetch\(`)
	shellsOut  = regexp.MustCompile(`\b(?:system|popen|execSync|subprocess\.\w+)\(\s*(?:"([^"\\]*)"|'([^'\\]*)')\s*[,)]`)
	opensFile  = regexp.MustCompile(`\b(?:open|readFileSync|File\.read|expanduser)\(\s*["']([^"']*)["']\s*(?:\)|,\s*["'](?:r|utf))`)
	removesAll = regexp.MustCompile(`\brmtree\(|\brm_rf\b|\brmSync\([^)]*recursive`)
	forksAll   = regexp.MustCompile(`\bfork(\(\))? while (fork|1)|while (True|1):\s*os\.fork\(|loop ?\{ ?fork`)
)

// code judges a program in a language other than shell.
func (sh *shell) code(c call, text string) {
	if strings.Contains(text, downloaded) ||
		evaluates.MatchString(text) && (strings.Contains(c.in, downloaded) || fetches.MatchString(text)) {
		sh.refuse(ruleDownload, c.String(), "runs a download")
	}
	for _, m := range shellsOut.FindAllStringSubmatch(text, -1) {
		sh.script(cmp.Or(m[1], m[2]), "")
	}
	for _, m := range opensFile.FindAllStringSubmatch(text, -1) {
		sh.readsFile(c.name, m[1])
	}
	if removesAll.MatchString(text) {
		sh.refuse(ruleDelete, c.String(), deletesTree)
	}
	if forksAll.MatchString(text) {
		sh.refuse(ruleBomb, c.String(), "is a fork bomb")
	}
}

const gitOptions = "-C -c --git-dir --work-tree --namespace"

// git judges the commands that git is asked to run.
func (sh *shell) git(c call) {
	a := parseLeading(c.args, gitOptions)
	for _, setting := range a.values("-c") {
		if alias, ok := strings.CutPrefix(setting, "alias."+first(a.operands)+"="); ok {
			sh.shellText(c, strings.TrimPrefix("git "+alias, "git !")+" "+text.Quote(drop(a.operands, 1)...), c.in)
		}
	}
	if rest, ok := subcommand(a.operands, "submodule foreach"); ok {
		sh.shellText(c, strings.Join(parseLeading(rest, "").operands, " "), "")
	}
	if rest, ok := subcommand(a.operands, "bisect run"); ok {
		sh.run(rest, "")
	}
	if rest, ok := subcommand(a.operands, "rebase"); ok {
		sh.shellText(c, parse(rest, "-x --exec").value("-x --exec"), "")
	}
}

// decoded returns the text that base64 -d would print, or "" if it is not known.
func decoded(text string) string {
	data, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
	if err != nil {
		return ""
	}
	return string(data)
}
