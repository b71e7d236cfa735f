package loop

import (
	"context"

	"autoresearch/internal/journal"
	"autoresearch/internal/verdict"
)

// A meter answers the loop's questions about versions, by taking and recording the
// measurements that each needs: byCommand runs verify, byCases tries a suite, byVote asks judges, and byChecks and byDocs serve `fix` and `learn`.
type meter interface {
	// level measures the baseline.
	level(ctx context.Context) (journal.Verdict, error)
	// proof makes sure that the measuring works, once the guards have passed, and returns what to warn of.
	proof(ctx context.Context, level float64) (flags []string, err error)
	// contest sets an attempt against its incumbent: on Verify for a gain, and on Holdout for no loss.
	contest(ctx context.Context, it *journal.Iteration, a *journal.Attempt, set string) (verdict.Verdict, *journal.Failure, error)
	// reached says whether the incumbent is at the target, and not just by the luck that chose it.
	reached(ctx context.Context) (bool, error)
	// health fails if the incumbent no longer works.
	health(ctx context.Context) error
	// claim measures the baseline and the result afresh, since the samples that chose the result flatter it.
	claim(ctx context.Context) (journal.Finish, error)
}

type byCommand struct{ *lane }

func (l *lane) chooseMeter() meter {
	switch {
	case l.fixes():
		return byChecks{l}
	case l.contract.Docs() != nil:
		return byDocs{l}
	case l.contract.Votes:
		return byVote{l}
	case l.suite != nil:
		roles := l.contract.Roles()
		return byCases{l, l.player(roles[journal.Producer]), l.player(roles[journal.Judge])}
	}
	return byCommand{l}
}
