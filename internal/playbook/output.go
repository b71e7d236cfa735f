package playbook

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/refuse"
)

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
