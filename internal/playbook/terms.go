package playbook

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/prompt"
)

// Terms are those on which the playbook would run as the link that play describes.
func (d *Definition) Terms(r *Request, play journal.Play) (terms journal.Terms, err error) {
	r.Rest = append([]string{d.Name}, play.Then...)
	setup, err := d.Prepare(r)
	if err != nil {
		return terms, err
	}
	o, err := Overrides(r.Flags)
	if err != nil {
		return terms, err
	}
	if o.Agent == "" && r.Own != nil && !r.Own.Agent.Tune && r.Own.Agent != (contract.Agent{}) {
		o.Agent = r.Own.Agent.String()
	}
	terms = journal.Terms{Agent: o.Agent, USD: o.USD, Play: &play}
	if terms.Prompts, err = prompt.Read(r.Project.Dir); err != nil {
		return terms, err
	}
	if o.Agent == "" {
		terms.Found = cmp.Or(plan.Installed()...)
	}
	play.Commands, play.Protect, play.OnLoop = setup.Commands, setup.Protect, d.Play == nil || setup.OnLoop
	play.Docs = setup.Docs
	play.InRounds, play.Searches, play.Notes = setup.Rounds > 0, setup.Searches, setup.Notes
	play.Pinned, play.Ahead, play.Drafting, play.Anew = setup.Pinned, setup.Ahead, setup.Drafting, setup.Anew
	play.Blind = d.Blind && len(r.Before)+len(play.Then) == 0
	if play.Agentless = setup.Agent == Never || setup.Agent == Perhaps && terms.Agent+terms.Found == ""; play.Agentless {
		terms.Agent, terms.Found = "", ""
	}
	if play.OnLoop || play.InRounds {
		terms.Iterations, terms.Parallel = o.Iterations, o.Parallel
	}
	source, err := json.Marshal(r.keys(setup)) // which is YAML too
	if err != nil {
		return terms, err
	}
	terms.Contract = string(source)
	c, err := plan.Contract(terms)
	if err == nil {
		terms.Scripts = c.Scripts(r.Project.Dir)
	}
	return terms, err
}

// keys are a playbook's contract. How to make a working copy, what to hide and what may be spent come from the project's own, if it has one.
func (r *Request) keys(setup Setup) map[string]any {
	keys := map[string]any{"goal": setup.Goal, "metric": map[string]any{"direction": "minimize"}, "scope": "**"}
	lists := map[string][]string{"setup": r.Found.Setup, "link": r.Found.Link, "cache": r.Found.Cache}
	limits := map[string]any{}
	if c := r.Own; c != nil {
		if len(c.Setup)+len(c.Link) > 0 {
			lists["setup"], lists["link"] = c.Setup, c.Link
		}
		lists["cache"] = slices.Concat(c.Cache, lists["cache"])
		lists["hide"] = slices.Concat(c.Hide, c.Holdout.Files, c.Final.Files)
		keys["sandbox"] = map[string]any{"mode": c.Sandbox.Mode, "network": c.Sandbox.Network, "write": c.Sandbox.Write, "env": c.Sandbox.Env}
		if c.Workdir != "" {
			keys["workdir"] = c.Workdir
		}
		if c.Research {
			keys["research"] = true
		}
		if c.Limits.USD > 0 {
			limits["usd"] = c.Limits.USD
		}
		if c.Limits.Tokens > 0 {
			limits["tokens"] = c.Limits.Tokens
		}
	}
	if given := r.Flags["setup"]; given != nil {
		lists["setup"] = given
	}
	if setup.Reads {
		lists["setup"], lists["link"], lists["cache"] = nil, nil, nil
	}
	if setup.Rounds > 0 {
		limits["iterations"] = setup.Rounds
	}
	if web := r.web(); len(web) > 0 {
		keys["web"] = web
	}
	lists["scope"] = r.Flags["scope"]
	for key, list := range lists {
		if len(list) > 0 {
			keys[key] = list
		}
	}
	maps.Copy(keys, setup.Keys)
	if own, ok := setup.Keys["limits"].(map[string]any); ok {
		maps.Copy(limits, own)
	}
	keys["limits"] = limits
	return keys
}

func (r *Request) web() map[string]any {
	own, web := contract.Web{}, map[string]any{}
	if r.Own != nil {
		own = r.Own.Web
	}
	if search := cmp.Or(r.Flags.One("search"), own.Search); search != "" {
		web["search"] = search
	}
	if private := slices.Concat(own.Private, r.Flags["allow-private"]); len(private) > 0 {
		web["private"] = private
	}
	return web
}
