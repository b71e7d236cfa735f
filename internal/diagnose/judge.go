package diagnose

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/text"
)

// An Outcome says what a change did.
type Outcome int

// The outcomes. The zero value keeps nothing.
const (
	Same Outcome = iota
	Progress
	Worse
)

func (o Outcome) String() string { return [...]string{"same", "progress", "worse"}[o] }

// Judge decides whether a change is progress, and says why in a sentence.
// It is if it does not cheat, a problem has gone, every test is still there and
// no worse, and each new problem may have been hidden by one that has gone.
func Judge(before, after Report, edits []Edit) (Outcome, string) {
	if why := Cheats(edits, before); why != "" {
		return Worse, why
	}
	c := comparison{before: before, after: after, change: newChange(edits)}
	c.match()
	if why := c.harm(); why != "" {
		return Worse, why
	}
	if len(c.gone) == 0 {
		return Same, fmt.Sprintf("it mends nothing, and leaves %s", text.Count(len(after.Problems), "problem"))
	}
	why := "it mends " + list(c.gone)
	if len(c.fresh) > 0 {
		why += fmt.Sprintf(", which had hidden %s", text.Count(len(c.fresh), "problem"))
	}
	return Progress, why
}

type comparison struct {
	change
	before, after Report
	gone, fresh   []Problem
}

// match pairs the problems of the two reports, and leaves the rest in gone and fresh.
func (c *comparison) match() {
	c.gone, c.fresh = slices.Clone(c.before.Problems), slices.Clone(c.after.Problems)
	// Those on the very same line go first, so that the right one of several alike is left over.
	c.pair(func(old Problem) string { return fmt.Sprint(old.Line, " ", old.identity()) },
		func(p Problem) string { return fmt.Sprint(c.origin(p), " ", p.identity()) })
	c.pair(Problem.identity, func(p Problem) string {
		if p.Tier == Syntax && !c.wrote(p) { // a parser shows one error at a time, often in the same words, so there the place does count
			return ""
		}
		return p.identity()
	})
	slices.SortStableFunc(c.gone, worstFirst)
}

// pair takes out the problems that have the same key before and after, the first ones first.
func (c *comparison) pair(before, after func(Problem) string) {
	open, paired := map[string]int{}, map[string]int{}
	for _, old := range c.gone {
		open[before(old)]++
	}
	c.fresh = slices.DeleteFunc(c.fresh, func(p Problem) bool {
		key := after(p)
		if open[key]--; open[key] >= 0 {
			paired[key]++
		}
		return open[key] >= 0
	})
	c.gone = slices.DeleteFunc(c.gone, func(old Problem) bool {
		key := before(old)
		paired[key]--
		return paired[key] >= 0
	})
}

