package inquiry

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
)

// Settle drops the leads that repeat a finding, and has the rest checked. It returns those that taught something.
func (q *Inquiry) Settle(ctx context.Context, leads []Lead) (fresh []Lead, err error) {
	byFile := map[string][]*Lead{}
	var taken []*Lead
	for _, lead := range leads {
		if lead.Finding = q.Tidy(lead.Finding); q.merge(lead) {
			continue
		}
		if lead.ID == "" {
			lead.ID = q.nextID()
		}
		file := CitationOf(lead.Finding).File
		if q.Width == 1 { // then all keep their order
			file = ""
		}
		q.Findings, taken, byFile[file] = append(q.Findings, lead.Finding), append(taken, &lead), append(byFile[file], &lead)
	}
	// Those of one file take turns, so that a check can know how the others in that place fared.
	files := slices.Sorted(maps.Keys(byFile))
	err = q.each(ctx, len(files), func(ctx context.Context, i int) error {
		for _, lead := range byFile[files[i]] {
			if err := q.check(ctx, lead); err != nil {
				return err
			}
		}
		return nil
	})
	for _, lead := range taken {
		if slices.Contains([]string{journal.Confirmed, journal.Assumed, journal.Disproven, journal.Inconclusive}, lead.Status) {
			fresh = append(fresh, *lead)
		}
	}
	return fresh, err
}

func (q *Inquiry) nextID() string {
	for n := len(q.Findings) + 1; ; n++ {
		if id := fmt.Sprint(q.Prefix, "-", n); q.index(id) < 0 && !slices.ContainsFunc(q.Taken, func(f journal.Finding) bool { return f.ID == id }) {
			return id
		}
	}
}

func (q *Inquiry) index(id string) int {
	return slices.IndexFunc(q.Findings, func(f journal.Finding) bool { return f.ID == id })
}

// Find returns the finding that has an id, if it stands. An agent may have given the id.
func (q *Inquiry) Find(id string) (journal.Finding, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if i := q.index(strings.ToUpper(strings.TrimSpace(id))); i >= 0 && q.Findings[i].Status != "" && q.Findings[i].Stands() {
		return q.Findings[i], true
	}
	return journal.Finding{}, false
}

// Confirmed returns the findings that are, so far.
func (q *Inquiry) Confirmed() []journal.Finding {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(q.Findings), func(f journal.Finding) bool { return f.Status != journal.Confirmed })
}

// Duplicate is the status that a Check or an Edit gives a lead to have it dropped.
const Duplicate = "duplicate"

