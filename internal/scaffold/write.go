package scaffold

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"autoresearch/internal/contract"
	"autoresearch/internal/refuse"
)

// Answers are what the user said, in the interview or by flags.
type Answers struct {
	Goal, Metric, Direction, Target, Pattern string
	Verify, Setup, Agent                     string
	Guards, Scope, Protect, Cache, Skills    []string

	// What only `plan` drafts.
	Tests string
	Timed bool
	Link  []string

	// What only another tool's project says.
	Origin, Program, Keep, Score, MinGain string
	Iterations, VerifyTime, Time          string
	Evaluator                             bool
	History                               []string
}

//go:embed *.tmpl
var sources embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{"yaml": scalar, "list": list}).ParseFS(sources, "*.tmpl"))

var plain = regexp.MustCompile(`^[\pL\d./][\pL\d ./_'$^=&|<>*,()-]*$`)

// scalar leaves a value bare where YAML would read it back as it is. Go's quoting is also YAML's.
func scalar(s string) string {
	if s = strings.TrimSpace(s); plain.MatchString(s) && !strings.EqualFold(s, "null") {
		return s
	}
	return strconv.Quote(s)
}

func list(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func render(name string, a Answers) (string, error) {
	var b strings.Builder
	err := templates.ExecuteTemplate(&b, name, a)
	return b.String(), err
}

// Contract returns the commented contract for the answers, or what is wrong with them.
func Contract(a Answers) (*contract.Contract, error) {
	if direction, err := contract.ParseDirection(a.Direction); err == nil {
		a.Direction = string(direction)
	}
	if a.Agent != "" {
		agent, err := contract.ParseAgent(a.Agent)
		if err != nil {
			return nil, err
		}
		a.Agent = agent.String()
	}
	layout := "contract.yaml.tmpl"
	if len(a.Skills) > 0 {
		layout = "skill.yaml.tmpl"
	}
	source, err := render(layout, a)
	if err != nil {
		return nil, err
	}
	c, err := contract.Parse(source)
	if err != nil {
		return nil, refuse.Errorf("%s", contract.Cause(err))
	}
	return c, nil
}

// Write creates the contract, and unless there is one the program, or for a skill the guide to its cases. It overwrites nothing.
func Write(dir string, a Answers) (written []string, err error) {
	c, err := Contract(a)
	if err != nil {
		return nil, err
	}
	second, layout := contract.DefaultProgram, "program.md.tmpl"
	if len(a.Skills) > 0 {
		second, layout = "evals/README.md", "cases.md.tmpl"
	}
	prose, err := render(layout, a)
	if err != nil {
		return nil, err
	}
	if err := create(filepath.Join(dir, contract.File), c.Source); err != nil {
		return nil, err
	}
	if a.Program != "" {
		return []string{contract.File}, nil
	}
	if err = create(filepath.Join(dir, second), prose); errors.Is(err, fs.ErrExist) {
		return []string{contract.File}, nil
	}
	return []string{contract.File, second}, err
}

func create(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(content)
	return errors.Join(err, f.Close())
}
