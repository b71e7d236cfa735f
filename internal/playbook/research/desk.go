package research

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/plan"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/prompt"
	"autoresearch/internal/text"
)

// A Desk is an inquiry into the web. In a round one agent writes queries, each is searched and read apart, and one agent collates the claims.
type Desk struct {
	*inquiry.Inquiry
	Topic string
	Areas inquiry.Topics // optional; a round then has a query for each that is open
	// Private is what the writer of queries is told of the project. With it, each query is held against the project's files.
	Private string
	Public  string // the user's own words, which a query may repeat

	search       plan.Search
	today, since time.Time
	asked        []string

	mu     sync.Mutex
	read   map[string]int  // the round in which each page was first fetched
	unread map[string]bool // each a page or a query, and why
}

const claim = "claim"

// Open returns a Desk that is ready to Run.
func Open(stage *loop.Stage, prefix, topic string, flags journal.Flags) (_ *Desk, err error) {
	d := &Desk{Topic: topic, read: map[string]int{}, unread: map[string]bool{}}
	d.Inquiry = &inquiry.Inquiry{Stage: stage, Prefix: prefix, Width: min(stage.Contract.Parallel, mostQueries), Partial: true, Plan: d.plan, Edit: d.collate}
	if d.search, err = stage.Search(); err != nil {
		return nil, err
	}
	d.since, _ = since(flags) // it was vetted
	d.today, err = loop.Step(stage, d.Key("date"), "Read the clock", func(step *journal.Step) (time.Time, error) {
		now := time.Now()
		step.Detail = now.Format(time.DateOnly)
		return now, nil
	})
	return d, err
}

// fresh is the date before which a source is stale.
func (d *Desk) fresh() time.Time { return cmp.Or(d.since, d.today.AddDate(-1, 0, 0)) }

type query struct {
	Query string `json:"query" jsonschema:"Three to ten words, as for a search engine"`
	Area  string `json:"area,omitempty" jsonschema:"The area that it is for, if you were given areas"`
}

func (d *Desk) plan(ctx context.Context) (visits []inquiry.Visit, err error) {
	areas := d.Areas.Only(d.Open(d.Width))
	written, err := inquiry.Ask[struct {
		Queries []query `json:"queries"`
	}](ctx, d.Inquiry, inquiry.Call{
		Key: d.Key("queries"), Title: "Write the queries", Question: loop.Question{Role: "querier", Bare: true},
		Data: prompt.Data{
			"Topic": d.Topic, "Most": d.Width, "Areas": areas, "Private": d.Private, "Today": d.today.Format(time.DateOnly),
			"Asked": strings.Join(d.asked, "\n"), "Known": inquiry.Known(d.Confirmed()),
		},
	})
	if written == nil {
		return nil, err
	}
	queries, err := d.vet(written.Queries)
	for i, q := range queries {
		item := q.Query
		if d.Areas == nil {
			d.Add(item)
		} else if named := d.Areas.Only([]string{q.Area}).Names(); named != nil {
			item = named[0]
		} else {
			item = areas.Names()[i%len(areas)]
		}
		visits = append(visits, inquiry.Visit{Items: []string{item}, Ask: func(ctx context.Context) ([]inquiry.Lead, bool, error) {
			return d.pursue(ctx, d.Key(fmt.Sprint(i+1, "-")), q.Query, item)
		}})
	}
	return visits, err
}

// vet returns the queries that are distinct, and that give nothing away.
func (d *Desk) vet(written []query) (kept []query, err error) {
	var queries []query
	var texts []string
	for _, q := range inquiry.Few(written, 2*mostQueries) {
		q.Query = text.Line(text.Head(q.Query, 300))
		if q.Query != "" && !slices.ContainsFunc(slices.Concat(d.asked, texts), func(had string) bool { return inquiry.Alike(had, q.Query) }) {
			queries, texts = append(queries, q), append(texts, q.Query)
		}
	}
	leaks, err := d.leaks(texts)
	for i := 0; i < len(queries) && err == nil; i++ {
		if q, why := queries[i], leaks[i]; why != "" {
			d.miss("a query", "withheld, since it has "+why)
			_, err = loop.Step(d.Stage, d.Key(fmt.Sprint("withheld-", i+1)), "Withhold a query", func(step *journal.Step) (struct{}, error) {
				step.Status, step.Detail = journal.StepWarned, fmt.Sprintf("it has %s: %s", why, q.Query)
				return struct{}{}, nil
			})
		} else if len(kept) < d.Width {
			kept, d.asked = append(kept, q), append(d.asked, q.Query)
		}
	}
	return kept, err
}

func (d *Desk) miss(what, why string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.unread[text.Clip(what, 200)+": "+text.Clip(why, 300)] = true
}

func (d *Desk) troubles() string {
	const most = 8
	lines := slices.Sorted(maps.Keys(d.unread))
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("and %d more, which the steps name", len(lines)-most))
	}
	return strings.Join(lines, "\n")
}

type collation struct {
	Groups []struct {
		IDs     []string `json:"ids" jsonschema:"Claims that state the same fact, the best worded first. One alone is a group too"`
		Matters string   `json:"matters" enum:"high medium low" jsonschema:"How much it bears on the topic"`
	} `json:"groups"`
}

// collate has an agent say which claims state one fact, and which matter. It can add no words of its own, and the program counts the sites.
func (d *Desk) collate(ctx context.Context, leads []inquiry.Lead) ([]inquiry.Lead, error) {
	var listed strings.Builder
	byID := map[string]*inquiry.Lead{}
	for i, l := range leads {
		if l.Status == journal.Confirmed {
			id := fmt.Sprint("N", len(byID)+1)
			byID[id] = &leads[i]
			fmt.Fprintf(&listed, "%s %s\n", id, text.Line(text.Head(l.Summary, 400)))
		}
	}
	if len(byID) == 0 || len(byID) == 1 && len(d.Confirmed()) == 0 || d.Halted() {
		return leads, nil
	}
	c, err := inquiry.Ask[collation](ctx, d.Inquiry, inquiry.Call{
		Key: d.Key("collate"), Title: "Collate the claims", Question: loop.Question{Role: "collator", Bare: true},
		Data: prompt.Data{"Topic": d.Topic, "Claims": listed.String(), "Known": inquiry.Known(d.Confirmed())},
	})
	if c == nil {
		return leads, err
	}
	for _, group := range c.Groups {
		var first *inquiry.Lead
		known := ""
		for _, id := range group.IDs {
			lead := byID[id]
			if delete(byID, id); lead == nil {
				f, _ := d.Find(id)
				known = cmp.Or(known, f.ID)
			} else if first == nil {
				first, lead.Severity = lead, group.Matters
			} else {
				first.Finding, lead.Status = inquiry.Join(first.Finding, lead.Finding), inquiry.Duplicate
			}
		}
		if first != nil {
			first.Repeats = known
		}
	}
	return leads, nil
}
