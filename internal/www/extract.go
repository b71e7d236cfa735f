package www

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	readability "codeberg.org/readeck/go-readability/v2"
	"codeberg.org/readeck/go-readability/v2/render"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	maxTags     = 100_000 // start and end tags
	maxEffort   = 300e6   // about a second; a long encyclopedia article takes 50e6
	extractTime = 5 * time.Second
)

// extract reads HTML. It leaves Text empty if it cannot tell the main text from the rest.
func extract(ctx context.Context, source string, at *url.URL) (Page, error) {
	doc, err := parse(source)
	if err != nil {
		return Page{}, fmt.Errorf("cannot parse the HTML: %w", err)
	}
	all := render.InnerText(doc)
	if walking(doc, 1)+comparing(doc) > maxEffort {
		emptyBody(doc) // the head still gives the title and the date
	}

	// Readability cannot be interrupted. maxEffort keeps it short; if the estimate is wrong, we leave it behind.
	done := make(chan Page, 1)
	go func() { done <- article(doc, at) }()
	var page Page
	select {
	case page = <-done:
	case <-time.After(extractTime):
	case <-ctx.Done():
	}
	page.All = all
	return page, nil
}

// parse falls back on a flat page if there are too many tags, or they nest deeper than html.Parse allows.
func parse(source string) (*html.Node, error) {
	if markup := tame(source, false); strings.Count(markup, "<") <= maxTags {
		if doc, err := html.Parse(strings.NewReader(markup)); err == nil {
			return doc, nil
		}
	}
	return html.Parse(strings.NewReader(tame(source, true)))
}

// walking estimates the effort of readability going over each node again for each of its ancestors.
func walking(n *html.Node, depth int) float64 {
	size := 100 + len(n.Data)
	for _, attr := range n.Attr {
		size += len(attr.Val)
	}
	sum := float64(size) * float64(depth)
	for child := range n.ChildNodes() {
		sum += walking(child, depth+1)
	}
	return sum
}

// comparing estimates the effort of readability comparing each heading with the title, wherever that is given.
func comparing(doc *html.Node) float64 {
	var headings, title int
	for n := range doc.Descendants() {
		if n.DataAtom == atom.H1 || n.DataAtom == atom.H2 {
			headings++
		}
		if n.Parent.DataAtom == atom.Title || n.Parent.DataAtom == atom.Script {
			title = max(title, len(n.Data))
		}
		for _, attr := range n.Attr {
			if attr.Key == "content" {
				title = max(title, len(attr.Val))
			}
		}
	}
	return 10 * float64(headings) * float64(title)
}

func emptyBody(doc *html.Node) {
	for n := range doc.Descendants() {
		if n.DataAtom == atom.Body {
			n.FirstChild, n.LastChild = nil, nil
			return
		}
	}
}

func article(doc *html.Node, at *url.URL) (page Page) {
	defer func() { _ = recover() }() // one odd page must not end the program
	parser := readability.NewParser()
	found, err := parser.ParseAndMutate(doc, at)
	if err != nil {
		return page
	}
	page.Title = found.Title()
	if found.Node != nil {
		page.Text = render.InnerText(found.Node)
	}
	if published, err := found.PublishedTime(); err == nil {
		page.Published = published
	}
	return page
}
