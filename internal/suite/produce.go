package suite

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"autoresearch/internal/agent"
	"autoresearch/internal/agent/program"
	"autoresearch/internal/budget"
	"autoresearch/internal/journal"
	"autoresearch/internal/skill"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// The most that is kept of what a producer writes.
const (
	mostFiles = 200
	mostBytes = 8 << 20
)

// In a trial's folder, beside each role's prompt and transcript.
const (
	ReplyFile   = "reply.md"
	FilesFolder = "files"
	leftFile    = "left-out.txt"
)

// An output is a producer's last reply, and the files that it wrote.
type output struct {
	reply string
	files []workspace.File
	left  []string
}

func (t *trial) call(role string, p Player, trial journal.Trial, files []workspace.File) (Call, error) {
	scripts, err := t.read(t.Suite.Scripts(p.Named))
	return Call{
		Player: p, Room: t.room, Files: append(files, scripts...), Prompt: t.path(role + ".md"),
		Account: budget.Account{Role: role, Task: trial.Task(role), N: t.N, Attempt: t.Attempt},
	}, err
}

func (t *trial) produce(ctx context.Context) (*journal.Output, error) {
	if t.c.Trigger != nil {
		return t.trigger(ctx)
	}
	inputs, unread := t.read(t.c.Inputs)
	reference, err := t.read(t.Suite.ReferenceFiles())
	s := t.Version.Skill(t.c.Skill)
	call, unmade := t.call(journal.Producer, t.Producer, t.Output, slices.Concat(reference, inputs, t.install(s, s.Files)))
	tell, unwritten := t.brief("producer", page{Skill: s, Folder: t.folder(s), Reference: names(t.Suite.Reference), Task: t.c.Task, inputs: inputs})
	if err := cmp.Or(unread, err, unmade, unwritten); err != nil {
		return nil, err
	}
	made := &journal.Output{Trial: t.Output, Log: t.log}
	call.Prepare = func(task *agent.Task) {
		task.Skills = s.Page != "" && !s.Prompt
		tell(task)
	}
	call.Then = func(room *workspace.Room, reply agent.Reply) (err error) {
		out := output{reply: reply.Text}
		if out.files, out.left, err = room.Written(mostFiles, mostBytes, t.folder(s)); err != nil {
			return err
		}
		if err := t.save(out); err != nil {
			return err
		}
		made.Checks, err = t.check(ctx, room, out)
		return err
	}
	_, took, err := t.Play(ctx, call)
	made.Seconds = journal.Seconds(took)
	return made, err
}

func (t *trial) folder(s *skill.Skill) string {
	return path.Join(program.SkillsFolder(t.Producer.Named.CLI), s.Called())
}

// install puts a skill's files where the producer's program looks for them.
func (t *trial) install(s *skill.Skill, files []workspace.File) (placed []workspace.File) {
	for _, f := range files {
		if f.Path = path.Join(t.folder(s), f.Path); !s.Prompt {
			placed = append(placed, f)
		}
	}
	return placed
}

// save puts the output on disk, from where the judge and people read it.
func (t *trial) save(out output) error {
	root, err := os.OpenRoot(t.path("."))
	if err != nil {
		return err
	}
	defer root.Close()
	err = errors.Join(root.RemoveAll(FilesFolder), root.RemoveAll(leftFile))
	files := []workspace.File{{Path: ReplyFile, Data: []byte(out.reply)}}
	if out.left != nil {
		files = append(files, workspace.File{Path: leftFile, Data: []byte(names(out.left))})
	}
	for _, f := range out.files {
		files = append(files, workspace.File{Path: path.Join(FilesFolder, f.Path), Data: f.Data})
	}
	for _, f := range files {
		f.Data = []byte(t.Shared.Secrets.Values(string(f.Data)))
		err = errors.Join(err, workspace.Put(root, f))
	}
	return err
}

func load(folder string) (out output, err error) {
	tree, err := workspace.Folder(folder)
	if err != nil {
		return out, err
	}
	reply, err := tree.Read(ReplyFile)
	if left, err := tree.Read(leftFile); err == nil {
		out.left = []string{string(left.Data)}
	}
	out.reply = string(reply.Data)
	for _, name := range tree.Under(FilesFolder) {
		f, unread := tree.Read(name)
		f.Path = strings.TrimPrefix(name, FilesFolder+"/")
		out.files, err = append(out.files, f), cmp.Or(err, unread)
	}
	return out, err
}

// Excerpt is a trial's output within a size, "" if it has none on disk.
func Excerpt(folder string, size int) string {
	if folder == "" {
		return ""
	}
	out, _ := load(folder)
	parts := []string{out.reply}
	for _, f := range out.files {
		if parts = append(parts, "--- "+f.Path); isText(f.Data) {
			parts = append(parts, text.Ends(string(f.Data), size))
		}
	}
	return text.Plain(text.Ends(strings.TrimSpace(strings.Join(parts, "\n")), size))
}
