package cases

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"autoresearch/internal/contract"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// readForeign reads skill-creator's evals.json, and eval-cases.json of both generations of
// skills-autoresearch. Their shapes are loose, and real files mix them, so each key is taken where it is found.
func (s *Suite) readForeign(name, source string) error {
	var suite struct {
		Evals      []json.RawMessage
		Dimensions json.RawMessage `json:"scoring_dimensions"`
	}
	if err := contract.DecodeJSON(name, source, &suite); err != nil {
		return err
	}
	if len(suite.Dimensions) > contract.MaxSize {
		return refuse.Errorf("%w", text.TooLarge(name+" (scoring_dimensions)", contract.MaxSize))
	}
	shared := gjson.ParseBytes(suite.Dimensions).Array()
	for i, raw := range suite.Evals {
		e := gjson.ParseBytes(raw)
		c := &Case{ID: cmp.Or(e.Get("id").String(), e.Get("name").Str, fmt.Sprint(i+1))}
		c.Origin = fmt.Sprintf("%s (case %s)", name, c.ID)
		if len(raw)-len(e.Get("input").Raw) > contract.MaxSize {
			return refuse.Errorf("%w\nhint: move long material into files that it lists", text.TooLarge(text.Head(c.Origin, 200), contract.MaxSize))
		}
		c.Task, c.Expect, c.Criteria = task(e), expectations(e), criteria(e, shared)
		err := cmp.Or(s.findTrack(c, e.Get("eval_type").Str), s.findInputs(c, e))
		switch {
		case err != nil:
			return err
		case c.Task == "":
			return refuse.Errorf("%s has no prompt", c.Origin)
		case len(c.Criteria) > contract.MaxCriteria:
			return refuse.Errorf("%s has more than the limit of %d dimensions and assertions", c.Origin, contract.MaxCriteria)
		case slices.ContainsFunc(c.Criteria, func(c contract.Criterion) bool { return !(c.Max > 0 && c.Max <= contract.MaxPoints) || c.Text == "" }):
			return refuse.Errorf("%s has a dimension or an assertion with no text, or with no max_score above 0 and at most %d", c.Origin, contract.MaxPoints)
		case len(c.Criteria) == 0:
			return refuse.Errorf("%s has nothing to be scored by\nhint: give it expectations, an expected_output or scoring_dimensions", c.Origin)
		}
		if err := s.add(c); err != nil {
			return err
		}
	}
	return nil
}

func task(e gjson.Result) string {
	parts := []string{cmp.Or(e.Get("prompt").Str, e.Get("title").Str), e.Get("input").Str}
	if input := e.Get("input"); input.IsObject() {
		for key, value := range input.ForEach {
			if !slices.Contains([]string{"file", "files", "input_files"}, key.Str) {
				parts = append(parts, key.Str+": "+value.String())
			}
		}
	}
	return strings.TrimSpace(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n"))
}

func expectations(e gjson.Result) string {
	lines := []string{e.Get("expected_output").Str}
	for _, item := range e.Get("key_expectations").Array() {
		lines = append(lines, "- "+item.String())
	}
	if free := e.Get("expectations"); free.IsObject() {
		for key, value := range free.ForEach {
			lines = append(lines, key.Str+":")
			for _, item := range value.Array() {
				lines = append(lines, "- "+item.String())
			}
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func criteria(e gjson.Result, shared []gjson.Result) (all []contract.Criterion) {
	taken := map[string]bool{"": true}
	add := func(id, text string, most float64) {
		for taken[id] {
			id = fmt.Sprintf("%s-%d", cmp.Or(id, "criterion"), len(all)+1)
		}
		taken[id] = true
		all = append(all, contract.Criterion{ID: id, Text: strings.TrimSpace(text), Max: most})
	}
	dimensions := slices.Concat(e.Get("scoring_dimensions").Array(), e.Get("focus_dimensions").Array())
	if len(dimensions) == 0 {
		dimensions = shared
	}
	for _, d := range dimensions {
		if d.IsObject() {
			add(d.Get("id").String(), cmp.Or(d.Get("label").Str, d.Get("id").Str), d.Get("max_score").Float())
		} else {
			add(d.Str, "The rubric's "+d.Str, 3)
		}
	}
	assertions := e.Get("assertions").Array()
	if listed := e.Get("expectations"); listed.IsArray() {
		assertions = append(assertions, listed.Array()...)
	}
	for _, a := range assertions {
		add(cmp.Or(a.Get("id").String(), a.Get("name").Str), cmp.Or(a.Str, a.Get("text").Str, a.Get("check").Str, a.Get("description").Str, a.Get("name").Str), 1)
	}
	if all == nil && e.Get("expected_output").Str != "" {
		add("expected", "Does what the author expects of a good output", 3)
	}
	return all
}

func (s *Suite) findTrack(c *Case, kind string) error {
	tracked := false
	for _, named := range s.Contract.Suite.Skills {
		if tracked = tracked || len(named.Types) > 0; slices.Contains(named.Types, kind) {
			c.Skill = named.Name
			return nil
		}
	}
	if tracked {
		return refuse.Errorf("%s has the eval_type %q, and no track has that", c.Origin, kind)
	}
	return nil
}

func (s *Suite) findInputs(c *Case, e gjson.Result) error {
	inline := e.Get("input.input_files").Map()
	for _, name := range slices.Sorted(maps.Keys(inline)) {
		c.Inputs = append(c.Inputs, File{Name: path.Clean(name), Text: inline[name].String()})
	}
	folder := s.Contract.Suite.Cases
	for _, listed := range slices.Concat(e.Get("files").Array(), e.Get("input.files").Array(), e.Get("input.file").Array()) {
		name := path.Clean(strings.ReplaceAll(listed.String(), `\`, "/"))
		_, below, _ := strings.Cut(name, "/") // some name it from the folder above the skill
		places := []string{path.Join("input", name), path.Join(path.Dir(folder), name), path.Join(folder, name), name, below}
		i := slices.IndexFunc(places, func(place string) bool { return s.Tree.Has(place) || place != "." && len(s.Tree.Under(place)) > 0 })
		switch {
		case i < 0:
			return refuse.Errorf("%s names the input %s, which does not exist\nhint: paths are relative to the project or its input folder, and git must not ignore the file", c.Origin, name)
		case contract.PartOfSkill(name) && s.Contract.SkillOf(places[i]) != nil: // the producer has it, and the judge must not
		case s.Tree.Has(places[i]):
			c.Inputs = append(c.Inputs, File{Name: name, From: places[i]})
		default:
			for _, file := range s.Tree.Under(places[i]) {
				c.Inputs = append(c.Inputs, File{Name: name + strings.TrimPrefix(file, places[i]), From: file})
			}
		}
	}
	if i := slices.IndexFunc(c.Inputs, func(f File) bool { return !filepath.IsLocal(f.Name) || f.Name == "." }); i >= 0 {
		return refuse.Errorf("%s names the input %s, which leaves the project", c.Origin, c.Inputs[i].Name)
	}
	return nil
}
