package playbook

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// FailOn makes a gate of a playbook that has findings.
var FailOn = Flag{Name: "fail-on", Usage: "exit with 3 if a confirmed finding has this `severity` or a worse: critical, high, medium or low"}

func threshold(flags journal.Flags) int {
	return slices.Index(journal.Severities[:len(journal.Severities)-1], strings.ToLower(flags.One(FailOn.Name)))
}

// VetFailOn refuses a value that is no severity.
func VetFailOn(flags journal.Flags) error {
	if given := flags.One(FailOn.Name); given != "" && threshold(flags) < 0 {
		return refuse.Errorf("--fail-on: %q is none of critical, high, medium, low", given)
	}
	return nil
}

// Fails reports whether the gate says no.
func Fails(flags journal.Flags, findings []journal.Finding) bool {
	return slices.ContainsFunc(findings, func(f journal.Finding) bool { return f.Status == journal.Confirmed && f.Rank() <= threshold(flags) })
}

// Output adds to a Setup the file that a flag names, and refuses one that could not be written, before anything is paid for.
func (s *Setup) Output(flags journal.Flags, name string) error {
	file := flags.One(name)
	if file == "" {
		return nil
	}
	switch info, err := os.Stat(file); {
	case errors.Is(err, os.ErrNotExist):
		s.Notes = append(s.Notes, [2]string{"Writes", file})
	case err != nil:
		return refuse.Errorf("--%s: %w", name, err)
	case info.IsDir():
		return refuse.Errorf("--%s: %s is a folder\nhint: name a file", name, file)
	default:
		s.Notes = append(s.Notes, [2]string{"Writes", file + "; what it holds now is kept in the run's folder, under replaced"})
	}
	return nil
}

// Deliver puts a file in the run's folder and, if the user has named a place, there too. It returns the path to show.
func Deliver(s *loop.Stage, name, also string, data []byte) (string, error) {
	file, err := s.Save(name, data)
	if err != nil || also == "" {
		return file, err
	}
	if info, absent := os.Stat(also); absent == nil && info.Mode().IsRegular() {
		had, err := os.ReadFile(also)
		if err == nil && !bytes.Equal(had, data) {
			_, err = s.Save("replaced/"+filepath.Base(also), had)
		}
		if err != nil {
			return "", err
		}
	}
	return also, cmp.Or(os.MkdirAll(filepath.Dir(also), 0o777), os.WriteFile(also, data, 0o666))
}

// ToFix is the next step for a playbook whose findings can be mended.
func ToFix(s *loop.Stage, what string) [][2]string {
	return [][2]string{{what, "fix --from " + text.Shell(s.Path("handoff.json")) + journal.Flags{"agent": s.Terms.Play.Flags["agent"]}.Spell()}}
}
