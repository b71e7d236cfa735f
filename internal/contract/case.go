package contract

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/jsonc"

	"autoresearch/internal/journal"
)

// A Case is a task, and how its output is scored. A trigger is one too: its
// task is a query, and it scores a point if the skill is loaded just when it should be.
type Case struct {
	Task     string
	Skill    string
	Set      string // "" if the author gave no split
	Checks   []Check
	Criteria []Criterion
	Trigger  *bool // whether it should
}

// The kinds of check.
const (
	Contains    = "contains"
	NotContains = "not_contains"
	Regex       = "regex"
	MaxWords    = "max_words"
	FileExists  = "file_exists"
	Runs        = "command"
)

// A Check is scored by code, for one point.
type Check struct{ Kind, Value string }

// A Criterion is scored by the judge, from 0 to Max.
type Criterion struct {
	ID   string  `json:"id"`
	Text string  `json:"text"`
	Max  float64 `json:"max"`
}

// How many criteria one list may have, and how many points one of them.
const (
	MaxCriteria = 200
	MaxPoints   = 1000
)

var frontMatter = regexp.MustCompile(`(?sm)\A(\s*)---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\z)`)

// ParseCase reads a case's Markdown. Its errors name the file.
func ParseCase(file, source string) (Case, error) {
	c := Case{Task: strings.TrimSpace(source)}
	head := frontMatter.FindStringSubmatch(source)
	switch {
	case head != nil:
		c.Task = strings.TrimSpace(source[len(head[0]):])
		root, err := parseYAML(head[1] + "\n" + head[2]) // on the lines that it has in the file
		if err == nil && root.node != nil {
			err = root.read(c.fields(fields{"checks": c.readChecks, "criteria": readCriteria(&c.Criteria)}))
		}
		if err != nil {
			return c, relocate(err, file)
		}
	case strings.HasPrefix(c.Task, "---"):
		return c, relocate(errorAt(1, "the front matter has no end\nhint: close it with a line of three dashes"), file)
	}
	if c.Task == "" {
		return c, relocate(errorAt(0, "there is no task\nhint: write it below the front matter, as a user would ask it"), file)
	}
	return c, nil
}

// ParseTriggers reads a list of queries, in JSON or YAML.
func ParseTriggers(file, source string) ([]Case, error) {
	if strings.EqualFold(path.Ext(file), ".json") {
		source = string(jsonc.ToJSON([]byte(source))) // YAML has JSON in it, but not its comments
	}
	var items []value
	root, err := parseYAML(source)
	if err == nil && root.node != nil {
		items, err = root.items()
	}
	triggers := make([]Case, len(items))
	for i, item := range items {
		c, should := &triggers[i], new(false)
		delete(root.doc.lines, "should_trigger")
		err = item.read(c.fields(fields{"query": one(&c.Task, verbatim), "should_trigger": one(should, parseBool)}))
		if c.Trigger = should; err == nil && (c.Task == "" || root.doc.lines["should_trigger"] == 0) {
			err = item.errorf(`needs a query and should_trigger` + "\n" + `hint: {"query": "Write notes for 2.0", "should_trigger": true}`)
		}
		if err != nil {
			break
		}
	}
	return triggers, relocate(err, file)
}

func (c *Case) fields(more fields) fields {
	more["skill"] = one(&c.Skill, verbatim)
	more["split"] = one(&c.Set, choice(map[string]string{"working": journal.Verify, "holdout": journal.Holdout, "final": journal.Final}))
	return more
}

func (c *Case) readChecks(v value) error {
	known := fields{}
	for kind, parse := range map[string]func(string) (string, error){
		Contains: verbatim, NotContains: verbatim, Runs: verbatim, FileExists: parseGlob,
		Regex: func(s string) (string, error) {
			_, err := compile(s)
			return s, err
		},
		MaxWords: func(s string) (string, error) {
			n, err := parseCount(s)
			return strconv.Itoa(n), err
		},
	} {
		known[kind] = func(v value) error {
			var values []string
			err := many(&values, parse)(v)
			for _, value := range values {
				c.Checks = append(c.Checks, Check{kind, value})
			}
			return err
		}
	}
	items, err := v.items()
	for _, item := range items {
		before := len(c.Checks)
		if err := item.read(known); err != nil {
			return err
		} else if len(c.Checks) == before {
			return item.errorf("has a check with no value\nhint: give it one; quote it if it starts with #")
		}
	}
	return err
}

func readCriteria(all *[]Criterion) func(value) error {
	return func(v value) error {
		items, err := v.items()
		if len(items) > MaxCriteria {
			return v.errorf("there are more than the limit of %d", MaxCriteria)
		}
		for i, item := range items {
			c := Criterion{ID: fmt.Sprintf("criterion-%d", i+1), Max: 1}
			if item.isMapping() {
				err = item.read(fields{"id": one(&c.ID, verbatim), "text": one(&c.Text, verbatim), "max": one(&c.Max, parsePoints)})
			} else {
				err = one(&c.Text, verbatim)(item)
			}
			switch {
			case err != nil:
				return err
			case c.Text == "":
				return item.errorf("%s has no text\nhint: {id: risk, text: Names the riskiest change, max: 2}", c.ID)
			case slices.ContainsFunc(*all, func(other Criterion) bool { return other.ID == c.ID }):
				return item.errorf("two have the id %q", c.ID)
			}
			*all = append(*all, c)
		}
		return err
	}
}

func parsePoints(s string) (float64, error) {
	points, err := strconv.ParseFloat(s, 64)
	if err != nil || !(points > 0 && points <= MaxPoints) {
		return 0, fmt.Errorf("must be a number of points above 0, and at most %d", MaxPoints)
	}
	return points, nil
}
