package screen

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"autoresearch/internal/text"
)

// The methods here take what a construct would read and return what it would print.
// Every branch is taken, since any might run.

type function struct {
	body    *syntax.Stmt
	running bool
	forks   int // the shell's count when the function was entered
}

func (sh *shell) script(text, in string) string {
	sh.spend(len(text))
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		sh.refuse(ruleSyntax, text, "does not parse: "+err.Error())
		return ""
	}
	return sh.stmts(file.Stmts, in)
}

func (sh *shell) stmts(list []*syntax.Stmt, in string) string {
	var out strings.Builder
	for _, s := range list {
		out.WriteString(sh.stmt(s, in))
	}
	return out.String()
}

func (sh *shell) stmt(s *syntax.Stmt, in string) string {
	if s == nil {
		return ""
	}
	if s.Background {
		sh.forks++
		defer func() { sh.forks-- }()
	}
	in, deliver := sh.redirect(s.Redirs, in)
	out := sh.construct(s.Cmd, in)
	sh.spend(len(out))
	return deliver(out)
}

func (sh *shell) construct(cmd syntax.Command, in string) string {
	if list, ok := cmd.(*syntax.BinaryCmd); ok { // a long list is not deep nesting
		if list.Op == syntax.AndStmt || list.Op == syntax.OrStmt {
			return sh.stmt(list.X, in) + sh.stmt(list.Y, in)
		}
		sh.forks++
		defer func() { sh.forks-- }()
		return sh.stmt(list.Y, sh.stmt(list.X, in))
	}
	defer sh.descend()()
	switch c := cmd.(type) {
	case nil: // as in $(<file)
		return in
	case *syntax.CallExpr:
		return sh.simple(c, in)
	case *syntax.Block:
		return sh.stmts(c.Stmts, in)
	case *syntax.Subshell:
		defer sh.subshell()()
		return sh.stmts(c.Stmts, in)
	case *syntax.WhileClause:
		if spawnsForever(c) {
			sh.refuse(ruleBomb, source(c), "starts processes without end")
		}
		return sh.stmts(c.Cond, in) + sh.stmts(c.Do, in)
	case *syntax.ForClause:
		return sh.loop(c, in)
	case *syntax.FuncDecl:
		if c.Name != nil {
			sh.funcs[c.Name.Value] = &function{body: c.Body}
			defer sh.subshell()()
			sh.invoke(call{name: c.Name.Value}) // it may be called in a way that is not followed
		}
		return ""
	case *syntax.DeclClause:
		for _, a := range c.Args {
			sh.assign(a)
		}
		return ""
	}
	return sh.inside(cmd, in)
}

// inside judges the statements and substitutions within any other node.
func (sh *shell) inside(node syntax.Node, in string) string {
	var out strings.Builder
	syntax.Walk(node, func(n syntax.Node) bool {
		s, ok := n.(*syntax.Stmt)
		if ok {
			out.WriteString(sh.stmt(s, in))
		}
		return !ok
	})
	return out.String()
}

func (sh *shell) simple(c *syntax.CallExpr, in string) string {
	argv := sh.fields(c.Args, in)
	for _, a := range c.Assigns {
		if len(argv) > 0 && a.Name != nil {
			defer sh.keep(a.Name.Value)()
		}
		sh.assign(a)
	}
	if len(argv) > 0 {
		if sh.funcs[argv[0]] != nil && !sh.recurses(argv[0]) {
			return sh.invoke(call{name: argv[0], args: argv[1:], in: in})
		}
		if meaning, ok := sh.aliases[argv[0]]; ok {
			delete(sh.aliases, argv[0]) // an alias does not expand within itself
			defer func() { sh.aliases[argv[0]] = meaning }()
			return sh.script(meaning+" "+text.Quote(argv[1:]...), in)
		}
	}
	return sh.run(argv, in)
}

// recurses reports whether calling a function would be recursion, and refuses the kind that multiplies.
func (sh *shell) recurses(name string) bool {
	f := sh.funcs[name]
	if f.running && sh.forks > f.forks {
		sh.refuse(ruleBomb, name+"() "+source(f.body), "is a fork bomb")
	}
	return f.running
}

func (sh *shell) invoke(c call) string {
	f := sh.funcs[c.name]
	f.running, f.forks = true, sh.forks
	outer := sh.params
	sh.params = append([]string{c.name}, c.args...)
	defer func() { f.running, sh.params = false, outer }()
	return sh.stmt(f.body, c.in)
}

func (sh *shell) loop(c *syntax.ForClause, in string) string {
	each, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		if header, ok := c.Loop.(*syntax.CStyleLoop); ok && header.Cond == nil && spawns(c.Do) {
			sh.refuse(ruleBomb, source(c), "starts processes without end")
		}
		return sh.inside(c, in)
	}
	items := sh.fields(each.Items, in)
	if len(items) == 0 {
		items = []string{sh.unknown()}
	}
	var out strings.Builder
	for i, item := range items {
		// One number is as good as another, and benchmarks loop over many.
		if _, err := strconv.ParseFloat(item, 64); i == 0 || errors.Is(err, strconv.ErrSyntax) {
			sh.set(each.Name.Value, item)
			out.WriteString(sh.stmts(c.Do, in))
		}
	}
	return out.String()
}

func spawnsForever(c *syntax.WhileClause) bool {
	forever := []string{"true", ":", "[ 1 ]", "((1))"}
	if c.Until {
		forever = []string{"false"}
	}
	return len(c.Cond) == 1 && c.Cond[0].Cmd != nil && slices.Contains(forever, source(c.Cond[0].Cmd)) && spawns(c.Do)
}

var pauses = set("wait sleep break exit return")

// spawns reports whether a loop's body starts a background job and never pauses or leaves.
func spawns(body []*syntax.Stmt) bool {
	background, paused := false, false
	for _, s := range body {
		background = background || s.Background
		syntax.Walk(s, func(n syntax.Node) bool {
			if word, ok := n.(*syntax.Lit); ok && !s.Background && pauses[word.Value] {
				paused = true
			}
			return true
		})
	}
	return background && !paused
}

func source(node syntax.Node) string {
	var text strings.Builder
	_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&text, node) // a Builder cannot fail
	return text.String()
}
