// Package skill knows the Agent Skills format: what makes a skill valid, what it costs to load, and what a case can see of it.
package skill

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"autoresearch/internal/contract"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// File is a skill's own page.
const File = "SKILL.md"

// A Skill is one version of a skill, or of a prompt.
type Skill struct {
	contract.Skill
	Prompt bool             // it is one file, which is given to the producer as it is
	Files  []workspace.File // with paths within it; none if it does not exist yet
	Page   string           // the text of its SKILL.md, or the prompt

	head    map[string]any
	badHead error
}

var promptEndings = []string{".md", ".mdc", ".txt", ".prompt", ".j2", ".jinja", ".tmpl", ".xml", ".json", ".yaml", ".yml"}

// Read finds a skill in a tree.
func Read(c *contract.Contract, named contract.Skill, tree *workspace.Tree) (*Skill, error) {
	s, names := &Skill{Skill: named}, tree.Under(named.Path)
	if s.Prompt = tree.Has(named.Path) || len(names) == 0 && slices.Contains(promptEndings, path.Ext(named.Path)); tree.Has(named.Path) {
		names = []string{named.Path}
	}
	for _, name := range names {
		if c.SkillOf(name) == nil {
			continue
		}
		f, err := tree.Read(name)
		if err != nil {
			return nil, err
		}
		if f.Path = strings.TrimPrefix(name, named.Path+"/"); s.Prompt || f.Path == File {
			s.Page = text.Decode(f.Data)
		}
		s.Files = append(s.Files, f)
	}
	s.readHead()
	return s, nil
}

func (s *Skill) readHead() {
	if head := frontMatter.FindStringSubmatch(s.Page); head != nil && !s.Prompt {
		s.badHead = contract.DecodeYAML(File, "\n"+head[1], &s.head) // on the lines that it has in the file
	}
}

var (
	frontMatter = regexp.MustCompile(`(?sm)\A---[ \t]*\n(.*?)^---[ \t]*(?:\n|\z)`)
	// An entry goes on over the lines that are indented.
	description = regexp.MustCompile(`(?m)^["']?description["']?[ \t]*:.*\n(?:(?:[ \t]*\n)*[ \t]+\S.*\n)*`)
)

func (s *Skill) field(key string) string {
	value, _ := s.head[key].(string)
	return strings.TrimSpace(value)
}

// Called is the name under which an agent knows the skill.
func (s *Skill) Called() string {
	if name := s.field("name"); validName.MatchString(name) {
		return name
	}
	return cmp.Or(strings.Trim(notInName.ReplaceAllString(strings.ToLower(s.Name), "-"), "-"), "skill")
}

// Description is what an agent goes by to choose the skill.
func (s *Skill) Description() string { return s.field("description") }

// Head is the page's front matter, with its lines of dashes.
func (s *Skill) Head() string { return frontMatter.FindString(s.Page) }

// WithDescriptionOf returns the page with the other's description in place of its own.
func (s *Skill) WithDescriptionOf(other *Skill) string {
	head, body := s.Head(), s.Page[len(s.Head()):]
	edited := &Skill{Page: strings.Replace(head, description.FindString(head), description.FindString(other.Head()), 1) + body}
	if edited.readHead(); s.head == nil || edited.badHead == nil && edited.Description() == other.Description() && edited.otherKeys() == s.otherKeys() {
		return edited.Page
	}
	// One of the two is laid out in a rare way, such as in braces, so the layout has to go.
	keys := maps.Clone(s.head)
	keys["description"] = other.Description()
	written, _ := yaml.MarshalWithOptions(keys, yaml.JSON()) // it was read from YAML
	return "---\n" + string(written) + "---\n" + body
}

// otherKeys is what the front matter says besides the description.
func (s *Skill) otherKeys() string {
	if s.badHead != nil {
		return s.Head()
	}
	keys := maps.Clone(s.head)
	delete(keys, "description")
	return fmt.Sprintf("%q", keys)
}

// Edition is a hash of all that can matter to a task, once the skill has been chosen for it.
func (s *Skill) Edition() string {
	hash := sha256.New()
	for _, f := range s.Files {
		if !s.Prompt && f.Path == File {
			f.Data = []byte(s.otherKeys() + s.Page[len(s.Head()):])
		}
		fmt.Fprintf(hash, "%q %s %x\n", f.Path, f.Mode, sha256.Sum256(f.Data))
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil))
}

// Tokens estimates what the skill costs to use. Files that are read only when needed count for a quarter, and only if the page names
// them or their folder: a skill at the top of a repository is no shorter for the loss of its changelog.
func (s *Skill) Tokens() int {
	total := Tokens([]byte(s.Page))
	for _, f := range s.Files {
		top := strings.SplitAfter(f.Path, "/")[0]
		named := strings.Contains(s.Page, top) || strings.Contains(s.Page, path.Base(f.Path))
		if !s.Prompt && named && f.Path != File && !licence.MatchString(f.Path) {
			total += Tokens(f.Data) / 4
		}
	}
	return total
}

// Tokens estimates a text at four bytes each, however it is spaced.
func Tokens(data []byte) int {
	size := 0
	for word := range bytes.FieldsSeq(data) {
		size += len(word) + 1
	}
	return size / 4
}
