package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/migrate"
	"autoresearch/internal/prompt"
)

// Approvals is their folder, within the user's for configuration.
const Approvals = "autoresearch/approved"

// approvalFile is named after all that decides which commands run. It lies outside
// the project, so neither a clone nor an agent in it can bring its own approval.
func approvalFile(project string, terms journal.Terms) (string, error) {
	config, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("find a place for approvals: %w", err)
	}
	decisive := journal.Terms{Contract: terms.Contract, Scripts: terms.Scripts, Agent: terms.Agent, Found: terms.Found, Checks: terms.Checks, Compare: terms.Compare}
	decisive.Prompts = terms.Prompts                          // an agent runs what it is told to
	if play := terms.Play; terms.Playbook() != journal.Loop { // each link of a chain is approved for itself
		decisive.Play = &journal.Play{Name: play.Name, Commands: play.Commands, Protect: play.Protect, Pinned: play.Pinned}
	}
	subject, err := json.Marshal(decisive)
	digest := sha256.Sum256(append([]byte(project+"\x00"), subject...))
	return filepath.Join(config, Approvals, fmt.Sprintf("%x", digest)), err
}

// Approved reports whether the user has approved these terms for the project in that folder.
func Approved(project string, terms journal.Terms) bool {
	file, err := approvalFile(project, terms)
	if err == nil {
		_, err = os.Stat(file)
	}
	return err == nil
}

// Approve remembers that they have. The same commands with no agent are less, so `start` need not ask again.
func Approve(project string, terms journal.Terms) error {
	alone := terms
	alone.Found = ""
	return cmp.Or(remember(project, terms), remember(project, alone))
}

func remember(project string, terms journal.Terms) error {
	file, err := approvalFile(project, terms)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return fmt.Errorf("remember the approval: %w\nhint: point HOME or XDG_CONFIG_HOME at a folder that you can write to", err)
	}
	return os.WriteFile(file, []byte(project+"\n"), 0o600)
}

// Drift names the files that the terms cover and that are different in the project now.
func Drift(project string, terms journal.Terms) []string {
	var changed []string
	if now, _, err := migrate.Load(project, terms.Given); terms.Playbook() == journal.Loop && (err != nil || now.Source != terms.Contract) {
		changed = append(changed, (&contract.Contract{Source: terms.Contract}).Origin())
	}
	if approved, err := Contract(terms); err == nil {
		changed = append(changed, ChangedScripts(terms.Scripts, approved.Scripts(project))...)
		if now, err := prompt.Read(project); err != nil {
			changed = append(changed, contract.Prompts)
		} else {
			for _, name := range ChangedScripts(terms.Prompts, now) {
				if !approved.InScope(prompt.File(name)) { // that one is there to be changed
					changed = append(changed, prompt.File(name))
				}
			}
		}
	}
	return changed
}

// ChangedScripts names the scripts that two sets of hashes disagree on.
func ChangedScripts(before, after map[string]string) []string {
	all := map[string]string{}
	maps.Copy(all, before)
	maps.Copy(all, after)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return before[name] == after[name] })
}
