package workspace

import (
	"path"
	"slices"
	"strings"

	"autoresearch/internal/git"
)

// litter is what interpreters, file managers and agent programs leave in any
// folder that they visit, whether or not the project ignores it.
var litter = []string{
	"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".DS_Store",
	".aider.chat.history.md", ".aider.input.history", ".aider.tags.cache.v4",
}

// agentFolders hold agent programs' own settings and state.
var agentFolders = []string{".claude", ".codex", ".gemini", ".opencode"}

var lockFiles = []string{
	"go.sum", "go.work.sum", "Cargo.lock", "package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb",
	"deno.lock", "poetry.lock", "uv.lock", "pdm.lock", "pixi.lock", "Pipfile.lock", "Gemfile.lock", "composer.lock", "mix.lock",
	"pubspec.lock", "Package.resolved", "packages.lock.json", "gradle.lockfile", "flake.lock", "Manifest.toml", "renv.lock",
}

var manifests = []string{
	"go.mod", "go.work", "Cargo.toml", "package.json", "deno.json", "pyproject.toml", "setup.py", "setup.cfg", "requirements*.txt",
	"Pipfile", "environment.y*ml", "pixi.toml", "Gemfile", "*.gemspec", "composer.json", "mix.exs", "pubspec.yaml", "Package.swift",
	"*.csproj", "pom.xml", "build.gradle*", "build.sbt", "conanfile.*", "vcpkg.json", "*.cabal", "Project.toml", "DESCRIPTION",
}

func within(name string, folders []string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return slices.Contains(folders, part) })
}

func isLitter(name string) bool { return within(name, litter) || git.Reserved(name) }

// Incidental reports whether a tool may have changed the file by itself. Outside
// the scope such a change is left behind, where any other discards the candidate.
func Incidental(name string) bool {
	return slices.Contains(lockFiles, path.Base(name)) || within(name, agentFolders)
}

// IsManifest reports whether a file says what a project depends on.
func IsManifest(name string) bool {
	base := path.Base(name)
	return slices.Contains(lockFiles, base) || slices.ContainsFunc(manifests, func(glob string) bool {
		matched, _ := path.Match(glob, base)
		return matched
	})
}
