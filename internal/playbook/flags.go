package playbook

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/refuse"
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

// VetOutput refuses a flag's file that could not be written, before anything is paid for.
func VetOutput(flags journal.Flags, name string) error {
	file := flags.One(name)
	if info, err := os.Stat(filepath.Dir(file)); err != nil || !info.IsDir() {
		return refuse.Errorf("--%s: there is no folder %s", name, filepath.Dir(file))
	}
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return refuse.Errorf("--%s: %s is a folder\nhint: name a file", name, file)
	}
	return nil
}

// Deliver puts a file in the run's folder and, if the user has named a place, there too. It returns the path to show.
func Deliver(s *loop.Stage, name, also string, data []byte) (string, error) {
	file, err := s.Save(name, data)
	if err != nil || also == "" {
		return file, err
	}
	return also, os.WriteFile(also, data, 0o666)
}
