package research

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
)

var (
	// codeLike is a word that prose would not have: a call, a path, snake_case or camelCase.
	codeLike = regexp.MustCompile("[_={}\\[\\];<>`\\\\$@]|\\w\\(|::|\\w\\w/\\w\\w|^[~.]*/|^[a-z]{2,}[A-Z][a-z]")
	declared = regexp.MustCompile(`\b(?:func(?: \([^)]*\))?|def|class|type|fn|function|const|var|let|struct|enum|interface|trait|module)\s+(\w*(?:[a-z0-9][A-Z]|[a-zA-Z]_[a-zA-Z])\w*)`)
	wordOf   = regexp.MustCompile(`[\pL\d]+`)
)

// passage is how many words in a row make a piece of a file.
const passage = 6

// leaks says of each query what it would give away, "" if nothing. What the user typed to be searched for may be repeated.
func (d *Desk) leaks(queries []string) ([]string, error) {
	why := make([]string, len(queries))
	words, passages := map[string][]int{}, map[string][]int{} // the queries that have each
	public := strings.ToLower(d.Public)
	for i, query := range queries {
		if d.Secrets.String(query) != query || strings.Contains(query, screen.Mark) {
			why[i] = "a secret"
		}
		for word := range strings.FieldsSeq(query) {
			switch word = strings.Trim(word, `"'(),:?!`); {
			case d.Private == "" || strings.Contains(public, strings.ToLower(word)):
			case codeLike.MatchString(word):
				why[i] = cmp.Or(why[i], "code or a path")
			default:
				for _, part := range append(wordOf.FindAllString(word, -1), strings.TrimSuffix(word, ".")) {
					words[strings.ToLower(part)] = append(words[strings.ToLower(part)], i)
				}
			}
		}
		for _, p := range passagesOf(query) {
			passages[p] = append(passages[p], i)
		}
	}
	if d.Private == "" {
		return why, nil
	}
	blame := func(queries []int, what string) {
		for _, i := range queries {
			why[i] = cmp.Or(why[i], what)
		}
	}
	tree, err := d.Project.Tree(d.Start.Base.Files)
	if err != nil {
		return nil, err
	}
	for _, name := range tree.Names {
		if base := path.Base(name); strings.Contains(base, ".") {
			blame(words[strings.ToLower(base)], "a file's name")
		}
		if inquiry.Prose.Match(name) || inquiry.TooLarge(filepath.Join(d.Project.Dir, name)) {
			continue
		}
		f, _ := tree.Read(name) // a link that leads nowhere has no code
		source := text.Decode(f.Data)
		for _, m := range declared.FindAllStringSubmatch(source, -1) {
			blame(words[strings.ToLower(strings.ReplaceAll(m[1], "_", ""))], "a name from the code")
		}
		for _, secret := range screen.Literals(source) {
			blame(words[strings.ToLower(secret)], "a secret")
		}
		for _, p := range passagesOf(source) {
			blame(passages[p], "a passage of the code")
		}
	}
	return why, nil
}

func passagesOf(s string) (all []string) {
	words := wordOf.FindAllString(strings.ToLower(s), -1)
	for i := 0; i+passage <= len(words); i++ {
		all = append(all, strings.Join(words[i:i+passage], " "))
	}
	return all
}
