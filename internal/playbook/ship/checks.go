package ship

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/playbook/regression"
	"autoresearch/internal/report"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// checklist is what can be known without running anything.
func (s *shipping) checklist(context.Context) error {
	found, err := s.items("checklist", "Checklist", func(*journal.Step) (all []item, err error) {
		c := s.cargo
		if s.source != nil {
			all = append(s.evidence(), must(c.Conflicts == nil, "the kept commits apply to HEAD",
				"the kept commits do not apply to HEAD, in "+text.List(c.Conflicts, 5)+": commit the work that they rest on, or ship HEAD alone with --result none"))
			if why := s.takenBack(); why != "" {
				all = append(all, item{journal.StepFailed, why + ": name it with --result " + s.Run + " to ship it even so, or ship HEAD alone with --result none"})
			}
			if own := len(c.Commits) - c.Replayed; own > 0 {
				all = append(all, item{journal.StepWarned, text.Count(own, "commit") + " of your own on HEAD would go too"})
			}
		}
		for _, commit := range c.Commits {
			if id, subject, _ := strings.Cut(commit, " "); subject == workspace.SnapshotSubject {
				all = append(all, item{journal.StepFailed, "HEAD has " + id + ", a snapshot of your uncommitted work: ship from a branch without it"})
			}
		}
		return append(all, s.means()...), nil
	})
	if err = cmp.Or(err, s.note("Checklist", found)); err == nil && s.Flags.On("checklist-only") {
		return &errHeld{journal.DryRun, "The checklist passes. Nothing was run or shipped"}
	}
	return err
}

// means says whether this kind of shipment has what it needs.
func (s *shipping) means() []item {
	git := s.Project.Git()
	if s.Kind == command { // whose copy has submodules as they are on disk
		status, err := git.Run("status", "--porcelain=v2", "--ignore-submodules=none")
		return []item{must(err == nil && !changedSubmodule.MatchString(status), "the command gets only what is committed", "a submodule has uncommitted work, which the command would get")}
	}
	if _, err := git.Run("remote", "get-url", s.Remote); err != nil {
		return []item{{journal.StepFailed, noRemote(s.Remote)}}
	}
	if s.Kind == release {
		return []item{must(s.Project.Resolve(s.Ref) == "", "the tag is new", "the tag "+s.short()+" exists already")}
	}
	_, missing := exec.LookPath("gh")
	all := []item{must(missing == nil, "gh is installed", noGH)}
	switch into := s.Remote + "/" + s.Into; {
	case s.fork() == "":
		all = append(all, item{journal.StepFailed, "no branch " + into + " that HEAD comes from is known here: fetch it, or name another with --into"})
	case len(s.cargo.Commits) == 0 && s.cargo.Conflicts == nil:
		all = append(all, item{journal.StepFailed, "there is nothing to ship: " + into + " has all that is committed"})
	}
	return all
}

var changedSubmodule = regexp.MustCompile(`(?m)^[12u] .. S`)

// evidence says whether the run has shown what its commits are for.
func (s *shipping) evidence() []item {
	run, err := report.Describe(s.source, false, nil)
	if err != nil || run.Finish == nil {
		return []item{{journal.StepFailed, "the run " + s.Run + " has not finished, so it has no claim: end it with `stop --run " + s.Run + "`"}}
	}
	all := []item{{journal.StepOK, "the run's gain is confirmed"}}
	if claim := run.Finish.Claim; claim == nil || !claim.Confirmed {
		all[0] = item{journal.StepWarned, "the run's gain was not confirmed by fresh samples"}
	}
	for _, caution := range run.Cautions() {
		all = append(all, item{journal.StepWarned, caution})
	}
	if files := s.drift(); files != nil {
		all = append(all, item{journal.StepWarned, "it was measured with " + text.List(files, 5) + " not as shipped"})
	}
	return all
}

