package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/prompt"
	"autoresearch/internal/text"
)

// Plan prints what a run would do, for the user to approve.
func Plan(out io.Writer, p *plan.Plan, background bool) {
	c := p.Contract
	fmt.Fprintln(out, bold.Render("Plan"), "for", text.Visible(p.Project.Dir))
	facts := rows{out, 12}
	if c.Play != nil {
		facts.add("Playbook", c.Play.Name)
	} else if origin := c.Origin(); origin != contract.File {
		facts.add("Read from", origin+"; an "+contract.File+" would take its place")
	}
	facts.add("Goal", c.Goal)
	describeNotes(facts, c)
	if c.Votes {
		facts.add("Decided by", byVote)
		facts.add("Criteria", describeCriteria(c))
	} else if !p.Terms.HasSteps() {
		facts.add("Metric", describeMetric(c.Metric))
	}
	describeSuite(facts, p)
	describeCommands(facts, c)
	if findings := p.Chain.Findings; len(findings) > 0 && c.Play != nil && c.Play.OnLoop && c.Docs() == nil {
		lines := []string{fmt.Sprint(len(findings), " to mend")}
		for _, f := range findings {
			if f.Reproduction != "" {
				lines = append(lines, "it runs "+f.Reproduction)
			}
			for _, file := range f.Files {
				lines = append(lines, "it adds "+file.Path+", which the agent cannot change")
			}
		}
		facts.add("Findings", strings.Join(lines, "\n"))
	}
	for _, r := range c.Require {
		facts.add("Require", r.Name+" "+r.Bound.String())
	}
	if p.Terms.Manual {
		facts.add("Agent", "you, with `try`")
		if c.Agent != (contract.Agent{}) && p.Suite == nil { // one approval covers both
			facts.add("With `run`", c.Agent.String())
		}
	}
	for _, player := range p.Players() {
		facts.add(roleOf(p, player), describeAgent(p, player))
	}
	if len(p.Terms.Scripts) > 0 {
		facts.add("Scripts", strings.Join(slices.Sorted(maps.Keys(p.Terms.Scripts)), ", ")+" (a change to one needs approval again)")
	}
	if own := overridden(p.Terms); own != "" {
		facts.add("Prompts", own+" (a change to one needs approval again)")
	}
	if p.Terms.HasSteps() {
		describeRounds(facts, p)
		facts.add("Linked", describeLinks(p))
	} else if p.Comparing == nil {
		describeLoop(facts, p)
	}
	describeCost(facts, p)
	where, undo := describeWork(p)
	facts.add("Works in", where)
	facts.add("Undo", undo)
	facts.add("Runs", describeMode(p, background))
	facts.add("Sandbox", describeSandbox(p))
	facts.add("Leaves here", describeEgress(p))
}

// Then prints what a later link of a chain adds to the plan before it.
func Then(out io.Writer, p *plan.Plan) {
	if p.Terms.Playbook() == journal.Loop {
		Plan(out, p, false)
		return
	}
	fmt.Fprintln(out, bold.Render("Then"), p.Terms.Playbook())
	facts := rows{out, 12}
	describeNotes(facts, p.Contract)
	describeCommands(facts, p.Contract)
	for _, player := range p.Players() {
		facts.add(roleOf(p, player), describeAgent(p, player))
	}
	if !p.Terms.HasSteps() {
		facts.add("Scope", strings.Join(p.Contract.Scope, ", "))
		facts.add("Limits", describeLimits(p.Contract, false))
	}
	describeRounds(facts, p)
	if describeCost(facts, p); len(p.Players()) > 0 || p.Terms.Playbook() == shipping {
		facts.add("Leaves here", describeEgress(p))
	}
}

// overridden names the project's own prompts.
func overridden(terms journal.Terms) string {
	var files []string
	for _, name := range slices.Sorted(maps.Keys(terms.Prompts)) {
		files = append(files, prompt.File(name))
	}
	return strings.Join(files, ", ")
}

// shipping is the one playbook that publishes.
const shipping = "ship"

func describeCommands(facts rows, c *contract.Contract) {
	for _, command := range c.Commands() {
		if !slices.Contains([]string{"agent", journal.Producer, journal.Judge}, command.Key) && (command.Key != "verify" || c.Play == nil) {
			facts.add(cmp.Or(map[string]string{"api": "API", "e2e": "End to end"}[command.Key], Capital(command.Key)), command.Line)
		}
	}
}

func describeNotes(facts rows, c *contract.Contract) {
	if c.Play != nil {
		for _, note := range c.Play.Notes {
			facts.add(note[0], note[1])
		}
	}
}

func describeRounds(facts rows, p *plan.Plan) {
	c := p.Contract
	if c.Play == nil || !c.Play.InRounds {
		return
	}
	if !c.Play.Blind {
		facts.add("Scope", strings.Join(c.Scope, ", "))
	}
	rounds := "no limit on rounds"
	if c.Limits.Iterations != contract.Unlimited {
		rounds = "up to " + text.Count(c.Limits.Iterations, "round")
	}
	facts.add("Limits", fmt.Sprintf("%s, and %s at once; each gets %s", rounds, text.Count(c.Parallel, "agent"), text.Duration(c.Limits.Agent)))
}

