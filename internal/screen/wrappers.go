package screen

import (
	"slices"
	"strings"

	"autoresearch/internal/text"
)

// A wrapper is a program that runs the command given after its own arguments.
type wrapper struct {
	sub    string // the subcommands that do so, separated by commas
	valued string // options that take a value
	skip   int    // operands before the command
	script string // options whose value is shell text
	inert  string // options with which nothing is run
	joins  bool   // the command's words are joined and given to a shell
}

const containerOptions = `-e --env --env-file -v --volume --mount -w --workdir -u --user -p --publish --name
	--network --net --entrypoint --platform -m --memory --cpus --cpuset-cpus --gpus -l --label -h --hostname
	--add-host --cap-add --cap-drop --device --shm-size --tmpfs --ulimit --security-opt --pull --restart --link`

var wrappers = byName(map[string]wrapper{
	"nohup setsid builtin busybox toybox unbuffer chronic caffeinate valgrind cross-env corepack": {},

	"sudo doas":     {valued: "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir"},
	"su runuser":    {valued: "-s -g -u --shell", script: "-c --command"},
	"env":           {valued: "-u -C -S -a --unset --chdir --split-string --argv0"},
	"command":       {inert: "-v -V"},
	"exec":          {valued: "-a"},
	"nice":          {valued: "-n --adjustment"},
	"ionice":        {valued: "-c -n --class --classdata"},
	"stdbuf":        {valued: "-i -o -e --input --output --error"},
	"time":          {valued: "-f -o --format --output"},
	"timeout":       {valued: "-s -k --signal --kill-after", skip: 1},
	"taskset chrt":  {skip: 1},
	"chroot":        {skip: 1},
	"numactl":       {valued: "-C -N -m"},
	"strace ltrace": {valued: "-e -o -p -s -E -u"},
	"xvfb-run":      {valued: "-n -s -f -e"},
	"perf":          {sub: "stat,record", valued: "-e -r -o -x -F -C --event --repeat --output"},
	"flock":         {valued: "-w -E --timeout", skip: 1, script: "-c --command"},
	"script":        {skip: 1, script: "-c --command"},
	"watch":         {valued: "-n --interval", joins: true},
	"ssh":           {valued: "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w", skip: 1, joins: true},
	"sshpass":       {valued: "-p -f -d"},
	"xargs":         {valued: "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars"},
	"parallel":      {valued: "-j -n -N -I -S --jobs", joins: true},
	"npx bunx pnpx": {valued: "-p --package", script: "-c --call"},
	"npm":           {sub: "exec,x", valued: "-p --package -w --workspace", script: "-c --call"},
	"pnpm yarn":     {sub: "exec,dlx", valued: "-p --package"},
	"bundle":        {sub: "exec"},
	"dotenv":        {valued: "-e -f"},
	"uv":            {sub: "run,tool run", valued: "-p --python --with --from --project --directory --extra --group --package --env-file"},
	"uvx":           {valued: "-p --python --with --from"},

	"poetry pipenv pdm hatch pipx rye pixi": {sub: "run", valued: "--spec -e"},
	"conda mamba micromamba":                {sub: "run", valued: "-n -p --name --prefix"},
	"docker podman nerdctl docker-compose":  {sub: "run,exec,compose run,compose exec,container run,container exec", valued: containerOptions, skip: 1},
	"kubectl oc":                            {sub: "exec", valued: "-c -n --container --namespace", skip: 1},
})

// unwrap judges the command within a wrapper. It reports false for any other call.
func (sh *shell) unwrap(c call) (out string, ok bool) {
	w, ok := wrappers[c.name]
	if !ok {
		return "", false
	}
	var args []string
	for words := range strings.SplitSeq(w.sub, ",") {
		if args, ok = subcommand(c.args, words); ok {
			break
		}
	}
	if !ok {
		return "", false
	}
	a := w.parse(args)
	if a.has(w.inert) {
		return last(a.operands) + "\n", true
	}
	if c.name != "command" && c.name != "builtin" {
		defer sh.subshell()()
	}
	sh.wrapperOptions(c, a)
	if w.script != "" {
		if all := parse(args, w.valued+" "+w.script); a.has(w.script) || c.name == "su" && all.has(w.script) {
			return sh.shellText(c, all.value(w.script), c.in), true
		}
	}
	argv := a.operands
	if split := a.value("-S --split-string"); c.name == "env" && split != "" {
		return sh.shellText(c, "env "+split+" "+text.Quote(argv...), c.in), true
	}
	for !w.joins && (first(argv) == "-" || strings.Contains(first(argv), "=")) {
		sh.export(argv[0])
		argv = argv[1:]
	}
	switch {
	case c.name == "xargs":
		return sh.run(withInput(argv, a, c.in), ""), true
	case len(argv) == 0 && (c.name == "ssh" || c.name == "su" || c.name == "parallel" || a.has("-s -i") && c.name == "sudo"):
		return sh.shellText(c, c.in, ""), true
	case w.joins:
		return sh.shellText(c, strings.Join(argv, " "), c.in), true
	}
	return sh.run(argv, c.in), true
}

// parse returns the wrapper's own options, with the command as the operands.
func (w wrapper) parse(args []string) arguments {
	a := parseLeading(args, w.valued+" "+w.script)
	if w.skip > 0 { // more options may follow, as in ssh host -t
		more := parseLeading(drop(a.operands, w.skip), w.valued+" "+w.script)
		a = arguments{append(a.options, more.options...), more.operands}
	}
	return a
}

// wrapperOptions judges the files and variables that a wrapper hands to its command.
func (sh *shell) wrapperOptions(c call, a arguments) {
	for _, name := range a.values("--env-file -v --volume --mount -i -a --arg-file") {
		sh.readsArgument(c.name, name)
	}
	if wrappers[c.name].valued == containerOptions {
		for _, pair := range a.values("-e --env") {
			sh.export(pair)
		}
		sh.databaseVariables()
	}
	if c.name == "dotenv" {
		sh.readsFile(c.name, a.value("-e -f"))
	}
	if dir := a.value("-C --chdir"); c.name == "env" && dir != "" {
		sh.dir = sh.resolve(dir)
	}
}

// withInput returns the command that xargs would build from its input.
func withInput(argv []string, a arguments, in string) []string {
	if len(argv) == 0 {
		argv = []string{"echo"}
	}
	if slot := a.value("-I -J"); slot != "" {
		line, _, _ := strings.Cut(in, "\n")
		return fill(argv, slot, line)
	}
	if a.has("-0 --null") {
		return append(slices.Clone(argv), in)
	}
	return slices.Concat(argv, strings.Fields(in))
}

// fill puts value in place of slot, unless that could make the command huge.
func fill(argv []string, slot, value string) []string {
	if value == "" || len(value) > 256 {
		return argv
	}
	filled := make([]string, len(argv))
	for i, arg := range argv {
		filled[i] = strings.ReplaceAll(arg, slot, value)
	}
	return filled
}
