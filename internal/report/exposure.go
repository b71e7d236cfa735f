package report

import (
	"cmp"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/text"
)

func describeProtected(p *plan.Plan) string {
	protected := []string{"all outside the scope", contract.File}
	if p.Terms.Program != "" {
		protected = append(protected, p.Contract.ProgramFile())
	}
	s := strings.Join(append(protected, p.Contract.Protect...), ", ")
	tests := slices.DeleteFunc(slices.Clone(p.Protected), func(name string) bool {
		return name == contract.File || name == p.Contract.ProgramFile() || p.Contract.Hidden(name)
	})
	if p.Contract.Play != nil && p.Contract.Docs() == nil {
		s += ", the checkers' settings"
	}
	if p.Contract.ProtectsTests() {
		s += ", tests and benchmarks"
	}
	if len(tests) > 0 {
		s += "\n" + text.List(tests, 12)
	}
	return s
}

func describeHidden(p *plan.Plan) string {
	switch {
	case len(p.Hidden) == 0:
		return ""
	case len(p.Contract.Suite.Skills) > 0 && p.Confined() && !p.Terms.Manual:
		return "all but the skills, from the researcher; each other role gets only one case's files"
	case p.Terms.Manual:
		return "nothing, since you work in the checkout; a run would hide " + text.List(p.Hidden, 8)
	case !p.Confined():
		return text.List(p.Hidden, 8) + " (left out of the agent's copy, but it could read your checkout)"
	}
	return text.List(p.Hidden, 8)
}

func describeLinks(p *plan.Plan) string {
	var links []string
	for _, link := range p.Links {
		how := "the original: with no sandbox, commands could write to it"
		switch {
		case link.Writable:
			how = "writable"
		case p.Confined():
			how = "read-only"
		case link.Copied:
			how = "copied, so the original is safe"
		}
		links = append(links, link.Name+" ("+how+")")
	}
	return strings.Join(links, "\n")
}

func describeSandbox(p *plan.Plan) string {
	if !p.Confined() {
		s := "none: " + p.Sandbox.Missing + "\nunprotected: commands can read and change your checkout, its history, hidden files and your credentials"
		if !p.Contract.Sandbox.Network {
			s += ", and use the network"
		}
		return s
	}
	s := p.Sandbox.Kind + ": commands write only to their copy, and see neither your checkout nor your credentials"
	if len(p.Contract.Sandbox.Env) > 0 {
		s += "\nbut they get " + strings.Join(p.Contract.Sandbox.Env, ", ")
	}
	if !p.Sandbox.Layered {
		s += "\nit has no overlays here, so your home folder is read-only and build caches start cold"
	}
	if p.Contract.Hooks != (contract.Hooks{}) {
		s += "\nhooks run outside it"
	}
	return s
}

func describeEgress(p *plan.Plan) string {
	var lines []string
	for _, player := range p.Players() {
		sent := map[string]string{
			journal.Researcher: "the brief, and whatever the agent reads or runs in its copy,",
			journal.Producer:   "the skill, the cases' tasks and inputs, and `reference`", journal.Judge: "the rubric, the cases, the outputs and `reference`",
		}[player.Role]
		if p.Contract.Votes && player.Role == journal.Judge {
			sent = "the goal, the criteria and the files in scope"
		}
		switch {
		case player.Offer != nil:
			lines = append(lines, sent+" go to "+cmp.Or(player.Offer.Recipient, "a server on this machine, which may pass them on"))
		case player.Agent.Command != "":
			lines = append(lines, sent+" go to a command: where it sends them, and at what cost, is up to it")
		}
	}
	if p.Terms.Playbook() == shipping {
		lines = append(lines, "a dry run reads from the remote; nothing is pushed or deployed until you approve that too, and then with no sandbox")
	} else if search, err := p.Search(); err == nil && (p.MustSearch() || p.Contract.Research && !p.Terms.HasSteps()) {
		line := "queries go to " + search.Name + ", and the pages that they find are fetched"
		if private := p.Contract.Web.Private; len(private) > 0 {
			line += ", also from " + strings.Join(private, ", ")
		}
		if !p.MustSearch() {
			line = "if it gets stuck, " + line
		}
		lines = append(lines, line)
	} else if p.Cost() == nil {
		lines = slices.Insert(lines, 0, "autoresearch sends nothing off this machine")
	}
	s := strings.Join(slices.Compact(lines), "\n")
	if p.MustSearch() {
		return s
	} else if !p.Contract.Sandbox.Network && p.Confined() {
		return s + "\nsetup, the agent and hooks can use the network, and the code under test cannot"
	}
	return s + "\nthe commands above can use the network"
}
