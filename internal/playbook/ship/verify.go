package ship

import (
	"context"
	"fmt"
	"strings"

	"autoresearch/internal/journal"
)

// verify looks from outside at what was shipped.
func (s *shipping) verify(ctx context.Context) error {
	found, err := s.items("verify", "Verify", func(step *journal.Step) (all []item, err error) {
		if s.Kind != command {
			_, has, err := s.there(ctx, step)
			if all = append(all, must(has == s.Version.Commit, s.Remote+" has the commit", s.Remote+" does not have the commit at "+s.short())); err != nil {
				return nil, err
			}
		}
		if s.Kind == pullRequest {
			_, state, err := s.request(ctx, step)
			if all = append(all, must(state == open || state == merged, "the pull request is "+strings.ToLower(state), "the pull request is not open")); err != nil {
				return nil, err
			}
		}
		for _, health := range s.Lines("health") {
			result, err := s.inCopy(ctx, step, health.Line)
			if all = append(all, must(result.OK(), "`"+health.Line+"` passes", fmt.Sprintf("`%s` %s", health.Line, result))); err != nil {
				return nil, err
			}
		}
		if all == nil {
			all = []item{{journal.StepSkipped, "there is no --health command"}}
		}
		return all, nil
	})
	if err == nil && s.note("Verify", found) != nil {
		return &errHeld{journal.Partial, s.outcome.Summary + ", but " + s.outcome.Findings[0].Summary}
	}
	return err
}
