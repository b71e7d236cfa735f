package program

import (
	"cmp"
	"os"
	"path/filepath"

	"autoresearch/internal/agent"
)

// SkillsFolder is where, in its working folder, a program finds skills. Any other agent is told of the usual place.
func SkillsFolder(name string) string { return cmp.Or(products[name].skills, ".agents/skills") }

// skillsOf is the folder with the only skills that the program is to offer.
func skillsOf(s *setup, task agent.Task) string {
	return filepath.Join(task.Dir, SkillsFolder(s.cli))
}

// skillFiles finds each SKILL.md below the folders, for a program that has to be told of every skill to leave out.
// It follows links, as the programs do, since that is how most skills are installed.
func skillFiles(dirs ...string) (files []string) {
	const deepest = 6 // as far as Codex looks
	seen := map[string]bool{}
	for range deepest + 1 {
		var below []string
		for _, dir := range resolved(dirs...) {
			if seen[dir] {
				continue
			}
			seen[dir] = true
			entries, _ := os.ReadDir(dir) // what we cannot read, neither can the program
			for _, entry := range entries {
				if path := filepath.Join(dir, entry.Name()); entry.Name() == "SKILL.md" {
					files = append(files, path)
				} else if !entry.Type().IsRegular() && entry.Name() != ".git" {
					below = append(below, path)
				}
			}
		}
		dirs = below
	}
	return files
}
