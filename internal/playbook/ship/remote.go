package ship

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/text"
)

// run runs a program with the user's own credentials and git hooks. Its failure is an error, so that the step can be tried again.
func (s *shipping) run(ctx context.Context, step *journal.Step, words ...string) (string, error) {
	line := ""
	for _, word := range words {
		line += text.Shell(word) + " "
	}
	stdout, result, err := s.Outside(ctx, step, s.Project.Dir, line, "")
	if err == nil && !result.OK() {
		err = fmt.Errorf("%s %s %s%s\nhint: mend the cause, and repeat the command", words[0], words[1], result, loop.LastWords(s.Path(step.Log)))
	}
	return strings.TrimSpace(stdout), err
}

func (s *shipping) gh(ctx context.Context, step *journal.Step, words ...string) (string, error) {
	if url, _ := s.Project.Git().Run("config", "remote."+s.Remote+".url"); os.Getenv("GH_REPO") == "" { // else gh may pick another remote
		words = append(words, "--repo", url)
	}
	return s.run(ctx, step, append([]string{"gh", "pr"}, words...)...)
}

// short is the name of the branch or tag.
func (s Shipment) short() string { return strings.SplitN(s.Ref, "/", 3)[2] }

func (s *shipping) push(ctx context.Context, step *journal.Step, what string, options ...string) error {
	words := append([]string{"git", "push", "--no-follow-tags", "--recurse-submodules=no"}, options...)
	_, err := s.run(ctx, step, append(words, "--", s.Remote, what+":"+s.Ref)...)
	return err
}

// there returns what the remote has at the ref, and the commit that this stands for; "" if it has nothing.
func (s *shipping) there(ctx context.Context, step *journal.Step) (object, commit string, err error) {
	url, err := s.Project.Git().Run("remote", "get-url", "--push", s.Remote)
	if err != nil {
		return "", "", err
	}
	listed, err := s.run(ctx, step, "git", "ls-remote", "--", url, s.Ref, s.Ref+"^{}")
	ids := map[string]string{}
	for line := range strings.SplitSeq(listed, "\n") {
		id, ref, _ := strings.Cut(line, "\t")
		ids[ref] = id
	}
	return ids[s.Ref], cmp.Or(ids[s.Ref+"^{}"], ids[s.Ref]), err
}

// The states of a pull request, as gh has them.
const (
	open   = "OPEN"
	merged = "MERGED"
)

// request returns the latest pull request from the branch, if there is any.
func (s *shipping) request(ctx context.Context, step *journal.Step) (url, state string, err error) {
	out, err := s.gh(ctx, step, "list", "--head", s.short(), "--state", "all", "--json", "url,state", "--jq", `.[:1][] | .url + " " + .state`)
	url, state, _ = strings.Cut(out, " ")
	return url, state, err
}
