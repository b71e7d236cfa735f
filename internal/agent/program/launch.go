package program

import (
	"errors"
	"maps"
	"strings"

	"autoresearch/internal/text"
)

// A launch is how a program is started.
type launch struct {
	args    []string
	env     map[string]string
	unset   []string // variables that would bring in more of the user's set-up
	prelude string   // shell commands to run first
	frozen  bool     // only the sandbox can keep it from changing the task's folder

	files   map[string][]byte // for the private home
	mirrors map[string]string // folders there that stand in for the user's, but for the program's own part
	links   map[string]string // names there for folders elsewhere

	// Some of a project's files are loaded as instructions or as code, whatever the program is told.
	memory func(rel string) bool // picks them out below its folder
	nearby []string              // patterns for those in its folder and the ones above

	inquiry inquiry
	diary   diary
	// exited is for a program whose exit code says more than its events. It may be nil.
	exited func(c *call, code int)
}

// An inquiry is a run before the real one, which asks no model, and whose output makes a file for the private home.
type inquiry struct {
	args   []string // nil if there is none
	file   string
	digest func(output []byte) ([]byte, error)
}

// A diary is a file in the private home, where the program records what its stdout leaves out.
type diary struct {
	pattern string // "" if it keeps none
	end     string // of each record
	read    func(c *call, record []byte)
}

func (l launch) furnish(h *home, s *setup) (err error) {
	for name, of := range l.mirrors {
		err = errors.Join(err, h.mirror(name, of, s.cli))
	}
	for name, content := range l.files {
		err = errors.Join(err, h.write(name, content))
	}
	for name, to := range l.links {
		err = errors.Join(err, h.root.Symlink(to, name))
	}
	if s.login != nil {
		err = errors.Join(err, h.write(s.login.copy, encodeJSON(s.login.shared)))
	}
	return err
}

func (l launch) line(s *setup) string {
	return "unset " + strings.Join(l.unset, " ") + "\n" + l.prelude + "\nexec " + text.Quote(append([]string{s.path}, l.args...)...)
}

func (l launch) environment(s *setup) (env []string) {
	all := maps.Clone(s.passed)
	maps.Copy(all, l.env)
	for name, value := range all {
		env = append(env, name+"="+value)
	}
	return env
}
