package intent

// questions read a clause that asks. The first match wins.
var questions = []rule{
	{is: Ship, has: ready + `|^(can|could|shall) (we|i) (ship|release|deploy|launch|merge|publish)`, unless: `or|` + world},
	{is: Research, has: `official|in (19|20)\d\d$|^(did|was) the _( _)? (get|become)`, unless: ours},
	{is: Ideas, has: ideas + `|take (this|the|our) (project|product|app)|what else (could|should|can)|(more|most) (useful|valuable|appealing|competitive)|what is next|what is missing$|(what|where) ... (improved?|invest)$|what would make|what (should|could) (go|be) in(to)? (v\d\S*|version|the next)`, unless: corners},
	{is: Research, has: world, unless: `should (we|i)|for (us|our)|(does|do|is|are) (our|this|we)|in (our|this)`},
	{is: Harden, has: threat + `|` + safety, unless: `^what is an?|^how (does|do) ... work|should (we|i) use|or|vs`},
	{is: Explore, has: corners},
	{is: Optimize, begins: `how (can|could|do|to|should|might)|can|could|what (can|would)`, has: shrink + `|` + better + `|` + target + `|(` + move + `) ... (` + metric + `)`},
	{is: Decide, begins: `should|shall|whether|do (we|i) (really |still |even )?(need|want|go)|(how|where|when) should|(what|which)( _)?( _)? should|which ... should (we|i)|is (it|_) (worth|better|wise|time)|does it make sense|is it a (good|bad) idea`},
	{is: Decide, has: choice + `|(best|right|cleanest) (way|design|architecture|structure)|makes? (more )?sense|overkill|(suits?|fits?|for) (us|our)`},
	{is: Decide, begins: `which|would|do (we|i)`, has: `or|better|best`},
	{is: Optimize, has: slow, unless: `^why (is|are) (` + famous + `)`},
	{is: Fix, begins: `why|what (is (causing|wrong)|causes|caused|broke)|how come|how (do|can) (i|we) (fix|stop)`, has: broken + `|` + defect + `|` + refuses + `|not|crash|hang`},
	{is: Fix, begins: `what (is wrong|broke)|(can|could|how do|how can) (we|i) fix`},
	{is: Fix, begins: `why|how come`, has: `empty|blank|missing|null|nil|undefined|zero|red|gone|still|suddenly|keeps?|only|randomly|sometimes`},
	{is: Fix, begins: `why (does|do|did|is|are)`, has: `drop(ping)?|los(e|ing)|skip(ping)?|ignor(e|ing)|truncat(e|ing)|swallow(ing)?|mangl(e|ing)|twice`, unless: famous + `|did we|do (people|companies|teams)`},
	{is: Ideas, begins: `(how|where) (could|can|might)`, has: `(product|app|tool|project) ... (better|improved?)|improve (the|our|this) (product|app|tool|project)`},

	// From here on only the subject is known. What could be done is not a fact
	// about the project, so those questions are ties.
	{is: Decide, or: Explore, begins: `(how|what) (could|can|might|would|do) (we|i)`, unless: `handle|use|store|know|currently|do we _$`, weight: guess},
	{is: Explore, begins: `how (does|do|is|are)|where (is|are|does|do)|what (does|do)`, has: `^(our|this|my)|^the ... (works?|do|handled?|stored|defined)`, unless: famous},
	{is: Explore, or: Ideas, begins: `(what|where|how|which) (could|might)`, weight: guess},
	{is: Research, has: `this (year|month|decade)$`, unless: `our|we|my|repo|codebase`, named: true},
	{is: Explore, has: ours, weight: guess},
	{is: Research, has: famous + `|difference between|^who invented|^what (is|are) an?`},
	{is: Research, begins: `who (maintains|makes|created|founded|develops|funds)|what is the (capital|population|price|origin|licen[cs]e) of`, weight: guess},
	{is: Research, has: `_`, unless: `the|^where|^what (calls|uses)|` + parts, named: true, weight: guess},
	{is: Explore, has: `^where|the|` + parts, unless: `the (best|most|current|average|typical|main|risks|benefits|effects?|weather|time)`, weight: guess},
	{is: Research, begins: `(why|how) do|does|do|what (are|is) the`, has: `_ _`, unless: `i|you|it`, weight: guess},
	{is: Research, begins: `which|what|how many`, has: `countries|companies|languages|browsers|vendors|providers|universities|licen[cs]es|standards|industries`, weight: guess},
	{is: Explore, or: Research, has: `_ _ _`, unless: `i|you|it`, weight: hint},
}