func (q *Inquiry) check(ctx context.Context, lead *Lead) error {
	if lead.Status != "" {
		return nil
	}
	err := lead.Check(ctx, &lead.Finding)
	if loop.Halted(err) != "" {
		Rule(&lead.Finding, journal.Unverified, "The run ended before it could be checked.")
	}
	if err = q.Absorb(err); err != nil {
		return err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if i := q.index(lead.ID); lead.Status == Duplicate {
		q.Findings[i].Status = Duplicate // it keeps its id, and its place keeps others like it out
		q.repeats++
	} else {
		lead.Tags, lead.Sources = q.Findings[i].Tags, q.Findings[i].Sources // with those of its repeats
		q.Findings[i] = q.Tidy(lead.Finding)
	}
	return nil
}

// Rule gives a finding its status, and says how the program came to that.
func Rule(f *journal.Finding, status, format string, args ...any) {
	f.Status, f.Checks = status, append(slices.Clip(f.Checks), fmt.Sprintf(format, args...))
}

// unsound reports whether a finding failed for want of evidence, so that the same claim may be made again with better.
func unsound(f journal.Finding) bool {
	return f.Status == journal.Rejected || f.Status == journal.Unverified
}

// merge reports whether a lead repeats a finding, which then gets its tags and its sources.
func (q *Inquiry) merge(lead Lead) bool {
	if lead.Status == Duplicate {
		q.repeats++
		return true
	}
	i := slices.IndexFunc(q.Findings, func(had journal.Finding) bool {
		switch {
		case lead.Repeats != "":
			return had.ID == lead.Repeats
		case lead.ID != "":
			return false
		case had.Status == journal.Rejected && lead.Summary == had.Summary && lead.FileLine == had.FileLine && lead.Quote == had.Quote && lead.Quote != "":
			return true
		case unsound(had) != unsound(lead.Finding): // the one may be true, and the report is to show that the other was claimed
			return false
		case q.Same != nil:
			return q.Same(lead.Finding, had)
		}
		return Alike(lead.Summary, had.Summary)
	})
	if i < 0 {
		return false
	}
	q.repeats++
	q.Findings[i] = Join(q.Findings[i], lead.Finding)
	return true
}

// Join returns a finding with the tags and the sources of another.
func Join(f, other journal.Finding) journal.Finding {
	for _, tag := range other.Tags {
		if !slices.Contains(f.Tags, tag) {
			f.Tags = append(slices.Clip(f.Tags), tag)
		}
	}
	const mostSources = 8
	for _, s := range other.Sources {
		known := slices.ContainsFunc(f.Sources, func(had journal.Source) bool { return had.URL == s.URL })
		if more := append(slices.Clip(f.Sources), s); !known && (len(more) <= mostSources || journal.Sites(more) > journal.Sites(f.Sources) && len(more) <= 2*mostSources) {
			f.Sources = more
		}
	}
	if sites := journal.Sites(f.Sources); sites > 0 {
		f.Confidence = []string{"low", "medium", "high"}[min(sites, 3)-1]
	}
	return f
}

// Tidy bounds what an agent wrote, and takes the secrets out of it.
func (q *Inquiry) Tidy(f journal.Finding) journal.Finding {
	clean := func(s string, size int) string {
		return text.Head(screen.Mask(q.Secrets.String(strings.TrimSpace(text.Plain(s)))), size)
	}
	f.Summary, f.FileLine, f.Quote = text.Line(clean(f.Summary, 400)), text.Line(clean(f.FileLine, 300)), clean(f.Quote, 1200)
	f.Details = slices.DeleteFunc(slices.Clone(f.Details), func(d [2]string) bool { return strings.TrimSpace(d[1]) == "" })
	for i := range f.Details {
		f.Details[i][1] = clean(f.Details[i][1], 1000)
	}
	f.Checks = slices.Clone(f.Checks)
	for i := range f.Checks {
		f.Checks[i] = text.Line(clean(f.Checks[i], 700))
	}
	if f.Summary == "" {
		f.Summary, f.Status, f.Checks = "(nothing)", journal.Rejected, []string{"It claims nothing."}
	}
	return Join(f, journal.Finding{})
}

// Record puts what has changed since before in the journal, so that the report has it whatever becomes of the run.
func (q *Inquiry) Record(key, title string, before []journal.Finding, repeats int) error {
	tally, counts := &journal.Tally{Round: q.Round, Coverage: q.coverage()}, map[string]int{}
	for i, f := range q.Findings {
		if f.Status == Duplicate || i < len(before) && reflect.DeepEqual(f, before[i]) {
			continue
		}
		if tally.Findings = append(tally.Findings, f); i >= len(before) {
			counts[f.Status]++
		}
	}
	var said []string
	for _, status := range slices.Sorted(maps.Keys(counts)) {
		said = append(said, fmt.Sprint(counts[status], " ", status))
	}
	if said == nil {
		said = []string{"nothing new"}
	}
	if repeats > 0 {
		said = append(said, text.Count(repeats, "duplicate")+" dropped")
	}
	_, err := loop.Step(q.Stage, key, title, func(step *journal.Step) (struct{}, error) {
		step.Tally, step.Detail = tally, strings.Join(said, ", ")
		return struct{}{}, nil
	})
	return err
}
