// Package schema describes autoresearch.yaml to editors. It gives the keys and
// their usual spellings; the parser takes a few more, and has the last word.
//
// A new key is one line here, followed by `go generate ./internal/contract/schema`.
// The tests fail until both are done.
package schema

//go:generate go test . -run TestTheCommittedFileIsCurrent -update

import (
	"github.com/google/jsonschema-go/jsonschema"

	"autoresearch/internal/contract"
)

// Contract returns the schema, in draft 7 because editors support that best.
func Contract() *jsonschema.Schema {
	s := mapping(
		key{"goal", scalar(), "What to improve, in a sentence for the agent"},
		key{"metric", metric(), "The number to improve"},
		key{"verify", scalar(), "The command that prints the metric. It runs by sh in a clean copy"},
		key{"guard", list(scalar()), "Commands that must exit with 0 for a change to be kept"},
		key{"tests", scalar(), "A guard that is read test by test: none that passed at the baseline may fail or vanish"},
		key{"holdout", set(), "Other data to measure on. A keep must not be worse there"},
		key{"final", set(), "Data that stays sealed until the run ends, for the closing claim"},
		key{"require", named(scalar("<= 512")), "Bounds on other numbers that verify prints, by their names"},
		key{"setup", list(scalar()), "Commands that prepare a copy"},
		key{"scope", list(scalar()), "Globs of what the agent may change"},
		key{"protect", list(scalar()), "Globs of what it may not change, even in scope. By default, tests and benchmarks"},
		key{"hide", list(scalar()), "Globs of what it may not read"},
		key{"link", list(scalar()), "Ignored files and folders that the copies need, read-only"},
		key{"cache", list(scalar()), "Globs of build outputs that may survive from one measurement to the next"},
		key{"program", scalar(contract.DefaultProgram), "A file of prose for the agent, given in every brief"},
		key{"history", list(scalar()), "Files with earlier results and lessons"},
		key{"keep", word("auto", contract.KeepBetter, contract.KeepPassing), "auto keeps a gain, or the same value with less code; better only a gain; passing whatever passes"},
		key{"feedback", word("log", "score"), "score keeps the output of verify and the guards from the agent, and is the default with hide"},
		key{"agent", anAgent(), "Who proposes changes. By default, the first agent program or provider key that is found"},
		key{"roles", roles(), "Other agents for the roles of a run that is judged"},
		key{"skills", list(skill()), "Skills' folders or prompts' files to improve, in place of scope"},
		key{"cases", scalar("evals"), "The folder of cases that score the skills, in place of verify"},
		key{"criteria", list(criterion()), "What the judge scores in every case; with no skills, in the files in scope"},
		key{"judge", word(contract.Reason), "reason keeps a change to a text if it wins a blind vote against the best so far, in place of verify"},
		key{"baseline", scalar(contract.ReuseBaseline, contract.FreshBaseline), "Where a skill's first scores come from: an earlier run, new trials, or a path to import"},
		key{"limits", limits(), "What ends a run, or one of its calls"},
		key{"sandbox", sandbox(), "How commands are confined"},
		key{"hooks", hooks(), "Your commands, run in the checkout with the status JSON on stdin"},
		key{"workdir", scalar(), "Where the copies live. By default, your cache folder"},
		key{"parallel", count(1), "Iterations in flight at once. By default, one for each lane"},
		key{"lanes", &form{AnyOf: []*form{count(1), list(named(scalar()))}}, "Places to measure at once: a number, or a list with the variables of each"},
		key{"slurm", cluster(), "Measure in Slurm jobs. It needs a workdir that the nodes share"},
		key{"search", word("auto", contract.Climb, contract.Wide), "wide also builds on what was not kept; auto does once a model is stuck; climb never does"},
		key{"research", boolean(), "Whether a stuck run may search the web without asking"},
		key{"web", mapping(
			key{"search", scalar("auto", contract.OwnSearch, contract.Brave, "http://localhost:8888"), "The agent program's own search, Brave's, or the address of a SearXNG"},
			key{"private", list(scalar()), "Hosts and address ranges that pages may be fetched from, although they are private"},
		), "How research reaches the web"},
	)
	s.Schema, s.Title = "http://json-schema.org/draft-07/schema#", contract.File
	s.Type, s.Types = "object", nil
	s.Definitions = map[string]*form{"agent": agent()}
	s.If, s.Then = &form{}, runnable()
	for _, name := range contract.Aims {
		s.If.AnyOf = append(s.If.AnyOf, given(name))
	}
	return s
}

// runnable is what a file needs if it has more than settings.
func runnable() *form {
	return needs(&form{
		If: given("skills"), Then: needs(&form{}, "cases"),
		Else: &form{If: &form{AnyOf: []*form{given("criteria"), given("judge")}}, Then: needs(&form{}, "scope"), Else: measured()},
	}, "goal")
}

// measured is what a contract needs if a command prints its metric.
func measured() *form {
	return needs(&form{Properties: map[string]*form{
		"metric": {Type: "object", If: given("timed"), Else: needs(&form{}, "direction")},
	}}, "metric", "verify", "scope")
}

