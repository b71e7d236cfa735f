package loop

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAWaitWhileTheClockJumps(t *testing.T) {
	for jump, want := range map[time.Duration]time.Duration{
		0:               time.Hour,
		-24 * time.Hour: time.Hour,
		8 * time.Hour:   2 * time.Minute, // as after a night with the lid closed
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			err := sleep(t.Context(), time.Hour, func() time.Time {
				if time.Since(began) > 90*time.Second {
					return time.Now().Add(jump)
				}
				return time.Now()
			})
			if took := time.Since(began); err != nil || took != want {
				t.Errorf("with a jump of %s, a wait of an hour took %s: %v", jump, took, err)
			}
		})
	}
}
