package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/migrate"
	"autoresearch/internal/plan"
	"autoresearch/internal/refuse"
	"autoresearch/internal/report"
	"autoresearch/internal/scaffold"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

func (a *app) initCommand() *cobra.Command {
	var answers scaffold.Answers
	var given journal.Given
	var draft int
	var example string
	c := &cobra.Command{
		Use:     `init [DIR] ["Goal: … Scope: … Metric: … Verify: …"]`,
		Short:   "Write the contract: from another tool's project, by interview on a terminal, or from flags",
		Example: "  autoresearch init --goal 'Make it faster' --metric ms --direction minimize \\\n    --verify ./bench.sh --guard 'make test' --scope 'src/**'\n  autoresearch init --skill skills/release-notes --draft\n  autoresearch init demo --example compress",
		Args:    a.takeProject,
		RunE: func(c *cobra.Command, args []string) error {
			if c.Flags().Changed("example") {
				return a.initExample(c, args, example)
			}
			return a.init(c.Context(), answers, a.given(given), draft)
		},
	}
	flags := c.Flags()
	addGiven(c, &given)
	flags.StringVar(&given.Iterations, "iterations", "", "how many changes to try: `N` or unlimited (default 25)")
	flags.StringVar(&answers.Agent, "agent", "", agentForms)
	flags.StringArrayVar(&answers.Skills, "skill", nil, "a skill's folder or a prompt's file to improve, at this `path`; may be repeated")
	flags.IntVar(&draft, "draft", 0, "have the agent draft cases for the skill: nine, or with --draft=`N` that many")
	flags.Lookup("draft").NoOptDefVal = "9"
	flags.StringVar(&example, "example", "", "unpack the built-in project of this `NAME`, such as compress")
	a.addYesFlag(c)
	return c
}

// bare opens the interview for someone who has just arrived, and is the help for anyone else.
func (a *app) bare(c *cobra.Command, _ []string) error {
	dir, err := a.projectDir()
	if err != nil || !a.interactive() || hasContractFile(dir) || canRun(dir) { // another tool's project is converted only when that is asked for
		return c.Help()
	}
	return a.init(c.Context(), scaffold.Answers{}, journal.Given{}, 0)
}

func (a *app) init(ctx context.Context, answers scaffold.Answers, given journal.Given, draft int) error {
	dir, err := a.projectDir()
	if err != nil {
		return err
	}
	if draft > 0 && len(answers.Skills) == 0 {
		return a.draft(ctx, dir, draft)
	}
	if hasContractFile(dir) {
		return refuse.Errorf("%s already has an %s\nhint: edit it, or remove it to start again", dir, contract.File)
	}
	project, err := workspace.Find(dir)
	if err != nil {
		return err
	}
	files, err := project.Files()
	if err != nil {
		return err
	}
	if answers, err = a.convert(ctx, dir, answers, given); err != nil {
		return err
	}
	if a.interactive() && answers.Verify == "" && len(answers.Skills) == 0 {
		if err := a.askSkill(ctx, &answers, files); err != nil {
			return err
		}
	}
	if len(answers.Skills) > 0 {
		return a.initSkill(ctx, dir, answers, draft)
	}
	if missing := missingFlags(answers); len(missing) > 0 {
		suggestions := scaffold.Suggest(dir, files)
		if !a.interactive() {
			return refuse.Errorf("init needs %s\nhint: on a terminal it asks for them%s", strings.Join(missing, ", "), suggestFlags(suggestions))
		}
		if err := a.interview(ctx, &answers, suggestions, files); err != nil {
			return err
		}
	}
	answers.Metric = cmp.Or(answers.Metric, "score")
	written, err := scaffold.Write(dir, answers)
	if err != nil {
		return err
	}
	if _, err := plan.For(dir, plan.Flags{}, nil); err != nil { // such as a scope whose files are still to be written
		report.Warn(a.stderr, err.Error())
	}
	if a.json {
		return a.printJSON(map[string]any{"dir": dir, "files": written})
	}
	fmt.Fprintf(a.stdout, "Wrote %s.\nNext: %s\n", strings.Join(written, " and "), text.Visible(a.command("check")))
	return nil
}

// convert returns the answers with what was given and, unless they are for a skill, with what another tool's project says.
func (a *app) convert(ctx context.Context, dir string, answers scaffold.Answers, given journal.Given) (scaffold.Answers, error) {
	if len(answers.Skills) > 0 {
		return answers.With(given), nil
	}
	p, err := migrate.Find(dir, given)
	if err != nil || p == nil || p.Origin == migrate.CommandLine {
		return answers.With(given), err
	}
	if given, err = a.fillGaps(ctx, dir, given); err != nil {
		return answers, err
	}
	if p, err = migrate.Find(dir, given); err != nil {
		return answers, err
	}
	if answers, err = answers.From(p); err == nil {
		for _, remark := range p.Remarks() {
			report.Warn(a.stderr, remark)
		}
	}
	return answers, err
}

func missingFlags(a scaffold.Answers) []string {
	var missing []string
	for flag, value := range map[string]string{"--goal": a.Goal, "--direction": a.Direction, "--verify": a.Verify, "--scope": strings.Join(a.Scope, "")} {
		if strings.TrimSpace(value) == "" {
			missing = append(missing, flag)
		}
	}
	slices.Sort(missing)
	return missing
}

func suggestFlags(s scaffold.Suggestions) string {
	var flags []string
	if len(s.Measures) > 0 {
		flags = append(flags, "--verify "+text.Shell(s.Measures[0].Verify))
	}
	if len(s.Guards) > 0 {
		flags = append(flags, "--guard "+text.Shell(s.Guards[0]))
	}
	for _, glob := range s.Scope {
		flags = append(flags, "--scope "+text.Shell(glob))
	}
	if len(flags) == 0 {
		return ""
	}
	return "; the project's files suggest " + strings.Join(flags, " ")
}
