package cli

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"autoresearch/internal/playbook"
	"autoresearch/internal/report"
)

func newRoot() *cobra.Command {
	return newApp("autoresearch", os.Stdin, os.Stdout, os.Stderr).root()
}

func eachCommand(c *cobra.Command, visit func(*cobra.Command)) {
	visit(c)
	for _, sub := range c.Commands() {
		if !sub.Hidden {
			eachCommand(sub, visit)
		}
	}
}

// invocations returns the arguments of each call of the program in a piece of shell.
func invocations(t *testing.T, script string) (calls [][]string) {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		t.Fatal(err)
	}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "autoresearch" {
			args, err := expand.Fields(nil, call.Args[1:]...)
			if err != nil {
				t.Fatal(err)
			}
			calls = append(calls, args)
		}
	}
	return calls
}

// parse does all that comes before running a command, and returns its path.
func parse(args []string) (string, error) {
	c, rest, err := newRoot().Find(args)
	if err != nil {
		return "", err
	}
	if err := c.ParseFlags(rest); err != nil {
		return "", err
	}
	return c.CommandPath(), errors.Join(c.ValidateArgs(c.Flags().Args()), c.ValidateRequiredFlags(), c.ValidateFlagGroups())
}

func TestEachCommandHasAnExampleThatParses(t *testing.T) {
	eachCommand(newRoot(), func(c *cobra.Command) {
		t.Run(c.CommandPath(), func(t *testing.T) {
			shown := false
			for _, args := range invocations(t, c.Example) {
				path, err := parse(args)
				if err != nil {
					t.Errorf("%q: %v", args, err)
				}
				shown = shown || strings.HasPrefix(path+" ", c.CommandPath()+" ")
			}
			if !shown {
				t.Errorf("no example shows it: %q", c.Example)
			}
		})
	})
}

func TestListsOfFlagsAgreeWithTheCommands(t *testing.T) {
	for _, c := range newRoot().Commands() {
		flag := c.Flags().Lookup("run") // which for a playbook is the shorthand of a link
		if takes := flag != nil && !flag.Hidden; takes != report.TakesRun(c.Name()) {
			t.Errorf("%s: that it takes --run is %v, and report.TakesRun says otherwise", c.Name(), takes)
		}
	}
	for _, d := range playbooks {
		for _, name := range strings.Fields(d.Common) {
			if playbook.Common[name] != name {
				t.Errorf("%s acts on %q, which is no common flag", d.Name, name)
			}
		}
	}
}
