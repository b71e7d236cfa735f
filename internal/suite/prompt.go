package suite

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"autoresearch/internal/agent"
	"autoresearch/internal/contract"
	"autoresearch/internal/skill"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// How much of a prompt each kind of material may take, in bytes. The rest is on the role's disk.
const (
	inputsSize = 24_000
	outputSize = 96_000
	mostListed = 40 // files
)

// A page is what a template may show. What the role may not see is left empty.
type page struct {
	Skill                     *skill.Skill
	Folder, Reference, Rubric string
	Listed                    []string
	Task, Expect              string
	Criteria                  []contract.Criterion

	inputs []workspace.File
	output output
	share  float64 // of those sizes
}

func (p page) Inputs() []string { return quote(p.inputs, int(p.share*inputsSize)) }

func (p page) Reply() string {
	return text.Ends(p.output.reply, max(int(p.share*outputSize)-min(size(p.output.files, outputSize), int(p.share*outputSize)*2/3), 200))
}

func (p page) Files() []string {
	quoted := quote(p.output.files, int(p.share*outputSize)-len(p.Reply()))
	if len(p.output.left) > 0 {
		quoted = append(quoted, "Too many or too large to keep: "+names(p.output.left))
	}
	return quoted
}

// brief returns what puts a prompt in a task. If that must be shorter, the material gives way and the instructions do not.
func (s *Stage) brief(name string, p page) (func(*agent.Task), error) {
	render := func(part string, share float64) (string, error) {
		p := p
		p.share = share
		rendered, err := s.Prompts.Part(name, part, p)
		return s.Shared.Secrets.Values(rendered), err
	}
	whole, err := render("", 1)
	return func(task *agent.Task) {
		task.Brief = whole
		if stable, err := render("stable", 1); err == nil && strings.HasPrefix(whole, stable) {
			task.Stable = len(stable)
		}
		task.Shorten = func(size int) string {
			brief := whole
			for share := 0.7; len(brief) > size && share > 0.001; share *= 0.7 {
				if shorter, err := render("", share); err == nil { // an override may fail on what is left, and is then cut as it is
					brief = shorter
				}
			}
			return text.Ends(brief, size)
		}
	}, err
}

// quote shows files within a size. What the short ones leave goes to the long.
func quote(files []workspace.File, room int) (quoted []string) {
	shown := files[:min(len(files), mostListed)]
	limit := max(room, 0)
	for limit > 0 && size(shown, limit) > room {
		limit = limit * 3 / 4
	}
	for _, f := range shown {
		f.Data = []byte(text.Decode(f.Data))
		switch name := fmt.Sprintf("%q", f.Path); {
		case !isText(f.Data) || limit < 200 && len(f.Data) > limit:
			quoted = append(quoted, fmt.Sprintf("%s, of %d bytes\n", name, len(f.Data)))
		case len(f.Data) > limit:
			quoted = append(quoted, name+", cut here and whole on disk:\n\n"+text.Fence(text.Ends(string(f.Data), limit)))
		default:
			quoted = append(quoted, name+":\n\n"+text.Fence(string(f.Data)))
		}
	}
	if len(files) > len(shown) {
		quoted = append(quoted, "and "+text.Count(len(files)-len(shown), "more file")+"\n")
	}
	return quoted
}

func size(files []workspace.File, limit int) (total int) {
	for _, f := range files {
		total += min(len(f.Data), limit)
	}
	return total
}

func isText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }

func names(all []string) string { return text.Clip(text.List(all, 20), 1000) }
