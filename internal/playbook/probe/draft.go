package probe

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"autoresearch/internal/contract"
	"autoresearch/internal/git"
	"autoresearch/internal/journal"
	"autoresearch/internal/playbook/draft"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// draft puts a contract in the run's folder, with the requirements as its program. It returns facts for the report, and the contract's path.
func (w *probing) draft(ctx context.Context, standing []journal.Finding) (facts [][2]string, file string, err error) {
	program := workspace.File{Path: "requirements.md", Mode: git.Regular, Data: requirements(w.Contract.Goal, standing)}
	if slices.ContainsFunc([]string{program.Path, "REQUIREMENTS.md"}, w.Code.Has) {
		program.Path = "requirements-" + w.Start.Run + ".md"
	}
	var files []workspace.File
	var how string
	if !w.Halted() {
		files, how, err = draft.Propose(ctx, w.play, standing, program.Path)
	}
	if err = w.Absorb(err); err == nil && files == nil {
		files = []workspace.File{{Path: contract.File, Mode: git.Regular}}
		files[0].Data, err = w.judged(standing, program.Path)
		how = "a judge scores the files by the constraints, since no command that measures them was seen to work: " + text.Clip(cmp.Or(how, "the run ended first"), 300)
	}
	folder := w.Path("draft")
	if err = cmp.Or(err, os.MkdirAll(folder, 0o777)); err != nil {
		return nil, "", err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, "", err
	}
	defer root.Close()
	for _, f := range append(files, program) {
		err = cmp.Or(err, workspace.Put(root, f))
	}
	file = filepath.Join(folder, contract.File)
	return [][2]string{{"Draft", file + "\n" + how}, {"To use it", fmt.Sprintf("cp -Ri %s %s", text.Shell(folder+"/."), text.Shell(w.Project.Dir))}}, file, err
}

func requirements(topic string, standing []journal.Finding) []byte {
	b := bytes.NewBufferString("# " + text.Markdown(topic) + "\n")
	for _, section := range []struct{ title, kind, status string }{
		{"Constraints", constraint, journal.Confirmed}, {"Assumptions, which nobody has confirmed", constraint, journal.Assumed}, {"Conflicts, which are still to be settled", conflict, journal.Confirmed},
	} {
		title := "\n## " + section.title + "\n\n"
		for _, f := range ofType(standing, section.kind) {
			if f.Status == section.status && b.Len() < contract.MaxSize*3/4 {
				fmt.Fprintf(b, "%s- %s: %s\n", title, cmp.Or(f.Detail(between), f.ID), text.Markdown(f.Summary))
				title = ""
			}
		}
	}
	return b.Bytes()
}

// judged is a contract that needs no command: its criteria are the constraints, and its scope the files that they cite.
func (w *probing) judged(standing []journal.Finding, program string) ([]byte, error) {
	const most = 12
	var criteria []yaml.MapSlice
	var scope []string
	for _, f := range inquiry.Few(ofType(standing, constraint), most) {
		criteria = append(criteria, yaml.MapSlice{{Key: "id", Value: strings.ToLower(f.ID)}, {Key: "text", Value: f.Summary}, {Key: "max", Value: 2}})
		if file := inquiry.CitationOf(f).File; file != "" && !slices.Contains(scope, file) && !contract.Globs(contract.TestGlobs).Match(file) {
			scope = append(scope, file)
		}
	}
	if scope == nil {
		first, _, _ := strings.Cut(w.Code.Outline(), "\n")
		scope = []string{cmp.Or(first, "**")}
	}
	keys := yaml.MapSlice{{Key: "goal", Value: w.Contract.Goal}, {Key: "scope", Value: scope}, {Key: "program", Value: program}, {Key: "criteria", Value: criteria}}
	if named := w.Terms.Agent; named != "" {
		var agent any
		if err := yaml.Unmarshal([]byte(named), &agent); err != nil {
			return nil, err
		}
		keys = append(keys, yaml.MapItem{Key: "agent", Value: agent})
	}
	return yaml.Marshal(keys)
}
