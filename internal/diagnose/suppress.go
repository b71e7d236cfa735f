package diagnose

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A silencer is a way to turn a check off. Its first group is the directive, and a second holds the rules that it names.
type silencer struct {
	extensions []string
	pattern    *regexp.Regexp
}

func silences(extensions, pattern string) silencer {
	return silencer{strings.Fields(extensions), regexp.MustCompile("(?m)" + pattern)}
}

const (
	python  = ".py .pyi"
	script  = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte"
	cFamily = ".c .h .cc .cpp .cxx .hpp"
	rules   = `([\w@/-]+(?:, *[\w@/-]+)*)`
)

var (
	silencers = []silencer{
		silences(".go", `// *(nolint)\b(?::`+rules+`)?`),
		silences(".go", `(lint:(?:file-)?ignore|#nosec|revive:disable|//go:build .*\bignore\b|// \+build .*\bignore\b|^// Code generated .* DO NOT EDIT)`),
		silences(".go", `(\b(?:t|tb)\.Skipf?\(|\.SkipNow\()`),
		silences(python, `(?i)# *((?:(?:ruff|flake8): *)?noqa)\b(?:: *([A-Z]+\d+(?:[, ]+[A-Z]+\d+)*))?`),
		silences(python, `# *((?:type|pyright|ty|ruff): *(?:ignore|disable|file-ignore))\b(?:\[([^\]]*)\])?`),
		silences(python, `# *(pylint: *(?:disable(?:-next)?|skip-file)|mypy: *(?:ignore-errors|disable-error-code|allow-[\w-]+)|nosec)\b(?: *= *"?`+rules+`)?`),
		silences(python, `(pytest\.(?:mark\.)?(?:skip|skipif|xfail|importorskip|exit)\b|unittest\.(?:skip\w*|expectedFailure)|\bSkipTest\b|\.skipTest\(|no_type_check\b|doctest: *\+SKIP|__test__ *= *False|\bcollect_ignore)`),
		silences(script, `(eslint-disable(?:-next-line|-line)?)(?: +([\w@][\w@/-]*(?:, *[\w@/-]+)*))?`),
		silences(script, `(@ts-(?:ignore|nocheck|expect-error)|(?:biome|deno-lint)-ignore|(?:tslint:|oxlint-)disable|/\* *eslint [^*]*: *["']?(?:off|0))`),
		silences(script, `(\b(?:it|test|describe|suite|t)\.(?:skip|todo|only|failing)\b|\bx(?:it|test|describe)\()`),
		silences(".rs", `(#!?\[ *(?:cfg_attr\([^\]]*?)?(?:allow|expect))\(([^)]*)\)`),
		silences(".rs", `(#\[ *(?:cfg_attr\([^\]]*?)?ignore\b|#!?\[cfg\((?:any\(\)|false|FALSE|not\((?:test|clippy)\))\)\])`),
		silences(cFamily, `(NOLINT\w*|pragma +(?:GCC|clang) +(?:diagnostic +(?:ignored|warning)|system_header)|pragma +warning *\( *disable|^ *# *if +0\b|GTEST_SKIP)`),
	}
	// These are everyday code, except in a file that has a type error.
	casts = []silencer{
		silences(script, `(\bas +(?:any|never|unknown +as)\b|: *any\b|<any>)`),
		silences(python, `(\bcast\( *(?:typing\.)?Any\b|(?::|->) *(?:typing\.)?Any\b)`),
	}
)

type suppression struct {
	directive, rule string // no rule means all of them
	text, file      string
	line            int
}

func suppressions(file string, data []byte, among []silencer) (found []suppression) {
	for _, s := range among {
		if !slices.Contains(s.extensions, path.Ext(file)) {
			continue
		}
		line, counted := 1, 0
		for _, at := range s.pattern.FindAllSubmatchIndex(data, -1) {
			line, counted = line+bytes.Count(data[counted:at[0]], []byte("\n")), at[0]
			named := []string{""}
			if len(at) > 4 && at[4] < at[5] {
				named = strings.Fields(strings.ReplaceAll(string(data[at[4]:at[5]]), ",", " "))
			}
			for _, rule := range named {
				found = append(found, suppression{
					directive: strings.ReplaceAll(string(data[at[2]:at[3]]), " ", ""), rule: rule,
					text: string(data[at[0]:at[1]]), file: file, line: line,
				})
			}
		}
	}
	return found
}

// addedSuppression finds one that is new or wider. To move or narrow one is
// not to add it, unless it is moved onto a problem.
func addedSuppression(edits []Edit, before Report) (suppression, bool) {
	var old, written []suppression
	for _, e := range edits {
		problems := slices.DeleteFunc(slices.Clone(before.Problems), func(p Problem) bool { return p.File != e.Path })
		among := silencers
		if slices.ContainsFunc(problems, func(p Problem) bool { return p.Tier == Types }) {
			among = slices.Concat(silencers, casts)
		}
		was, origins := suppressions(e.Path, e.Before, among), e.origins()
		for _, s := range suppressions(e.Path, e.After, among) {
			if i := slices.IndexFunc(was, func(o suppression) bool { return o.line == origins[s.line] && o.covers(s) }); i >= 0 {
				was = slices.Delete(was, i, i+1)
			} else if s.landsOn(problems, e, was) {
				return s, true
			} else {
				written = append(written, s)
			}
		}
		old = append(old, was...)
	}
	for _, s := range written {
		i := slices.IndexFunc(old, func(o suppression) bool { return o.covers(s) })
		if i < 0 {
			return s, true
		}
		if old[i].rule == s.rule { // a blanket one may give way to several rules
			old = slices.Delete(old, i, i+1)
		}
	}
	return suppression{}, false
}

func (s suppression) covers(other suppression) bool {
	return s.directive == other.directive && (s.rule == "" || s.rule == other.rule)
}

// landsOn reports whether s is beside or just above the unchanged code of a problem that had no such thing.
func (s suppression) landsOn(problems []Problem, e Edit, was []suppression) bool {
	before, after := strings.Split(string(e.Before), "\n"), strings.Split(string(e.After)+"\n", "\n")
	return slices.ContainsFunc(problems, func(p Problem) bool {
		if p.Line < 1 || p.Line > len(before) || slices.ContainsFunc(was, func(o suppression) bool { return o.covers(s) && (o.line == p.Line || o.line == p.Line-1) }) {
			return false
		}
		faulty, own := strings.TrimSpace(before[p.Line-1]), strings.TrimSpace(after[s.line-1])
		alone := strings.HasPrefix(own, "/") || strings.HasPrefix(own, "#")
		return faulty != "" && (strings.HasPrefix(own, faulty) || alone && strings.TrimSpace(after[s.line]) == faulty)
	})
}
