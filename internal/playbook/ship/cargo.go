package ship

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// identify settles what is shipped, and how.
func (s *shipping) identify(context.Context) (err error) {
	s.Shipment, err = loop.Step(s.Stage, "identify", "Identify", func(step *journal.Step) (Shipment, error) {
		f := s.Flags
		sh := Shipment{Kind: pullRequest, Remote: cmp.Or(f.One("remote"), usualRemote), Undo: f.One("undo")}
		source, err := s.findSource()
		if source != nil {
			sh.Run = source.Start.Run
		}
		switch {
		case f.One("command") != "":
			sh.Kind = command
		case f.One("tag") != "":
			sh.Kind, sh.Ref = release, "refs/tags/"+f.One("tag")
		default:
			// Not the name of the run's own branch, which has the snapshot: no later `git push` may take the one for the other.
			name := cmp.Or(sh.Run, s.Start.Head[:10])
			sh.Ref = "refs/heads/" + journal.Branch("pr-"+name)
			sh.Into = cmp.Or(f.One("into"), strings.TrimPrefix(s.Project.MainBranch(sh.Remote), sh.Remote+"/"), "main")
		}
		step.Detail = sh.describe()
		return sh, err
	})
	if err == nil && s.Run != "" {
		if s.source, err = journal.Read(journal.RunFolder(s.Project.Dir, s.Run)); err == nil {
			s.history = s.source.History()
		}
	}
	if s.fact("Identify", s.describe()); err == nil {
		s.head, err = s.Project.At(s.Start.Head, s.Start.Base)
	}
	if err == nil {
		s.head, err = s.Project.Exactly(s.head)
	}
	return err
}

func (s Shipment) describe() string {
	what := "HEAD"
	if s.Run != "" {
		what = "what run " + s.Run + " kept"
	}
	switch s.Kind {
	case pullRequest:
		return fmt.Sprintf("a pull request into %s on %s, with %s", s.Into, s.Remote, what)
	case release:
		return fmt.Sprintf("the tag %s on %s, with %s", s.short(), s.Remote, what)
	}
	return "your command, on " + what
}

// findSource looks no further than its own chain, if it has one.
func (s *shipping) findSource() (*journal.State, error) {
	id, links := s.Flags.One("result"), s.Start.Chain.Links
	if id == "none" {
		return nil, nil
	}
	source, err := journal.Latest(s.Project.Dir, func(run *journal.State) bool {
		inChain := len(links) == 0 || run.Start.Run >= links[0].Run && run.Start.Run < s.Start.Run
		return len(run.Kept) > 0 && (run.Start.Run == id || id == "" && inChain)
	})
	if source == nil && id != "" && err == nil {
		err = refuse.Errorf("--result: there is no run %q that kept anything", id)
	}
	return source, err
}

// takenBack says why a result that was not asked for by name may no longer be wanted, "" if nothing suggests that.
func (s *shipping) takenBack() string {
	if s.cargo.Replayed == 0 || s.Flags.One("result") != "" || len(s.Start.Chain.Links) > 0 {
		return ""
	}
	if applied, _ := s.Project.Pinned(s.Run, "applied"); applied != "" {
		files := s.Start.Base
		if v, conflicts, err := s.Project.Merge(s.history[0], s.source.Result(), files, files.Commit, ""); err == nil && conflicts == nil && v.Files != files.Files {
			return "you applied the result of run " + s.Run + ", and your files no longer have it"
		}
	}
	if s.Kind == pullRequest { // which somebody has yet to merge
		return ""
	}
	earlier, _ := journal.Latest(s.Project.Dir, func(run *journal.State) bool {
		var sh Shipment
		step := run.Step(shipped)
		return run.Terms.Playbook() == name && step != nil && json.Unmarshal(step.Result, &sh) == nil && sh.Run == s.Run && run.Start.Head != s.Start.Head
	})
	if earlier != nil {
		return "the result of run " + s.Run + " was shipped before, and HEAD has moved on without it"
	}
	return ""
}

