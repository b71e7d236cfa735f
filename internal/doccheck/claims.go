package doccheck

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	pathLike    = regexp.MustCompile(`^([\w.@+-]+(?:/[\w.@+-]+)*/?)(?::\d+(?:[-:]\d+)?|#L\d+)?$`)
	symbolLike  = regexp.MustCompile(`^[*&]?([A-Za-z_]\w*(?:(?:\.|::|#)[A-Za-z_]\w*)*)(\(.*\))?$`)
	compound    = regexp.MustCompile(`[a-z][A-Z]|[A-Za-z\d]_[A-Za-z]|[A-Z]{2}[a-z]{2}`) // as no ordinary word is
	placeholder = regexp.MustCompile(`\.\.\.|(^|/)[A-Z]+(\.\w+)?/|/(NAME|ID|N|X)(\.\w+)?$|\b(my|your|My|Your)[A-Z_-]|(?i:\b(foo|bar\b)|xxx|path/to)`)
	extended    = regexp.MustCompile(`\w\.[a-z]{1,5}$`)
	// Prose around a name may say that it is not there, or need not be.
	absent = regexp.MustCompile(`(?i)\b(removed|renamed|deprecated|formerly|no longer|such as|for example|e\.g)\b`)
	// So may a page's name: it tells of the past, or of plans.
	untimely = regexp.MustCompile(`(?i)history|news|release|migrat|upgrad|decision|\b(adr|rfc)s?\b|proposal|backlog|roadmap|todo`)
)

func (v *validation) checkClaims(p *page) {
	for _, b := range p.blocks {
		for _, c := range b.claims {
			kind, fault, meant := kindLink, "", ""
			if c.link {
				if meant, fault = v.link(p, c.text); meant != "" {
					p.links = append(p.links, meant)
				}
			} else if meant, fault = v.path(p, c.text); meant != "" || fault != "" {
				kind = kindPath
			} else {
				kind = kindSymbol
				meant, fault = v.symbol(p, c.text)
			}
			switch {
			case fault != "" && (c.link || p.generated || !absent.MatchString(b.prose) && !untimely.MatchString(p.name)):
				v.add(kind, p.name, c.line, c.text, fault)
				p.claims++
			case fault == "" && meant != "":
				p.truths[meant], b.names = true, append(b.names, meant)
				p.claims++
			}
		}
	}
}

func (v *validation) exists(name string) bool { return name == "." || v.endings[name] == name }

// link returns the file or folder that a destination means, or what is wrong with it. So do path and symbol, and all give neither if they cannot tell.
func (v *validation) link(p *page, destination string) (meant, fault string) {
	u, err := url.Parse(destination)
	if err != nil || scheme.MatchString(destination) || strings.ContainsAny(destination, "{$") {
		return "", ""
	}
	target := path.Join(path.Dir(p.name), u.Path)
	if u.Path == "" {
		target = p.name
	} else if path.IsAbs(u.Path) {
		target = path.Join(".", u.Path)
	}
	forms := []string{target}
	if bare := strings.TrimSuffix(target, ".html"); !p.generated { // as the generator of a site would have it
		forms = append(forms, bare+".md", bare+".rst", bare+".mdx")
	}
	i := slices.IndexFunc(forms, v.exists)
	switch {
	case i < 0 && !p.generated && (path.IsAbs(u.Path) || strings.HasPrefix(target, "..") || v.belowLink(target)):
		return "", ""
	case i < 0:
		return "", fmt.Sprintf("the link to %s leads to no file", destination)
	case u.Fragment == "" || !markdown.MatchString(forms[i]) || v.hidden(forms[i]):
		return forms[i], ""
	}
	to, known := v.linked[forms[i]]
	if !known {
		to, err = readPage(v.tree, forms[i])
		v.linked[forms[i]], v.err = to, cmp.Or(v.err, err)
	}
	if to != nil && !to.anchors[slug(strings.TrimPrefix(u.Fragment, "user-content-"))] {
		return forms[i], fmt.Sprintf("the link to %s leads to no heading in %s", destination, forms[i])
	}
	return forms[i], ""
}

// belowLink reports whether a folder on the way is listed as a file, as a symbolic link or a submodule is.
func (v *validation) belowLink(name string) bool {
	for name = path.Dir(name); name != "." && name != "/"; name = path.Dir(name) {
		if v.tree.Has(name) {
			return true
		}
	}
	return false
}

func (v *validation) path(p *page, span string) (meant, fault string) {
	m := pathLike.FindStringSubmatch(span)
	if m == nil {
		return "", ""
	}
	name := path.Clean(m[1])
	if beside := path.Join(path.Dir(p.name), name); name != "." && !v.exists(name) && v.exists(beside) {
		return beside, ""
	} else if found := v.endings[name]; found != "" {
		return found, ""
	}
	base, ext := path.Base(name), path.Ext(name)
	top, _, nested := strings.Cut(name, "/")
	source := code.MatchString(name) && stem(base) != "" || markdown.MatchString(name) && nested
	switch {
	case placeholder.MatchString(span) && !p.generated, v.belowLink(name):
		return "", ""
	case nested && ext != "" && !source && v.endings[stem(name)] != "" && v.words[ext[1:]]: // a package's path, and a name in it
		return v.endings[stem(name)], ""
	case v.words[base] && v.endings[base] == "" && (ext != "" || !p.generated), p.examples[base] && !p.generated: // a file that the program, its build or its user makes
		return "", ""
	case nested && top != "." && v.exists(top) && !v.tree.Has(top) && (p.generated || source || ext == ""),
		p.generated && (source || nested && extended.MatchString(name) && !strings.Contains(top, ".")):
		return "", fmt.Sprintf("`%s` is no file or folder of the project", span)
	}
	return "", ""
}

func (v *validation) symbol(p *page, span string) (meant, fault string) {
	m := symbolLike.FindStringSubmatch(span)
	if m == nil || placeholder.MatchString(m[1]) && !p.generated {
		return "", ""
	}
	names := strings.FieldsFunc(m[1], func(r rune) bool { return !inWord(r) })
	unknown := slices.IndexFunc(names, func(name string) bool { return !v.words[name] && (p.generated || !p.examples[name]) })
	if unknown < 0 {
		return "`" + m[1], "" // which is no file's name
	}
	name, last := names[unknown], names[len(names)-1]
	capital := func(name string) bool { return name != strings.ToLower(name) }
	ours := len(names) == 1 || v.modules[names[0]] || capital(names[0])
	switch {
	case m[2] == "" && extended.MatchString(span): // a file or a host
	case m[2] == "" && !compound.MatchString(name) && (!capital(last) || len(names) == 1 && !p.generated): // an ordinary word
	case !p.generated && (!ours || name != last || name == strings.ToUpper(name)): // another project's, or the environment's
	default:
		return "", fmt.Sprintf("`%s` is nowhere in the code", span)
	}
	return "", ""
}
