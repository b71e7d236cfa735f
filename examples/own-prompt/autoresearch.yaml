# Improve one of autoresearch's own prompts. It works only in a checkout of autoresearch.
#
#   autoresearch run examples/own-prompt --budget-usd 3
goal: Refute the false claims of a security flaw, let the true ones stand, and rate those rightly

# It began as `autoresearch prompts refuter`.
skills: [autoresearch-prompts/refuter.md]

# Six working cases, two holdout and two final. Half of each are true. Code scores them, so there is no judge.
cases: evals

# In the copy, the candidate takes the built-in prompt's place, and must pass the tests that cover that.
guard: sh guard.sh

metric: {target: 0.95}

limits: {iterations: 5, verify: 10m} # a first build of the tests takes minutes
