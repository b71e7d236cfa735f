package migrate

import (
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

// Answer sets what the flag stands for.
func Answer(g *journal.Given, flag, value string) {
	switch flag {
	case "--scope":
		g.Scope = SplitGlobs(value)
	case "--guard":
		g.Guards = append(g.Guards, value)
	default:
		*singles(g)[flag] = value
	}
}

func singles(g *journal.Given) map[string]*string {
	return map[string]*string{
		"--goal": &g.Goal, "--metric": &g.Metric, "--direction": &g.Direction, "--target": &g.Target,
		"--verify": &g.Verify, "--score": &g.Score, "--iterations": &g.Iterations,
	}
}

// flagsOf names the flags that have a value in g.
func flagsOf(g journal.Given) []string {
	values := singles(&g)
	values["--scope"], values["--guard"] = new(strings.Join(g.Scope, "")), new(strings.Join(g.Guards, ""))
	var flags []string
	for flag, value := range values {
		if strings.TrimSpace(*value) != "" {
			flags = append(flags, flag)
		}
	}
	slices.Sort(flags)
	return flags
}

// Spell writes g as flags for the user to paste, each after a space.
func Spell(g journal.Given) (line string) {
	for _, flag := range flagsOf(g) {
		values := map[string][]string{"--scope": g.Scope, "--guard": g.Guards}[flag]
		if values == nil {
			values = []string{*singles(&g)[flag]}
		}
		for _, value := range values {
			line += " " + flag + " " + text.Shell(value)
		}
	}
	return line
}

// Merge lays over on top of under.
func Merge(under, over journal.Given) journal.Given {
	for flag, value := range singles(&over) {
		if *value != "" {
			*singles(&under)[flag] = *value
		}
	}
	if len(over.Scope) > 0 {
		under.Scope = over.Scope
	}
	under.Guards = slices.Clone(under.Guards)
	for _, guard := range over.Guards { // one more is never meant to switch the others off
		if !slices.Contains(under.Guards, guard) {
			under.Guards = append(under.Guards, guard)
		}
	}
	return under
}

// standsAlone reports whether g is a project of its own, and no addition to the files of one.
func standsAlone(g journal.Given) bool { return g.Goal != "" && g.Verify != "" }

// Inherit returns what a run goes on with, given what it had and what the user says now.
func Inherit(dir string, had, now journal.Given) journal.Given {
	if standsAlone(now) || (&Project{dir: dir}).has(contract.File) {
		return now
	}
	if len(now.Guards) > 0 {
		had.Guards = nil
	}
	return Merge(had, now)
}