func describeLoop(facts rows, p *plan.Plan) {
	c := p.Contract
	facts.add("Scope", fmt.Sprintf("%s (%s)", strings.Join(c.Scope, ", "), text.Count(len(p.Scope), "file")))
	facts.add("Protected", describeProtected(p))
	facts.add("Hidden", describeHidden(p))
	facts.add("Linked", describeLinks(p))
	facts.add("Cache", strings.Join(c.Cache, ", "))
	facts.add("Limits", describeLimits(c, p.Terms.Manual))
	facts.add("At once", describeWidth(p))
	facts.add("Lanes", describeLanes(c))
	facts.add("Slurm", describeSlurm(c))
	if c.Search == contract.Wide {
		facts.add("Search", "wide: it also builds on what was not kept")
	}
}

func describeMetric(m contract.Metric) string {
	s := fmt.Sprintf("%s, to %s", m.Name, m.Direction)
	if m.Target != nil {
		s += ", until it is " + m.Target.String()
	}
	if m.Timed {
		s += "; it is the time that verify takes, in seconds"
	}
	if m.MinGain.Value > 0 {
		s += "; gains under " + m.MinGain.String() + " are not kept"
	}
	if m.Noise != nil {
		s += "; its noise is taken to be " + m.Noise.String()
	}
	if m.Certainty != "auto" {
		s += "; certainty " + m.Certainty
	}
	if m.Pattern != nil {
		s += "; read by " + strings.TrimPrefix(m.Pattern.String(), "(?m)")
	}
	return s
}

func roleOf(p *plan.Plan, player plan.Player) string {
	switch {
	case len(p.Contract.Members) > 0:
		return "Member"
	case p.Suite == nil && player.Role == journal.Researcher:
		return "Agent"
	}
	return Capital(player.Role)
}

func describeAgent(p *plan.Plan, player plan.Player) string {
	switch a := player.Agent; {
	case a.Command != "":
		return a.Command
	case player.Offer != nil && p.Terms.Found != "" && a == p.Agent && len(p.Contract.Members) == 0:
		return player.Offer.Name + "; the first one found, since the contract names none"
	case player.Offer != nil:
		return player.Offer.Name
	case !a.Tune && (p.Suite != nil || p.Contract.Votes):
		return "none was named or found"
	case !a.Tune:
		return "none; `start` and `try` need none"
	}
	var marks []string
	for _, m := range p.Marks {
		marks = append(marks, m.String())
	}
	return "tune, which needs no model and costs nothing\n" + text.List(marks, 8)
}

func describeLimits(c *contract.Contract, manual bool) string {
	l := c.Limits
	limits := []string{"no limit on iterations"}
	if l.Iterations != contract.Unlimited {
		limits[0] = text.Count(l.Iterations, "iteration")
	}
	if l.Stall != contract.Unlimited && (l.Stall < l.Iterations || l.Iterations == contract.Unlimited) {
		limits = append(limits, fmt.Sprintf("%d in a row without a keep", l.Stall))
	}
	if l.Time > 0 {
		limits = append(limits, text.Duration(l.Time)+" in all")
	}
	each := "verify gets five times what the baseline takes, and at least 30s"
	if l.Verify > 0 {
		each = "verify gets " + text.Duration(l.Verify)
	}
	switch {
	case c.Judged():
		each = fmt.Sprintf("%s at a time; a call gets %s", text.Count(l.Concurrency, "case"), text.Duration(l.Agent))
	case c.Votes:
		each = "a call gets " + text.Duration(l.Agent)
	case c.Play != nil:
		each = "the agent gets " + text.Duration(l.Agent)
	case !manual:
		each += "; the agent " + text.Duration(l.Agent)
	}
	return strings.Join(limits, ", ") + "\n" + each
}

func describeWork(p *plan.Plan) (where, undo string) {
	kept := "a new branch autoresearch/ID, which begins with your uncommitted files"
	if p.Project.Private {
		kept = "a private repository in .autoresearch"
	}
	if p.Terms.HasSteps() {
		return p.Copies, cmp.Or(map[string]string{
			journal.Auto: "your files stay as they are until `apply`, but for a contract that plan may add",
			shipping:     "`ship --rollback`", "plan": "it adds " + contract.File + " and what that measures with, which you can delete",
		}[p.Terms.Playbook()], "there is nothing to undo")
	}
	if p.Comparing != nil {
		return p.Copies, "there is nothing to undo"
	}
	if p.Terms.Manual {
		return "your checkout; measurements in " + p.Copies,
			"an edit in scope that is not kept is undone, and stays readable with `show`; gains also go to " + kept
	}
	return p.Copies, "your files stay as they are until `apply`; gains go to " + kept
}

func describeMode(p *plan.Plan, background bool) string {
	switch {
	case p.Terms.Manual:
		return "only during your commands; nothing stays in the background"
	case p.Comparing != nil, p.Terms.Playbook() != journal.Loop && !background:
		return "in the foreground; after Ctrl-C, the same command goes on"
	case background:
		return "in the background, also after you log out; `stop` ends it"
	}
	return "in the foreground, not in the background; after Ctrl-C, `run` resumes"
}
