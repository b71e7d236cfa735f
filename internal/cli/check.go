package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"autoresearch/internal/cases"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/migrate"
	"autoresearch/internal/plan"
	"autoresearch/internal/report"
	"autoresearch/internal/text"
)

// checkResult is what `check --json` prints.
type checkResult struct {
	Kind       string         `json:"kind"`
	Cases      int            `json:"cases"`
	Goal       string         `json:"goal"`
	Triggers   int            `json:"triggers"`
	Metric     journal.Metric `json:"metric"`
	Agent      string         `json:"agent"`
	Iterations *int           `json:"iterations"` // null for unlimited
	Cost       *plan.Cost     `json:"cost"`       // null unless the agent is paid for
	Scope      []string       `json:"scope"`
	Protected  []string       `json:"protected"`
	Hidden     []string       `json:"hidden"`
	Sandbox    string         `json:"sandbox"`
	Baseline   *loop.Checkup  `json:"baseline"` // null with --static, and for cases or a vote
	Warnings   []string       `json:"warnings"`
}

func (a *app) checkCommand() *cobra.Command {
	var o overrides
	var static, manual bool
	c := &cobra.Command{
		Use:     `check [DIR] ["Goal: … Scope: … Metric: … Verify: …"]`,
		Short:   "Validate the contract, print the plan, and measure the baseline and its noise",
		Example: "  autoresearch check\n  autoresearch check --static    # runs none of the project's commands",
		Args:    a.takeProject,
		RunE:    func(c *cobra.Command, _ []string) error { return a.check(c.Context(), o, static, manual) },
	}
	a.addYesFlag(c)
	o.addAgent(c)
	o.addIterations(c)
	o.addParallel(c)
	c.Flags().BoolVar(&static, "static", false, "only read the project; run nothing")
	c.Flags().BoolVar(&manual, "manual", false, "plan a run in which you make the changes, as start does")
	return c
}

func (a *app) check(ctx context.Context, o overrides, static, manual bool) error {
	dir, err := a.projectDir()
	if err != nil {
		return err
	}
	flags, err := o.flags()
	if err != nil {
		return err
	}
	if flags.Given, err = a.fillGaps(ctx, dir, a.given(flags.Given)); err != nil {
		return err
	}
	flags.Manual = manual
	p, err := plan.For(dir, flags, nil)
	if err != nil {
		return err
	}
	defer p.Project.Close()
	if err := p.AgentReady(); err != nil && (static || !needsAgent(p)) {
		p.Warnings = append(p.Warnings, "a run would fail: "+err.Error())
	}
	if a.json {
		a.showPlan(a.stderr, p, false)
	} else {
		a.showPlan(a.stdout, p, false)
	}
	result := describePlan(p)
	if !static {
		if err := a.checkCommands(ctx, p, &result); err != nil {
			return err
		}
	}
	switch {
	case a.json:
		return a.printJSON(result)
	case static:
		fmt.Fprintln(a.stdout, "The contract is valid. Nothing was run.")
	case p.Contract.Votes:
		fmt.Fprintln(a.stdout, "The plan is approved, and any guards pass. No model was called, since there is no change to vote on yet.")
	case result.Baseline == nil:
		fmt.Fprintln(a.stdout, "The contract and the cases are valid. No model was called, so nothing was scored.")
	default:
		fmt.Fprintf(a.stdout, "The plan is approved, and all its commands pass: %s is %s, measured in %s.\n",
			text.Line(p.Contract.Metric.Name), text.Number(result.Baseline.Value), report.Seconds(result.Baseline.Seconds))
		fmt.Fprintln(a.stdout, result.Baseline)
		if found := result.Baseline.Cluster; found != nil {
			fmt.Fprintln(a.stdout, text.Line(describeNode(found)))
		}
	}
	next := "run"
	if manual || (p.NeedAgent() != nil || p.AgentReady() != nil) && p.Suite == nil && !p.Contract.Votes {
		next = "start"
	}
	when := "Next:"
	if !plan.Approved(dir, p.Terms) {
		when = "Next, once the user has agreed to the plan:"
	}
	fmt.Fprintln(a.stdout, when, text.Visible(a.command(next)+migrate.Spell(flags.Given)))
	return nil
}

// needsAgent is false of an agent that was merely found, since the user may mean to make the changes themselves.
func needsAgent(p *plan.Plan) bool { return p.Terms.Found == "" || p.Suite != nil || p.Contract.Votes }

func (a *app) checkCommands(ctx context.Context, p *plan.Plan, result *checkResult) error {
	if err := a.approve(ctx, needsAgent(p), p); err != nil {
		return err
	}
	w := &checkWatcher{Heartbeat: a.heartbeat(), run: report.Run{Contract: p.Contract}, result: result}
	defer w.Close()
	checkup, err := loop.Check(ctx, p, w)
	if err != nil {
		return err
	}
	result.Baseline = checkup
	if target := p.Contract.Metric.Target; target != nil && checkup != nil && target.Holds(checkup.Value) {
		w.Warn("the target is already met, so a run would stop at once unless given --force")
	}
	return nil
}

func describeNode(found *journal.Cluster) string {
	if found.Missing != "" {
		return fmt.Sprintf("The node %s can see the workdir, and has no sandbox: %s.", found.Node, found.Missing)
	}
	return fmt.Sprintf("The node %s can see the workdir, and the sandbox works there.", found.Node)
}

func describePlan(p *plan.Plan) checkResult {
	c := p.Contract
	result := checkResult{
		Kind: c.Kind(), Goal: c.Goal, Metric: p.Metric(), Agent: p.Agent.String(), Cost: p.Cost(), Sandbox: p.Terms.Sandbox,
		Scope: append([]string{}, p.Scope...), Protected: append([]string{}, p.Protected...), Hidden: append([]string{}, p.Hidden...),
		Warnings: append([]string{}, p.Warnings...),
	}
	if p.Suite != nil {
		result.Cases = p.Suite.Count(func(c *cases.Case) bool { return c.Trigger == nil })
		result.Triggers = len(p.Suite.Cases) - result.Cases
	}
	if c.Limits.Iterations != contract.Unlimited {
		result.Iterations = &c.Limits.Iterations
	}
	return result
}
