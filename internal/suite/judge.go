package suite

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"autoresearch/internal/agent"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

const maxRationale = 600 // bytes

// The rationale comes before the score, which a model then writes to fit.
const scoresSchema = `{"type": "object", "required": ["scores"], "properties": {"scores": {"type": "array", "items": {
	"type": "object", "required": ["id", "rationale", "score"],
	"properties": {"id": {"type": "string"}, "rationale": {"type": "string"}, "score": {"type": "number"}}}}}}`

// judge has the output scored by its criteria. Nothing in the room or the prompt says which version made it.
func (t *trial) judge(ctx context.Context) ([]journal.Mark, error) {
	out := output{files: t.Version.Texts}
	var unloaded error
	if t.Producer.Agent != nil {
		out, unloaded = load(t.path("."))
	}
	inputs, unread := t.read(t.c.Inputs)
	reference, err := t.read(t.Suite.ReferenceFiles())
	call, unmade := t.call(journal.Judge, t.Judge, t.Trial, slices.Concat(reference, below("input", inputs), below("output", out.files)))
	schema, invalid := agent.NewSchema(scoresSchema)
	if err := cmp.Or(unloaded, unread, err, unmade, invalid); err != nil {
		return nil, err
	}
	if t.Trial != t.Output {
		call.Prompt = t.path(fmt.Sprintf("judge-%s.md", notInName.ReplaceAllString(t.Cast, "-")))
	}
	call.Files = append(call.Files, workspace.File{Path: ReplyFile, Data: []byte(out.reply)})
	schema.Also = func(answer []byte) error {
		_, err := readMarks(answer, t.c.Criteria)
		return err
	}
	tell, err := t.brief("judge", page{
		Rubric: t.Suite.Rubric, Reference: names(t.Suite.Reference), Task: t.c.Task, Expect: t.c.Expect, Criteria: t.c.Criteria,
		inputs: inputs, output: out,
	})
	if err != nil {
		return nil, err
	}
	call.Prepare = func(task *agent.Task) {
		task.Schema, task.Reads, task.Iteration, task.Attempt = schema, true, 0, 1
		tell(task)
	}
	reply, _, err := t.Play(ctx, call)
	if err != nil {
		return nil, err
	}
	marks, err := readMarks(reply.Answer, t.c.Criteria)
	for i := range marks {
		marks[i].Rationale = text.Clip(t.Shared.Secrets.String(marks[i].Rationale), maxRationale)
	}
	return marks, err
}

func below(folder string, files []workspace.File) []workspace.File {
	files = slices.Clone(files)
	for i := range files {
		files[i].Path = path.Join(folder, files[i].Path)
	}
	return files
}

// readMarks wants exactly one score, within its range, for each criterion. Its errors are for the judge to read.
func readMarks(answer []byte, criteria []contract.Criterion) ([]journal.Mark, error) {
	var given struct{ Scores []journal.Mark }
	if err := json.Unmarshal(answer, &given); err != nil {
		return nil, err
	}
	var marks []journal.Mark
	for _, c := range criteria {
		i := slices.IndexFunc(given.Scores, func(m journal.Mark) bool { return m.ID == c.ID })
		if i < 0 {
			return nil, fmt.Errorf("the criterion %q has no score", c.ID)
		}
		mark := given.Scores[i]
		if mark.Max = c.Max; mark.Score < 0 || mark.Score > c.Max {
			return nil, fmt.Errorf("%q has the score %g, which is not from 0 to %g", c.ID, mark.Score, c.Max)
		}
		marks, given.Scores = append(marks, mark), slices.Delete(given.Scores, i, i+1)
	}
	if len(given.Scores) > 0 {
		return nil, fmt.Errorf("%q is scored twice, or is no criterion", text.Head(given.Scores[0].ID, 80))
	}
	return marks, nil
}
