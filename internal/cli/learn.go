package cli

import (
	"fmt"

	"autoresearch/internal/doccheck"
	"autoresearch/internal/journal"
	"autoresearch/internal/playbook/learn"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// checkDocs is `learn check`.
func (a *app) checkDocs(dir string, flags journal.Flags) error {
	project, err := workspace.Find(dir)
	if err != nil {
		return err
	}
	defer project.Close()
	r, err := learn.Check(project, flags)
	if err != nil {
		return err
	}
	if a.json {
		err = a.printJSON(map[string]any{"pages": len(r.Pages), "problems": append([]doccheck.Problem{}, r.Problems...)})
	} else {
		for _, p := range r.Problems {
			fmt.Fprintln(a.stdout, text.Line(p.String()))
		}
	}
	if err == nil && len(r.Problems) > 0 {
		return fmt.Errorf("%w: %s\nhint: `%s` mends them, and with --force also in pages that people wrote", errGate, learn.Summary(r), a.command("learn update"))
	}
	fmt.Fprintln(a.stderr, learn.Summary(r))
	return err
}
