package intent

import "fmt"

// signs are turns of phrase that give away a purpose wherever they stand. They
// never overrule a verb: they speak only where the form of a goal says little.
// A bare topic, such as "release" or "login", is not a sign.
var signs = []struct {
	archetype string
	says      pattern
}{
	{Optimize, slow + `|` + target + `|faster|quicker|sooner|smaller|cheaper|fewer|janky|jank|choppy|stutter\S*|crawls?|glacial|memory hog|speed ?ups?|speed (it |this |things )?up|more efficient(ly)?
		\d\S* (ms|s|secs?|seconds|mins?|minutes|hours|[kmg]b|fps|qps|rps)|\d[\d.]*(ms|s|[kmg]i?b|%|fps)|per second|(tokens|requests|rows|frames) (sec|s)|(come|go|bring it|get it) down$
		(bill|costs?|spend|` + metric + `) ... (is|are|was|needs?|keeps?|has|sucks|could|tanked|doubled)|(better|poor|bad|low|high|worse|terrible|awful|more|best) (_ )?(` + metric + `)|beat (the|our)|outperform|(time|memory|size|latency) budget|overfit\S*|(allocate|use|consume|cost|take) less|(burn|wast)(s|es|ing) _`},
	{Fix, broken + `|(nobody|no one|none of _) can (log|sign|open|load|upload|check|save|use|connect|pay)|(is|are|looks?|seems?|feels?) (off|weird|odd|funny|buggy|wonky|messed up|borked|misaligned|mangled)|acting (up|weird|strange\S*)|misbehav\S+|keeps? \S+ing (an?|the|me|out|on|every)|keep getting|when it should not|used to work|worked (fine|before|yesterday)
		refused|denied|not found|undefined|null pointer|nil pointer|exit (code|status)|stack ?trace|\S+error|\S+exception|(a day|an hour|_ hours|_ days) (early|late|off|behind|ahead)|drifts? apart|repeats|falls? (_ )?through|upside down|sideways|out of (order|sync)|instead of|even (though|when|after|if)|spins? forever|never (loads?|arrives?|finish(es)?|fires?|returns?)|(ever )?since (the|we|last|yesterday\S*|upgrading|updating)|complain(s|ing) about|goes missing|go missing`},
	{Harden, threat + `|inject|(become|becoming|escalate to) (an? )?(admin|root)|(keys?|secrets?|credentials|passwords?|tokens?) (from|out of) ... (repo|history|source|code|logs?|config)|forg(e|ed|ery|ing)|spoof\S*|tamper\S*|impersonat\S+|hijack\S*|steal\S*|stolen|exfiltrat\S+|breach\S*|compromis(e|ed)|abus(e|ed)|phishing|d?dos|replay|break in(to)?|bad actors?|adversar\S+|untrusted|unauthenticated|unencrypted|unsanitized|unescaped|weak (spots?|points?|ciphers?|crypto|passwords?|hash\S*)|weakness(es)?|backdoors?|supply chain
		md5|soc ?2|pci|snyk|dependabot|npm audit|security (sweep|team|researcher|standpoint|perspective|reviewer|posture)|(safe|ok|okay) to (expose|store|trust|run untrusted)|(is|are) ... (secure|safe)$|exposed to|world readable|publicly (accessible|readable|exposed)|only (see|access|read|edit) their own|(someone|somebody|anyone) else's|(each other|one another)'s
		(requires?|behind|without|missing|lacks?|no|needs?|skips?) (auth|authentication|authorization|logging in)|(secrets?|tokens?|passwords?|credentials|keys|pii) ... (in|into|to) (the |our )?(logs?|repo|git|urls?|history|clear)`},
	{Build, `(a|no) way (to|for)|ability to|be able to|(asking|asked|begging) for|(nice|great|cool|handy|useful) (if|to have)|feature request|support for|(two factor|2fa|sso|dark mode|single sign on)|from the (mockups?|designs?|spec)|user story`},
	{Ship, ready + `|mergeable|(get|put|push|send) (it|this|_) (out|live)$|(in|to|into) (production|prod)( by| today| tonight| tomorrow| this|$)|(we|i) can (release|ship|launch|merge|deploy)|blockers? ... (launch|release|ship\S*)|(launch|release|deploy|go live) (checklist|day|prep|blockers?|gate|is (on|tomorrow|today|next))|go no go|green ?light|sign off|last mile|prime time|(for|before) open sourcing
		(solid|stable|good|ready|polished) enough|(hand|give|open|out) (it |this )?(over )?to (real )?(customers|users|the (public|client))|(in front|in the hands) of (real )?(users|customers)|(launching|shipping|releasing|deploying) (on|next|tomorrow|today|this|in)|left (to do )?(before|for|until)|final (checks?|pass|touches)|(release|ship|deploy|publish) (it|this)$`},
	{Explore, corners + `|(wrap|get) my head a?round|up to speed|lay of the land|big picture|under the hood|how ... (fits?|hangs?) together|what (would|will) happen|what if|(what|who) (calls|uses|depends on|owns|triggers|touches|reads|writes)|who calls|entry points?|what states|(data|control) flow|blast radius|poke holes|no (clue|idea) (what|how)|(is|are) (a mystery|a black box)|purpose of`},
	{Document, `undocumented|under ?documented|written (down|up)|write (it|this|that|them|_) (up|down)|in writing|markdown (file|doc\S*|page)|(in|into|for|to) (the|our|an?)( _)?( _)? (` + docs + `)|(no|zero|any|needs?|lacks?|missing|without|have|has|proper|better|decent) (an? |_ )?(` + docs + `)|(` + docs + `) (is|are|has|have|still|says?|does|do|could)`},
	{Ideas, ideas + `|room for improvement|improvements|enhancements|next (big thing|feature|steps? for|quarter|sprint|milestone)|(free|spare) (sprint|week|time|capacity)|(unmet|user|customer) needs|pain points|(users|customers|people) (need|would like|complain|miss|request)\S*|(are|am) (we|i) missing|stick around|retention|churn|engagement|stand out|differentiat\S+|moneti[sz]\S+|delight|more (users|customers|people|signups|stars)|(most|biggest|highest) (impact|value|leverage)|bang for|low hanging|where to take|(take|grow|evolve) (this|the|our) (project|product|app)|direction|wish ?list|product market fit`},
	{Decide, choice + `|recommendation|go with|talk me (out of|into)|sanity check|devil's advocate|(my|our|this) (plan|proposal|idea) (to|of|for)|(right|best|better|cleanest|ideal) (_ )?(model|design|schema|architecture|pattern|way|abstraction|tool|database|library|framework|strategy|call)|(good|bad|terrible) idea|a mistake|worth (it|the)|(the|our|my) options|stick with|on the fence|leaning|disagree\S*|can not agree|dilemma|make up (my|our) minds?|undecided|(two|three) (options|approaches|designs|ways)|^or _|makes? sense`},
	{Research, world + `|(has|have) anyone|anyone (else )?(tried|done|know)|(do|are) (people|companies|teams|developers|experts)|experts?|these days|nowadays|in (practice|general|20\d\d)|generally|typically|reading list|bibliography|citations?|sources|arxiv|benchmarks? (comparing|of|for|on)|case studies|statistics|(catch|fill) me (up|in) on|what is new in|regulations?|laws?|legal|legislation|the (eu|us|uk)|rfcs?( \d+)?|standardi[sz]ed|invented|theory|science|the field|ecosystem|adoption|popular|widely|worldwide`},
}

// bySigns gives a reading for each archetype whose signs the goal shows.
func bySigns(clauses []clause) []reading {
	var readings []reading
	for _, s := range signs {
		for _, c := range clauses {
			if words := within(s.says, c.said); words != "" {
				readings = append(readings, reading{archetype: s.archetype, because: fmt.Sprintf("it says %q", words), weight: hint})
				break
			}
		}
	}
	return readings
}
