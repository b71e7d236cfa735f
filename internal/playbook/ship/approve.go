package ship

import (
	"cmp"
	"context"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/report"
)

// The keys of the steps that hold a Shipment: as it is about to leave, and once it has.
const (
	approved = "approved"
	shipped  = "ship"
)

// approve returns nil only on a person's word, given to this process. Then it notes
// the shipment before anything leaves, so that one which is cut off can be undone too.
func (s *shipping) approve(ctx context.Context, question, again string) error {
	if s.Took(shipped) {
		return nil
	}
	held := &errHeld{journal.DryRun, "The dry run passes. Nothing was pushed, published or deployed"}
	if s.Took(approved) {
		held = &errHeld{journal.Partial, "An earlier try was cut off, and may have done part of its work"}
		s.fact("Warning", held.why)
	}
	var shown strings.Builder
	report.Facts(&shown, s.outcome.Facts)
	switch {
	case s.Flags.On("dry-run"), s.Flags.On("checklist-only"):
	case s.Approved, s.Person != nil && s.Person.Confirm(ctx, shown.String(), question):
		_, err := loop.Step(s.Stage, approved, "Approved", func(*journal.Step) (Shipment, error) { return s.Shipment, nil })
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	s.outcome.Next = [][2]string{{"To go on, a person runs", again + " --approve"}}
	return held
}

// again is the command that ships the same.
func (s *shipping) again() string {
	flags := journal.Flags{"result": {cmp.Or(s.Run, "none")}}
	for _, f := range []string{"remote", "into", "tag", "command", "health", "undo", "test", "guard", "setup", "max-lines"} {
		flags[f] = s.Flags[f]
	}
	return name + flags.Spell()
}
