package intent

// statements read a complaint or a wish. The first match wins.
var statements = []rule{
	{is: Build, begins: `as an? _( _)? i (want|need|would)|new feature|feature request|feature$`, weight: request},
	{is: Harden, has: `(strangers?|outsiders?|anonymous _|guests?|other users|nobody|no one) (should|must) (not |never )?be able to|(must|should) (never|not) ... (keys|secrets|credentials|passwords)`},
	{is: Ideas, has: `backlog is empty|what next$`},
	{is: Ideas, has: ideas, unless: broken + `|(users|customers|people) ... (want|asking for) _|(page|tab|board)`},
	{is: Decide, has: choice + `|(not sure|unsure|debating|wondering) (if|which) ... (should|use)|(debating|considering|thinking (about|of)) \S+ing|team is split`, weight: request},
	{is: Harden, has: threat + `|anyone can (read|see|access|delete|edit)|not secure`, unless: `(page|tab|scanner|dashboard) (is )?(` + broken + `)`},
	{is: Document, has: `undocumented|documented|(` + docs + `) ... (out of date|outdated|stale|missing|lacks?|incomplete|confusing|unclear|thin|needs?|should|wrong|mention|explain)|(no|zero|needs?|lacks?|missing|should have|must have) (_ )?(` + docs + `)`, unless: `(docs|documentation) (build|site|job)`},
	{is: Ship, has: ready + `|^we (launch|ship|release)`, unless: broken},
	{is: Optimize, has: `(should|must|needs? to|has to|to be) ... (` + better + `|` + target + `)`, unless: `able to`},
	{is: Fix, has: `(should|supposed to|used to|expected) ... (but|instead)|should not (crash|fail|hang)`},
	{is: Build, has: `(should|must|to|will|would) be able to|(a|no) way (to|for)|ability to|(option|support) (to|for)|(users|customers|people|admins) ... (want|need|asking for|asked for)|would be (nice|great|useful|handy)|(does|do) not support|yet$`},
	{is: Optimize, has: `(seconds|minutes|hours) is too (long|slow|much)`},
	{is: Optimize, has: slow, unless: `crash\S*|fail\S*|error`},
	{is: Build, has: `(should|must|needs to) (also )?(accept|support|show|have|allow|let|send|display|offer|include|remember|get|see|receive|export|provide|print)`},
	{is: Document, object: docs, wished: true},
	{is: Optimize, has: better + `|` + target + `|(better|higher|lower|more) (_ )?(` + metric + `)`, wished: true},
	{is: Build, object: feature, wished: true},
	{is: Fix, has: broken},
	{is: Optimize, has: `(` + metric + `) ... (is|are|dropped|went|has|sits|stuck|plateaued|doubled)|(` + metric + `) (is|are|dropped|doubled)`},
	{is: Explore, has: `(am|are) new (to|here)|just (joined|inherited)|(do|does) not (understand|know how)|(nobody|no one) (knows|understands)|no idea (how|what)`},
	{is: Fix, has: refuses, unless: `^(i |we )?(do not|never)|not (sure|know|care|like|make up|think|tell|remember)`, weight: guess},
	{is: Fix, has: defect, weight: guess},
	// Nobody reports what a program does unless it should do otherwise.
	{is: Fix, has: `_ (skips|drops|ignores|loses|misses|forgets|resets|overwrites|deletes|truncates|swallows|rejects|returns|shows|displays|puts|sends|prints|says|renders|redirects|counts|rounds|treats|cuts|jumps|flickers|exits|quits|restarts|logs (me|users) out) _|(is|are) (missing|gone)`, unless: `that|which|^(i|we)`, weight: guess},
	{is: Build, has: `_ (should|must|ought to) _`, unless: `(should|must) (be|not|never)|^(i|we|it|what)`, weight: guess},
	{is: Research, has: world, wished: true},
	{is: Build, has: `_ _`, unless: `help|better|something|it|things?|stuff|advice|` + corners + `|` + safety, wished: true, weight: guess},
}

// topics read a bare noun phrase, which says less than any sentence does.
var topics = []rule{
	{is: Decide, has: `^_ or _ (for|as|in) _`, unless: `something|whatever|so|not|no`, weight: request},
	{is: Decide, has: `_ or _|^or _`, unless: `something|whatever|so|not|no`, weight: guess},
	{is: Research, has: world},
	{is: Explore, has: corners},
	{is: Document, object: docs, unless: `^(the|delete|remove|move|rename)`},
	{is: Optimize, begins: better + `|(better|higher|lower|less|more) (_ )?(` + metric + `)`},
	{is: Optimize, has: target},
	{is: Optimize, has: `(better|higher|lower|more) (_ )?(` + metric + `)`},
	{is: Harden, object: safety},
	{is: Build, object: `_ (` + feature + `)`, unless: `^(the|refactor|rename|remove|delete|change|update|improve|clean|move|migrate|test|check|review)`},
}
