package intent

import (
	"fmt"
	"strings"
)

// The weight of a reading says which clause of a goal speaks for it.
const (
	hint      = iota + 1 // a bare topic, or "fix it", which leans on another clause
	guess                // a form that says little, which signs may overrule
	statement            // a complaint or a wish
	request              // an order or a question
)

// A rule matches a clause that meets all of the conditions that it sets.
type rule struct {
	is     string  // the archetype
	or     string  // another that fits as well, so that the clause is a tie
	begins pattern // the opening words
	object pattern // the end of the noun phrase that follows them: "deploy button" is a button
	has    pattern // words anywhere after the opening
	unless pattern // words that must be nowhere
	named  bool    // the clause must name something with a capital
	wished bool    // the clause must have been framed as a wish
	weight int     // if it is not that of the rule's table
}

// A reading is what one clause asks for.
type reading struct {
	archetype, rival, because string
	weight                    int
}

// read applies the first rule that matches, of the tables for the clause's form.
func read(c clause) reading {
	if c.text == "" || first(vague, c.text) == c.text {
		return reading{}
	}
	if first(condition, c.text) != "" && first(asking, c.text) == "" {
		return apply(statements, c, guess)
	}
	if first(asking, c.text) != "" {
		return apply(questions, c, request)
	}
	// Many verbs are also nouns: "build is broken" gives no order.
	if first(nounFirst, c.text) == "" {
		if r := apply(orders, c, request); r.archetype != "" {
			return r
		}
	}
	if r := apply(statements, c, statement); r.archetype != "" {
		return r
	}
	return apply(topics, c, hint)
}

func apply(rules []rule, c clause, weight int) reading {
	for _, r := range rules {
		if because := r.explain(c); because != "" {
			if r.weight != 0 {
				weight = r.weight
			}
			return reading{archetype: r.is, rival: r.or, because: because, weight: weight}
		}
	}
	return reading{}
}

// explain says why the rule matches the clause, or "" if it does not.
func (r rule) explain(c clause) string {
	if (r.named && !c.named) || (r.wished && !c.wished) {
		return ""
	}
	var reasons []string
	rest := c.text
	if r.begins != "" {
		words := first(r.begins, rest)
		if words == "" {
			return ""
		}
		rest = after(words, rest)
		reasons = append(reasons, fmt.Sprintf("begins with %q", words))
	}
	if r.object != "" {
		words := last(r.object, before(endOfObject, rest))
		if words == "" {
			return ""
		}
		reasons = append(reasons, fmt.Sprintf("is about %q", words))
	}
	if r.has != "" {
		words := within(r.has, rest)
		if words == "" {
			return ""
		}
		if len(reasons) == 0 || len(words) > len("the") { // a small word would explain nothing
			reasons = append(reasons, fmt.Sprintf("says %q", words))
		}
	}
	if r.unless != "" && within(r.unless, c.text) != "" {
		return ""
	}
	return "it " + strings.Join(reasons, " and ")
}

const (
	endOfObject = `in|on (an?|the|our|this|how|every|each|my|\S+(s|ing))|of|for|to|from|with|at|by|that|which|where|when|so|about|across|during|after|before|into|under|below|above|over|per|and|as|against|using|around|explaining|describing|covering|showing|listing|recording|(we|i) _`

	// "When a build fails" may lead to a complaint or to a wish.
	condition = `when|whenever|if|once|every time`

	vague = `(make|do|improve|fix up|get|build|add|create|change|optimi[sz]e|write) (it|this|that|things?|stuff|something|everything|the (thing|code|project|app))( (better|good|nice|nicer|great|done))?
		what|why|how|help|what is (up|this)|how are you|who are you|what do you think`

	asking = `what|which|why|how|where|who|whether|when (is|are|does|do|did|was|should|will)|is|are|does|did|should|shall|would|will (the|it|this|our)|has|have (we|there|people)|any (way|chance)
		do (we|i|you|our|the _ (have|need|work)|people|other|\S+[^i\s]s _|\S+ing _s _)|(can|could) (we|i|an?|the|our|this|users|anyone|someone)`

	nounFirst = `(build|deploy|release|search|support|document|research|design|ship|launch|merge|push|publish|export|import|log|sort|filter|list|map|review|audit|scan|profile|update|upload|display|track|debug|tag|store|save|sync|email|comment|test|cache|sign|check|plan|survey|trace|link|schedule)( (job|step|script|page|tab|button|pipeline|workflow|times?|results|process|form|logs?|files?|pictures?|in|up|uploads?|builds?|emails?|notes|screen|command|endpoint|view))? (is|are|was|were|has|does|did|keeps?|fails?|failed|failing|broke|broken|crash(es|ed)|hangs|takes?|returns?|throws?|times out|should|must|will not|stopped|or|vs|versus)`
)
