package inquiry

import (
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/playbook"
	"autoresearch/internal/refuse"
)

// Prepare is what all inquiries have in common.
func Prepare(r *playbook.Request, s playbook.Setup) (playbook.Setup, error) {
	s.Agent = playbook.Always
	for _, glob := range r.Flags["scope"] {
		if r.Files != nil && !slices.ContainsFunc(r.Files, contract.Globs{strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/")}.Match) && glob != "." {
			return s, refuse.Errorf("--scope: %s matches no file\nhint: globs are relative to %s, use /, and skip what git ignores", glob, r.Project.Dir)
		}
	}
	if r.Flags.One("iterations") == "0" {
		return s, refuse.Errorf("--iterations: an inquiry takes at least one round")
	}
	return s, nil
}

// Goal returns what the user has named, or says with an example that it is missing.
func Goal(r *playbook.Request, example string) (string, error) {
	if goal := strings.TrimSpace(r.Flags.One("goal")); goal != "" {
		return goal, nil
	}
	name, _, _ := strings.Cut(example, " ")
	return "", refuse.Errorf("%s needs to be told what it is about\nhint: autoresearch %s", name, example)
}
