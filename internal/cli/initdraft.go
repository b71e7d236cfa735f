package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"autoresearch/internal/contract"
	"autoresearch/internal/loop"
	"autoresearch/internal/plan"
	"autoresearch/internal/refuse"
	"autoresearch/internal/report"
	"autoresearch/internal/text"
	"autoresearch/internal/workspace"
)

// draft has an agent write cases, beside the folder that counts. The author approves them by moving them there.
func (a *app) draft(ctx context.Context, dir string, count int) error {
	site, err := a.draftSite(dir)
	if err != nil {
		return err
	}
	defer site.Project.Close()
	c, folder := site.Contract, site.Contract.Suite.Cases+".draft"
	asking := fmt.Sprintf("Send %s to %s, to draft %s?", c.Suite.Skills[0].Path, c.Agent.Label(), text.Count(count, "case"))
	if !a.yes && (!a.interactive() || !a.confirm(ctx, text.Visible(asking))) {
		return refuse.Errorf("no cases were drafted\nhint: it takes one call of %s; `%s` agrees to that", c.Agent.Label(), a.command("init --draft --yes"))
	}
	w := &checkWatcher{Heartbeat: a.heartbeat(), result: &checkResult{}, quiet: true}
	files, spent, err := loop.Draft(ctx, site, count, w)
	if w.Close(); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	var names []string
	for _, f := range files {
		f.Path = path.Join(folder, f.Path)
		if err := workspace.Put(root, f); err != nil {
			return err
		}
		names = append(names, f.Path)
	}
	if a.json {
		return a.printJSON(map[string]any{"dir": dir, "files": names, "spend": spent.Spend()})
	}
	fmt.Fprintf(a.stdout, "Drafted cases and a rubric in %s: %s.\nRead them, mend them, and approve them with: mv %[1]s/* %[3]s/\nFrom then on no role can change them.\n",
		text.Shell(filepath.Join(a.dir, folder)), report.DescribeSum(spent), text.Shell(filepath.Join(a.dir, c.Suite.Cases)))
	return nil
}

func (a *app) draftSite(dir string) (*plan.Site, error) {
	terms, err := plan.Terms(dir, plan.Flags{}, nil)
	if err != nil {
		return nil, err
	}
	project, err := workspace.Find(dir)
	if err != nil {
		return nil, err
	}
	site, err := plan.Survey(project, terms)
	if err != nil {
		return nil, err
	}
	c := site.Contract
	existing, _ := os.ReadDir(filepath.Join(dir, c.Suite.Cases))
	existing = slices.DeleteFunc(existing, func(e os.DirEntry) bool { return e.Name() == "README.md" })
	_, noDraft := os.Lstat(filepath.Join(dir, c.Suite.Cases+".draft"))
	switch site.Dial = a.dial; {
	case len(c.Suite.Skills) != 1:
		return nil, refuse.Errorf("--draft needs a contract with one skill\nhint: `init --skill PATH` writes one")
	case len(existing) > 0 || noDraft == nil:
		return nil, refuse.Errorf("cases are drafted once, and %s already has some, or a draft beside it\nhint: remove them to start again", c.Suite.Cases)
	case c.Agent == contract.Agent{} || c.Agent.Tune:
		return nil, refuse.Errorf("there is no agent to draft the cases\nhint: install an agent program, set a provider's key, or add `agent:` to the contract")
	case site.Offers[c.Agent] != nil:
		return site, cmp.Or(site.Offers[c.Agent].Missing, site.Require())
	}
	return site, site.Require()
}
