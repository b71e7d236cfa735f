package www

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	// A parser opens each of these again in every later paragraph if it was left
	// open, so a small page can make a tree of gigabytes. As spans they read the same.
	formatting = strings.Fields("b big code em font i nobr s small strike strong tt u")
	// What these hold is not shown.
	unseen = strings.Fields("script style iframe noembed noframes")
	// The attributes that bear on the text or the metadata.
	telling = strings.Fields("class id role style hidden aria-hidden aria-modal href rel name property itemprop content type " +
		"colspan rowspan summary display encoding data-latex")
)

// tame rewrites HTML, in time linear in its length, so that its tree is about as
// large as its source. If flat, it keeps only the text, line breaks and metadata.
func tame(source string, flat bool) string {
	var out strings.Builder
	var last html.Token
	for z := html.NewTokenizer(strings.NewReader(source)); z.Next() != html.ErrorToken; {
		t := z.Token()
		switch t.Type {
		case html.TextToken:
			out.WriteString(tameText(t.Data, last))
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			if t.Data == "noscript" || t.Type == html.SelfClosingTagToken {
				z.NextIsNotRawText()
			}
			out.WriteString(tameTag(t, flat))
		}
		last = t
	}
	return out.String()
}

func tameText(s string, after html.Token) string {
	switch {
	case after.Type != html.StartTagToken || !slices.Contains(unseen, after.Data):
		return html.EscapeString(s)
	case after.Data == "script" && slices.Contains(after.Attr, html.Attribute{Key: "type", Val: "application/ld+json"}):
		return strings.ReplaceAll(s, "<", `\u003c`) // metadata, where this escape is the one that works
	}
	return ""
}

func tameTag(t html.Token, flat bool) string {
	t.Attr = slices.DeleteFunc(slices.Clone(t.Attr), func(a html.Attribute) bool { return !slices.Contains(telling, a.Key) })
	if slices.Contains(formatting, t.Data) {
		t.Data = "span"
	}
	raw := t.Data == "title" || t.Data == "textarea" || slices.Contains(unseen, t.Data)
	switch {
	case t.Data == "noscript": // we run no script, so what it holds is shown
		return ""
	case raw && t.Type == html.SelfClosingTagToken: // empty in XHTML and SVG, but a parser would look for its end
		return ""
	case flat && (t.Data == "span" || t.Data == "a" || t.Type == html.EndTagToken && !raw):
		return ""
	case flat && !raw && t.Data != "meta":
		return "<hr>" // empty, and a run of them is one break
	case t.Data == "template":
		t.Attr = []html.Attribute{{Key: "aria-hidden", Val: "true"}}
	}
	return t.String()
}