// drift names the files in which what the run measured differs from what leaves, but for the contract and its scripts.
func (s *shipping) drift() (files []string) {
	if s.source == nil || s.cargo.Conflicts != nil {
		return nil
	}
	names, _ := s.Project.Git().List("diff-tree", "-r", "-z", "--name-only", s.source.Result().Commit, s.Version.Commit)
	for _, name := range names {
		if rel := s.Project.Rel(name); rel != contract.File && s.source.Terms.Scripts[rel] == "" {
			files = append(files, rel)
		}
	}
	return files
}

// prepare checks the very commit that would leave.
func (s *shipping) prepare(ctx context.Context) error {
	found, err := s.items("prepare-diff", "Prepare: read the diff", s.readDiff)
	if err != nil {
		return err
	} else if slices.ContainsFunc(found, item.failed) { // which spares the wait for the tests
		return s.note("Prepare", found)
	}
	version, err := s.toCheck(s.Version.Commit)
	if err != nil {
		return err
	}
	for i, guard := range s.Lines("guard") {
		more, err := s.items(fmt.Sprint("prepare-guard-", i+1), "Prepare: run a guard", func(step *journal.Step) ([]item, error) {
			checked, err := s.Check(ctx, step, loop.Batch{Bench: "change", Version: version, Commands: []journal.Command{guard}})
			return []item{must(checked.OK(), "the guard `"+guard.Line+"` passes", fmt.Sprintf("`%s` %s", checked.Line, checked.Result))}, err
		})
		if found = append(found, more...); err != nil {
			return err
		}
	}
	gate, err := s.gate(ctx, version)
	if err != nil {
		return err
	}
	s.checked = slices.Concat(found, []item{gate})
	return s.note("Prepare", s.checked)
}

func (s *shipping) gate(ctx context.Context, version journal.Version) (item, error) {
	if s.Lines("test") == nil {
		return item{journal.StepWarned, "the regression gate did not run, for want of a test command"}, nil
	}
	from := s.gateBase()
	base, err := s.toCheck(from)
	if err != nil {
		return item{}, err
	}
	result, err := (&regression.Gate{Play: s.Play, Base: base, Head: version}).Run(ctx)
	if err != nil {
		return item{}, err
	}
	said := "the regression gate says " + result.Summary()
	it := must(result.Verdict == regression.Stable, said, said)
	if from == s.Version.Commit && !it.failed() {
		it = item{journal.StepWarned, "the regression gate had no earlier version to compare with"}
	}
	if red := result.AlreadyFailing; len(red) > 0 && !it.failed() {
		it = item{journal.StepWarned, it.Text + "; already red: " + text.List(red, 5)}
	}
	return it, nil
}

// gateBase is what the remote has or, where that is the very commit that leaves, what was last deployed or tagged.
func (s *shipping) gateBase() string {
	if s.cargo.From != s.Version.Commit {
		return s.cargo.From
	}
	if s.Kind == command {
		if before, err := last(s.Project.Dir); err == nil && before.Kind == command && before.Undoes != s.Start.Run {
			return before.Version.Commit
		}
	}
	if tag, err := s.Project.Git().Run("describe", "--tags", "--abbrev=0", s.Version.Commit); err == nil {
		return cmp.Or(s.Project.Resolve("refs/tags/"+tag), s.cargo.From)
	}
	return s.cargo.From
}

// toCheck is a commit with what its checks may need of the checkout: a .env, and their own scripts.
func (s *shipping) toCheck(commit string) (journal.Version, error) {
	v, err := s.Project.At(commit, s.Start.Base)
	if err != nil {
		return v, err
	}
	return s.withScripts(v, slices.Collect(maps.Keys(s.Terms.Scripts)))
}

// withScripts adds those of the named ones that are not committed, such as a drafted contract's. They are never pushed.
func (s *shipping) withScripts(v journal.Version, names []string) (journal.Version, error) {
	has, err := s.Project.Tree(v.Files)
	ours, unread := s.Project.Tree(s.Start.Base.Files)
	if err := cmp.Or(err, unread); err != nil {
		return v, err
	}
	var files []workspace.File
	for _, name := range names {
		if f, err := ours.Read(name); err == nil && !has.Has(name) {
			files = append(files, f)
		}
	}
	if files == nil {
		return v, nil
	}
	return s.Project.With(v, files, "With the scripts that check it")
}
