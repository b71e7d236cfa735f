package loop

// tidyEvery is in iterations.
const tidyEvery = 500

// tidy keeps a long run from filling the user's repository with refs and loose objects, and our memory with its past.
// The latest iterations keep their refs.
func (l *Loop) tidy() {
	ended := l.state.Ended()
	if ended%tidyEvery != 0 {
		return
	}
	err := l.project.Tidy(l.state.Start.Run, func(n int) bool {
		it := l.state.Iteration(n)
		if it == nil {
			return n <= len(l.state.Iterations) // it is forgotten
		}
		return it.Verdict != nil && it.Order <= ended-tidyEvery/5
	})
	if err != nil {
		l.warnf("tidy the run's refs: %v", err)
	}
	if hooks := l.contract.Hooks; hooks.Before == "" && hooks.After == "" { // those get every iteration, each time
		l.ledger.Follow()
		l.updateTrials()
		l.state.Forget()
	}
}
