package doccheck

import (
	"path"
	"slices"
	"strings"

	"autoresearch/internal/journal"
)

// leastInPage is the fewest words of prose that are more than a stub.
const leastInPage = 20

// A Wanted page is one that a mode asks for.
type Wanted struct{ Name, About string }

// Wants returns the pages that there must be.
func Wants(d journal.Docs) []Wanted {
	return map[string][]Wanted{
		Init: {
			{"README.md", "what the project is for, how to install it, and a first use"},
			{d.Dir + "/architecture.md", "the parts of the code, and how work flows through them"},
			{d.Dir + "/development.md", "how to build, test and change it"},
		},
		Summarize: {{d.Dir + "/summary.md", "the whole project on one page"}},
		Wiki:      {{wikiIndex(d), "what the project is, and a way to every other page"}},
	}[d.Mode]
}

func wikiIndex(d journal.Docs) string { return d.Dir + "/wiki/index.md" }

func (v *validation) findMissing() {
	wanted, index := Wants(v.docs), wikiIndex(v.docs)
	for _, w := range wanted {
		if !slices.ContainsFunc(v.tree.Names, func(name string) bool { // in any format, but a Markdown file must have something in it
			return strings.EqualFold(stem(name), stem(w.Name)) && (v.pages[name] != nil || !markdown.MatchString(name) && v.docs.Mode == Init)
		}) {
			v.add(kindMissing, w.Name, 1, "", "this page is missing: "+w.About)
		}
	}
	if len(v.Pages)+len(wanted) == 0 {
		v.add(kindMissing, "README.md", 1, "", "the project has no page in Markdown")
	}
	described := map[string]bool{}
	for _, name := range v.Pages {
		p := v.pages[name]
		each, total := p.said()
		switch {
		case p.generated && (total < leastInPage || p.claims == 0):
			v.add(kindStub, name, 1, "", "this page is a stub: it has to explain in sentences, and to name the code that it is about")
		case v.docs.Mode == Summarize && !strings.EqualFold(name, wanted[0].Name), v.docs.Mode == Wiki && !inWiki(index, name):
		default:
			v.describes(p, each, described)
		}
	}
	for _, part := range v.parts {
		if !described[part] {
			v.add(kindUndescribed, part, 1, "", "no page"+map[string]string{Summarize: " of the summary", Wiki: " of the wiki"}[v.docs.Mode]+" says what this does")
		}
	}
	if v.docs.Mode == Wiki || v.Generated(index) {
		v.findOrphans(index)
	}
}

// describes notes the parts that a page names. In a generated one they count only beside a sentence for each, or in the heading over it.
func (v *validation) describes(p *page, said []int, described map[string]bool) {
	named := map[string]bool{}
	for i, b := range p.blocks {
		for _, name := range b.names {
			for _, part := range v.parts {
				if name == part || strings.HasPrefix(name, part+"/") || name == "`"+stem(path.Base(part)) {
					named[part] = true
				}
			}
		}
		if b.heading && p.generated {
			continue
		}
		for part := range named {
			described[part] = described[part] || !p.generated || said[i] >= leastInBlock*len(named)
		}
		clear(named)
	}
}

func inWiki(index, name string) bool { return strings.HasPrefix(name, path.Dir(index)+"/") }

func (v *validation) findOrphans(index string) {
	reached := map[string]bool{index: true}
	for queue := []string{index}; len(queue) > 0; queue = queue[1:] {
		if p := v.pages[queue[0]]; p != nil {
			for _, name := range p.links {
				if !reached[name] {
					reached[name], queue = true, append(queue, name)
				}
			}
		}
	}
	for _, name := range v.Pages {
		if inWiki(index, name) && !reached[name] {
			v.add(kindOrphan, name, 1, "", "no links lead here from "+index)
		}
	}
}
