package loop

import (
	"context"
	"fmt"
	"slices"

	"autoresearch/internal/journal"
	"autoresearch/internal/verdict"
)

// agentHealth stops a run whose agent would otherwise use up its iterations by failing.
func (l *Loop) agentHealth() error {
	s := l.state
	if s.AgentFailures < maxFailures {
		return nil
	}
	return fmt.Errorf("%d times in a row, %s%s\nhint: mend the agent, and %s resumes",
		s.AgentFailures, s.AgentFailure.Rejected, LastWords(l.path(s.AgentFailure.Log)), l.again())
}

// again names the command that resumes the run.
func (l *Loop) again() string {
	if l.site.Terms.Playbook() != journal.Loop {
		return "the same command"
	}
	return "`autoresearch run`"
}

// noQuorum is the reason why a vote has no result.
const noQuorum = "too few judges answered"

// unreviewed counts the latest candidates in a row whose reviewer, or whose judges, failed.
func (l *Loop) unreviewed() (n int) {
	for _, it := range slices.Backward(l.state.SinceError()) {
		switch v := it.Verdict; {
		case v.Reason == noQuorum, v.Reason == journal.FailedAgent && !it.Judged.AgentFailed():
			n++
		case v.Value != nil && (!l.fixes() || it.Begin.Focus != ""): // fix has no review for what a command shows
			return n
		}
	}
	return n
}

// checkHealth stops a run that would otherwise use up its iterations on a fault that is not the candidates'.
func (l *lane) checkHealth(ctx context.Context) error {
	failures := l.status().Failures
	if len(failures) < maxFailures {
		return nil
	}
	if err := l.meter.health(ctx); err != nil {
		return err
	}
	if failures[len(failures)-1].Verdict.Reason == journal.FailedGuard && l.guarded() {
		g, err := l.runGuards(ctx, order{set: journal.Verify}, logName(0, l.index, "health-guard.log"), l.state.Best().Judged)
		if err != nil {
			return err
		}
		if g.Failed != "" {
			return l.broken(g.Failed, g.Log)
		}
	}
	return l.record(journal.Event{Lane: l.index, Healthy: &journal.Healthy{}})
}

func (l byCommand) health(ctx context.Context) error {
	s := l.state
	if latest := s.Samples[len(s.Samples)-1]; latest.For == journal.ForHealth && latest.Lane == l.index && latest.Failure == nil {
		return nil
	}
	sample, err := l.sample(ctx, order{set: journal.Verify, purpose: journal.ForHealth}, verdict.Request{Version: s.Best().Version().Files})
	if err == nil && sample.Failure != nil {
		return l.broken(sample.Failure.String(), sample.Log)
	}
	return err
}
