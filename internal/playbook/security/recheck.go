package security

import (
	"context"
	"slices"

	"autoresearch/internal/brief"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/prompt"
)

// since labels a finding that an earlier review had too.
const since = "Open since"

type recheck struct {
	Reason string `json:"reason" jsonschema:"What the code does now, with files and lines"`
	Stands bool   `json:"stands"`
	inquiry.Citation
}

// recheck goes over the findings of an earlier review in the chain, and returns those that have closed.
// That this review happens not to find one again would prove nothing, so each stays open until it is shown to be gone.
func (r *review) recheck(ctx context.Context, earlier *journal.State) (closed []journal.Finding, err error) {
	var leads []inquiry.Lead
	for _, f := range earlier.Outcome().Findings {
		if f.Detail(since) == "" {
			f.Details = append(slices.Clip(f.Details), [2]string{since, "the run " + earlier.Start.Run})
		}
		if f.Status = ""; earlier.Start.Base.Files == r.Start.Base.Files {
			inquiry.Rule(&f, journal.Confirmed, "No file has changed since.")
		}
		leads = append(leads, inquiry.Lead{Finding: f, Check: r.stillStands})
	}
	r.Taken = slices.Concat(earlier.Outcome().Findings, earlier.Outcome().Unconfirmed)
	if _, err := r.Settle(ctx, leads); err != nil {
		return nil, err
	}
	for i := range r.Findings {
		switch f := &r.Findings[i]; f.Status {
		case journal.Closed:
			closed = append(closed, *f)
		case journal.Unverified, "":
			f.Status = journal.Confirmed
		}
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f journal.Finding) bool { return f.Status == journal.Closed })
	return closed, r.Record("earlier", "The findings of the first review", nil, 0)
}

func (r *review) stillStands(ctx context.Context, f *journal.Finding) error {
	cited := inquiry.CitationOf(*f)
	line, gone := r.Code.Locate(cited)
	if gone == "" {
		cited.Line = line
		f.FileLine = cited.Place()
	}
	said, err := inquiry.Ask[recheck](ctx, r.Inquiry, inquiry.Call{
		Key: "recheck-" + f.ID, Title: "See whether " + f.ID + " has closed", Question: loop.Question{Role: "rechecker"},
		Data: prompt.Data{"Finding": brief.Finding(*f), "Code": r.Code.Around(f.FileLine)},
	})
	switch moved := (journal.Finding{}); {
	case said == nil:
		inquiry.Rule(f, journal.Confirmed, "It could not be looked at again, so it counts as open.")
	case !said.Stands && gone != "":
		inquiry.Rule(f, journal.Closed, "The quoted code is gone, and a fresh agent no longer confirms it: %s", said.Reason)
	case !said.Stands:
		inquiry.Rule(f, journal.Closed, "The quoted code is still there, but a fresh agent no longer confirms it: %s", said.Reason)
	case r.Code.Cite(&moved, said.Citation):
		f.FileLine, f.Quote, f.Checks = moved.FileLine, moved.Quote, moved.Checks
		fallthrough
	default:
		inquiry.Rule(f, journal.Confirmed, "After the changes, a fresh agent still confirms it: %s", said.Reason)
	}
	return err
}

// reopen takes back the closing of a finding that this review has confirmed after all, and returns those that stay closed.
func (r *review) reopen(closed []journal.Finding) []journal.Finding {
	return slices.DeleteFunc(closed, func(old journal.Finding) bool {
		i := slices.IndexFunc(r.Findings, func(f journal.Finding) bool {
			return f.Status == journal.Confirmed && f.Detail(since) == "" && same(f, old)
		})
		if i >= 0 {
			r.Findings[i].ID, r.Findings[i].Details = old.ID, append(r.Findings[i].Details, [2]string{since, old.Detail(since)})
		}
		return i >= 0
	})
}
