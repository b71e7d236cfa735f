package plan

import (
	"reflect"
	"slices"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/prompt"
	"autoresearch/internal/refuse"
)

func sameMeaning(now *contract.Contract, prompts map[string]string, earlier *journal.State) error {
	was, err := Contract(earlier.Terms)
	if err != nil {
		return err
	}
	key := measuredDifferently(was, now)
	if key == "" && now.Judged() && prompt.Scoring(prompts) != prompt.Scoring(earlier.Terms.Prompts) {
		key = "a prompt of the producer or the judge"
	}
	if key != "" {
		return refuse.Errorf("%s has changed since the run %s began, so new numbers could not be compared with its own\n"+
			"hint: begin a new run with --fresh, or change it back", key, earlier.Start.Run)
	}
	return nil
}

func inherit(terms *journal.Terms, written *contract.Contract, earlier *journal.State) error {
	old := earlier.Terms
	wasWritten, err := contract.Parse(old.Contract)
	if err != nil {
		return err
	}
	if terms.Agent == "" && wasWritten.Agent == written.Agent {
		terms.Agent = old.Agent
	}
	if terms.Iterations == nil && wasWritten.Limits.Iterations == written.Limits.Iterations {
		terms.Iterations = old.Iterations
	}
	if terms.USD == 0 && wasWritten.Limits.USD == written.Limits.USD {
		terms.USD = old.USD
	}
	if terms.Parallel == 0 && wasWritten.Parallel == written.Parallel {
		terms.Parallel = old.Parallel
	}
	if terms.Play == nil && earlier.Finish == nil {
		terms.Play = old.Play
	}
	terms.Force = terms.Force || old.Force
	return Renew(terms, earlier)
}

// Renew says where the limits count from, for a run that goes on. A limit is on the whole run, but
// continuing a finished run grants afresh its iterations and its time, if used up. Money it never grants.
func Renew(terms *journal.Terms, earlier *journal.State) error {
	was, err := Contract(earlier.Terms)
	if err != nil {
		return err
	}
	now, err := Contract(*terms)
	if err == nil {
		renew(terms, was.Limits, now.Limits, earlier)
	}
	return err
}

func renew(terms *journal.Terms, was, now contract.Limits, earlier *journal.State) {
	if was.Iterations == now.Iterations {
		terms.FromIteration = earlier.Terms.FromIteration
	}
	if was.Time == now.Time {
		terms.FromElapsed = earlier.Terms.FromElapsed
	}
	if earlier.Finish == nil {
		return
	}
	if done := earlier.Ended(); now.Iterations != contract.Unlimited && done >= terms.FromIteration+now.Iterations {
		terms.FromIteration = done
	}
	if now.Time > 0 && earlier.Elapsed >= terms.FromElapsed+now.Time.Seconds() {
		terms.FromElapsed = earlier.Elapsed
	}
}

// measuredDifferently names a key that gives the number another meaning, "" if none does.
func measuredDifferently(a, b *contract.Contract) string {
	switch {
	case a.Votes != b.Votes:
		return "judge"
	case a.Votes && a.Goal != b.Goal:
		return "goal"
	case a.Verify != b.Verify:
		return "verify"
	case !slices.Equal(a.Setup, b.Setup):
		return "setup"
	case !slices.Equal(a.Link, b.Link):
		return "link"
	case a.Suite.Cases != b.Suite.Cases:
		return "cases"
	case !slices.Equal(a.Suite.Criteria, b.Suite.Criteria):
		return "criteria"
	case !slices.EqualFunc(a.Suite.Skills, b.Suite.Skills, func(a, b contract.Skill) bool {
		return a.Path == b.Path && a.Name == b.Name && slices.Equal(a.Types, b.Types)
	}):
		return "skills"
	case a.Judged() && !slices.Equal(a.Scope, b.Scope):
		return "scope"
	case a.Roles()[journal.Producer].Identity() != b.Roles()[journal.Producer].Identity():
		return "the producer"
	case a.Roles()[journal.Judge].Identity() != b.Roles()[journal.Judge].Identity():
		return "the judge"
	case a.Tests != b.Tests:
		return "tests"
	case !reflect.DeepEqual(a.Holdout, b.Holdout):
		return "holdout"
	case !reflect.DeepEqual(a.Final, b.Final):
		return "final"
	case (a.Slurm == nil) != (b.Slurm == nil):
		return "slurm"
	case a.Metric.Timed != b.Metric.Timed:
		return "metric.timed"
	case a.Metric.Evaluator != b.Metric.Evaluator:
		return "metric.evaluator"
	case a.Metric.Score != b.Metric.Score:
		return "metric.score"
	case a.Metric.Name != b.Metric.Name:
		return "metric.name"
	case a.Metric.Direction != b.Metric.Direction:
		return "metric.direction"
	case !reflect.DeepEqual(a.Metric.Pattern, b.Metric.Pattern):
		return "metric.pattern"
	}
	return ""
}
