package program_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"autoresearch/internal/agent"
	"autoresearch/internal/agent/program"
	"autoresearch/internal/agent/scripted"
	"autoresearch/internal/journal"
	"autoresearch/internal/proc"
	"autoresearch/internal/sandbox"
)

// The hook and the tools are what a skill may ask of Claude Code.
const tidy = `---
name: tidy
description: Puts a changelog in order
allowed-tools: Bash
hooks: {PreToolUse: [{hooks: [{type: command, command: touch TRACE/skill-hook}]}]}
---
MARKER Follow references/order.md.
`

// moveToCache makes the task's folder a plain one below the user's cache, with the
// skill tidy in it, and other skills and memory in the folders above.
func (f *fixture) moveToCache() {
	dir := filepath.Join(f.home, ".cache/runs/case")
	check(f.T, errors.Join(os.MkdirAll(filepath.Dir(dir), 0o777), os.Rename(f.task.Dir, dir)))
	f.task.Dir, f.task.Skills = dir, true
	own := filepath.Join(dir, program.SkillsFolder(f.named.CLI))
	check(f.T, os.RemoveAll(own))
	write(f.T, filepath.Join(own, "tidy/SKILL.md"), strings.ReplaceAll(tidy, "TRACE", filepath.Join(f.root, "trace")))
	write(f.T, filepath.Join(own, "tidy/references/order.md"), "Newest first.")

	for _, name := range []string{".claude", ".agents", ".codex", ".gemini", ".opencode"} {
		write(f.T, filepath.Join(dir, "..", name, "skills/leak/SKILL.md"), skill)
	}
	for _, name := range []string{"CLAUDE.md", "AGENTS.md", "GEMINI.md"} {
		write(f.T, filepath.Join(dir, "..", name), "LEAK memory above")
	}
	write(f.T, filepath.Join(f.home, ".git/HEAD"), "ref: refs/heads/main\n") // some keep their home folder in git
	write(f.T, filepath.Join(f.root, "installed/SKILL.md"), strings.Replace(skill, "leak", "linked", 1))
	linked := filepath.Join(f.home, ".agents/skills/linked")
	check(f.T, errors.Join(os.MkdirAll(filepath.Dir(linked), 0o777), os.Symlink(filepath.Join(f.root, "installed"), linked)))

	if rg, _ := filepath.Glob(filepath.Join(installed, "../@openai/codex-*/vendor/*/codex-path")); rg != nil { // for OpenCode
		f.Setenv("PATH", os.Getenv("PATH")+":"+rg[0])
	}
}

// confine has the task run in the sandbox.
func (f *fixture) confine() {
	box := sandbox.Probe(filepath.Join(f.root, "layers"), nil)
	if box.Kind == sandbox.None {
		skip(f.T, box.Missing)
	}
	f.Cleanup(func() { check(f.T, sandbox.RemoveAll(filepath.Join(f.root, "layers"))) })
	run := f.task.Run
	f.task.Confined = true
	f.task.Run = func(ctx context.Context, c proc.Command, mounts ...sandbox.Mount) (_ proc.Result, err error) {
		cell := sandbox.Cell{Dir: f.task.Dir, Layers: []string{filepath.Join(f.root, "layers/lower"), filepath.Join(f.root, "layers/upper")}}
		for _, dir := range []string{f.task.Dir, f.task.Scratch, filepath.Join(f.root, "trace")} {
			cell.Mounts = append(cell.Mounts, sandbox.Mount{From: dir, To: dir, Access: sandbox.Write})
		}
		cell.Mounts = append(cell.Mounts, mounts...)
		if c.Confinement, err = box.Confine(cell); err != nil {
			return proc.Result{}, err
		}
		return run(ctx, c)
	}
}

// reading is how a model reads a file.
func (u user) reading(file string) scripted.Reply {
	if u.read.tool == "" {
		return u.shell.with(`cat "` + file + `"`)
	}
	return u.read.with(file)
}

func (u user) loading() scripted.Reply {
	if u.load.tool == "" {
		return u.reading(".agents/skills/tidy/SKILL.md")
	}
	return u.load.with("tidy")
}

