//go:build linux

package hard

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"autoresearch/bench/rig"
	"autoresearch/internal/sandbox"
)

// lockedOut has every command leave folders and files that their owner may not write to or read, as Go's module cache does.
var lockedOut = map[string]string{
	"src/score": "10\n",
	"lock.sh":   `mkdir -p "$1/deep/shut" && touch "$1/deep/file" "$1/deep/shut/file" "$1/secret" && chmod 0 "$1/deep/shut" "$1/secret" && chmod a-w "$1/deep/file" "$1/deep" "$1"`,
	"setup.sh":  `sh lock.sh modules; test -d "$HOME/go" || sh lock.sh "$HOME/go"`,
	"verify.sh": `set -e
test "$(ls modules/deep)" = "$(printf 'file\nshut')"; test ! -s modules/deep/file; test ! -w modules/deep
chmod u+w modules/deep modules/deep/file; echo changed | tee modules/deep/file > modules/deep/added; chmod a-w modules/deep
test ! -e left; sh lock.sh left; test -d out/build || { sh lock.sh out/build; sh lock.sh out/other; chmod a-w out; }
test ! -e out/other/seen; chmod u+w out; mkdir -p out/other; chmod u+w out/other; touch out/other/seen; chmod a-w out
cat src/score; chmod 0 src/score src`,
	"agent.sh": `set -e
case $AUTORESEARCH_ITERATION in
1) echo 11 > src/score; sh lock.sh left; chmod a-w src/score src .git/refs/heads .git .;;
2) echo 99 > src/score; chmod 0 src/score;;
3) echo 12 > src/score; chmod -R u+rwx modules; rm -r modules; chmod 0 src;;
4) echo 13 > src/score;;
esac`,
	"autoresearch.yaml": `{goal: g, metric: {direction: max}, scope: src, setup: sh setup.sh, verify: sh verify.sh, holdout: cat src/score, cache: out/build,
agent: {command: sh agent.sh}, limits: {iterations: 4, rework: 0}}`,
	".gitignore": "modules\nleft\nout\n",
}

// TestNotRoot matters since root, whom most containers run as, passes every check of permissions.
func TestNotRoot(t *testing.T) {
	t.Parallel()
	p := newProject(t, lockedOut)
	p.dropRoot(3_000_000 + os.Getpid())
	p.output(p.program, "run", "--yes")
	var got []string
	for _, it := range p.status().Iterations {
		got = append(got, it.Status+":"+it.Reason)
	}
	if !slices.Equal(got, []string{"keep:better", "discard:scope", "keep:better", "keep:better"}) {
		t.Errorf("got %+v", p.status().Iterations)
	}
	p.output(p.program, "apply")
	p.output(p.program, "clean")
	copies, _ := filepath.Glob(filepath.Join(p.home, ".cache/autoresearch/*"))
	if p.user != nil {
		layers, _ := filepath.Glob(filepath.Join(annex(p.user.Uid), "*"))
		copies = append(copies, layers...)
	}
	if score := p.output("cat", "src/score"); score != "13" || len(copies) > 0 {
		t.Errorf("the score is %s, and clean has left %v", score, copies)
	}
}

func annex(uid uint32) string { return fmt.Sprint("/var/tmp/autoresearch-", uid) }

// dropRoot gives the project to a user whom nobody else is, if we are root.
func (p *project) dropRoot(uid int) {
	if os.Getuid() != 0 {
		return
	}
	root := filepath.Dir(p.dir)
	rig.Check(p, os.Chmod(filepath.Dir(root), 0o755))
	rig.Check(p, filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error { return os.Lchown(path, uid, uid) }))
	p.user = &syscall.Credential{Uid: uint32(uid), Gid: uint32(uid)}
	p.Cleanup(func() { _ = sandbox.RemoveAll(annex(p.user.Uid)) })
}
