package ship

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/proc"
)

// dryRun asks the remote and gh whether they would take it, and sends neither anything but names.
func (s *shipping) dryRun(ctx context.Context) error {
	found, err := s.items("dry-run", "Dry run", func(step *journal.Step) ([]item, error) {
		if s.Kind == command {
			return []item{{journal.StepOK, "it would run, with no sandbox and with your credentials: " + s.Lines("ship")[0].Line}}, nil
		}
		_, has, err := s.there(ctx, step)
		if err != nil {
			return nil, err
		}
		if _, apart := s.Project.Git().Run("merge-base", "--is-ancestor", has, s.Version.Commit); has != "" && (apart != nil || s.Kind == release) {
			return []item{{journal.StepFailed, fmt.Sprintf("%s has %s already, at %.10s; if that was shipped from here, --rollback removes it", s.Remote, s.short(), has)}}, nil
		}
		all := []item{{journal.StepOK, fmt.Sprintf("it would push %.10s to %s as %s", s.Version.Commit, s.Remote, s.short())}}
		if err := s.push(ctx, step, s.Version.Commit, "--dry-run", "--no-verify"); err != nil || s.Kind == release {
			return all, err
		}
		title, body := s.requestText()
		url, state, err := s.request(ctx, step)
		would := item{journal.StepOK, fmt.Sprintf("it would open the pull request %q, with the text in %s", title, s.textFile())}
		switch state {
		case open:
			would = item{journal.StepWarned, url + " is open already, and would keep its text"}
		case merged:
			would.Status, would.Text = journal.StepWarned, url+" was merged; "+would.Text
		}
		return append(all, would), cmp.Or(err, os.WriteFile(s.textFile(), []byte(body), 0o666))
	})
	return cmp.Or(err, s.note("Dry run", found))
}

func (s *shipping) ship(ctx context.Context) (err error) {
	if err := s.approve(ctx, "Ship it?", s.again()); err != nil {
		return err
	}
	s.Shipment, err = loop.Step(s.Stage, shipped, "Ship", func(step *journal.Step) (sh Shipment, err error) {
		sh = s.Shipment
		switch sh.Shipped = true; s.Kind {
		case command:
			err = s.own(ctx, step, s.Lines("ship")[0].Line)
		case release:
			err = s.pushTag(ctx, step)
		default:
			sh.URL, err = s.pushRequest(ctx, step)
		}
		step.Detail = sh.URL
		return sh, err
	})
	s.outcome.Summary = strings.TrimSuffix("Shipped "+s.describe()+": "+s.URL, ": ")
	if s.outcome.Next = [][2]string{{"Undo it", name + " --rollback"}}; s.Kind == command && s.Undo == "" {
		s.outcome.Next[0][1] += " --undo COMMAND"
	}
	return err
}

// pushRequest may be repeated after a kill: the push is then of what the remote has, and the request is found.
func (s *shipping) pushRequest(ctx context.Context, step *journal.Step) (string, error) {
	if err := s.push(ctx, step, s.Version.Commit); err != nil {
		return "", err
	}
	if url, state, err := s.request(ctx, step); err != nil || state == open {
		return url, err
	}
	title, _ := s.requestText()
	out, err := s.gh(ctx, step, "create", "--base", s.Into, "--head", s.short(), "--title="+title, "--body-file", s.textFile())
	return out[strings.LastIndexByte(out, '\n')+1:], err
}

func (s *shipping) pushTag(ctx context.Context, step *journal.Step) error {
	tag := s.short()
	if s.Project.Resolve(s.Ref) != s.Version.Commit {
		if _, err := s.run(ctx, step, "git", "tag", "--annotate", "--message", tag, tag, s.Version.Commit); err != nil {
			return err
		}
	}
	return s.push(ctx, step, s.Ref)
}

// own runs a command of the user's in a clean copy of what is shipped.
func (s *shipping) own(ctx context.Context, step *journal.Step, line string) error {
	result, err := s.inCopy(ctx, step, line)
	if err == nil && !result.OK() {
		err = fmt.Errorf("`%s` %s%s\nhint: it may have done part of its work; look before you repeat the command", line, result, loop.LastWords(s.Path(step.Log)))
	}
	return err
}

func (s *shipping) inCopy(ctx context.Context, step *journal.Step, line string) (proc.Result, error) {
	version, err := s.withScripts(s.Version, slices.Concat(s.scripts(line), s.scripts(s.Contract.Setup...)))
	if err != nil {
		return proc.Result{}, err
	}
	dir, err := s.Unpack(ctx, step, version)
	if err != nil {
		return proc.Result{}, err
	}
	_, result, err := s.Outside(ctx, step, dir, line, "")
	return result, err
}

// scripts are the files that commands name.
func (s *shipping) scripts(lines ...string) (names []string) {
	for _, line := range lines {
		names = append(names, contract.Command{Line: line}.Scripts(s.Project.Dir)...)
	}
	return names
}