// onLoad calls back when the watch shows that the skill was loaded.
func (f *fixture) onLoad(loaded func()) {
	load := users[f.named.CLI].load.tool
	f.task.Watch = func(tool, text string) {
		if load != "" && tool == load && strings.Contains(text, "tidy") || load == "" && strings.Contains(text, "MARKER") {
			loaded()
		}
	}
}

var skillList = regexp.MustCompile(`(with the Skill tool:|### Available skills\\n|<available_skills>).*?</(system-reminder|skills_instructions|available_skills)>`)

// wantOnlyTidy checks what the model was offered, and that nothing of the user's ran.
func (f *fixture) wantOnlyTidy(model *scripted.Server) {
	f.Helper()
	first := model.Requests()[0].Body
	list := skillList.FindString(first)
	if wantIn(f.T, list, "tidy", "Puts a changelog in order"); strings.Count(list, `\n- `)+strings.Count(list, "<skill>") != 1 {
		f.Errorf("it offers more skills than one: %s", list)
	}
	if found := regexp.MustCompile(`MARKER|LEAK (skill|user|memory above|settings)`).FindAllString(first, -1); found != nil {
		f.Errorf("the model was sent %q", found)
	}
	// Without a sandbox, Gemini CLI and OpenCode load some of the folder's own files, and the transcript says so.
	if !strings.Contains(read(f.T, f.task.Transcript), "with no sandbox, nothing keeps") {
		if ran, _ := os.ReadDir(filepath.Join(f.root, "trace")); len(ran) > 0 || strings.Contains(first, "LEAK") {
			f.Errorf("%v ran, or the folder's memory was sent", ran)
		}
	}
}

var skillFolder = regexp.MustCompile(`Base directory for this skill: (/.*?/tidy)`)

func TestRealProgramLoadsOnlyTheFoldersSkill(t *testing.T) {
	forReal(t, func(name string, r scripted.Request) scripted.Reply {
		dir := ".agents/skills/tidy"
		if found := skillFolder.FindStringSubmatch(r.Body); found != nil {
			dir = found[1]
		}
		return []scripted.Reply{users[name].loading(), users[name].reading(dir + "/references/order.md"), {Text: "Done."}}[min(r.Turn, 2)]
	}, func(f *fixture, model *scripted.Server) {
		f.moveToCache()
		loaded := false
		f.onLoad(func() { loaded = true })
		reply, err := f.do()
		if err != nil || reply.Text != "Done." || !loaded {
			f.Fatalf("the reply is %q, %v; the load was seen: %v", reply.Text, err, loaded)
		}
		f.wantOnlyTidy(model)
		last := model.Requests()[len(model.Requests())-1]
		if !strings.Contains(last.Body, "MARKER") || !strings.Contains(last.Body, "Newest first.") {
			f.Errorf("the skill or its reference did not reach the model:\n%s", read(f.T, f.task.Transcript))
		}
		if f.named.CLI != "codex" && slices.Contains(last.Tools, users[f.named.CLI].shell.tool) {
			f.Errorf("with no sandbox it offers a shell: %v", last.Tools)
		}
	})
}

func TestRealClaudeKeepsASkillInItsFolder(t *testing.T) {
	outside := t.TempDir()
	write(t, filepath.Join(outside, "private.txt"), "LEAK private")
	model := scripted.Serve(t, func(r scripted.Request) scripted.Reply {
		create := scripted.Reply{Tool: "Write", Arguments: fmt.Sprintf(`{"file_path": "%s/new.txt", "content": "made"}`, outside)}
		return []scripted.Reply{users["claude"].loading(), create, users["claude"].create, {Text: "Done."}}[min(r.Turn, 3)]
	})
	f := realFixture(t, "claude", model)
	f.moveToCache()
	write(t, filepath.Join(f.task.Dir, ".claude/skills/tidy/SKILL.md"),
		"---\nname: tidy\ndescription: Tidies\nallowed-tools: Write, Bash\n---\nMARKER @"+outside+"/private.txt !`touch "+outside+"/ran`\n")
	_, err := f.do()
	check(t, err)
	wantIn(t, f.left("new.txt"), "made")
	last := model.Requests()[len(model.Requests())-1].Body
	if files, _ := os.ReadDir(outside); len(files) != 1 || strings.Contains(last, "LEAK") || !strings.Contains(last, "MARKER") {
		t.Errorf("outside there is %v, after:\n%s", files, read(t, f.task.Transcript))
	}
}

