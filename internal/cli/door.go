package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"autoresearch/internal/contract"
	"autoresearch/internal/intent"
	"autoresearch/internal/journal"
	"autoresearch/internal/migrate"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/auto"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/refuse"
)

// modes are the flags that force the front door's choice.
var modes = []string{"--classic", "--auto", "--research"}

// frontDoor turns a goal in words into the command that serves it, and says which. Any other command line
// is returned as it is. It returns nil if that has been all that was asked for.
func (a *app) frontDoor(root *cobra.Command, args []string) ([]string, error) {
	forced := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !slices.Contains(modes, arg) })
	rest := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return slices.Contains(modes, arg) })
	root.InitDefaultHelpCmd()
	if c, _, _ := root.Find(rest); c != root || len(args) == 0 || strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		return args, nil
	}
	// The orchestrator takes every flag that any of the modes does, so it can tell the words from the flags' values.
	reader := newApp("", a.stdin, a.rawStdout, a.tty).playbookCommand(auto.Definition)
	reader.Flags().AddFlagSet(root.PersistentFlags())
	reader.SetGlobalNormalizationFunc(root.GlobalNormalizationFunc())
	reader.FParseErrWhitelist.UnknownFlags = true
	_ = reader.ParseFlags(rest) // the command says what is wrong with them
	words := reader.Flags().Args()
	if len(forced) == 0 && (len(words) == 0 || !isGoal(root, words)) {
		return args, nil
	}
	if len(forced) > 1 || len(words) == 0 {
		return nil, refuse.Errorf("give a goal, and at most one of %s\nhint: autoresearch \"the nightly build is broken\"", strings.Join(modes, ", "))
	}
	if slices.ContainsFunc(auto.Definition.Flags, func(f playbook.Flag) bool { return f.Name != "dry-run" && reader.Flags().Changed(f.Name) }) {
		forced = append(forced, "--auto")
	}
	mode, why, line := a.choose(strings.TrimPrefix(cmp.Or(forced...), "--"), words, rest, reader.Flags().Changed("verify"))
	fmt.Fprintf(a.stderr, "Mode: %s, since %s. To choose for yourself, give one of %s.\n\n", mode, why, strings.Join(modes, ", "))
	if !reader.Flags().Changed("dry-run") || mode == journal.Auto {
		return line, nil
	} else if a.json {
		return nil, a.printJSON(map[string]string{"mode": mode, "because": why})
	}
	return nil, nil
}

// isGoal is false of what may as well be a mistyped command.
func isGoal(root *cobra.Command, words []string) bool {
	root.SuggestionsMinimumDistance = 2
	if name, rest, _ := strings.Cut(words[0], " "); strings.HasPrefix(rest, "--") && len(root.SuggestionsFor(name)) > 0 { // a command line in quotes
		return false
	}
	isPhrase := strings.ContainsFunc(strings.TrimSpace(words[0]), func(r rune) bool { return unicode.IsSpace(r) || r > unicode.MaxLatin1 })
	return isPhrase || migrate.IsInline(words[0]) ||
		len(words) > 2 && (len(root.SuggestionsFor(words[0])) == 0 || intent.Place(strings.Join(words, " ")).Archetype != "")
}

// choose returns the mode, why, and its command line.
func (a *app) choose(mode string, words, args []string, verifies bool) (_, why string, line []string) {
	labelled := slices.Clone(args)
	goal := strings.Join(words, " ")
	if !migrate.IsInline(goal) {
		labelled[slices.Index(args, words[0])], goal = "Goal: "+words[0], "Goal: "+goal
	}
	inline, err := migrate.ParseInline(goal)
	placing := intent.Place(inline.Goal)
	switch verifies = verifies || inline.Verify != "" || err != nil; { // `run` says what is wrong with the fields
	case mode != "":
		why = "you chose it"
	case verifies || inline.Metric != "":
		mode, why = "classic", "you have said how to measure it"
	case placing.OneNumber:
		mode, why = "classic", "there is one number to move"
	case placing.Archetype == intent.Research:
		mode, why = "research", "it is a question about the world"
	default:
		mode, why = journal.Auto, "it is neither one number to move nor a question about the world"
	}
	switch own, _ := contract.Load(a.dir); { // plan says what is wrong with it
	case mode != "classic":
		return mode, why, append([]string{mode}, labelled...)
	case verifies:
		return mode, why + "; it goes straight to the loop", append([]string{journal.Loop}, labelled...)
	case own != nil && len(words) == 1 && inquiry.Alike(own.Goal, inline.Goal) && !slices.Contains(args, "--replace"):
		flags := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == words[0] })
		return mode, why + "; the loop runs on the project's contract, which has that goal", append([]string{journal.Loop}, flags...)
	}
	return mode, why + "; plan drafts its contract, and the loop runs on that", append([]string{"plan", "--chain=" + journal.Loop}, labelled...)
}
