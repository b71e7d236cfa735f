package cli

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"autoresearch/internal/agent/model"
	"autoresearch/internal/journal"
	"autoresearch/internal/refuse"
	"autoresearch/internal/report"
	"autoresearch/internal/text"
)

// An app is one invocation: its surroundings, and the flags that commands share.
type app struct {
	program        string // as the user would type it again
	stdin, tty     *os.File
	rawStdout      *os.File
	stdout, stderr io.Writer // these drop colours where they are not wanted
	dial           model.Dial

	dir    string // the project, as it was typed
	inline journal.Given
	runID  string
	json   bool
	yes    bool

	unapprovedTo string // where the MCP server wants a plan that is not approved

	shown   strings.Builder   // the plan
	beat    *report.Heartbeat // of the run that is being driven
	typing  chan string       // the line that is being read, perhaps for a question that has timed out
	parsed  bool              // the command line made sense
	printed bool              // the JSON document is out
}

func newApp(program string, stdin, stdout, stderr *os.File) *app {
	return &app{
		program: spell(program), stdin: stdin, tty: stderr, rawStdout: stdout,
		stdout: colorWriter(stdout), stderr: colorWriter(stderr),
	}
}

// spell returns the shortest way to run the program again.
func spell(program string) string {
	if strings.Contains(program, "go-build") { // that binary is gone in a moment
		return "go run ./cmd/autoresearch"
	}
	if found, _ := exec.LookPath(filepath.Base(program)); found == program {
		program = filepath.Base(program)
	}
	return text.Shell(program)
}

func (a *app) addRunFlag(c *cobra.Command) *cobra.Command {
	c.Flags().StringVar(&a.runID, "run", "", "the run's `ID` (default: the latest)")
	return c
}

func (a *app) addYesFlag(c *cobra.Command) {
	c.Flags().BoolVarP(&a.yes, "yes", "y", false, "approve the plan")
}

// takeProject lets the project be given as an argument: its folder, its contract written inline, or both.
func (a *app) takeProject(c *cobra.Command, args []string) error {
	args, err := a.takeInline(c, args)
	if err != nil {
		a.parsed = true // the error has its own hint
		return err
	}
	if err := cobra.MaximumNArgs(1)(c, args); err != nil || len(args) == 0 {
		return err
	}
	if c.Flags().Changed("project") {
		return refuse.Errorf("the project is given twice, by -C and as %q", args[0])
	}
	a.dir = args[0]
	return nil
}

// projectDir is absolute and has no symbolic links, so that a project has one name.
func (a *app) projectDir() (string, error) {
	dir, err := filepath.Abs(a.dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if info, statErr := os.Stat(dir); err != nil || statErr != nil || !info.IsDir() {
		return "", refuse.Errorf("%s is not a folder\nhint: name the folder that holds autoresearch.yaml", a.dir)
	}
	return dir, nil
}

// command spells one of our commands for this project.
func (a *app) command(args string) string {
	line := a.program + " " + args
	if filepath.Clean(a.dir) != "." {
		line += " -C " + text.Shell(a.dir)
	}
	if a.runID != "" && report.TakesRun(args) {
		line += " --run " + text.Shell(a.runID)
	}
	return line
}

func (a *app) heartbeat() *report.Heartbeat {
	fd := int(a.tty.Fd())
	if !term.IsTerminal(fd) || os.Getenv("TERM") == "dumb" {
		return report.NewHeartbeat(a.stderr, nil)
	}
	return report.NewHeartbeat(a.stderr, func() int {
		if width, _, err := term.GetSize(fd); err == nil && width > 0 {
			return width
		}
		return 80
	})
}

func (a *app) printJSON(v any) error {
	a.printed = true
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// printStatus prints where a run stands.
func (a *app) printStatus(run report.Run) (err error) {
	if a.json {
		if run.State, err = run.Whole(); err != nil {
			return err
		}
		return a.printJSON(run.Document())
	}
	run.Summary(a.stdout)
	return nil
}