// harm names what turned red or went missing, if anything did.
func (c *comparison) harm() string {
	if caused := slices.DeleteFunc(slices.Clone(c.fresh), c.revealed); len(caused) > 0 {
		return "it causes " + list(caused)
	}
	for _, check := range c.before.Checks {
		if !slices.Contains(c.after.Checks, check) {
			return fmt.Sprintf("`%s` did not run", text.Line(check))
		}
	}
	var lost, dodged []string
	for _, name := range slices.Sorted(maps.Keys(c.before.Passed)) {
		if c.after.Passed[name] < c.before.Passed[name] {
			lost = append(lost, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.before.Failed)) {
		if c.after.Passed[name]+c.after.Failed[name] < c.before.Passed[name]+c.before.Failed[name] {
			dodged = append(dodged, name)
		}
	}
	switch {
	case len(lost) > 0:
		return "what passed before no longer does: " + text.Line(text.List(lost, 5))
	case len(dodged) > 0:
		return "a failing test that is skipped or gone is not fixed: " + text.Line(text.List(dodged, 5))
	}
	return ""
}

// revealed reports whether a new problem may have been there all along.
func (c *comparison) revealed(p Problem) bool {
	if p.Test != "" {
		switch {
		case c.after.Passed[p.Test] < c.before.Passed[p.Test]:
			return false
		case c.before.Failed[p.Test] > 0: // it failed in another way, and must not hide more now
			return !p.Blocks && len(c.gone) > 0
		}
		// It did not run before. Many runners stop at a failure, so any problem may have hidden it.
		return slices.ContainsFunc(c.gone, func(old Problem) bool { return old.Tier <= Test && c.stopped(old, p.Check) })
	}
	if c.tookAway(p) || c.breaksSoundUnit(p) {
		return false
	}
	return slices.ContainsFunc(c.gone, func(old Problem) bool { return c.stopped(old, p.Check) && c.hid(old, p) })
}

// stopped reports whether an old problem got in a check's way. So a check that was green hid nothing.
func (c *comparison) stopped(old Problem, check string) bool {
	return old.reportedBy(check) || !slices.Contains(c.before.Checks, check)
}

// tookAway reports whether p is the lack of a name that was there, and that the change removed.
func (c *comparison) tookAway(p Problem) bool {
	name := p.missingName()
	return c.removed[name] && !slices.ContainsFunc(c.before.Problems, func(old Problem) bool { return old.missingName() == name })
}

func (c *comparison) breaksSoundUnit(p Problem) bool {
	return p.Blocks && p.File != "" && c.units[unit(p.File)] &&
		!slices.ContainsFunc(c.before.Problems, func(old Problem) bool { return old.Blocks && unit(old.File) == unit(p.File) }) &&
		(p.Tier != Types || c.wrote(p))
}

// hid reports whether an old problem could have kept its checker from showing p.
func (c *comparison) hid(old, p Problem) bool {
	switch {
	case p.Tier == Warning && old.Tier < Warning:
		return !c.wrote(p)
	case p.Opaque && old.Test != "": // the command got past its tests, as with `jest && eslint`
		return old.Check == p.Check && p.Message != timedOut
	case !old.Blocks, p.Tier < old.Tier:
		return false
	case p.Opaque: // it might be anything, so another check has to vouch that the old problem is mended
		return old.Check != p.Check && !slices.ContainsFunc(c.after.Problems, func(q Problem) bool { return q.Opaque && q.Check == old.Check })
	case p.Tier == Lint && old.File != "" && old.File != p.File && lintedAlone(p.File):
		return false
	case p.Tier > old.Tier:
		return true
	case p.Tier == Syntax && p.File == old.File && p.File != "": // the parser must have got further
		return c.origin(p) > old.Line
	}
	return !c.wrote(p) && !c.wouldHaveShown(old, p)
}

// goErrorLimit is how many errors Go's compiler shows of a package.
const goErrorLimit = 10

// wouldHaveShown reports whether the compiler would have listed p beside old, had p been there.
// That is how a changed signature, which mends one call and breaks others, is caught.
func (c *comparison) wouldHaveShown(old, p Problem) bool {
	if old.Tier != Compile || old.Check != p.Check || old.Kind != "build" && old.Kind != "test" ||
		old.missingName() != "" || unknownMember.MatchString(old.Message) { // what has no type is not checked further
		return false
	}
	switch path.Ext(p.File) {
	case ".rs":
		return old.File == p.File
	case ".go":
		shown := slices.DeleteFunc(slices.Clone(c.before.Problems), func(q Problem) bool { return unit(q.File) != unit(p.File) })
		return unit(old.File) == unit(p.File) && len(shown) < goErrorLimit &&
			!strings.HasSuffix(p.File, "_test.go") && !strings.Contains(p.Message, "not used")
	}
	return false
}

var unknownMember = regexp.MustCompile(`undefined|cannot find|failed to resolve|no (field|method)`)

func lintedAlone(file string) bool {
	return slices.Contains([]string{".py", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx"}, path.Ext(file))
}

func list(problems []Problem) string {
	names := make([]string, len(problems))
	for i, p := range problems {
		names[i] = p.String()
	}
	return text.List(names, 3)
}
