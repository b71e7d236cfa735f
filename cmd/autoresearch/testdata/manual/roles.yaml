# One part for each role that the manual's commands bring in.
- {when: [search for a better skill, refuter.md], text: 'Hypothesis: none'}
- {when: [End with two plain lines], text: "VERDICT: refuted\nSEVERITY: none"}
- when: [search for a better skill, skills/release-notes]
  write: [[skills/release-notes/SKILL.md, "---\nname: release-notes\ndescription: Write release notes. Use for a release.\n---\nName what was reverted.\n"]]
  text: 'Hypothesis: name the reverts'
- {when: [search for measured gains, Parse faster], write: [[parser/ms, "30\n"]], text: 'Hypothesis: parse less'}
- {when: [search for measured gains], write: [[run.sh, "echo METRIC score=95\n"]], text: 'Hypothesis: raise it'}
- {when: [setting up an experiment], answer: {metric: score, direction: maximize, target: '90', verify: sh run.sh, guards: [make test], scope: [run.sh]}}
- when: [finding the cause]
  answer: {hypothesis: The sum starts at 1, kind: logic, severity: high, file: billing/total.sh, line: 1, quote: sum=1, reproduction: make test, expect: got 4}
- when: [write the acceptance tests]
  write: [[test_export.sh, "test \"$(sh export.sh)\" = a,b || { echo no CSV; exit 1; }\n"]]
  answer: {command: sh test_export.sh, files: [test_export.sh], expect: no CSV, behaviour: export.sh prints CSV}
- {when: [mending a project, export.sh prints CSV], write: [[export.sh, "echo a,b\n"]], text: 'Hypothesis: export it'}
- {when: [mending a project, An argument is evaluated], write: [[billing/total.sh, "expr $1 + $2\n"]], text: 'Hypothesis: use expr'}
- {when: [mending a project], write: [[billing/total.sh, "sum=0\nfor n; do sum=$((sum + n)); done\necho $sum\n"]], text: 'Hypothesis: start at 0'}

- {when: [You make the threat model], answer: {system: A sum, assets: [], boundaries: [], files: []}}
- when: [read it as an outsider, for n; do sum]
  answer: {flaws: [{summary: An argument is evaluated, severity: high, owasp: A05, stride: tampering, file: billing/total.sh, line: 2, quote: sum + n, attack: a, remedy: r}]}
- {when: [four reviewers], answer: {flaws: []}}
- {when: [Someone reported], answer: {stands: false, reason: it is gone}}
- {when: [The code has been changed since], answer: {stands: false, reason: it is gone}}
- {when: [Try to refute], answer: {stands: true, reason: nothing stops it}}
- when: [find out what they have not said]
  answer: {questions: [{viewpoint: sceptic, question: 'From what?', answer: It starts at 0, file: billing/total.sh, line: 1, quote: sum=0}]}
- {when: [work has gone on since], answer: {constraints: [{id: C-1, verdict: confirmed, file: billing/total.sh, line: 1, quote: sum=0}]}}
- when: [listing what can happen]
  answer: {scenarios: [{dimension: scale, title: An empty cart, given: no prices, when: it is paid, then: it costs 0, severity: low, file: billing/total.sh, line: 1, quote: sum=0}]}

- {when: [You write the queries, have been searched], answer: {queries: []}}
- {when: [You write the queries], answer: {queries: [{query: typing invoices, area: customer problems}]}}
- {when: [You read a few web pages], answer: {claims: [{claim: Most small firms type invoices, url: $SITE1/invoices.html, quote: 95% of small firms type their invoices}]}}
- {when: [Sort the new claims], answer: {groups: [{ids: [N1], matters: high}]}}
- {when: [Describe the product], answer: {what: It adds up invoices, users: shops, features: [totals]}}
- {when: [advise a small team], answer: {ideas: [{title: Read invoices from a photo, tier: must-have, why: they type, claims: [R-1]}]}}
- {when: [Write the product requirements], answer: {problem: Typing (R-1), solution: A camera, requirements: [A photo is read], non_goals: [Faxes], measures: [Minutes saved], risks: [Blur]}}

- when: [work alone]
  answer: {risks: [{summary: A stale price is charged, severity: high, confidence: high, file: billing/total.sh, line: 1, quote: sum=0, why: w, remedy: r}]}
- {when: [gives an opinion], answer: {opinions: [{id: PRE-1, holds: true, severity: high, confidence: high, reason: nothing clears it}]}}
- {when: [Find where the answer is weak], answer: {weaknesses: [too slow, too dear, too new]}}
- {when: [on your own], answer: &table {gist: Use a table, points: [It is there]}}
- {when: [Give a better answer], answer: *table}
- {when: [Make one answer], answer: *table}

- when: [documenting a project, docs/wiki/index.md]
  write: [[docs/wiki/index.md, &parts "# Parts\n\nA bill is added up by `billing/total.sh`, which takes each price as an argument and prints one sum. Its speed is measured by `bench.sh`, which reads the time from a file. A score for the whole shop is printed by `run.sh`, and nothing else depends on that.\n"]]
  text: 'Hypothesis: begin the wiki'
- {when: [documenting a project, Document the public API], write: [[docs/api.md, *parts]], text: 'Hypothesis: describe the API'}
- when: [documenting a project]
  write:
    - [README.md, "# Shop\n\nThis shop adds up the prices on a bill, in `billing/total.sh`, so that nobody has to do it by hand. Begin with [its parts](docs/architecture.md), and read [how to work on it](docs/development.md) before you change any of them.\n"]
    - [docs/architecture.md, *parts]
    - [docs/development.md, "# Working on it\n\nThere is nothing to build. Run `make test` and `bench.sh` after each change, look at what it prints, and change one thing before you try again.\n"]
  text: 'Hypothesis: write the first pages'
- {when: [Someone asked for the following], answer: {stands: false, reason: it is there}}

- when: [writing the test suite]
  answer: {rubric: Be fair., cases: [{name: revert, task: Write the notes., files: [], criteria: [{id: risk, text: Names the reverted change, max: 1}]}]}
- {when: [You are a judge, The cache was reverted], answer: {scores: [{id: risk, rationale: it does, score: 1}]}}
- {when: [You are a judge], answer: {scores: [{id: risk, rationale: it does not, score: 0}]}}
- {when: [Write the notes., Name what was reverted], text: The cache was reverted.}
- {when: [Write the notes.], text: All is new.}
