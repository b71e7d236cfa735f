package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"autoresearch/internal/host/mcp"
)

func (a *app) root() *cobra.Command {
	var version bool
	root := &cobra.Command{
		Use:   `autoresearch ["a goal in words"]`,
		Short: "An agent proposes changes; this program measures them and keeps the gains",
		Long: "Name a goal and a way to measure it. An agent then tries changes, and autoresearch\n" +
			"measures each one on a clean copy and puts the gains on a branch.\n\n" +
			"A goal in words goes to the loop, to research or to auto; --classic, --research and --auto force the choice.",
		Example:       "  autoresearch init\n  autoresearch check\n  autoresearch run\n  autoresearch apply",
		SilenceErrors: true,
		SilenceUsage:  true,
		// Whatever fails before this point is bad usage.
		PersistentPreRun: func(*cobra.Command, []string) { a.parsed = true },
		RunE: func(c *cobra.Command, args []string) error {
			if version {
				return a.printVersion()
			}
			return a.bare(c, args)
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "evaluator" {
			name = "verify"
		}
		return pflag.NormalizedName(name)
	})
	root.PersistentFlags().StringVarP(&a.dir, "project", "C", ".", "the project's folder")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON document")
	root.PersistentFlags().StringVar(&a.unapprovedTo, mcp.AskFlag, "", "")
	_ = root.PersistentFlags().MarkHidden(mcp.AskFlag) // which exists
	root.Flags().BoolVar(&version, "version", false, "print the version")
	cobra.EnableCommandSorting = false
	root.AddCommand(slurmJobCommand())
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Set up:", []*cobra.Command{a.initCommand(), a.checkCommand(), a.doctorCommand(), a.schemaCommand(), a.promptsCommand(), a.completionCommand()}},
		{"Run:", []*cobra.Command{a.runCommand(), a.statusCommand(), a.steerCommand(), a.stopCommand()}},
		{"Drive it yourself:", []*cobra.Command{a.startCommand(), a.briefCommand(), a.tryCommand(), a.finishCommand()}},
		{"Results:", []*cobra.Command{a.showCommand(), a.applyCommand(), a.reportCommand(), a.serveCommand(), a.analyzeCommand(), a.cleanCommand()}},
		{"Playbooks:", a.playbookCommands()},
		{"Skills:", []*cobra.Command{a.compareCommand()}},
		{"Hosts:", []*cobra.Command{a.installCommand(), a.mcpCommand(), a.screenCommand(), a.hookCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, c := range group.commands {
			c.GroupID = group.title
			root.AddCommand(c)
		}
	}
	a.addCompletions(root)
	return root
}