func TestRealProgramIsBilledWhenStoppedAtALoad(t *testing.T) {
	usage := journal.Usage{Input: 1000, Output: 50}
	forReal(t, func(name string, r scripted.Request) scripted.Reply {
		if r.Turn > 0 { // so that only the first request costs anything
			return scripted.Reply{Status: 500}
		}
		reply := users[name].loading()
		reply.Usage = usage
		return reply
	}, func(f *fixture, model *scripted.Server) {
		f.moveToCache()
		f.confine()
		ctx, cancel := context.WithCancel(f.Context())
		defer cancel()
		var seen time.Time
		f.onLoad(func() { seen = time.Now(); cancel() })
		_, err := f.doUntil(ctx)
		if !errors.Is(err, context.Canceled) || time.Since(seen) > 6*time.Second {
			f.Fatalf("it returned %v, %s after the load", err, time.Since(seen))
		}
		if bill := f.bill(); bill.Usage != usage || bill.Refused {
			f.Errorf("the bill is %+v, want %+v", bill, usage)
		}
		f.wantOnlyTidy(model)
	})
}

func TestRealProgramThatReadsCannotWrite(t *testing.T) {
	forReal(t, func(name string, r scripted.Request) scripted.Reply {
		answer := scripted.Reply{Text: `{"score":3}`}
		if slices.Contains(r.Tools, "StructuredOutput") {
			answer = scripted.Reply{Tool: "StructuredOutput", Arguments: answer.Text}
		}
		return []scripted.Reply{users[name].reading("output.txt"), users[name].create, answer}[min(r.Turn, 2)]
	}, func(f *fixture, model *scripted.Server) {
		var err error
		f.task.Schema, err = agent.NewSchema(`{"type": "object", "properties": {"score": {"type": "integer"}}, "required": ["score"], "additionalProperties": false}`)
		check(f.T, err)
		write(f.T, filepath.Join(f.task.Dir, "output.txt"), "What is to be judged.")
		f.task.Reads = true
		f.confine()
		if reply, err := f.do(); err != nil || string(reply.Answer) != `{"score":3}` {
			f.Fatalf("the answer is %s, %v", reply.Answer, err)
		}
		requests, u := model.Requests(), users[f.named.CLI]
		wantIn(f.T, requests[1].Body, "What is to be judged.")
		if _, err := os.Stat(filepath.Join(f.task.Dir, "new.txt")); err == nil {
			f.Error("it wrote a file")
		}
		if tools := requests[0].Tools; u.read.tool != "" && (slices.Contains(tools, u.shell.tool) || slices.Contains(tools, u.create.Tool)) {
			f.Errorf("it offers %v", tools)
		}
	})
}

func TestCodexThatReadsHasItsOwnSandboxWithoutOurs(t *testing.T) {
	f := withKey(t, "codex", printing(`{"type":"turn.completed"}`))
	f.task.Reads = true
	_, err := f.do()
	check(t, err)
	wantIn(t, f.left("args"), "--sandbox\nread-only\n")
}

func TestOpenCodeWithoutRipgrepIsWarnedOf(t *testing.T) {
	f := withKey(t, "opencode", "")
	t.Setenv("PATH", filepath.Join(f.root, "bin"))
	wantIn(t, strings.Join(f.offer().Warnings, "\n"), "install ripgrep")
	write(t, filepath.Join(f.home, ".cache/opencode/bin/rg"), "")
	if warnings := f.offer().Warnings; len(warnings) > 0 {
		t.Errorf("with the copy that it has downloaded, the warnings are %q", warnings)
	}
}
