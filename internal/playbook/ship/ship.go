// Package ship takes a run's kept commits out of the machine: as a pull request, as a tag, or by the user's own command.
// It is the one place that publishes anything, and does so only on a person's word.
package ship

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

const (
	name            = "ship"
	usualRemote     = "origin"
	defaultMaxLines = "2000"
)

// Definition is `ship`.
var Definition = &playbook.Definition{
	Name: name, Short: "Check a result, and with your word open a pull request, tag a release or run your command",
	Example: "  autoresearch ship --dry-run\n  autoresearch ship --tag v1.4.0\n  autoresearch ship --command ./deploy.sh --health ./smoke.sh --undo ./rollback.sh",
	Flags: []playbook.Flag{
		{Name: "result", Usage: "ship what the run with this `ID` kept, or with none just HEAD (default: the latest that kept anything)"},
		{Name: "remote", Usage: "the git `remote` (default origin)"},
		{Name: "into", Usage: "the `branch` that the pull request is for (default: the main one)"},
		{Name: "tag", Usage: "push a tag of this `name`, in place of a pull request"},
		{Name: "command", Usage: "run this `command` in a clean copy, in place of a pull request"},
		{Name: "health", Usage: "a `command` that must pass afterwards"},
		{Name: "undo", Usage: "the `command` with which --rollback undoes --command"},
		{Name: "test", Usage: "the `command` that runs the tests, for the regression gate; or none"},
		{Name: "max-lines", Usage: "the most `lines` that the change may add and remove (default " + defaultMaxLines + "); 0 for no limit"},
		{Name: "checklist-only", Usage: "stop after the checklist", Switch: true,
			Offer: "stop after the checklist, which runs nothing"},
		{Name: "dry-run", Usage: "stop after the dry run", Switch: true},
		{Name: "rollback", Usage: "undo the last shipment", Switch: true},
	},
	Common:  "guard setup",
	Prepare: prepare, Play: play, Ships: true,
}

// The kinds of shipment.
const (
	pullRequest = "pull request"
	release     = "tag"
	command     = "command"
)

// A Shipment is what leaves the machine, and all that it takes to undo that.
type Shipment struct {
	Kind    string          `json:"kind"`
	Run     string          `json:"run,omitempty"` // whose keeps it has
	Version journal.Version `json:"version"`
	Remote  string          `json:"remote,omitempty"`
	Ref     string          `json:"ref,omitempty"`
	Into    string          `json:"into,omitempty"`
	URL     string          `json:"url,omitempty"`
	Undo    string          `json:"undo,omitempty"`
	Shipped bool            `json:"shipped"`
	Undoes  string          `json:"undoes,omitempty"` // for a rollback, the run that shipped
}

func prepare(r *playbook.Request) (s playbook.Setup, err error) {
	f := r.Flags
	s.Goal = "Ship the result"
	switch n, notNumber := strconv.Atoi(cmp.Or(f.One("max-lines"), defaultMaxLines)); {
	case r.Project.Private || r.Project.Resolve("HEAD") == "":
		return s, refuse.Errorf("ship needs a git repository with a commit, and %s has none", r.Project.Dir)
	case f.One("tag") != "" && f.One("command") != "":
		return s, refuse.Errorf("--tag and --command are two ways to ship\nhint: give one")
	case notNumber != nil || n < 0:
		return s, refuse.Errorf("--max-lines: %q is not a whole number", f.One("max-lines"))
	case f.On("rollback"):
		return prepareRollback(r)
	case f.One("into") != "" && f.One("tag")+f.One("command") != "":
		return s, refuse.Errorf("--into is for a pull request, so it goes with neither --tag nor --command")
	case f.One("undo") != "" && f.One("command") == "":
		return s, refuse.Errorf("--undo is for --command\nhint: --rollback undoes a pull request or a tag without it")
	}
	for flag, prefix := range map[string]string{"tag": "refs/tags/", "into": "refs/heads/", "remote": "refs/remotes/"} {
		if value := f.One(flag); value != "" {
			if _, err := r.Project.Git().Run("check-ref-format", prefix+value); err != nil || value[0] == '-' {
				return s, refuse.Errorf("--%s: git takes no such name as %q", flag, value)
			}
		}
	}
	if len(r.Before) > 0 { // alone, it finds that out at once
		r.Warnings = Lacks(r)
	}
	add := func(key string, lines ...string) {
		for _, line := range lines {
			s.Commands = append(s.Commands, journal.Command{Key: key, Line: line})
		}
	}
	if s.Commands = r.Tests(); r.Own != nil {
		add("guard", r.Own.Guards...)
	}
	if !r.HasContract() || len(r.Before) == 0 { // else they are in the contract
		add("guard", f["guard"]...)
	}
	add("ship", f["command"][max(0, len(f["command"])-1):]...)
	add("health", f["health"]...)
	return s, nil
}

// A shipping is the playbook at work.
type shipping struct {
	*playbook.Play
	Shipment
	source  *journal.State // the run whose keeps are shipped; nil for HEAD alone
	history []journal.Version
	head    journal.Version
	cargo   cargo
	checked []item // by prepare
	outcome journal.Outcome
}

// errHeld ends the phases early. The outcome says why.
type errHeld struct{ status, why string }

func (e *errHeld) Error() string { return e.why }

func play(ctx context.Context, p *playbook.Play) (journal.Outcome, error) {
	s := &shipping{Play: p}
	phases := []func(context.Context) error{s.identify, s.inventory, s.checklist, s.prepare, s.dryRun, s.ship, s.verify}
	if p.Flags.On("rollback") {
		phases = []func(context.Context) error{s.rollBack}
	}
	s.outcome.Status = journal.Complete
	for _, phase := range phases {
		err := phase(ctx)
		if held, ok := err.(*errHeld); ok { //nolint:errorlint // it is never wrapped
			s.outcome.Status, s.outcome.Summary = held.status, held.why
			break
		} else if err != nil {
			return s.outcome, err
		}
	}
	err := s.log()
	if err == nil {
		s.outcome.Data, err = json.Marshal(map[string]Shipment{"shipment": s.Shipment})
	}
	return s.outcome, err
}

func (s *shipping) fact(label, value string) {
	s.outcome.Facts = append(s.outcome.Facts, [2]string{label, value})
}

// log adds a line to the project's list of what has left.
func (s *shipping) log() error {
	if !s.Took(shipped) {
		return nil
	}
	file := filepath.Join(journal.Folder, "runs", "shipped.tsv")
	_, err := loop.Step(s.Stage, "log", "Log", func(*journal.Step) (bool, error) {
		f, err := os.OpenFile(filepath.Join(s.Project.Dir, file), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			return false, err
		}
		_, err = fmt.Fprintf(f, "%s\t%s\t%s\t%s\t%s\n", time.Now().UTC().Format(time.RFC3339), s.Start.Run, s.outcome.Status, s.Version.Commit, text.Cell(s.outcome.Summary))
		return true, cmp.Or(err, f.Close())
	})
	s.fact("Log", file)
	return err
}
