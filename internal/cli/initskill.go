package cli

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"autoresearch/internal/refuse"
	"autoresearch/internal/scaffold"
	"autoresearch/internal/skill"
	"autoresearch/internal/text"
)

// askSkill offers the project's skills, if it has any. It leaves the answers as they are if the user wants code improved.
func (a *app) askSkill(ctx context.Context, answers *scaffold.Answers, files []string) error {
	var options []huh.Option[string]
	for _, name := range files {
		if path.Base(name) == skill.File && len(options) < 20 {
			options = append(options, huh.NewOption("The skill "+text.Line(name), path.Dir(name)))
		}
	}
	if options == nil {
		return nil
	}
	chosen := options[0].Value
	err := a.ask(ctx, huh.NewSelect[string]().Title("What do you want to improve?").Options(append(options, huh.NewOption("Something that a command measures", ""))...).Value(&chosen))
	if err != nil || chosen == "" {
		return err
	}
	answers.Skills = []string{chosen}
	return a.ask(ctx, input("What should it do better?", "One sentence, such as: Write release notes that developers can act on", &answers.Goal).Validate(required))
}

func (a *app) initSkill(ctx context.Context, dir string, answers scaffold.Answers, draft int) error {
	if answers.Verify+answers.Direction+answers.Metric+answers.Score+strings.Join(slices.Concat(answers.Scope, answers.Guards), "") != "" {
		return refuse.Errorf("--skill is scored on cases, so it takes only --goal, --target, --iterations, --agent and --draft")
	}
	answers.Goal = cmp.Or(answers.Goal, "Make "+strings.Join(answers.Skills, " and ")+" do better on its cases")
	written, err := scaffold.Write(dir, answers)
	switch {
	case err != nil:
		return err
	case draft > 0:
		fmt.Fprintf(a.stderr, "Wrote %s.\n", strings.Join(written, " and "))
		return a.draft(ctx, dir, draft)
	case a.json:
		return a.printJSON(map[string]any{"dir": dir, "files": written})
	}
	fmt.Fprintf(a.stdout, "Wrote %s.\nNext: write cases in evals, or have them drafted with `%s`; then %s\n",
		strings.Join(written, " and "), text.Visible(a.command("init --draft")), text.Visible(a.command("check")))
	return nil
}
