package loop

import (
	"context"
	"fmt"
	"time"

	"autoresearch/internal/agent"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

// pause is how long to leave a provider alone. It grows with the age of the outage,
// which costs at most two minutes once that is over.
func pause(o *agent.Outage, now time.Time) time.Duration {
	const shortest, longest = time.Second, 2 * time.Minute
	age := now.Sub(o.Since)
	if o.Until.IsZero() {
		return min(max(age/2, shortest), longest)
	}
	return max(o.Until.Sub(now), min(max(age/20, shortest/4), longest))
}

// longestOutage is how long to wait for a provider that does not say when it will be back.
const longestOutage = 12 * time.Hour

// wait sits out an outage, which uses no iteration. If the run's time would not last, it stops at once.
// Agents call it, and so within meanwhile.
func (l *Loop) wait(ctx context.Context, o *agent.Outage) error {
	now := time.Now()
	d, why := pause(o, now), text.Clip(l.site.Secrets.String(o.Why), 300)
	until := now.Add(d)
	if now.Sub(o.Since) > longestOutage && o.Until.IsZero() {
		return fmt.Errorf("for %s, %s\nhint: %s resumes, also with another --agent", text.Duration(longestOutage), why, l.again())
	}
	err := l.inTurn(func() error {
		if limit := l.contract.Limits.Time; limit > 0 && l.journal.Elapsed()+o.Until.Sub(now) > journal.Duration(l.state.Terms.FromElapsed)+limit {
			return &stop{Reason: journal.StopTime, Detail: fmt.Sprintf("its time would not last a wait of %s: %s", text.Duration(d), why)}
		}
		if now.Sub(l.warnedOfWait) > 10*time.Minute || d > 5*time.Minute && now.Sub(l.warnedOfWait) > time.Minute {
			l.warnf("%s; asking again in %s", why, text.Duration(d))
			l.warnedOfWait = now
		}
		return l.record(journal.Event{Wait: &journal.Wait{Why: why, Until: until.UTC().Truncate(time.Millisecond)}})
	})
	if err != nil {
		return err
	}
	return sleep(ctx, d, func() time.Time { return time.Now().Round(0) })
}

// sleep ends when either clock says so. Only the wall's runs while a laptop sleeps, and only the other cannot be set back.
func sleep(ctx context.Context, d time.Duration, wall func() time.Time) error {
	over := time.After(d)
	for until := wall().Add(d); wall().Before(until); {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-over:
			return nil
		case <-time.After(time.Minute):
		}
	}
	return nil
}
