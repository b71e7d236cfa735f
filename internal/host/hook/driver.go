package hook

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/text"
)

// A driver is a session that has called start or try since its user last spoke. Only such a session is kept going.
type driver struct {
	Project, Run string
	UrgedAt      int // the iteration that it was last told to go on with

	run *run
}

func driverFile(session string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "autoresearch", "drivers", fmt.Sprintf("%.16x", sha256.Sum256([]byte(session)))), err
}

// driven returns the session as a driver, or nil if it drives no run that is still open.
func driven(session string) *driver {
	path, err := driverFile(session)
	if err != nil {
		return nil
	}
	var d driver
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &d) != nil {
		return nil
	}
	if d.run = openIn(d.Project); d.run == nil || d.run.Start.Run != d.Run {
		return nil
	}
	return &d
}

func (d *driver) save(session string) error {
	path, err := driverFile(session)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	data, _ := json.Marshal(d) // strings and a number
	return renameio.WriteFile(path, data, 0o600)
}

func forget(session string) error {
	path, err := driverFile(session)
	if err != nil {
		return err
	}
	return os.RemoveAll(path)
}

func (e Event) noteDriver() error {
	for _, c := range e.calls() {
		if c.step != "start" && c.step != "try" && c.step != "wait" { // a long start ends in a wait
			continue
		}
		if d := driven(e.Session); d != nil && d.Project == c.project {
			continue
		}
		if r := openIn(c.project); r != nil {
			return (&driver{Project: r.project, Run: r.Start.Run}).save(e.Session)
		}
	}
	return nil
}

// goOn sends a driver back to work, once for each iteration. So a session that makes no progress gets out at its second attempt.
func (e Event) goOn() (*Reply, error) {
	d := driven(e.Session)
	if d == nil {
		return nil, forget(e.Session)
	}
	r, next := d.run, d.run.Ended()+1
	if d.UrgedAt == next || loop.Exhausted(r.State, r.contract.Limits) != "" || journal.InboxOf(r.Dir).StopRequested() {
		return nil, nil
	}
	d.UrgedAt = next
	if err := d.save(e.Session); err != nil { // without the note there would be no way out
		return nil, err
	}
	return &Reply{Decision: "block", Reason: text.Line(fmt.Sprintf(
		"The autoresearch run is open, and iteration %d is next. Go on without asking: get the brief (`%s`), make one change, and try it. "+
			"If the user has told you to stop, or nothing is left to try, call finish.", next, r.command("brief")))}, nil
}

// remind tells a driver whose context was compacted where to pick up.
func (e Event) remind() *Reply {
	d := driven(e.Session)
	if d == nil {
		return nil
	}
	return &Reply{Detail: &detail{Event: e.Name, Context: text.Line(fmt.Sprintf(
		"You are driving an autoresearch run, with %s done. `%s` has its whole history, and says what to do next. Do not begin a new run.",
		text.Count(d.run.Ended(), "iteration"), d.run.command("brief")))}}
}
