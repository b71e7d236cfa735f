package draft

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"autoresearch/internal/contract"
	"autoresearch/internal/playbook"
	"autoresearch/internal/scaffold"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// mostBytes is how much a draft may add to the project.
const mostBytes = 256 << 10

// vet makes a draft of an answer, and says what keeps it from being tried.
func (w *drafting) vet(a answer, before *draft, changes []workspace.File) (_ *draft, trouble string) {
	d := draft{By: "the agent", Answers: scaffold.Answers{
		Metric: a.Metric, Direction: a.Direction, Target: a.Target, Timed: a.Timed, Verify: a.Verify, Guards: a.Guards,
		Scope: a.Scope, Protect: a.Protect, Setup: a.Setup, Link: a.Link, Cache: w.Found.Cache,
	}}.with(w.Play.Flags)
	for _, assumed := range a.Assumptions[:min(len(a.Assumptions), 8)] {
		d.Assumptions = append(d.Assumptions, text.Clip(assumed, 300))
	}
	if before != nil {
		changes = slices.Concat(changes, before.Files)
	}
	if d.Files, trouble = playbook.NewFiles(a.Files, changes, w.exists, w.Secrets, mostBytes); trouble != "" {
		return &d, trouble
	}
	w.protect(&d)
	missing := func(glob string) bool {
		return !slices.ContainsFunc(w.Files, contract.Globs{path.Clean(glob)}.Match) && path.Clean(glob) != "."
	}
	unsafe := func(name string) bool {
		return !filepath.IsLocal(name) || name[0] == '~' || screen.Path(filepath.Join(w.Play.Project.Dir, name)) != nil
	}
	if i := slices.IndexFunc(a.Scope, missing); i >= 0 && len(w.Play.Flags["scope"]) == 0 {
		return &d, fmt.Sprintf("scope: %s matches none of the project's files", a.Scope[i])
	}
	if i := slices.IndexFunc(d.Link, unsafe); i >= 0 {
		return &d, fmt.Sprintf("link: %s is outside the project, or holds credentials", d.Link[i])
	}
	switch {
	case d.Verify == "":
		return &d, "verify is empty, and there is nobody to ask"
	case len(d.Guards) == 0:
		return &d, "there is no guard, so a change that breaks the project could be kept"
	}
	return &d, w.screen(d)
}

func (w *drafting) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(w.Play.Project.Dir, name))
	return err == nil
}

// protect covers what the agent wrote and, since the key then replaces the default, the tests; unless those are what is to change.
func (w *drafting) protect(d *draft) {
	for _, f := range d.Files {
		d.Protect = append(d.Protect, f.Path)
	}
	isCode := func(name string) bool {
		return contract.Globs(d.Scope).Match(name) && !contract.Globs(contract.TestGlobs).Match(name)
	}
	for _, glob := range contract.TestGlobs {
		if len(d.Protect) > 0 && slices.ContainsFunc(w.Files, isCode) && slices.ContainsFunc(slices.Concat(w.Files, d.Protect), contract.Globs{glob}.Match) {
			d.Protect = append(d.Protect, glob)
		}
	}
	slices.Sort(d.Protect)
	d.Protect = slices.Compact(d.Protect)
}

// screen refuses the commands and shell scripts that a model wrote. The user's own are theirs to approve.
func (w *drafting) screen(d draft) (trouble string) {
	f := w.Play.Flags
	refused := func(what, source string) string {
		if findings := screen.Command(source); findings != nil {
			return what + " is refused: " + findings[0].Reason
		}
		return ""
	}
	for _, line := range d.commands() {
		if !slices.Contains(slices.Concat(f["verify"], f["guard"], []string{setupLine(f["setup"])}), line) {
			trouble = cmp.Or(trouble, refused("`"+line+"`", line))
		}
	}
	for _, file := range d.Files {
		if playbook.IsShell(file.Path, file.Data) {
			trouble = cmp.Or(trouble, refused(file.Path, string(file.Data)))
		}
	}
	return trouble
}
