// Package screen recognises risky commands, files of credentials and secrets in text.
// It only classifies: no command is ever run. It catches accidents; the sandbox is the boundary.
//
// Command reads a line the way a shell would, but where a shell would start a
// program it applies the rules and guesses the output. That is how a download is
// followed through pipes, variables and files to whatever would run it.
package screen

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"autoresearch/internal/text"
)

// A Finding is one reason to refuse a command or a path.
type Finding struct {
	Rule   string `json:"rule"`   // a short stable word, such as "delete"
	Reason string `json:"reason"` // a phrase for a person that names the offending part
}

const (
	ruleBomb        = "bomb"
	ruleCredentials = "credentials"
	ruleDatabase    = "database"
	ruleDelete      = "delete"
	ruleDownload    = "download"
	rulePublish     = "publish"
	ruleSyntax      = "syntax"
)

const (
	maxLine     = 64 << 10
	maxDepth    = 100     // of commands within commands
	maxWork     = 8 << 20 // roughly, bytes handled
	stepCost    = 64      // the work charged for one command or word
	maxFindings = 20
)

// Marks stand in for text that cannot be known. Other unknown text is
// spelled as a variable, "$NAME", which survives being parsed again.
const (
	downloaded = "\uE000"
	endless    = "\uE001"
)

// Command judges a line of bash. No findings means that it is fine.
func Command(line string) (findings []Finding) {
	if len(line) > maxLine {
		return []Finding{{ruleSyntax, "the command is longer than 64 KiB"}}
	}
	sh := &shell{
		scope:   scope{vars: map[string]expand.Variable{}},
		files:   map[string]string{},
		funcs:   map[string]*function{},
		aliases: map[string]string{},
	}
	defer func() {
		if recover() != nil {
			sh.findings = append(sh.findings, Finding{ruleSyntax, "the command is too intricate to judge"})
			findings = sh.findings
		}
	}()
	sh.script(line, "")
	return sh.findings
}

// A shell holds what is known so far about one line.
type shell struct {
	scope
	files   map[string]string // what the line has written, by path
	funcs   map[string]*function
	aliases map[string]string

	findings                     []Finding
	depth, work, forks, unknowns int
}

// spend abandons the line, by a panic that Command recovers, once it has cost too much.
func (sh *shell) spend(work int) {
	if sh.work += work; sh.work > maxWork || sh.depth > maxDepth {
		panic("too intricate")
	}
}

// descend counts one level of nesting, until the function it returns is called.
func (sh *shell) descend() func() {
	sh.depth++
	sh.spend(stepCost)
	return func() { sh.depth-- }
}

// unknown returns a fresh name for text that only running the line would reveal.
func (sh *shell) unknown() string {
	sh.unknowns++
	return fmt.Sprintf("${output%d}", sh.unknowns)
}

var markNames = strings.NewReplacer(downloaded, "(download)", endless, "(endless)")

// refuse records that part, which is quoted in the reason, does something.
func (sh *shell) refuse(rule, part, does string) {
	part = markNames.Replace(withoutPasswords(strings.TrimSpace(part)))
	f := Finding{rule, fmt.Sprintf("%q %s", text.Head(part, 100), does)}
	if len(sh.findings) < maxFindings && !slices.Contains(sh.findings, f) {
		sh.findings = append(sh.findings, f)
	}
}
