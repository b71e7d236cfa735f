package research

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/prompt"
	"autoresearch/internal/text"
	"autoresearch/internal/www"
)

// For one query.
const (
	mostHits   = 8
	mostPages  = 4
	mostClaims = 8
	reading    = 48_000    // bytes, of all its pages
	longest    = 256 << 10 // bytes that are kept of a page
)

// pursue takes one query from its search to its claims.
func (d *Desk) pursue(ctx context.Context, key, query, item string) (leads []inquiry.Lead, _ bool, _ error) {
	found, err := d.find(ctx, key, query)
	if err == nil && found.Trouble != "" {
		d.miss("the search for "+query, found.Trouble)
	}
	if err != nil || len(found.Hits) == 0 {
		return nil, err == nil && found.Trouble == "", err
	}
	pages, err := d.fetch(ctx, key, found.Hits)
	if err != nil || len(pages) == 0 {
		return nil, err == nil, err
	}
	var shown []string
	for _, p := range pages {
		shown = append(shown, fmt.Sprintf("url: %s\ntitle: %s\n\n%s", p.URL, text.Clip(p.Title, 200), excerpt(p.Text, query, d.Room(reading)/len(pages))))
	}
	a, err := inquiry.Ask[struct {
		Claims []said `json:"claims"`
	}](ctx, d.Inquiry, inquiry.Call{
		Key: key + "read", Title: "Read " + text.Count(len(pages), "page") + " on " + query, Question: loop.Question{Role: "reader", Bare: true},
		Data: prompt.Data{"Topic": d.Topic, "Query": query, "Pages": shown, "Most": mostClaims, "Today": d.today.Format(time.DateOnly)},
	})
	if a == nil {
		return nil, false, err
	}
	for _, c := range inquiry.Few(a.Claims, mostClaims*mostPages) {
		f := d.check(c, pages)
		f.Tags = []string{item}
		leads = append(leads, inquiry.Lead{Finding: f})
	}
	return leads, true, nil
}

type said struct {
	Claim string `json:"claim" jsonschema:"One fact, in a sentence that can be read alone"`
	URL   string `json:"url" jsonschema:"That of the page which states it"`
	Quote string `json:"quote" jsonschema:"The sentence that states it, copied exactly from that page"`
}

// check looks for the quote on the page. A page that the reader was not given is not fetched, or one page could send us to any other.
func (d *Desk) check(c said, pages []page) journal.Finding {
	f := journal.Finding{Type: claim, Severity: "medium", Summary: c.Claim, Advice: true, Details: [][2]string{{"Cited", c.URL}, {"Quoted", c.Quote}}}
	cited := strings.TrimRight(strings.TrimSpace(c.URL), "/")
	i := slices.IndexFunc(pages, func(p page) bool { return strings.TrimRight(p.URL, "/") == cited })
	switch {
	case cited == "" || text.Line(c.Quote) == "":
		inquiry.Rule(&f, journal.Unverified, "It has no page, or no quote.")
	case i < 0:
		inquiry.Rule(&f, journal.Unverified, "It cites a page that was not among those fetched for it.")
	case !pages[i].Holds(c.Quote):
		inquiry.Rule(&f, journal.Unverified, "The page was fetched, and the quote is not on it, or is too short to count.")
	default:
		p := pages[i]
		source := journal.Source{URL: p.URL, Site: www.Site(p.URL), Title: text.Clip(p.Title, 200), Quote: text.Clip(p.sentence(c.Quote), 600), Fetched: p.Fetched}
		if !p.Published.IsZero() && p.Published.Before(d.today.AddDate(0, 0, 2)) {
			source.Published = p.Published.Format(time.DateOnly)
			source.Stale = source.Published < d.fresh().Format(time.DateOnly)
		}
		f.Details, f.Sources = nil, []journal.Source{source}
		inquiry.Rule(&f, journal.Confirmed, "The program fetched each page, and found its quote there.")
	}
	return f
}

type results struct {
	Hits    []www.Hit
	Trouble string
}

// find searches. The step's title has the query, so the journal does before it is sent.
func (d *Desk) find(ctx context.Context, key, query string) (results, error) {
	key, title := key+"search", "Search for "+query
	if d.search.Engine == nil {
		return d.findByAgent(ctx, key, title, query)
	}
	return loop.Step(d.Stage, key, title, func(step *journal.Step) (r results, err error) {
		r.Hits, err = d.search.Engine.Search(ctx, query, mostHits, d.since, d.today)
		if step.Detail = text.Count(len(r.Hits), "result"); err != nil && !errors.Is(err, www.ErrSetUp) {
			r.Trouble, err = d.Secrets.String(err.Error()), nil
			step.Status, step.Detail = journal.StepFailed, r.Trouble
		}
		return r, cmp.Or(context.Cause(ctx), err)
	})
}

