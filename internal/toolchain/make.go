package toolchain

import (
	"cmp"
	"regexp"
	"strings"

	"autoresearch/internal/text"
)

var (
	makeRule     = regexp.MustCompile(`^([^\s#:=][^#:=]*?)\s*::?($|[^:=].*)`)
	makeVariable = regexp.MustCompile(`^(?:export\s+)?(\w+)\s*[:?+]*=(.*)`)
	makeCall     = regexp.MustCompile(`(?:\$[({]MAKE[)}]|\bmake\b)(.*)`)
	makeUse      = regexp.MustCompile(`\$[({](\w+)[)}]`)
)

// addMake offers make's targets for the kinds that nothing else gives, since their output can be anything.
func (p project) addMake(f *Found) {
	targets, ok := p.makeTargets()
	if !ok {
		return
	}
	f.Settings = union(f.Settings, []string{"**/{GNUmakefile,makefile,Makefile,*.mk}"})
	for _, kind := range kinds {
		if name := targets.named(kind); name != "" && len(f.lines(kind)) == 0 {
			f.add(kind, "make -k -s "+text.Quote(name))
		}
	}
}

func (p project) makeTargets() (tasks, bool) {
	file := p.firstOf("GNUmakefile", "makefile", "Makefile")
	if file == nil {
		return tasks{}, false
	}
	recipes, needs, variables := map[string][]string{}, map[string][]string{}, map[string][]string{}
	var current []string
	source := p.read(file[0])
	for _, included := range p.matching("**/*.mk") {
		if strings.Contains(source, included) {
			source += "\n" + p.read(included)
		}
	}
	for line := range strings.SplitSeq(strings.ReplaceAll(source, "\\\n", " "), "\n") {
		if m := makeVariable.FindStringSubmatch(line); m != nil {
			variables[m[1]] = append(variables[m[1]], m[2])
			continue
		}
		if m := makeRule.FindStringSubmatch(line); m != nil {
			current = strings.Fields(m[1])
			rest, _, _ := strings.Cut(m[2], "#")
			before, recipe, _ := strings.Cut(rest, ";")
			line = "\t" + recipe
			for _, name := range current {
				needs[name] = append(needs[name], before)
			}
		}
		if strings.HasPrefix(line, "\t") {
			for _, name := range current {
				recipes[name] = append(recipes[name], line)
			}
		}
	}
	// A long value, such as a list of files, is spelled out once: it only matters which words a target has.
	expand := func(lines []string) string {
		long := map[string]bool{}
		return makeUse.ReplaceAllStringFunc(strings.Join(lines, "\n"), func(use string) string {
			name := use[2 : len(use)-1]
			if long[name] {
				return use
			}
			value := strings.Join(variables[name], "")
			long[name] = len(value) > 200
			return cmp.Or(value, use)
		})
	}
	bodies := map[string]string{}
	for name, lines := range recipes {
		bodies[name] = expand(lines)
	}
	return tasks{bodies, func(name string) []string {
		return word.FindAllString(expand(needs[name])+" "+strings.Join(makeCall.FindAllString(bodies[name], -1), " "), -1)
	}}, true
}
