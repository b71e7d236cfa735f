// Package doccheck holds a project's Markdown pages against its files: what they link to and name must exist, and what a mode
// asks for must be there. It runs nothing and uses no network. Where it cannot tell, a person's page has the benefit of the doubt.
package doccheck

import (
	"cmp"
	"fmt"
	"slices"

	"autoresearch/internal/journal"
	"autoresearch/internal/workspace"
)

// The modes.
const (
	Init      = "init"
	Update    = "update"
	Check     = "check"
	Summarize = "summarize"
	Wiki      = "wiki"
)

// Modes are all of them.
var Modes = []string{Init, Update, Check, Summarize, Wiki}

// The kinds of problem, worst first.
const (
	kindSecret      = "secret"
	kindLink        = "link"
	kindPath        = "path"
	kindSymbol      = "symbol"
	kindMissing     = "missing"
	kindStub        = "stub"
	kindOrphan      = "orphan"
	kindUndescribed = "undescribed"
)

var kinds = []string{kindSecret, kindLink, kindPath, kindSymbol, kindMissing, kindStub, kindOrphan, kindUndescribed}

// A Problem is something wrong or missing. One that is about a whole file or folder has line 1.
type Problem struct {
	Kind    string `json:"kind"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`

	subject string // what the page says, which tells the problem from others when its line moves
}

func (p Problem) String() string { return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message) }

// Findings are problems as a handoff has them. They are advice, since only `learn` can tell when one is mended.
func Findings(problems []Problem) (findings []journal.Finding) {
	const most = 1000
	for i, p := range problems[:min(len(problems), most)] {
		f := journal.Finding{ID: fmt.Sprint("docs-", i+1), Type: p.Kind, Severity: "low", FileLine: fmt.Sprint(p.File, ":", p.Line), Summary: p.Message, Advice: true}
		if p.Kind == kindSecret {
			f.Severity = "high"
		}
		findings = append(findings, f)
	}
	return findings
}

// A Report is what was found in one version.
type Report struct {
	Pages    []string
	Problems []Problem // worst first

	pages map[string]*page
}

// Generated reports whether a page is one that `learn` wrote, and that nobody has edited since.
func (r *Report) Generated(name string) bool { return r.pages[name] != nil && r.pages[name].generated }

// Check validates a version whose files, but for its pages, are those that the Checker has read.
func (c *Checker) Check(tree *workspace.Tree) (*Report, error) {
	v := &validation{Checker: c, Report: &Report{pages: map[string]*page{}}, tree: tree, endings: endings(tree.Names), linked: map[string]*page{}}
	for _, name := range tree.Names {
		if !c.IsPage(name) {
			continue
		}
		p, err := readPage(tree, name)
		if err != nil {
			return nil, err
		} else if p != nil {
			v.Pages, v.pages[name], v.linked[name] = append(v.Pages, name), p, p
		}
	}
	for _, name := range v.Pages {
		for _, line := range c.SecretLines(v.pages[name].source) {
			v.add(kindSecret, name, line, "", "this line holds a secret")
		}
		v.checkClaims(v.pages[name])
	}
	v.findMissing()
	slices.SortStableFunc(v.Problems, func(a, b Problem) int { return cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind)) })
	return v.Report, v.err
}

// A validation is one Check at work.
type validation struct {
	*Checker
	*Report
	tree    *workspace.Tree
	endings map[string]string
	linked  map[string]*page // any Markdown file whose anchors were asked for
	err     error
}

func (v *validation) add(kind, file string, line int, subject, message string) {
	v.Problems = append(v.Problems, Problem{Kind: kind, File: file, Line: line, Message: v.secrets.String(message), subject: subject})
}
