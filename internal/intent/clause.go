package intent

import (
	"regexp"
	"strings"
	"unicode"
)

// A clause is one order, question or statement, in lower-case words.
type clause struct {
	text   string // without framing, purpose and constraints
	full   string // with purpose and constraints
	said   string // with framing and purpose, but no constraints
	wished bool   // the framing was "I want", "we need" or the like
	named  bool   // a capital in mid-sentence names something
}

// maxGoal bounds the work: a goal says what it wants before it pastes a log.
const maxGoal = 2000

func opening(goal string) (text string, whole bool) {
	goal = strings.TrimSpace(goal)
	if len(goal) <= maxGoal {
		return goal, true
	}
	return goal[:max(0, strings.LastIndexFunc(goal[:maxGoal], unicode.IsSpace))], false
}

var (
	marks = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "—", " - ", "–", " - ", "&", " and ", "<", " under ", "vs.", "vs", "e.g.", "like")
	// Irregular contractions come first: the first pair that matches wins.
	contractions = strings.NewReplacer("can't", "can not", "cannot", "can not", "won't", "will not", "let's", "lets", "n't", " not",
		"'d ", " would ", "'m ", " am ", "'re ", " are ", "'ve ", " have ", "'ll ", " will ")
	shortIs  = regexp.MustCompile(`\b(it|that|there|here|what|where|how|who|\w+thing)'s\b|\b(what|there)s\b`)
	shortNot = regexp.MustCompile(`\b(?:(do|does|did|is|are)nt|(can)t)\b`)
	word     = regexp.MustCompile(`[\pL\pN]+(?:[.'][\pL\pN]+)*%?`)
	pause    = regexp.MustCompile(`[.!?;:,]+(?:\s+|$)|\s-+\s|\n`)
	capital  = regexp.MustCompile(`\s\p{Lu}\pL`)
)

// plain reduces text to lower-case words, with contractions spelled out.
func plain(text string) string {
	text = contractions.Replace(strings.ToLower(text))
	text = shortIs.ReplaceAllString(text, "${1}${2} is")
	text = shortNot.ReplaceAllString(text, "${1}${2} not")
	return strings.Join(word.FindAllString(text, -1), " ")
}

func isForeign(goal string) bool {
	text := plain(goal)
	return within(foreignWords, text) != "" && within(englishWords, text) == ""
}

func split(goal string) []clause {
	var clauses []clause
	for _, part := range pause.Split(marks.Replace(goal), -1) {
		part = strings.TrimSpace(part)
		named := capital.MatchString(part) && part != strings.ToUpper(part)
		for _, text := range splitOrders(plain(part)) {
			if c := unframe(text); c.full != "" {
				c.named = named
				clauses = append(clauses, c)
			}
		}
	}
	return clauses
}

// splitOrders cuts where a second order begins. "And" alone is not enough: it
// joins two nouns in "speed up the build and release steps".
func splitOrders(text string) []string {
	var parts []string
	words := strings.Fields(text)
	start := 0
	for i, w := range words {
		if i == start || (w != "and" && w != "then" && w != "but" && w != "so") {
			continue
		}
		next := strings.Join(words[i+1:min(i+5, len(words))], " ")
		if first(secondOrder, next) != "" && (w == "then" || within(`how|whether|should|that|able to`, strings.Join(words[start:i], " ")) == "") {
			parts = append(parts, strings.Join(words[start:i], " "))
			start = i + 1
		}
	}
	return append(parts, strings.Join(words[start:], " "))
}

func unframe(text string) clause {
	var c clause
	said := text
	for {
		words := first(framing, text)
		if words == "" {
			words = first(wishing, text)
			c.wished = c.wished || words != ""
		}
		if words == "" && first(proposal, text) != "" {
			words = first(`_ _`, text)
		}
		if words == "" {
			break
		}
		text = after(words, text)
	}
	c.full = strings.TrimSpace(strings.TrimSuffix(text, last(`please|pls|plz|thanks|for me|asap`, text)))
	if first(constraint, c.full) == "" {
		c.text = before(limit+`|`+purpose, c.full)
		c.said = before(limit, said)
	}
	return c
}

const (
	framing = `please|pls|plz|kindly|hi|hey|hello|ok|okay|so|now|just|also|and|then|but|first|next up|finally|maybe|quickly|thanks|thank you|ugh|urgent|todo
		(can|could|would|will) (you|someone|somebody)( mind)?|lets|let us|why not|go ahead and|try (to|and)|(it is )?time to|help (me|us)( to| with)?
		((i|we) )?((really|just|urgently|still) )?(want|need|have|would like|would love|am trying|are trying|am looking|are looking|ought|plan)( you| someone)? to
		(i|we|you) (should|must|gotta|wanna)|i (think|wonder|was wondering)|((my|our|the) )?(goal|task|aim|job) is to|((i|we) )?(need|want) help( with)?
		it would be (nice|great|good|cool|helpful) if you could|is it possible to|see if you can|(is there )?any (way|chance) (to|(you|we) (can|could))|is there a way to|feel free to|(i|we) would (appreciate it|be grateful) if you could|would you be able to|(somebody|someone) (needs to|should|please)|work on|start( by)?|yo|btw|well|right now|today|carefully|thoroughly|find (a way|ways) to|figure out how to`
	wishing = `((i|we) )?((really|just|urgently|still) )?(want|need|would like|would love|wish)|it would be (nice|great|good|cool|helpful) (if|to have|to)|(can|could) (we|i) have`

	// "Can we add" is an order, where "can we ship" is a question.
	proposal = `(can|could) we (please|add|build|implement|support|let|allow|create|document|write|get|make|fix|speed|reduce|harden|show|update|improve)`

	// What a goal rules out, and what it is for, do not say what it asks.
	constraint = `do not (you )?(break|touch|change|fix|add|ship|deploy|release|publish|write|build|implement|modify|edit|remove|use|worry|make|bother|optimi[sz]e|document|merge)
		without|no need|never mind|not (asking|looking)|keep(ing)? (the|all|it|existing)( _)? (tests|api|behaviou?r|output|passing|green)`
	limit   = `without (\S+ing|any|a|the)|while (keeping|preserving|staying|holding)|(but|and) (do not|keep)|but not`
	purpose = `so that|so (we|i|it|they|users|people)|because`

	secondOrder = `fix|add|implement|reduce|speed|optimi[sz]e|harden|make|write|create|explain|suggest|propose|recommend|decide|choose|pick|improve|cut|lower|tell|refactor|remove|rename|migrate|upgrade|replace|shrink|raise|increase|get
		(ship|deploy|release|publish|document|build|secure|patch|update|merge|tag) (it|them|the|a|an|to|this|what|everything)|(ship|deploy|release|publish|document|merge)$|(i|we) (want|need)|please`

	foreignWords = `el|la|los|las|del|de|que|una?|por|para|le|les|du|des|une|est|dans|der|die|das|den|und|ist|nicht|eine?|il|di|che|uma|não|het|een|\S*[\p{Han}\p{Cyrillic}\p{Hiragana}\p{Hangul}\p{Arabic}]\S*`
	englishWords = `the|an?|is|are|to|of|and|or|for|on|it|we|our|this|with|when|how|what|add|fix`
)
