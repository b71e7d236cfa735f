package inquiry

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// Sizes in bytes.
const (
	largestPiece = 48_000
	largestFile  = 1 << 20
	longestLine  = 2000 // a file of such lines was not written by hand
)

// Code is the project's files in pieces that fit a brief. It knows which of them agents have been given.
type Code struct {
	Pieces  []*Piece // the most promising first
	Secrets []string // that stand in the files

	q       *Inquiry
	tree    *workspace.Tree
	spans   []span
	skipped map[string]string // why, by file
}

// A span is lines of a file, from 1.
type span struct {
	name           string
	from, to, size int
	score          int
}

// A Piece is what one agent is given to read.
type Piece struct {
	score int // that of its most promising part
	spans []span
	given atomic.Bool
}

// Give notes that an agent has been shown the piece, if there is one, and has answered.
func (p *Piece) Give() {
	if p != nil {
		p.given.Store(true)
	}
}

var notWritten = contract.Globs{
	"**/{vendor,node_modules,third_party}/**", "**/*.{lock,sum,map,svg,snap,min.js,min.css,pb.go}", "**/{package-lock.json,pnpm-lock.yaml}",
}

// Read goes once through the files in scope that only accepts, and has each part of them scored. Then Pack makes the pieces.
func (q *Inquiry) Read(only func(name string) bool, score func(name, part string) int) (err error) {
	c := &Code{q: q, skipped: map[string]string{}}
	if c.tree, err = q.Project.Tree(q.Start.Base.Files); err != nil {
		return err
	}
	for _, name := range c.tree.Names {
		if !q.Contract.Scope.Match(name) || only != nil && !only(name) {
			continue
		}
		source, why := c.source(name)
		if why == "" && notWritten.Match(name) {
			why = "generated, or another project's"
		}
		if why != "" {
			c.skipped[name] = why
			continue
		}
		c.Secrets = append(c.Secrets, screen.Literals(source)...)
		s, begins, at := span{name: name, from: 1}, 0, 0
		for line := range strings.Lines(source) {
			at += len(line)
			if s.to, s.size = s.to+1, s.size+len(line)+len("1000| "); s.size >= c.size()/4 || at == len(source) {
				s.score = score(name, source[begins:at])
				c.spans, s, begins = append(c.spans, s), span{name: name, from: s.to + 1, to: s.to}, at
			}
		}
	}
	q.Code = c
	q.Secrets.Hush(c.Secrets...)
	c.Pack(nil)
	return nil
}

// source returns a file's text, or why no agent is shown it.
func (c *Code) source(name string) (source, why string) {
	if c.q.Contract.Hidden(name) {
		return "", "hidden, or holds credentials"
	}
	if TooLarge(filepath.Join(c.q.Project.Dir, name)) {
		return "", "over 1 MiB"
	}
	f, err := c.tree.Read(name)
	switch source = text.Decode(f.Data); {
	case err != nil || strings.Contains(source, "\x00") || c.leadsToHidden(name):
		return "", "no text"
	case len(source) > largestFile:
		return "", "over 1 MiB"
	case len(source) > longestLine*(strings.Count(source, "\n")+1):
		return "", "generated, or another project's"
	}
	return source, ""
}

// TooLarge goes by the checkout, which spares loading a file from a version.
func TooLarge(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > largestFile
}

func (c *Code) leadsToHidden(name string) bool {
	target, err := filepath.EvalSymlinks(filepath.Join(c.q.Project.Dir, name))
	rel, _ := filepath.Rel(c.q.Project.Dir, target)
	return err == nil && rel != name && c.q.Contract.Hidden(rel)
}

func (c *Code) size() int { return c.q.Room(largestPiece) }

// Room is how many bytes of a brief may be material to read: so many, unless an agent's window is small.
func (q *Inquiry) Room(most int) int {
	for _, player := range q.Players() {
		most = q.Fit(player.Agent, most)
	}
	return most
}

// Pack makes the pieces anew: first of the favoured files, and then of the parts that score best.
func (c *Code) Pack(favoured []string) {
	favour := map[string]int{}
	for i, name := range favoured {
		favour[name] = len(favoured) - i
	}
	c.Pieces = nil
	room := 0
	for _, s := range slices.SortedStableFunc(slices.Values(c.spans), func(a, b span) int { return cmp.Or(favour[b.name]-favour[a.name], b.score-a.score) }) {
		if room -= s.size + len(s.name); room < 0 {
			c.Pieces, room = append(c.Pieces, &Piece{score: s.score}), c.size()-s.size
		}
		last := c.Pieces[len(c.Pieces)-1]
		last.spans = append(last.spans, s)
	}
	for _, p := range c.Pieces {
		slices.SortFunc(p.spans, func(a, b span) int { return cmp.Or(cmp.Compare(a.name, b.name), a.from-b.from) })
	}
}

// Prose is the files that only speak of the code.
var Prose = contract.Globs{"**/*.{md,rst,txt}", "**/{CHANGELOG,LICENSE}*", contract.File}

// About scores a part by the topic's words that it has. Long words count more, as do those in its file's name; prose and tests count half.
func About(topic string) func(name, part string) int {
	words := Words(topic)
	return func(name, part string) (score int) {
		lower, part := strings.ToLower(name), strings.ToLower(part)
		for word := range words {
			if len(word) > 2 {
				score += len(word) * (4*min(1, strings.Count(lower, word)) + min(2, strings.Count(part, word)))
			}
		}
		if Prose.Match(name) || contract.Globs(contract.TestGlobs).Match(name) {
			return score / 2
		}
		return score
	}
}

// First returns the most promising piece, nil if the project has no text.
func (c *Code) First() *Piece {
	if len(c.Pieces) == 0 {
		return nil
	}
	return c.Pieces[0]
}

// Turn returns this round's piece, of the few that bear most on the topic; nil if the project has no text.
func (c *Code) Turn() *Piece {
	if len(c.Pieces) == 0 {
		return nil
	}
	bearing := slices.IndexFunc(c.Pieces, func(p *Piece) bool { return 2*p.score < c.Pieces[0].score })
	if bearing < 0 {
		bearing = len(c.Pieces)
	}
	return c.Pieces[(c.q.Round-1)%bearing]
}

// Show returns a piece with its lines numbered.
func (c *Code) Show(p *Piece) string {
	if p == nil {
		return ""
	}
	var b strings.Builder
	for _, s := range p.spans {
		source, _ := c.source(s.name)
		fmt.Fprintf(&b, "==> %s\n%s\n", s.name, numbered(source, s.from, s.to))
	}
	return b.String()
}

// Around returns the lines about a place, numbered.
func (c *Code) Around(fileLine string) string {
	name, line := journal.Finding{FileLine: fileLine}.Place()
	source, _ := c.source(name)
	return text.Ends(numbered(source, line-40, line+40), c.size())
}

func numbered(source string, from, to int) string {
	var b strings.Builder
	n := 0
	for line := range strings.Lines(source) {
		if n++; n >= from && n <= to {
			fmt.Fprintf(&b, "%d| %s\n", n, text.Head(text.Visible(strings.TrimSuffix(line, "\n")), longestLine))
		}
	}
	return b.String()
}

// Outline names the files, as far as a brief has room.
func (c *Code) Outline() string {
	var names []string
	named := map[string]bool{}
	for _, p := range c.Pieces {
		for _, s := range p.spans {
			if !named[s.name] {
				names, named[s.name] = append(names, s.name), true
			}
		}
	}
	return text.Head(strings.Join(names, "\n"), c.size()/8)
}

// Has reports whether the project has a file.
func (c *Code) Has(name string) bool { return c.tree.Has(name) }
