package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/playbook"
)

// overrides are the flags that change a contract for one run.
type overrides struct {
	agent, iterations, usd, parallel string
	force                            bool
	given                            journal.Given
}

// addIterations also adds the flags for a project with no autoresearch.yaml, which the same commands take.
func (o *overrides) addIterations(c *cobra.Command) {
	addGiven(c, &o.given)
	c.Flags().StringVar(&o.iterations, "iterations", "", "override limits.iterations: `N` or unlimited")
}

var agentForms = strings.Join(contract.Programs, ", ") + ", PROVIDER/MODEL, tune, or '{command: ./my-agent}'"

func (o *overrides) addAgent(c *cobra.Command) {
	c.Flags().StringVar(&o.agent, "agent", "", "override the `agent`: "+agentForms)
	c.Flags().StringVar(&o.usd, "budget-usd", "", "override limits.usd, the cap in `dollars` on the whole run")
}

func (o *overrides) addParallel(c *cobra.Command) {
	c.Flags().StringVar(&o.parallel, "parallel", "", "override parallel: keep `N` iterations in flight")
}

func (o *overrides) addForce(c *cobra.Command) {
	c.Flags().BoolVar(&o.force, "force", false, "go on although the target is already met")
}

// named returns those that were given.
func (o *overrides) named() journal.Flags {
	flags := journal.Flags{}
	for name, value := range map[string]string{"agent": o.agent, "budget-usd": o.usd, "parallel": o.parallel, "iterations": o.iterations} {
		if value != "" {
			flags[name] = []string{value}
		}
	}
	return flags
}

func (o *overrides) flags() (plan.Flags, error) {
	flags, err := playbook.Overrides(o.named())
	flags.Force, flags.Given = o.force, o.given
	return flags, err
}
