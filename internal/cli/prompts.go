package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"autoresearch/internal/contract"
	"autoresearch/internal/prompt"
)

func (a *app) promptsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "prompts [NAME]",
		Short: "List the prompts that agents are given, or print one to copy",
		Long: "List the prompts, or print the built-in one of that name. A project overrides one with\n" +
			prompt.File("NAME") + ", a Go template in which {{template \"original\" .}} is the built-in one.\n" +
			"`prompts " + prompt.Parts + "` prints the parts that they share.",
		Example:           "  autoresearch prompts\n  mkdir -p " + contract.Prompts + "\n  autoresearch prompts refuter > " + prompt.File("refuter"),
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: words(prompt.Names()...),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.listPrompts()
			}
			return a.printPrompt(args[0])
		},
	}
}

func (a *app) printPrompt(name string) error {
	source, err := prompt.Source(name)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(map[string]string{"name": name, "template": source})
	}
	_, err = fmt.Fprint(a.stdout, source)
	return err
}

func (a *app) listPrompts() error {
	dir, err := a.projectDir()
	if err != nil {
		return err
	}
	overrides, err := prompt.Read(dir)
	if err == nil {
		_, err = prompt.Parse(overrides)
	}
	if err != nil {
		return err
	}
	type row struct {
		Name       string `json:"name"`
		Overridden bool   `json:"overridden"`
	}
	var rows []row
	for _, name := range prompt.Names() {
		_, overridden := overrides[name]
		rows = append(rows, row{name, overridden})
	}
	if a.json {
		return a.printJSON(map[string][]row{"prompts": rows})
	}
	for _, r := range rows {
		if r.Overridden {
			fmt.Fprintf(a.stdout, "%-12s  overridden by %s\n", r.Name, prompt.File(r.Name))
		} else {
			fmt.Fprintln(a.stdout, r.Name)
		}
	}
	return nil
}
