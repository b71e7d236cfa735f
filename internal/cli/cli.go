// Package cli is the command line: a file for each command, in which flags go
// in, one call is made and output comes out. Results go to stdout, and progress
// and warnings to stderr.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"autoresearch/internal/agent/model"
	"autoresearch/internal/host/mcp"
	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// The exit codes.
const (
	exitFailed      = 1
	exitRefused     = 2
	exitGate        = 3
	exitInterrupted = 130
)

var (
	errGate        = errors.New("the gate says no")
	errInterrupted = errors.New("interrupted")
)

// Main runs the program and returns its exit code. Dial is handed in
// because the providers' SDKs take minutes to compile, which tests are spared.
func Main(args []string, stdin, stdout, stderr *os.File, dial model.Dial) int {
	ctx, stop := signal.NotifyContext(context.Background(), interruptions()...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends us at once, which is safe too

	a := newApp(args[0], stdin, stdout, stderr)
	a.dial = dial
	root := a.root()
	line, err := a.frontDoor(root, args[1:])
	if err != nil {
		a.fail(err)
		return exitRefused
	} else if line == nil {
		return 0
	}
	root.SetArgs(line)
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil, errors.Is(err, errInterrupted):
		a.fail(fmt.Errorf("%w%s", errInterrupted, a.resumeHint(command.Name())))
		return exitInterrupted
	case !a.parsed:
		err = refuse.Errorf("%w\nhint: see `%s --help`", err, command.CommandPath())
	case errors.Is(err, syscall.ENOSPC) || strings.Contains(err.Error(), "No space left on device"): // the latter from git
		err = fmt.Errorf("%w\nhint: the disk is full; make room, and repeat the command to go on", err)
	}
	a.fail(err)
	switch {
	case refuse.Is(err):
		return exitRefused
	case errors.Is(err, errGate):
		return exitGate
	}
	return exitFailed
}

func interruptions() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

func (a *app) resumeHint(command string) string {
	if _, _, err := a.findRun(journal.Find); err != nil || command != journal.Loop && library[command] == nil {
		return ""
	} else if command != journal.Loop {
		return "; the same command goes on"
	}
	return "; `" + a.command("run") + "` resumes"
}

func (a *app) fail(err error) {
	message := text.Plain(err.Error())
	fmt.Fprintln(a.stderr, "autoresearch:", message)
	if a.json && !a.printed {
		_ = a.printJSON(map[string]string{"error": message}) // the exit code already says that it failed
	}
}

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
		{"Hosts:", a.hostCommands()},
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
