// Package research finds out what the web says. The program searches and fetches; agents that have no
// tools read the pages; and a claim counts only if the program finds its quote on the page that it cites.
package research

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// Definition is `research`.
var Definition = &playbook.Definition{
	Name: "research", Argument: "TOPIC", Short: "Search the web, and report the claims whose quotes are on the cited pages",
	Example: "  autoresearch research \"speculative decoding in production\"\n  autoresearch research \"feature flag services\" --since 2026-01 --parallel 8 --depth 2",
	Flags:   append([]playbook.Flag{{Name: "depth", Usage: "take `N` rounds, each following up on the last (default 1)"}}, Flags...),
	Common:  "agent iterations evals parallel",
	Prepare: prepare, Play: play, Blind: true,
}

// Flags are those of every playbook that searches.
var Flags = []playbook.Flag{
	{Name: "since", Usage: "search from this `date`, as in 2026-03-01, 2026-03 or 2026; older sources are stale (default: a year ago)",
		Offer: "a date such as 2026-03, before which a source is stale"},
	{Name: "search", Usage: "the `engine`: agent, brave, or a SearXNG's address (default: SEARXNG_URL, BRAVE_API_KEY, the agent's own)"},
	{Name: "allow-private", Usage: "fetch pages from this private `host` or range too; may be repeated"},
}

const (
	usualQueries = 5
	mostQueries  = 10 // in a round
	mostDepth    = 10
)

func since(flags journal.Flags) (time.Time, error) {
	given := flags.One("since")
	for _, layout := range []string{time.DateOnly, "2006-01", "2006"} {
		if date, err := time.ParseInLocation(layout, given, time.Local); err == nil && date.Before(time.Now()) {
			return date, nil
		} else if err == nil {
			return date, refuse.Errorf("--since: %s has not come yet; today is %s", given, time.Now().Format(time.DateOnly))
		}
	}
	if given != "" {
		return time.Time{}, refuse.Errorf("--since: %q is no date\nhint: write it as 2026-03-01, 2026-03 or 2026", given)
	}
	return time.Time{}, nil
}

// Prepare is that of every playbook that searches.
func Prepare(r *playbook.Request, s playbook.Setup) (playbook.Setup, error) {
	s.Reads, s.Searches, s.Keys = true, true, map[string]any{"parallel": usualQueries}
	if _, err := since(r.Flags); err != nil {
		return s, err
	}
	if given := r.Flags.One("search"); given != "" {
		if _, err := contract.ParseSearch(given); err != nil {
			return s, refuse.Errorf("--search %w", err)
		}
	}
	if n, _ := strconv.Atoi(r.Flags.One("parallel")); n > mostQueries && len(r.Chain()) == 1 { // else it may be meant for another link
		return s, refuse.Errorf("--parallel: a round has at most %d queries", mostQueries)
	}
	return inquiry.Prepare(r, s)
}

func prepare(r *playbook.Request) (playbook.Setup, error) {
	topic, err := inquiry.Goal(r, `research "speculative decoding in production"`)
	if err != nil {
		return playbook.Setup{}, err
	}
	s := playbook.Setup{Goal: topic, Rounds: 1}
	if depth := r.Flags.One("depth"); depth != "" {
		if s.Rounds, err = strconv.Atoi(depth); err != nil || s.Rounds < 1 || s.Rounds > mostDepth {
			return s, refuse.Errorf("--depth: %q is not a whole number from 1 to %d", depth, mostDepth)
		}
	}
	return Prepare(r, s)
}

func play(ctx context.Context, p *playbook.Play) (journal.Outcome, error) {
	d, err := Open(p.Stage, "R", p.Contract.Goal, p.Flags)
	if err != nil {
		return journal.Outcome{}, err
	}
	if depth, _ := strconv.Atoi(p.Flags.One("depth")); depth > 0 || len(p.Terms.Play.Then)+len(p.Start.Chain.Links) > 0 { // --iterations is then for another link
		d.Rounds = max(1, depth)
	}
	d.Patience, d.Done = 1, func() string {
		if d.Round == cmp.Or(d.Rounds, p.Contract.Limits.Iterations) {
			return "that is its depth"
		}
		return ""
	}
	if err := d.Run(ctx); err != nil {
		return journal.Outcome{}, err
	}
	return d.Conclude(journal.Outcome{Summary: d.Summary()}, map[string]any{})
}

// Summary counts the claims.
func (d *Desk) Summary() string {
	claims, confidence := 0, map[string]int{}
	for _, f := range d.Confirmed() {
		if f.Type == claim {
			claims++
			confidence[f.Confidence]++
		}
	}
	summary := fmt.Sprintf("%s confirmed, with confidence high for %d, medium for %d and low for %d", text.Count(claims, "claim"), confidence["high"], confidence["medium"], confidence["low"])
	switch {
	case claims == 0 && len(d.read) == 0:
		summary = "No page was found that could be read, so no claim is made"
	case claims == 0:
		summary = "No claim was confirmed"
	}
	if n := d.Count(journal.Unverified); n > 0 {
		summary += fmt.Sprintf("; %d unverified", n)
	}
	return summary
}

// Conclude adds what was searched, and when, to an outcome and to the keys of its JSON.
func (d *Desk) Conclude(o journal.Outcome, data map[string]any) (_ journal.Outcome, err error) {
	date := d.today.Format(time.DateOnly)
	data["search_date"], data["queries"] = date, append([]string{}, d.asked...)
	if o.Data, err = json.Marshal(data); err != nil {
		return o, err
	}
	o.Config = map[string]any{"search_date": date}
	o.Facts = append(o.Facts,
		[2]string{"Searched", fmt.Sprintf("on %s with %s; %s read; a source from before %s is stale", date, d.search.Name, text.Count(len(d.read), "page"), d.fresh().Format(time.DateOnly))},
		[2]string{"Passed over", d.troubles()})
	return d.Inquiry.Conclude(o)
}