func metric() *form {
	return mapping(
		key{"name", scalar(), "The name under which verify prints it. By default, score"},
		key{"direction", word("minimize", "maximize", "lower", "higher"), "Which way is better"},
		key{"target", scalar(), "The run stops at this value or better"},
		key{"min_gain", scalar("1%"), "Smaller gains are not kept: a share, or a number in the metric's units"},
		key{"pattern", scalar(), "A regular expression (RE2) whose first group is the value"},
		key{"timed", boolean(), "The metric is verify's own wall time, in seconds"},
		key{"certainty", word("auto", "high", "quick"), "How sure a verdict must be. auto picks quick if verify takes over a minute"},
		key{"noise", scalar("auto", "none", "2%"), "The standard deviation of one sample. auto learns it, and none trusts one sample"},
		key{"quiet", word("auto", "always", "never"), "Whether agents are paused while it is measured. auto pauses them for a time, or a noisy metric that is quick to measure"},
		key{"evaluator", boolean(), "Verify prints a line of JSON with pass and score"},
		key{"score", word("auto", contract.Raw, contract.Negated), "Whether an evaluator's score is the metric or its negative"},
	)
}

func set() *form {
	return orScalar(needs(mapping(
		key{"command", scalar(), "Prints the same metric as verify"},
		key{"files", list(scalar()), "Globs of files that exist only while it runs"},
	), "command"))
}

func agent() *form {
	return orScalar(mapping(
		key{"command", scalar(), "Any program, run by sh in the draft with the brief on stdin"},
		key{"cli", word(anys(contract.Programs)...), "An installed agent program, on your own login"},
		key{"api", word("openai", "anthropic"), "The API that the built-in agent speaks to base_url"},
		key{"model", scalar(), "The model's name; without api or cli, PROVIDER/MODEL"},
		key{"base_url", scalar("http://localhost:8080/v1"), "The server. It gets no key but the one in key_env"},
		key{"key_env", scalar(), "The name of the variable that holds the key"},
		key{"context", scalar(32000, "200k"), "The model's window, in tokens"},
		key{"max_tokens", scalar(8192), "The most tokens that one reply may have"},
		key{"price", price(), "Dollars for a million tokens"},
	), append(anys(contract.Programs), "tune", "anthropic/MODEL", "ollama/MODEL")...)
}

func price() *form {
	return needs(mapping(
		key{"input", scalar(), "Of the prompt"},
		key{"output", scalar(), "Of the reply"},
		key{"cache_write", scalar(), "Written to the provider's cache. By default, 1.25 times input"},
		key{"cache_read", scalar(), "Read from it. By default, the same as input"},
	), "input", "output")
}

func roles() *form {
	return mapping(
		key{"researcher", anAgent(), "Proposes changes; the same as agent"},
		key{"producer", anAgent(), "Does each case's task with the skill"},
		key{"judge", anAgent(), "Scores the output against the criteria, or votes"},
	)
}

func skill() *form {
	return orScalar(needs(mapping(
		key{"path", scalar(), "Its folder or file, which need not exist yet"},
		key{"name", scalar(), "What cases call it. By default, the end of its path"},
		key{"target", scalar(), "The score at which it needs no more work, from 0 to 1"},
		key{"seed", scalar(), "A folder elsewhere to begin from, if path does not exist"},
		key{"eval_type", list(scalar()), "The eval_type of its cases, in another tool's suite"},
	), "path"))
}

func criterion() *form {
	return orScalar(needs(mapping(
		key{"id", scalar(), "Its name in the judge's answer"},
		key{"text", scalar(), "What earns the points"},
		key{"max", scalar(), "The points possible. By default, 1"},
	), "text"))
}

func limits() *form {
	return mapping(
		key{"iterations", limit(0), "Changes to try. By default, 25"},
		key{"stall", limit(1), "Iterations in a row without a keep. By default 15, or never if iterations is unlimited"},
		key{"rework", count(0), "Further attempts after a failed guard. By default, 2"},
		key{"time", duration(), "Running time"},
		key{"verify", duration(), "One run of verify. By default five times the baseline's, and at least 30s"},
		key{"agent", duration(), "One call of the agent. By default, 20m"},
		key{"usd", scalar(5), "The cap in dollars on the whole run"},
		key{"tokens", scalar("2M"), "The cap in tokens on the whole run"},
		key{"concurrency", count(1), "Cases at a time. By default, 4"},
	)
}

func cluster() *form {
	return orScalar(mapping(
		key{"partition", scalar(), "sbatch --partition"},
		key{"account", scalar(), "sbatch --account"},
		key{"cpus", scalar(4), "sbatch --cpus-per-task"},
		key{"gpus", scalar(1), "sbatch --gpus"},
		key{"mem", scalar("16G"), "sbatch --mem"},
		key{"options", list(scalar("--exclusive")), "Further options of sbatch, by their long names"},
		key{"poll", duration(), "Between two questions to the scheduler. By default, 30s"},
	), true)
}

func sandbox() *form {
	return mapping(
		key{"mode", word("auto", "required", "off"), "required fails where there is no sandbox; auto goes on without"},
		key{"write", list(scalar()), "Further paths that commands may write to"},
		key{"env", list(scalar()), "Secret variables that they may have"},
		key{"network", boolean(), "false cuts off the code under test"},
	)
}

func hooks() *form {
	return mapping(
		key{"before", scalar(), "Runs as each iteration begins. Its stdout joins the brief, and its failure blocks the iteration"},
		key{"after", scalar(), "Runs after each verdict"},
		key{"done", scalar(), "Runs when the run finishes, or an error interrupts it"},
	)
}