// A cargo is the commits that leave.
type cargo struct {
	Version   journal.Version
	Replayed  int
	Conflicts []string
	From      string   // where HEAD left the remote's branch; HEAD if that is not known
	Range     []string // selects the commits, for git log
	Commits   []string
	Stat      string
}

// inventory lists what would leave: the kept commits, and those of HEAD that the remote's branch lacks.
func (s *shipping) inventory(context.Context) (err error) {
	s.cargo, err = loop.Step(s.Stage, "inventory", "Inventory", func(step *journal.Step) (cargo, error) {
		git := s.Project.Git()
		c, err := s.replay()
		if err != nil {
			return c, err
		}
		c.From = cmp.Or(s.fork(), s.head.Commit)
		if c.Range = []string{c.Version.Commit, "^" + c.From}; s.Kind == release && s.fork() == "" {
			c.Range = []string{c.Version.Commit, "--not", "--remotes=" + s.Remote} // which may be the whole history
		}
		listed, err := git.Run(append([]string{"log", "--no-show-signature", "--reverse", "--format=%h %s"}, c.Range...)...)
		if listed != "" {
			c.Commits = strings.Split(listed, "\n")
		}
		stat, unread := git.Run("diff", "--shortstat", c.From, c.Version.Commit)
		c.Stat = strings.TrimSuffix(text.Count(len(c.Commits), "commit")+","+stat, ",")
		step.Detail = c.Stat
		return c, cmp.Or(err, unread, s.Project.Pin(s.Start.Run, "shipment", c.Version.Commit))
	})
	s.Version = s.cargo.Version
	s.fact("Inventory", strings.Join(append([]string{s.cargo.Stat}, s.cargo.Commits[max(0, len(s.cargo.Commits)-15):]...), "\n"))
	return err
}

// fork is the last commit of HEAD that the remote's branch had when it was last fetched, "" if there is none.
func (s *shipping) fork() string {
	branch := cmp.Or(s.Into, strings.TrimPrefix(s.Project.MainBranch(s.Remote), s.Remote+"/"))
	base, _ := s.Project.Git().Run("merge-base", "refs/remotes/"+s.Remote+"/"+branch, s.head.Commit)
	return base
}

// replay makes the kept commits anew on HEAD. The snapshot that they were made on has the user's uncommitted work, and stays behind.
func (s *shipping) replay() (cargo, error) {
	c, had := cargo{Version: s.head}, len(s.history)-1
	for ; had > 0; had-- { // the user may have applied and committed some, in one go
		v, conflicts, err := s.Project.Merge(s.history[0], s.history[had], s.head, s.head.Commit, "")
		if err != nil {
			return c, err
		} else if conflicts == nil && v.Files == s.head.Files {
			break
		}
	}
	for i := had + 1; i < len(s.history); i++ {
		next, conflicts, err := s.Project.Merge(s.history[i-1], s.history[i], c.Version, c.Version.Commit, "")
		if c.Conflicts = conflicts; err != nil || conflicts != nil {
			return c, err
		} else if next.Files == c.Version.Files {
			continue
		}
		if next.Commit, err = s.like(s.history[i].Commit, next.Commit); err != nil {
			return c, err
		}
		c.Version, c.Replayed = next, c.Replayed+1
	}
	return c, nil
}

// like gives a commit the author, dates and message of the kept one. So each ship of a result makes the same commits as its dry run did.
func (s *shipping) like(kept, commit string) (string, error) {
	const author = "\nauthor "
	git := s.Project.Git()
	old, err := git.Run("cat-file", "commit", kept)
	made, unread := git.Run("cat-file", "commit", commit)
	if err := cmp.Or(err, unread); err != nil {
		return "", err
	}
	place, _, _ := strings.Cut(made, author)
	_, words, _ := strings.Cut(old, author)
	id, err := git.Pipe([]byte(place+author+words+"\n"), "hash-object", "-w", "-t", "commit", "--stdin")
	return strings.TrimSpace(string(id)), err
}
