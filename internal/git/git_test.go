package git_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"autoresearch/internal/git"
)

// repository makes one, for a user who has that configuration.
func repository(t *testing.T, config string, options ...string) *git.Objects {
	file := filepath.Join(t.TempDir(), "config")
	t.Setenv("GIT_CONFIG_GLOBAL", file)
	if err := os.WriteFile(file, []byte(config), 0o666); err != nil {
		t.Fatal(err)
	}
	o := &git.Objects{Git: git.Git{Dir: t.TempDir()}}
	t.Cleanup(o.Close)
	if _, err := o.Run(append([]string{"init"}, options...)...); git.Exited(err, 129) {
		t.Skip("this git lacks", options)
	} else if err != nil {
		t.Fatal(err)
	}
	return o
}

// commit has one file.
func commit(t *testing.T, o *git.Objects, name, mode, content string) string {
	t.Helper()
	must := func(id string, err error) string {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return id
	}
	tree := must(o.Edit("", map[string]git.Entry{name: {Mode: mode, ID: must(o.Write("blob", []byte(content)))}}))
	return must(o.WriteCommit(git.Commit{Tree: tree, Author: "A <a@example.com>", Time: time.Now(), Message: "Café"}))
}

func TestTheUsersSettingsChangeNoAnswer(t *testing.T) {
	t.Setenv("GIT_DIFF_OPTS", "-u0")
	t.Setenv("GIT_LITERAL_PATHSPECS", "1")
	o := repository(t, "[diff]\nsuppressBlankEmpty\nnoprefix\n[color]\nui = always\n[i18n]\nlogOutputEncoding = ISO-8859-1\n[log]\nshowSignature\n")
	from, to := commit(t, o, "f", git.Regular, "\nold\n"), commit(t, o, "f", git.Regular, "\nnew\n")
	if patch, err := o.Patch(from, to); !strings.HasSuffix(patch, "\n+++ b/f\n@@ -1,2 +1,2 @@\n \n-old\n+new") {
		t.Errorf("the patch is %q, %v", patch, err)
	}
	plain, _ := o.Read(to)
	signed, _ := o.Write("commit", []byte(strings.Replace(string(plain), "\n\n", "\ngpgsig -----BEGIN SSH SIGNATURE-----\n x\n\n", 1)))
	if subject, err := o.Run("log", "-1", "--format=%s", signed); subject != "Café" {
		t.Errorf("the subject is %q, %v", subject, err)
	}
	if _, err := o.Run("check-ignore", "f"); !git.Exited(err, 1) {
		t.Errorf("check-ignore gives %v", err)
	}
}

func TestATreeMayHaveALinkThatFsckWarnsOf(t *testing.T) {
	o := repository(t, "")
	for _, name := range []string{".gitignore", ".gitattributes", ".mailmap"} {
		if listed, err := o.Run("ls-tree", commit(t, o, name, git.Symlink, "elsewhere")); !strings.HasPrefix(listed, git.Symlink) {
			t.Errorf("got %q, %v", listed, err)
		}
	}
}

func TestReservedAgreesWithGit(t *testing.T) {
	o := repository(t, "[core]\nprotectHFS\nprotectNTFS\n")
	blob, _ := o.Write("blob", nil)
	for _, name := range []string{".GIT/config", "a/.Git", "git~1/x", ".git. /x", ".git:x", `a\.git`, ".g\u200cit/x", ".github/x", "a.git/x", "git~10", ".gitignore", "git"} {
		if _, err := o.Run("update-index", "--add", "--cacheinfo", git.Regular, blob, name); git.Reserved(name) != (err != nil) {
			t.Errorf("%q: Reserved is %v, and git says %v", name, git.Reserved(name), err)
		}
	}
}

func TestSetRefWaitsForAnotherWriterOfAReftable(t *testing.T) {
	o := repository(t, "", "--ref-format=reftable")
	id, lock := commit(t, o, "f", git.Regular, ""), filepath.Join(o.Dir, ".git/reftable/tables.list.lock")
	if err := os.WriteFile(lock, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(time.Second, func() { _ = os.Remove(lock) })
	if err := o.SetRef("refs/ours", id); err != nil {
		t.Error(err)
	}
}

func TestWritingLeavesNoFileOpen(t *testing.T) {
	o := repository(t, "")
	program, err := exec.LookPath("git")
	bin := t.TempDir()
	if err = cmp.Or(err, os.WriteFile(filepath.Join(bin, "git"), []byte("#!/bin/sh\nulimit -n 32; exec '"+program+"' \"$@\"\n"), 0o777)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	for range 40 {
		commit(t, o, "f", git.Regular, "x")
	}
}
