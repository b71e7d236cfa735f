package intent

// measures are the kinds of number that a goal can ask to move.
var measures = []pattern{
	`latency|fast|faster|quicker|speed|slow|slower|times?|p\d\d|takes?|runtime`,
	`throughput|qps|rps`,
	`memory|ram|heap|allocations`,
	`cpu`,
	`size|smaller|shrink`,
	`costs?|bill|cheaper|spend`,
	`coverage`,
	`accuracy|accurate|f1|auc|loss|perplexity`,
	`precision`,
	`recall`,
}

// oneNumber reports whether an Optimize goal asks for one number and no more.
// It errs towards no, which only costs a plan that was not needed.
func oneNumber(clauses []clause, readings []reading) bool {
	requests := 0
	kinds := map[pattern]bool{}
	for i, c := range clauses {
		for _, m := range measures {
			if within(m, c.full) != "" {
				kinds[m] = true
			}
		}
		r := readings[i]
		switch {
		case r.archetype == Optimize && within(`and|plus|as well as|both`, c.text) != "":
			return false
		case r.archetype == Optimize && r.weight == request:
			requests++
		case r.archetype != Optimize && r.weight > hint:
			return false
		case r.archetype == "" && (first(secondOrder, c.text) != "" || within(`and`, c.text) != ""):
			return false
		}
	}
	return requests <= 1 && len(kinds) <= 1
}
