package regression

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/loop"
	"autoresearch/internal/measure"
	"autoresearch/internal/playbook"
	"autoresearch/internal/text"
	"autoresearch/internal/verdict"
	"autoresearch/internal/workspace"
)

// goBenchmarks are those of the packages that have changed, since all of a large project's would take hours.
const goBenchmarks = `go test -run '^$' -bench . -benchtime 100ms $AUTORESEARCH_CHANGED`

func hasGoBenchmarks(r *playbook.Request) bool {
	return slices.Contains(r.Files, "go.mod") && slices.ContainsFunc(r.Files, func(name string) bool {
		if !strings.HasSuffix(name, "_test.go") {
			return false
		}
		source, _ := text.ReadFile(filepath.Join(r.Project.Dir, name), 16<<20) // then it has none
		return strings.Contains(source, "\nfunc Benchmark")
	})
}

var plainPath = regexp.MustCompile(`^[\w./-]+$`)

// changedPackages lists the folders in which a Go file of both versions differs.
func (g *Gate) changedPackages() (dirs []string, err error) {
	err = g.Project.Compare(g.Base, g.Head, func(before, after workspace.File) error {
		if rel := g.Project.Rel(after.Path); before.Mode != "" && after.Mode != "" && path.Ext(rel) == ".go" && filepath.IsLocal(rel) && plainPath.MatchString(rel) {
			dirs = append(dirs, "./"+path.Dir(rel))
		}
		return nil
	})
	slices.Sort(dirs)
	return slices.Compact(dirs), err
}

// higherIsBetter matches the names of rates. Any other number is a cost.
var higherIsBetter = regexp.MustCompile(`(?i)/s(ec)?$|per[_ -]?sec|throughput|speed|(^|[^a-z])[qrtf]ps$`)

// A reading is one run of a command that measures.
type reading struct {
	Items  map[string]float64
	Ending string // "" if it worked
}

// byNumber asks the loop's question the other way round: is the base shown to be better than the change?
func (g *Gate) byNumber(ctx context.Context, d *Dimension, c journal.Command, key string) error {
	const base, change = "base", "change"
	changed, err := g.changedPackages()
	if err != nil || c.Line == goBenchmarks && changed == nil {
		d.idle, d.Why = true, "no Go package has changed"
		return err
	}
	versions, records, taken := map[string]journal.Version{base: g.Base, change: g.Head}, map[string]*verdict.Record{}, 0
	take := func(next verdict.Request) (r reading, err error) {
		taken++
		r, err = g.read(ctx, c, fmt.Sprint(key, "-", taken), next, versions[next.Version], changed)
		for item, record := range records {
			if value, ok := r.Items[item]; ok {
				record.Add(verdict.Sample{Version: next.Version, Seed: next.Seed, Value: g.sign(c, item) * value})
			}
		}
		return r, err
	}
	// A first run of each warms it up, and shows what there is to compare.
	before, err := take(verdict.Request{Version: base})
	if err != nil || len(before.Items) == 0 {
		if d.idle, d.Why = before.Ending == "", "on the base, "+before.Ending; d.idle {
			d.Why = "no benchmark or number was printed"
		}
		return err
	}
	after, err := take(verdict.Request{Version: change})
	if err != nil {
		return err
	}
	d.Ran, d.Items = true, d.Items+len(before.Items)
	for _, item := range slices.Sorted(maps.Keys(before.Items)) {
		if _, still := after.Items[item]; still {
			records[item] = &verdict.Record{}
		} else {
			g.worse(d, item, "is no longer measured: "+cmp.Or(after.Ending, "it has gone"), journal.Finding{})
		}
	}
	rule, since := verdict.Rule{MinGain: verdict.Amount{Value: g.Tolerance, Relative: true}}, map[string]int{}
	if len(records) > 3 { // each is another chance of a false alarm
		rule.Certainty = verdict.High
	}
	for failures := 0; len(records) > 0; {
		var next *verdict.Request
		for _, item := range slices.Sorted(maps.Keys(records)) {
			v := records[item].Baseline(rule, change)
			if _, begun := since[item]; !begun && v.Outcome != verdict.Undecided {
				since[item] = records[item].Len()
			}
			if from, begun := since[item]; begun {
				v = records[item].Judge(rule, verdict.Contest{Incumbent: change, Anchor: change, Candidate: base, Since: from})
			}
			if v.Outcome == verdict.Undecided {
				next = cmp.Or(next, &v.Next)
				continue
			}
			if sign := g.sign(c, item); v.Outcome == verdict.Better {
				g.worse(d, item, fmt.Sprintf("went from %s to %s, which is beyond its noise and the %s%% allowed",
					text.Rough(sign*v.Value, 4), text.Rough(sign*(v.Value-v.Gain.Value), 4), percent(g.Tolerance)), journal.Finding{})
			}
			delete(records, item)
		}
		if next == nil {
			break
		}
		r, err := take(*next)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(slices.Collect(maps.Keys(records)), func(item string) bool { _, ok := r.Items[item]; return !ok }) {
			if failures++; failures == 3 {
				d.Items, d.Why = d.Items-len(records), fmt.Sprintf("%s could not be measured again and again", text.List(slices.Sorted(maps.Keys(records)), 3))
				break
			}
		}
	}
	return nil
}

func (g *Gate) sign(c journal.Command, item string) float64 {
	if m := metric(g.Contract, c.Line); m.Direction == contract.Maximize || m.Direction == "" && higherIsBetter.MatchString(item) {
		return 1
	}
	return -1
}

func (g *Gate) read(ctx context.Context, c journal.Command, key string, next verdict.Request, v journal.Version, changed []string) (reading, error) {
	return loop.Step(g.Stage, key, fmt.Sprintf("Measure %s on the %s", c.Key, next.Version), func(step *journal.Step) (r reading, err error) {
		commands := []journal.Command{c}
		if c.Key == "size" { // which is mostly of what the build makes
			commands = append(g.Lines("build"), c)
		}
		checked, err := g.Check(ctx, step, loop.Batch{
			Bench: next.Version, Version: v, Commands: commands, Seed: next.Seed, Env: append(uncached(), "AUTORESEARCH_CHANGED="+strings.Join(changed, " ")),
		})
		if err != nil {
			return r, err
		}
		if !checked.OK() {
			r.Ending = fmt.Sprintf("`%s` %s", checked.Line, checked.Result)
			step.Status, step.Detail = journal.StepWarned, r.Ending
			return r, nil
		}
		m, unit := metric(g.Contract, c.Line), map[string]string{"perf": "ns/op", "size": "B/op"}[c.Key]
		r.Items = measure.Items(checked.Stdout, m, cmp.Or(m.Name, unit), checked.Duration)
		if value, bare := r.Items["value"]; bare && len(r.Items) == 1 {
			r.Items = map[string]float64{c.Line: value}
		} else if len(r.Items) == 0 && c.Key == "perf" && c.Line != goBenchmarks {
			r.Items = map[string]float64{"the time of " + c.Line: checked.Duration.Seconds()}
		}
		for _, item := range slices.Sorted(maps.Keys(r.Items))[:min(1, len(r.Items))] {
			step.Detail = fmt.Sprintf("%s = %s", item, text.Number(r.Items[item]))
		}
		return r, nil
	})
}
