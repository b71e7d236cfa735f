package contract

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"autoresearch/internal/refuse"
)

// The files by which other tools' projects are known.
const (
	harnessConfig = "config.json"
	harnessCases  = "evals/eval-cases.json"
	creatorCases  = "evals/evals.json"
)

// A contract that stands for another tool's project says so on its first line.
const originMark = "# read from "

// Origin is the file that the contract was read from.
func (c *Contract) Origin() string {
	first, rest, _ := strings.Cut(c.Source, "\n")
	if name, marked := strings.CutPrefix(first, originMark); marked && strings.HasPrefix(rest, `{"`) {
		return name
	}
	return File
}

type object = map[string]any

// loadForeign returns the contract that another tool's project stands for, or nil.
func loadForeign(dir string) (*Contract, error) {
	origin, translate := harnessConfig, fromHarness
	if !exists(dir, harnessConfig) || !exists(dir, harnessCases) {
		if origin, translate = creatorCases, fromCreator; !exists(dir, creatorCases) {
			return nil, nil
		}
	}
	keys, err := translate(dir)
	if err != nil {
		return nil, err
	}
	return Translated(origin, keys)
}

// Translated returns the contract with these keys, which were read from origin.
func Translated(origin string, keys map[string]any) (*Contract, error) {
	source, _ := json.Marshal(keys) // it is made of what was decoded
	c, err := Parse(originMark + origin + "\n" + string(source) + "\n")
	if err != nil {
		return nil, refuse.Errorf("%s: %s", origin, Cause(err))
	}
	return c, nil
}

func exists(dir, name string) bool {
	_, err := os.Stat(resolve(dir, name))
	return !errors.Is(err, fs.ErrNotExist)
}

// fromCreator reads a skill with skill-creator's cases inside it.
func fromCreator(dir string) (object, error) {
	var suite struct {
		Name  string `json:"skill_name"`
		Evals []struct{ Files []string }
	}
	if err := ReadJSON(filepath.Join(dir, creatorCases), creatorCases, &suite); err != nil {
		return nil, err
	}
	name := cmp.Or(suite.Name, filepath.Base(dir))
	folder, hide := ".", []string{}
	if elsewhere := firstSkill(dir, "skills/"+name, name); !exists(dir, "SKILL.md") && elsewhere != "" {
		folder = elsewhere
	}
	for _, c := range suite.Evals {
		for _, file := range c.Files {
			if folder == "." && filepath.IsLocal(file) && !PartOfSkill(file) && exists(dir, file) && !slices.Contains(hide, file) {
				hide = append(hide, file)
			}
		}
	}
	return object{"goal": "Make the " + name + " skill do better on its cases", "skills": []object{{"path": folder, "name": name}}, "cases": "evals", "hide": hide}, nil
}

// PartOfSkill reports whether a file that a case lists is the skill's own, and no input.
func PartOfSkill(name string) bool {
	top, _, _ := strings.Cut(path.Clean(name), "/")
	return slices.Contains([]string{"SKILL.md", "references", "scripts", "assets"}, top)
}

// firstSkill returns the first of the folders that has a skill, "" if none has.
func firstSkill(dir string, folders ...string) string {
	for _, folder := range folders {
		if folder != "" && exists(dir, filepath.Join(folder, "SKILL.md")) {
			return folder
		}
	}
	return ""
}
