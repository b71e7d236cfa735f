package playbook

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/refuse"
)

// A Flag is one of a playbook's own. In a chain, any link's flags may be given.
type Flag struct {
	Name, Usage string
	Switch      bool
	Offer       string // if set, the MCP tool has it as an argument, so described. None that approves or raises a limit may be
}

// Takes reports whether it has a flag of that name.
func (d *Definition) Takes(flag string) bool {
	return slices.ContainsFunc(d.Flags, func(f Flag) bool { return f.Name == flag })
}

// Common are the flags that every playbook accepts, each with the name by which a Definition says that it acts on it.
var Common = map[string]string{
	"scope": "scope", "guard": "guard", "setup": "setup", "verify": "verify", "iterations": "iterations", "parallel": "parallel",
	"agent": "agent", "budget-usd": "agent", "evals": "evals", "evals-interval": "evals", "metric": "metric", "direction": "metric", "target": "metric",
}

// ActsOn reports whether one of the Common flags makes a difference to it.
func (d *Definition) ActsOn(flag string) bool {
	return slices.Contains(strings.Fields(d.Common), Common[flag])
}

// Overrides returns the flags that any link takes, as they apply to a contract.
func Overrides(flags journal.Flags) (o plan.Flags, err error) {
	o.Agent = flags.One("agent")
	if usd := flags.One("budget-usd"); usd != "" {
		if o.USD, err = contract.ParseCap(usd); err != nil {
			return o, refuse.Errorf("--budget-usd: %w", err)
		}
	}
	if parallel := flags.One("parallel"); parallel != "" {
		if o.Parallel, err = contract.ParseWidth(parallel); err != nil {
			return o, refuse.Errorf("--parallel: %w", err)
		}
	}
	if iterations := flags.One("iterations"); iterations != "" {
		n, err := contract.ParseLimit(iterations)
		if o.Iterations = &n; err != nil {
			return o, refuse.Errorf("--iterations: %w", err)
		}
	}
	return o, nil
}

// overrides are the flags that may differ when a command is repeated.
var overrides = []string{"agent", "budget-usd", "iterations", "parallel", "max-cycles"}

// Overridden returns the flags that a chain had, with the overrides that were typed now.
func Overridden(had, now journal.Flags) journal.Flags {
	flags := journal.Flags{}
	maps.Copy(flags, had)
	for _, name := range overrides {
		if value := cmp.Or(now.One(name), had.One(name)); value != "" {
			flags[name] = []string{value}
		}
	}
	return flags
}

// Repeats reports whether a command line is the one that began a run's chain.
func Repeats(s *journal.State, name string, flags journal.Flags) bool {
	return s.Terms.Play != nil && s.First() == name && s.Terms.Play.Flags.Spell(overrides...) == flags.Spell(overrides...)
}
