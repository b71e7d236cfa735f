package contract

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"autoresearch/internal/refuse"
)

// A harness is the config.json of skills-autoresearch. Its first generation has no tracks, and scores from 0 to 3.
type harness struct {
	Name        string      `json:"skill_name"`
	Origin      string      `json:"origin_skill"`
	Source      string      `json:"skill_source"`
	Start       string      `json:"research_start"`
	Guidance    string      `json:"guidance_skill"`
	Target      json.Number `json:"target_score"`
	Iterations  json.Number `json:"max_iterations"`
	Concurrency json.Number `json:"max_concurrency"`
	USD         json.Number `json:"budget_usd"`

	Model  *harnessModel
	Models map[string]*harnessModel
	Roles  map[string]string
	Tracks []struct {
		ID, Role string
		Type     string `json:"eval_type"`
		Skill    string `json:"target_skill"`
	}
}

type harnessModel struct{ Provider, Name string }

const harnessBaseline = "workspace/baseline"

func fromHarness(dir string) (object, error) {
	var h harness
	if err := ReadJSON(filepath.Join(dir, harnessConfig), harnessConfig, &h); err != nil {
		return nil, err
	}
	if err := h.checkRoles(); err != nil {
		return nil, err
	}
	if len(h.Tracks) == 0 {
		var suite struct {
			Name string `json:"skill_name"`
		}
		if err := ReadJSON(filepath.Join(dir, harnessCases), harnessCases, &suite); err != nil {
			return nil, err
		}
		h.Name = cmp.Or(h.Name, suite.Name)
		if points, err := h.Target.Float64(); err == nil {
			h.Target = json.Number(strconv.FormatFloat(points/3, 'g', 12, 64))
		}
	}
	skills, err := h.skills(dir)
	if err != nil {
		return nil, err
	}
	roles := object{}
	for _, role := range []string{"producer", "judge", "researcher"} {
		if m := cmp.Or(h.Models[role], h.Model); m != nil {
			roles[role] = cmp.Or(m.Provider, "anthropic") + "/" + m.Name
		}
	}
	given := func(n json.Number) any { return map[bool]any{true: n}[n != ""] }
	keys := object{
		"goal": "Make " + cmp.Or(h.Name, "the skill") + " do better on its cases", "skills": skills, "cases": "evals", "roles": roles,
		"metric": object{"target": given(h.Target)},
		"limits": object{"iterations": given(h.Iterations), "concurrency": given(h.Concurrency), "usd": given(h.USD)},
	}
	if guide := locate(dir, h.Guidance); guide != "" {
		keys["link"], keys["goal"] = guide, keys["goal"].(string)+". The skill in "+guide+" is guidance to draw on"
	} else if h.Guidance != "" {
		return nil, missingSkill("guidance_skill", h.Guidance)
	}
	if scores, _ := filepath.Glob(filepath.Join(dir, harnessBaseline, "scores-*.json")); len(scores) > 0 {
		keys["baseline"] = harnessBaseline
	}
	return keys, nil
}

func (h *harness) checkRoles() error {
	known := []string{"eval-judge", "skill-builder", "task-producer"}
	named := map[string]string{}
	for key, role := range h.Roles {
		named["roles."+key] = role
	}
	for _, track := range h.Tracks {
		named["the role of the track "+track.ID] = track.Role
	}
	for _, key := range slices.Sorted(maps.Keys(named)) {
		if role := named[key]; role != "" && !slices.Contains(known, role) {
			return refuse.Errorf("%s: %s is %q, and there is no such role\nhint: the roles are %s", harnessConfig, key, role, strings.Join(known, ", "))
		}
	}
	for role := range h.Models {
		if !slices.Contains([]string{"producer", "judge", "researcher"}, role) {
			return refuse.Errorf("%s: models has %q, and there is no such role\nhint: use producer, judge or researcher", harnessConfig, role)
		}
	}
	return nil
}

// skills finds each track's skill. One that lies outside the project is copied into the run, and left as it is.
func (h *harness) skills(dir string) ([]object, error) {
	written := cmp.Or(h.Origin, h.Source)
	origin := locate(dir, written)
	var names []string
	types := map[string][]string{}
	for _, track := range h.Tracks {
		if types[track.Skill] = append(types[track.Skill], track.Type); len(types[track.Skill]) == 1 {
			names = append(names, track.Skill)
		}
	}
	if names == nil {
		names = []string{cmp.Or(h.Name, filepath.Base(cmp.Or(written, dir)))}
	}
	var skills []object
	for _, name := range names {
		skill, own := object{"name": name, "path": "skills/" + name, "eval_type": types[name]}, "skills/"+name
		places := []string{own}
		if len(names) == 1 || filepath.Base(origin) == name {
			places = []string{origin, own, "seed-skill"}
		}
		switch found := firstSkill(dir, places...); {
		case h.Start == "empty" && exists(dir, own):
			skill["path"] = "workspace/" + own
		case h.Start == "empty":
		case found == "" && written != "" && origin == "":
			return nil, missingSkill("the skill", written)
		case filepath.IsLocal(found):
			skill["path"] = found
		case found != "" && !exists(dir, own):
			skill["seed"] = found
		}
		skills = append(skills, skill)
	}
	return skills, nil
}

// locate finds a folder that was named from the project, or from a repository above it. It is relative if it lies within.
func locate(dir, name string) string {
	name, err := expandHome(name)
	for from := dir; err == nil && name != "."; from = filepath.Dir(from) {
		if exists(from, name) {
			if rel, err := filepath.Rel(dir, resolve(from, name)); err == nil && filepath.IsLocal(rel) {
				return rel
			}
			return resolve(from, name)
		}
		if from == filepath.Dir(from) {
			break
		}
	}
	return ""
}

func missingSkill(what, name string) error {
	return refuse.Errorf("%s: %s %s does not exist\nhint: paths are relative to the project", harnessConfig, what, name)
}
