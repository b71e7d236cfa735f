package ship

import (
	"cmp"
	"os/exec"

	"autoresearch/internal/playbook"
)

const noGH = "gh, which opens the pull request, is not on the PATH"

func noRemote(remote string) string {
	return "there is no remote " + remote + ": add it, or name one with --remote"
}

// Lacks returns a warning if ship would fail for want of a remote, of gh or of its login. It is for
// a chain, which may work for hours before it gets there, and asks nothing of the network.
func Lacks(r *playbook.Request) []string {
	remote, why := cmp.Or(r.Flags.One("remote"), usualRemote), ""
	if r.Flags.One("command") != "" {
		return nil
	}
	_, missing := exec.LookPath("gh")
	switch _, err := r.Project.Git().Run("remote", "get-url", "--", remote); {
	case err != nil:
		why = noRemote(remote)
	case r.Flags.One("tag") != "":
		return nil
	case missing != nil:
		why = noGH
	case exec.Command("gh", "auth", "token").Run() != nil: // whose output is dropped
		why = "gh has no login: run `gh auth login`"
	default:
		return nil
	}
	return []string{"ship would fail at the end, since " + why}
}
