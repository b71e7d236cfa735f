package auto

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/loc"
	"autoresearch/internal/loop"
	"autoresearch/internal/measure"
	"autoresearch/internal/playbook"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// A change beyond either of these is large.
const (
	manyLines = 300
	manyFiles = 10
)

var (
	authentication = regexp.MustCompile(`(?i)(^|[^a-z])(o?auth([nz]|enticat|ori[sz]|[^a-z]|$)|log_?in|passw|credential|permission|jwt|csrf)`)
	migrations     = contract.Globs{"**/{migrations,migrate,alembic}/**", "**/*.{sql,prisma}"}
	interfaces     = contract.Globs{"**/*.{proto,graphql,d.ts,h}", "**/{openapi,swagger}*"}
	// public is a line that declares something which others may call.
	public = regexp.MustCompile(`^(func (\([^)]*\) )?[A-Z]|type [A-Z]|export |(async )?def [a-z]|class [A-Z]|\s*pub |\s*public )`)
)

// An edit is how one file of code has changed.
type edit struct {
	name           string
	added, removed []string
	growth         int // in lines of code
}

// edits leaves out tests, prose and reproductions.
func (c *cycle) edits(from journal.Version) (edits []edit, err error) {
	err = c.Project.Compare(from, c.Start.Base, func(before, after workspace.File) error {
		name := c.Project.Rel(after.Path)
		isReproduction := slices.ContainsFunc(c.predicate.reproductions(&c.memory), func(f journal.Finding) bool {
			return slices.ContainsFunc(f.Files, func(file journal.File) bool { return file.Path == name })
		})
		if workspace.IsManifest(name) || !isReproduction && !contract.Globs(contract.TestGlobs).Match(name) && !inquiry.Prose.Match(name) {
			edits = append(edits, edit{name, linesNotIn(after.Data, before.Data), linesNotIn(before.Data, after.Data), loc.Count(name, after.Data) - loc.Count(name, before.Data)})
		}
		return nil
	})
	return edits, err
}

func linesNotIn(data, other []byte) (lines []string) {
	had := map[string]int{}
	for line := range strings.Lines(string(other)) {
		had[line]++
	}
	for line := range strings.Lines(string(data)) {
		if had[line]--; had[line] < 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

// impact says why a change is high-impact, "" if it is not. To add to a public interface is not, as it breaks nobody.
func impact(edits []edit) string {
	lines := 0
	for _, e := range edits {
		changed := slices.Concat(e.added, e.removed)
		switch lines += len(changed); {
		case workspace.IsManifest(e.name):
			return "it changes the dependencies, in " + e.name
		case migrations.Match(e.name):
			return "it touches a migration, " + e.name
		case authentication.MatchString(e.name) || slices.ContainsFunc(changed, authentication.MatchString):
			return "it touches authentication, in " + e.name
		case interfaces.Match(e.name) || slices.ContainsFunc(e.removed, public.MatchString):
			return "it changes a public interface, in " + e.name
		}
	}
	if lines > manyLines || len(edits) > manyFiles {
		return fmt.Sprintf("it is large: %s in %s", text.Count(lines, "line"), text.Count(len(edits), "file"))
	}
	return ""
}

// weigh adds to a reading what the changes so far call for.
func (c *cycle) weigh(ctx context.Context, r *Reading) error {
	all, err := c.edits(c.Origin)
	unchecked, unread := c.edits(c.Checked)
	for _, e := range all {
		r.Size += e.growth
	}
	if c.Impact = impact(unchecked); err == nil && r.Left != nil && c.Measured.Value == 0 && c.predicate.Contract == "" {
		err = c.findGaps(ctx, all)
	}
	r.HighImpact, r.Gaps = c.Impact != "", len(c.Gaps) > 0
	return cmp.Or(err, unread)
}

// findGaps breaks each changed file in turn. If the tests still pass, none of them has run it.
func (c *cycle) findGaps(ctx context.Context, edits []edit) error {
	t, err := c.batch()
	t.Commands = slices.DeleteFunc(t.Commands, func(c journal.Command) bool { return c.Key == "lint" || c.Key == "types" })
	edits = slices.DeleteFunc(edits, func(e edit) bool {
		return !contract.IsScript(e.name) || len(e.added) == 0 || slices.Contains(c.Probed, e.name)
	})
	for i, e := range inquiry.Few(edits, manyFiles) {
		if err != nil || len(t.Commands) == 0 {
			break
		}
		var unnoticed bool
		unnoticed, err = loop.Step(c.Stage, fmt.Sprint("gap-", i+1), "See whether a test runs "+e.name, func(step *journal.Step) (_ bool, err error) {
			broken := t
			if broken.Version, err = c.Project.With(t.Version, []workspace.File{playbook.Broken(e.name)}, "Break a file"); err != nil {
				return false, err
			}
			all, err := c.CheckAll(ctx, step, broken)
			noticed := slices.ContainsFunc(all, func(c measure.Checked) bool { return !c.OK() })
			if !noticed {
				step.Status, step.Detail = journal.StepWarned, "none does"
			}
			return !noticed, err
		})
		if c.Probed = append(c.Probed, e.name); unnoticed {
			c.Gaps = append(c.Gaps, e.name)
		}
	}
	return err
}
