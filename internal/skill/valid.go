package skill

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"autoresearch/internal/contract"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// The specification's limits, in characters.
const (
	maxName          = 64
	maxDescription   = 1024
	maxCompatibility = 500
)

var (
	validName = regexp.MustCompile(`^[\p{Ll}\p{Lo}\d]+(-[\p{Ll}\p{Lo}\d]+)*$`)
	notInName = regexp.MustCompile(`[^a-z\d]+`)
	licence   = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)\b[^/]*$`)
	keys      = []string{"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
)

// Problems lists what keeps the skill from being valid. What its author chose in the version before
// stands: a name that is not its folder's, and keys that only one agent program knows.
func (s *Skill) Problems(before *Skill) (problems []string) {
	addf := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }
	file := File
	if s.Prompt {
		file = s.Path
	}
	switch notText := contract.CheckText(file, s.Page); {
	case notText != nil:
		return []string{oneLine(notText)}
	case s.Prompt && strings.TrimSpace(s.Page) == "":
		return []string{"the prompt is empty"}
	case s.Prompt:
		return nil
	case s.Page == "":
		return []string{"it has no " + File}
	case s.Head() == "":
		return []string{File + " must begin with front matter between lines of three dashes, with a name and a description"}
	case s.badHead != nil:
		return []string{"its front matter cannot be read: " + oneLine(s.badHead)}
	}
	switch name, folder := s.field("name"), path.Base(s.Path); {
	case !validName.MatchString(name) || utf8.RuneCountInString(name) > maxName:
		addf("its name must be up to %d lower-case letters, digits and single hyphens", maxName)
	case name != folder && name != s.Name && name != before.field("name") && (s.Path != "." || before.field("name") != ""):
		addf("its name must be %s", before.Called())
	}
	if !s.HasDescription() {
		addf("its description must be text of 1 to %d characters", maxDescription)
	}
	if _, given := s.head["compatibility"]; given && (s.field("compatibility") == "" || utf8.RuneCountInString(s.field("compatibility")) > maxCompatibility) {
		addf("its compatibility must be text of 1 to %d characters", maxCompatibility)
	}
	if _, isMap := s.head["metadata"].(map[string]any); s.head["metadata"] != nil && !isMap {
		addf("its metadata must be keys with values")
	}
	for _, key := range slices.Sorted(maps.Keys(s.head)) {
		if _, had := before.head[key]; !had && !slices.Contains(keys, key) {
			addf("its front matter may not have the key %q", key)
		}
	}
	for _, f := range before.Files {
		kept := slices.ContainsFunc(s.Files, func(now workspace.File) bool { return now.Path == f.Path })
		if !kept && (strings.Contains(s.Page, f.Path) || licence.MatchString(f.Path)) {
			addf("%s is gone, though it is a licence or %s names it", f.Path, File)
		}
	}
	return problems
}

func oneLine(err error) string {
	return text.Clip(strings.Replace(err.Error(), "\nhint:", ";", 1), 400)
}

// HasDescription reports whether it has a valid one.
func (s *Skill) HasDescription() bool {
	return s.Description() != "" && utf8.RuneCountInString(s.Description()) <= maxDescription
}
