package plan

import (
	"cmp"

	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/migrate"
	"autoresearch/internal/prompt"
)

// Flags are what the command line changes about a contract.
type Flags struct {
	Agent      string
	Iterations *int
	USD        float64
	Parallel   int
	Force      bool
	Manual     bool
	Compare    *journal.Cast
	Play       *journal.Play // for a link of a chain
	Given      journal.Given // all of it, with what an earlier run had
}

// Contract returns the contract that terms hold, with their overrides.
func Contract(terms journal.Terms) (*contract.Contract, error) {
	c, err := contract.ParseFor(terms.Contract, terms.Play)
	if err != nil {
		return nil, err
	}
	if terms.Iterations != nil {
		c.SetIterations(*terms.Iterations)
	}
	c.Limits.USD, c.Parallel = cmp.Or(terms.USD, c.Limits.USD), cmp.Or(terms.Parallel, c.Parallel)
	if play, caps := terms.Play, &c.Limits.Caps; play != nil { // a cap of zero would be none
		caps.USD = min(caps.USD, max(caps.USD-play.SpentUSD, 1e-9))
		caps.Tokens = min(caps.Tokens, max(caps.Tokens-play.SpentTokens, 1))
	}
	if terms.Manual { // there is one checkout to edit
		c.Parallel, c.Lanes, c.Search = 1, c.Lanes[:1], contract.Climb
	}
	if name := cmp.Or(terms.Agent, terms.Found); name != "" {
		c.Agent, err = contract.ParseAgent(name)
	}
	return c, err
}

// Terms reads the project in dir. With an earlier state they are the terms on which
// that run goes on: its flags hold until the contract or a new flag says otherwise.
func Terms(dir string, flags Flags, earlier *journal.State) (journal.Terms, error) {
	written, _, err := migrate.Load(dir, flags.Given)
	if err != nil {
		return journal.Terms{}, err
	}
	terms := journal.Terms{
		Contract: written.Source, Given: flags.Given, Play: flags.Play,
		Agent: flags.Agent, Iterations: flags.Iterations, USD: flags.USD, Parallel: flags.Parallel,
		Force: flags.Force, Manual: flags.Manual, Compare: flags.Compare,
	}
	past, err := migrate.ReadPast(dir, written)
	if err != nil {
		return terms, err
	}
	terms.Program, terms.History = past.Program, past.History
	if terms.Prompts, err = prompt.Read(dir); err != nil {
		return terms, err
	}
	if earlier != nil {
		if err := inherit(&terms, written, earlier); err != nil {
			return terms, err
		}
	}
	if terms.Agent == "" && written.Agent == (contract.Agent{}) && (!terms.Manual || written.Judged() || written.Votes) {
		terms.Found = found(earlier)
	}
	c, err := Contract(terms)
	if err != nil {
		return terms, err
	}
	terms.Scripts = c.Scripts(dir)
	if earlier != nil {
		err = sameMeaning(c, terms.Prompts, earlier)
	}
	return terms, err
}

// found is the agent for a contract that names none. A run stays with the one that it began with.
func found(earlier *journal.State) string {
	if earlier != nil {
		if was, err := Contract(earlier.Terms); err == nil && (earlier.Terms.Found != "" || !earlier.Terms.Manual && was.Agent == contract.Agent{}) {
			return earlier.Terms.Found
		}
	}
	return cmp.Or(Installed()...)
}
