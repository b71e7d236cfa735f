package mcp

import sdk "github.com/modelcontextprotocol/go-sdk/mcp"

// Chained is what every playbook takes.
type Chained struct {
	In
	Chain []string `json:"chain,omitempty" jsonschema:"what to run afterwards, in order: run, or the names of other playbooks"`
}

func (in Chained) flags() []string { return each("--chain=", in.Chain...) }

type planIn struct {
	Chained
	Goal string `json:"goal" jsonschema:"what to improve, in the user's words"`
}

func (in planIn) flags() []string { return append(in.Chained.flags(), "--goal="+in.Goal) }

type fixIn struct {
	Chained
	Scope []string `json:"scope,omitempty" jsonschema:"globs of the files that may change; default: all but tests and the checkers' settings"`
	Test  string   `json:"test,omitempty" jsonschema:"the command that fails; default: the project's own build, type, test and lint commands"`
}

func (in fixIn) flags() []string {
	return append(append(in.Chained.flags(), each("--scope=", in.Scope...)...), each("--test=", in.Test)...)
}

type regressionIn struct {
	Chained
	Base string `json:"base,omitempty" jsonschema:"the git ref to compare with; default: the main branch"`
	Test string `json:"test,omitempty" jsonschema:"the command that runs the tests; default: the project's own"`
}

func (in regressionIn) flags() []string {
	return append(append(in.Chained.flags(), each("--base=", in.Base)...), each("--test=", in.Test)...)
}

type shipIn struct {
	In
	ChecklistOnly bool `json:"checklist_only,omitempty" jsonschema:"stop after the checklist, which runs nothing"`
}

func (in shipIn) flags() []string { return when(in.ChecklistOnly, "--checklist-only") }

// Scoped is what every playbook takes that reads the project.
type Scoped struct {
	Chained
	Scope []string `json:"scope,omitempty" jsonschema:"globs of the files to read; default: all"`
}

func (in Scoped) flags() []string {
	return append(in.Chained.flags(), each("--scope=", in.Scope...)...)
}

// About is for one that has to be told what it is about.
type About struct {
	Scoped
	Goal string `json:"goal" jsonschema:"the symptom, flow, topic or question, in the user's words"`
}

func (in About) flags() []string { return append(in.Scoped.flags(), "--goal="+in.Goal) }

type securityIn struct {
	Scoped
	Diff bool `json:"diff,omitempty" jsonschema:"review only the files that differ from the main branch"`
}

func (in securityIn) flags() []string { return append(in.Scoped.flags(), when(in.Diff, "--diff")...) }

type scenarioIn struct {
	About
	Format string `json:"format,omitempty" jsonschema:"markdown, json or gherkin"`
}

func (in scenarioIn) flags() []string {
	return append(in.About.flags(), each("--format=", in.Format)...)
}

type researchIn struct {
	About
	Since string `json:"since,omitempty" jsonschema:"a date such as 2026-03, before which a source is stale"`
}

func (in researchIn) flags() []string { return append(in.About.flags(), each("--since=", in.Since)...) }

type improveIn struct {
	About
	ICP string `json:"icp,omitempty" jsonschema:"the ideal customer"`
}

func (in improveIn) flags() []string { return append(in.About.flags(), each("--icp=", in.ICP)...) }

type autoIn struct {
	About
	DryRun bool `json:"dry_run,omitempty" jsonschema:"only say what kind of goal it is, and what would be done"`
}

func (in autoIn) flags() []string { return append(in.About.flags(), when(in.DryRun, "--dry-run")...) }

type learnIn struct {
	Scoped
	Mode string `json:"mode,omitempty" jsonschema:"init, update, check, summarize or wiki; check needs no model"`
}

func (in learnIn) flags() []string { return append(in.Scoped.flags(), each("--mode=", in.Mode)...) }

// each gives the flag once for each value that is not empty.
func each(flag string, values ...string) (flags []string) {
	for _, value := range values {
		flags = append(flags, when(value != "", flag+value)...)
	}
	return flags
}

func (s *Server) addPlaybooks(server *sdk.Server) {
	add[planIn](s, server, tool{name: "plan", runs: true,
		description: "Turn a goal into a contract, with a verify script if none exists, and see that it works. Unless the goal is a common one, this calls an agent and may cost money."})
	add[fixIn](s, server, tool{name: "fix", runs: true,
		description: "Have an agent remove failing tests and build, type and lint errors, onto a branch. It may cost money."})
	add[regressionIn](s, server, tool{name: "regression", runs: true, repeats: true,
		description: "Say whether the working tree has broken what worked on a base. It needs no model."})
	add[shipIn](s, server, tool{name: "ship", runs: true, repeats: true,
		description: "Check a result for a pull request, as far as the dry run. It never ships: it ends with the command for the user to run."})
	paid := func(name, description string) tool {
		return tool{name: name, runs: true, description: description + " It calls agents, and may cost money."}
	}
	add[About](s, server, paid("debug", "Find the cause of a symptom, with a reproduction that is seen to fail."))
	add[securityIn](s, server, paid("security", "Review the code for flaws, each quoted and tried by a second agent."))
	add[scenarioIn](s, server, paid("scenario", "List a flow's edge cases over twelve dimensions."))
	add[About](s, server, paid("probe", "Question a topic's requirements, answer from the code, and draft a contract."))
	add[researchIn](s, server, paid("research", "Search the web, and report the claims whose quotes are on the cited pages."))
	add[improveIn](s, server, paid("improve", "Research what to build next in an area, rank the ideas, and write PRDs."))
	add[About](s, server, paid("predict", "Have five reviewers say, alone and then in debate, what a change will break."))
	add[About](s, server, paid("reason", "Settle a question that has no number, by rival answers and blind judges."))
	add[learnIn](s, server, paid("learn", "Write or repair the docs, onto a branch, with their links, paths and symbols checked."))
	add[autoIn](s, server, paid("auto", "Take a goal in plain words through whichever playbooks it needs, until a check says that it is met. It never ships."))
}
