package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"autoresearch/internal/journal"
	"autoresearch/internal/playbook"
	"autoresearch/internal/refuse"
	"autoresearch/internal/report"
)

// chainFlags are what a command that may begin a chain takes for it.
type chainFlags struct {
	links   []string // after the first, as typed
	own     []string // the flags that some playbook takes
	approve bool
}

// A linkFlag is --chain, or with a name its shorthand. All add to one list, so the links keep the order in which they were typed.
type linkFlag struct {
	links *[]string
	name  string
}

func (linkFlag) String() string { return "" }
func (linkFlag) Type() string   { return "names" }

func (f linkFlag) Set(value string) error {
	if f.name != "" && value != f.name {
		return refuse.Errorf("it adds %s to the chain, and takes no value", f.name)
	}
	for name := range strings.SplitSeq(value, ",") {
		if name = strings.TrimSpace(name); !slices.Contains(linkNames(), name) {
			return refuse.Errorf("%q is none of %s", name, strings.Join(linkNames(), ", "))
		}
		*f.links = append(*f.links, name)
	}
	return nil
}

func linkNames() []string {
	names := []string{journal.Loop}
	for _, d := range playbooks {
		if d.Name != journal.Auto {
			names = append(names, d.Name)
		}
	}
	return names
}

func (f *chainFlags) add(c *cobra.Command, flag playbook.Flag, hidden bool) {
	switch {
	case c.Flags().Lookup(flag.Name) != nil:
		return
	case flag.Switch:
		c.Flags().Bool(flag.Name, false, flag.Usage)
	default:
		c.Flags().StringArray(flag.Name, nil, flag.Usage)
	}
	c.Flag(flag.Name).Hidden, f.own = hidden, append(f.own, flag.Name)
}

// addChain adds, unlisted, the flags of all that may follow a command's own playbook, which is nil for `run`.
func (f *chainFlags) addChain(c *cobra.Command, own *playbook.Definition) {
	flags := c.Flags()
	flags.Var(linkFlag{links: &f.links}, "chain", "then run these, as in regression,ship; --NAME adds one, and each takes its own flags")
	for _, name := range linkNames() {
		if flags.Lookup(name) == nil {
			shorthand := flags.VarPF(linkFlag{&f.links, name}, name, "", "")
			shorthand.NoOptDefVal, shorthand.Hidden = name, true
		}
	}
	f.add(c, playbook.Flag{Name: "setup", Usage: "a `command` that prepares a clean copy; may be repeated"}, true)
	for _, d := range playbooks {
		for _, flag := range d.Flags {
			f.add(c, flag, true)
		}
	}
	flags.BoolVar(&f.approve, "approve", false, "ship without asking; --yes does not")
	flags.Lookup("approve").Hidden = own == nil || !own.Ships
}

// typed returns the command line as each link gets it, and as the journal keeps it. So --approve is not in it.
func (a *app) typed(c *cobra.Command, o *runOptions) (journal.Flags, error) {
	if d := library[c.Name()]; o.approve && (d == nil || !d.Ships) {
		return nil, refuse.Errorf("--approve counts only on `ship` itself\nhint: leave it out; a chain asks on a terminal, and otherwise prints the command after its dry run")
	}
	flags, g := o.named(), a.given(o.given)
	for name, value := range map[string]string{
		"goal": g.Goal, "metric": g.Metric, "direction": g.Direction, "target": g.Target, "verify": g.Verify, "score": g.Score,
		"iterations": cmp.Or(o.iterations, g.Iterations), "chain": strings.Join(o.links, ","),
	} {
		if value != "" {
			flags[name] = []string{value}
		}
	}
	for name, values := range map[string][]string{"guard": g.Guards, "scope": g.Scope} {
		if len(values) > 0 {
			flags[name] = values
		}
	}
	for _, name := range o.own {
		flag := c.Flag(name)
		list, isList := flag.Value.(pflag.SliceValue)
		taken := slices.ContainsFunc(append([]string{c.Name()}, o.links...), func(link string) bool {
			return library[link] != nil && (library[link].Takes(name) || name == "setup" || link == journal.Auto)
		})
		switch {
		case !flag.Changed, !isList && flag.Value.String() == "false":
		case !taken:
			return nil, refuse.Errorf("--%s belongs to a playbook that is not in this chain\nhint: see `%s --help`", name, c.CommandPath())
		case !isList:
			flags[name] = []string{journal.On}
		case slices.ContainsFunc(list.GetSlice(), func(value string) bool { return strings.TrimSpace(value) == "" }):
			return nil, refuse.Errorf("--%s is empty", name)
		default:
			flags[name] = list.GetSlice()
		}
	}
	return flags, nil
}

// warnOfIdleFlags names the common flags that were given, and that no link of the chain acts on.
func (a *app) warnOfIdleFlags(c *cobra.Command, d *playbook.Definition, o runOptions) {
	links := append([]string{d.Name}, o.links...)
	for _, name := range links {
		if link := library[name]; link != nil && link.MayAdd != nil {
			links = append(links, link.MayAdd(o.typed)...)
		}
	}
	for _, flag := range slices.Sorted(maps.Keys(playbook.Common)) {
		acts := func(name string) bool { return name == journal.Loop || library[name].ActsOn(flag) }
		if (o.typed.On(flag) || c.Flags().Changed(flag)) && !slices.ContainsFunc(links, acts) {
			report.Warn(a.stderr, fmt.Sprintf("--%s makes no difference to %s", flag, strings.Join(links, " or ")))
		}
	}
}