// findByAgent tells the agent nothing but the query, so that the searches which it makes of that can give nothing else away.
func (d *Desk) findByAgent(ctx context.Context, key, title, query string) (results, error) {
	type answer struct {
		URLs []string `json:"urls"`
	}
	var since string
	if !d.since.IsZero() {
		since = d.since.Format(time.DateOnly)
	}
	r, err := inquiry.AskFor(ctx, d.Inquiry, inquiry.Call{
		Key: key, Title: title, Question: loop.Question{Role: "searcher", Bare: true, Searches: true},
		Data: prompt.Data{"Query": query, "Since": since, "Most": mostHits, "Today": d.today.Format(time.DateOnly)},
	}, func(a answer, reply loop.Answer) (r results) {
		if len(reply.Queries) == 0 {
			return results{Trouble: "the agent made no search, so its answer is from memory and was not used"}
		}
		for _, url := range inquiry.Few(a.URLs, mostHits) {
			r.Hits = append(r.Hits, www.Hit{URL: url})
		}
		return r
	})
	if r == nil {
		return results{Trouble: "the agent gave no answer"}, err
	}
	return *r, err
}

type page struct {
	www.Page
	Fetched string
	Trouble string
}

var sentences = regexp.MustCompile(`[^\n]+?(?:[.!?]["')]*\s|\n|$)`)

// sentence returns the whole one that a quote was taken from, so that a "not" which it has left out is seen.
func (p page) sentence(quote string) string {
	for _, s := range sentences.FindAllString(p.Text, -1) {
		if len(s) >= len(quote)/2 && len(s) < 600 && (www.Page{Text: s}).Holds(quote) {
			return s
		}
	}
	return quote
}

// fetch returns a few pages that no earlier round has read, from as many sites as it can.
func (d *Desk) fetch(ctx context.Context, key string, hits []www.Hit) ([]page, error) {
	d.mu.Lock()
	hits = slices.DeleteFunc(hits, func(h www.Hit) bool { return d.read[h.URL] > 0 && d.read[h.URL] < d.Round })
	d.mu.Unlock()
	pages, err := loop.Step(d.Stage, key+"fetch", "Fetch the pages", func(step *journal.Step) (pages []page, _ error) {
		var failures []string
		for rest := spread(hits); len(rest) > 0 && len(pages)-len(failures) < mostPages; {
			batch := make([]page, min(len(rest), mostPages-len(pages)+len(failures)))
			var fetching sync.WaitGroup
			for i, hit := range rest[:len(batch)] {
				fetching.Go(func() { batch[i] = d.get(ctx, hit) })
			}
			fetching.Wait()
			for _, p := range batch {
				if p.Trouble != "" {
					failures = append(failures, p.URL+": "+p.Trouble)
				}
			}
			pages, rest = append(pages, batch...), rest[len(batch):]
		}
		if step.Detail = text.Count(len(pages)-len(failures), "page"); failures != nil {
			step.Status, step.Detail = journal.StepWarned, step.Detail+"; not "+strings.Join(failures, "; ")
		}
		return pages, context.Cause(ctx)
	})
	return slices.DeleteFunc(pages, func(p page) bool {
		if p.Trouble != "" {
			d.miss(p.URL, p.Trouble)
			return true
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		d.read[p.URL] = cmp.Or(d.read[p.URL], d.Round)
		return false
	}), err
}

func (d *Desk) get(ctx context.Context, hit www.Hit) page {
	p, err := d.search.Fetcher.Fetch(ctx, hit.URL)
	if err != nil {
		return page{Page: www.Page{URL: hit.URL}, Trouble: err.Error()}
	}
	p.Text, p.All, p.Title = text.Head(p.Text, longest), text.Head(p.All, longest), cmp.Or(p.Title, hit.Title)
	if p.Published.IsZero() {
		p.Published = hit.Published
	}
	return page{Page: p, Fetched: time.Now().Format(time.DateOnly)}
}

// spread puts each site's first hit before any site's second.
func spread(hits []www.Hit) []www.Hit {
	seen, nth := map[string]int{}, map[string]int{}
	for _, h := range hits {
		seen[www.Site(h.URL)]++
		nth[h.URL] = seen[www.Site(h.URL)]
	}
	return slices.SortedStableFunc(slices.Values(hits), func(a, b www.Hit) int { return nth[a.URL] - nth[b.URL] })
}

// excerpt keeps, in their order, the paragraphs that bear most on the query.
func excerpt(page, query string, size int) string {
	const cut = "[cut]"
	if len(page) <= size {
		return page
	}
	paragraphs, about := strings.Split(page, "\n"), inquiry.About(query)
	order, scores := make([]int, len(paragraphs)), make([]int, len(paragraphs))
	for i, p := range paragraphs {
		order[i], scores[i] = i, about("", p)
	}
	slices.SortStableFunc(order, func(a, b int) int { return scores[b] - scores[a] })
	for _, i := range order {
		if size < 100 {
			paragraphs[i] = cut
			continue
		}
		paragraphs[i] = text.Head(paragraphs[i], size)
		size -= len(paragraphs[i]) + len(cut) + 2
	}
	return strings.Join(slices.Compact(paragraphs), "\n")
}
