package suite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/agent"
	"autoresearch/internal/budget"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/prompt"
	"autoresearch/internal/skill"
	"autoresearch/internal/workspace"
)

const draftSchema = `{"type": "object", "required": ["rubric", "cases"], "properties": {"rubric": {"type": "string"},
	"cases": {"type": "array", "minItems": 1, "items": {"type": "object", "required": ["name", "task", "criteria"], "properties": {
		"name": {"type": "string"}, "task": {"type": "string"},
		"files": {"type": "array", "items": {"type": "object", "required": ["name", "content"],
			"properties": {"name": {"type": "string"}, "content": {"type": "string"}}}},
		"criteria": {"type": "array", "minItems": 1, "items": {"type": "object", "required": ["id", "text", "max"],
			"properties": {"id": {"type": "string"}, "text": {"type": "string"}, "max": {"type": "number"}}}}}}}}}`

// Draft has an agent write cases for the first skill, and returns them as the files of a cases' folder. They have no checks, which could run commands.
func (m *Meter) Draft(ctx context.Context, author Player, count int) ([]workspace.File, error) {
	of, err := skill.Read(m.Contract, m.Contract.Suite.Skills[0], m.Suite.Tree)
	if err != nil {
		return nil, err
	}
	scripts, err := m.read(m.Suite.Scripts(author.Named))
	if err != nil {
		return nil, err
	}
	schema, err := agent.NewSchema(draftSchema)
	if err != nil {
		return nil, err
	}
	schema.Also = func(answer []byte) error {
		_, err := draftFiles(answer)
		return err
	}
	brief, err := m.Prompts.Render(journal.Author, prompt.Data{"Goal": m.Contract.Goal, "Page": of.Page, "Count": count})
	if err != nil {
		return nil, err
	}
	reply, _, err := m.Play(ctx, Call{
		Player: author, Room: journal.Author, Files: append(scripts, of.Files...), Account: budget.Account{Role: journal.Author},
		Prompt: filepath.Join(m.State.Dir, journal.Author+".md"),
		Prepare: func(task *agent.Task) {
			task.Brief, task.Schema, task.Reads = task.Secrets.String(brief), schema, true
		},
	})
	if err != nil {
		return nil, err
	}
	return draftFiles(reply.Answer)
}

var caseName = regexp.MustCompile(`^[a-z\d]+(-[a-z\d]+)*$`)

func draftFiles(answer []byte) ([]workspace.File, error) {
	var draft struct {
		Rubric string
		Cases  []struct {
			Name, Task string
			Files      []struct{ Name, Content string }
			Criteria   []contract.Criterion
		}
	}
	if err := json.Unmarshal(answer, &draft); err != nil {
		return nil, err
	}
	files, seen := []workspace.File{{Path: "rubric.md", Data: []byte(draft.Rubric + "\n")}}, map[string]bool{}
	for _, c := range draft.Cases {
		if !caseName.MatchString(c.Name) || len(c.Name) > 60 || seen[c.Name] {
			return nil, fmt.Errorf("the name %q is taken, or is not a few lower-case words with hyphens", c.Name)
		}
		page := "---\ncriteria:\n"
		for _, criterion := range c.Criteria {
			page += fmt.Sprintf("  - {id: %q, max: %g, text: %q}\n", criterion.ID, criterion.Max, criterion.Text)
		}
		page += "---\n" + c.Task + "\n"
		if _, err := contract.ParseCase(c.Name, page); err != nil {
			return nil, errors.New(err.Error()) // no refusal of the user's
		}
		files, seen[c.Name] = append(files, workspace.File{Path: c.Name + "/case.md", Data: []byte(page)}), true
		for _, f := range c.Files {
			if !filepath.IsLocal(f.Name) || path.Clean(f.Name) == "." || slices.Contains(strings.Split(f.Name, "/"), ".git") {
				return nil, fmt.Errorf("%q is no name for a file of a case", f.Name)
			}
			files = append(files, workspace.File{Path: path.Join(c.Name, "input", f.Name), Data: []byte(f.Content)})
		}
	}
	return files, nil
}
