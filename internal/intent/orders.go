package intent

// Families of verbs. Each takes its -ing form where people write one, as in "help with fixing".
const (
	repair  = `fix(ing)?|repair|debug(ging)?|troubleshoot|diagnose|resolve|patch|correct|unbreak|mend|hotfix|bisect|reproduce|root cause|deflake|unblock|solve`
	remove  = `eliminate|get rid of|remove|stop|prevent|close|plug|address|squash|kill|clear|sort out|deal with|avoid|mitigate|block|stabili[sz]e|restore|silence|clean up`
	inspect = `audit|review|check|scan|test|look (for|into|at|over|through)|find( out)?|search for|hunt( for| down)?|investigate|(track|chase) down|figure out|work out|identify|assess|analy[sz]e|examine|inspect|verify|go (through|over)|dig into|take a look( at)?|see|list|enumerate|uncover|discover|determine|spot`
	learn   = `explain|describe|understand|learn( about)?|know|explore|(walk|take|talk) (me|us) through|(tell|show|teach) (me|us)( about)?|summari[sz]e|study|read( up on| through)?|(i am )?curious( about)?|i (do not|can not) (understand|get|follow)|give (me|us) (an? )?(_ )?(tour|overview|summary|rundown|picture)|(an )?overview of|make sense of|break down|unpack|(get|bring) (me|us) up to speed|(wrap|get) my head a?round|(catch|fill) me (up|in)|brief me`
	create  = `add(ing)?|build(ing)?|creat(e|ing)|implement(ing)?|writ(e|ing)|make|generate|develop|introduce|set ?up|provide|produce|put together|put|scaffold|code|include|have`
	revise  = `updat(e|ing)|improv(e|ing)|rewrite|revise|refresh|expand|extend|draft|polish|finish|complete|flesh out|fill in|bring|clean up|tidy|prepare|overhaul|enhance|clarify`
	shrink  = `reduc(e|ing)|lower|cut|decrease|minimi[sz]e|maximi[sz]e|shrink|halve|trim|shave|slash|shorten|slim|boost|optimi[sz](e|ing)|speed(ing)?( up)?|accelerate|tune|fine tune|paralleli[sz]e|vectori[sz]e|minify|compress ... (further|more)`
	move    = `improv(e|ing)|increas(e|ing)|raise|get|bring|push|drive|take|keep|drop|double|triple|lift|bump|grow|reach|hit|achieve|beat|squeeze|max out|enhance|upgrade|scale|cap|limit`
	ensure  = `make|get|ensure|keep|turn`
	behave  = `support|allow|let|enable|integrate|extend|expose|show|display|send|give|offer|hook up|wire( up)?|connect|accept|notify|export|import|automate|embed|translate|locali[sz]e|teach|store|save|remember|sort|filter|paginate|redirect|render|highlight|email|alert|sync|schedule|track|log|require|prototype|post|port|bolt on|plug in|hide|warn|ask|prompt|attach|upload|migrate|convert|replace|switch|rate limit|throttle|charge|group|print|auto _`
)

// An order with no object of its own leans on another clause.
const leaning = `(` + repair + `|investigate|look into|sort|find out why|figure out why)( (it|this|that|them|those|out|why|the (cause|problem|issue)))*$`

// orders read an imperative. The first match wins, so the rules in which an
// object changes a verb's meaning come before the verb's own.
var orders = []rule{
	{is: Fix, begins: leaning, weight: hint},

	{is: Ship, begins: `cut|tag|finali[sz]e|prep(are)?`, has: `release candidate|for (this|the|tonight's|tomorrow's) (_ )?(release|launch)$`, unless: `^prep(are)? (the )?(release notes|changelog|docs)`},
	{is: Document, begins: `spell out|lay out|set down|get|put`, has: `(down )?on paper|in \S+\.md$`},
	{is: Document, begins: `document(ing)?|write (it |this |that |them )?(up|down)|jot down|annotate|comment (the|all|every|this)`},
	{is: Document, begins: `explain|describe|record|capture|cover|list|mention|note|summari[sz]e|turn|convert|draw|` + create + `|` + revise, has: `(in|to|into|for|as) (the|our|an?)( _)?( _)? (` + docs + `|markdown( file)?)$|in writing`, unless: `search|button|toggle|mode|box|widget|switcher|link`},
	{is: Document, begins: create + `|` + revise + `|keep|sync|proofread|reorgani[sz]e|edit`, object: docs + `|(` + docs + `) (up|file|section|entry)`, unless: `(to|in|on) the (_ )?(screen|app|menu|ui)|` + better},
	{is: Document, begins: create + `|` + revise, object: `comments`, has: `code|functions?|methods?|modules?|parser|class(es)?|package|source|explain\S*|files?|exported|logic|algorithm`},
	{is: Document, begins: `write|draft`, object: `document|overview|explanation|explainer|description|instructions|notes|reference|examples|article|primer|summary|page`},
	{is: Document, begins: `draw|diagram|create|make`, object: `diagrams?|flowchart`},

	{is: Harden, begins: `harden(ing)?|secur(e|ing)|lock down|pen ?test|threat model|saniti[sz]e|red team|fuzz|encrypt|defend|safeguard|shore up|bulletproof|fortify`},
	{is: Harden, begins: `protect|guard|tighten|restrict|rotate|escape|strengthen`, has: threat + `|` + safety + `|against|from|auth\S*|permissions?|cors|secrets?|keys|credentials|input|access|endpoints?|passwords?|polic(y|ies)`},
	{is: Harden, begins: repair + `|` + shrink + `|` + create + `|` + revise + `|run|do|perform|conduct|increase|enable|enforce|apply`, object: `(` + threat + `|` + safety + `)( (protections?|defen[cs]es?|checks?|holes?|bugs?|issues?|flaws?|risks?|tokens?))?`},
	{is: Harden, begins: inspect + `|` + remove + `|` + ensure + `|reduce|limit|upgrade|update|validate|probe|evaluate`, has: threat + `|` + safety + `|secrets`, unless: world + `|(security|vulnerability) (page|tab|settings|dashboard)|out how`},

	{is: Harden, begins: `add|enforce|rate limit|throttle|limit|validate|hash|escape|move|replace|require`, has: `to (stop|prevent|block|avoid) ... (` + threat + `|abuse)|against`},

	{is: Ideas, begins: `brainstorm|ideate|dream up`, unless: corners + `|designs?|approaches|architectures?`},
	{is: Ideas, begins: inspect + `|` + learn + `|suggest|propose|recommend|come up with|think( of| about)?|give (me|us)|plan|prioriti[sz]e|rank|decide|choose|pick|pitch|research`, has: ideas, unless: broken + `|` + defect},
	{is: Ideas, begins: `suggest|propose|recommend|come up with|think of|prioriti[sz]e|rank|pitch`, object: `features?|improvements?|enhancements?|additions|things|ways|next steps|projects|new _`},
	{is: Ideas, begins: `think of|sketch|give me|list|come up with`, has: ideas + `|features|ways ... (grow|improve|expand)`, unless: corners + `|^(give me|list) (a tour|an overview|all|every|the)`},
	{is: Ideas, begins: create + `|draft`, object: `road ?map|ideas`},

	{is: Research, begins: inspect + `|` + learn + `|compare|gather|collect|do`, has: world, unless: `should (we|i)|for (us|our)|our _ (follows?|against)|(in|of) (our|this)|` + broken},
	{is: Decide, begins: `decid(e|ing)|choos(e|ing)|pick(ing)?|select|weigh|settle|debate|argue|architect|design(ing)?|rethink|advise|reason about|make (a|the) (decision|call|case)`},
	{is: Decide, begins: inspect + `|` + learn + `|evaluate|consider|think|research`, has: `(we|i) should|should (we|i)|vs|versus|pros and cons|trade ?offs?|whether (to|_ is (right|better|worth))|best (way|approach)|which ... (to use|is better|fits)`},
	{is: Decide, begins: `compare|evaluate|consider`, has: ours + `|two|three|or|and|with|options|approaches|\S+ing to`},
	{is: Decide, begins: `recommend|propose|suggest|critique|challenge|plan`, object: `approach|architecture|design|strategy|library|framework|database|schema|structure|stack|plan|proposal`},
	{is: Research, begins: `research|survey|look up|read up on|do (some )?research|search the web`, unless: `(why|how) (our|this|the)|(our|this|the) (code|codebase|repo)`},

	{is: Explore, begins: `research|survey`, has: `(how|why|where) (our|this) _`},

	{is: Build, begins: revise, object: `(error )?messages?|help text`, weight: guess},
	{is: Fix, begins: repair, object: defect + `|button|link`},
	{is: Optimize, begins: repair + `|` + remove + `|` + inspect, has: slow, unless: broken},
	{is: Optimize, begins: repair, object: metric + `|(performance|latency) (issues?|problems?)`},
	{is: Fix, begins: repair + `|sort out`},

	{is: Ship, begins: `cut|tag|prep(are)?|finali[sz]e|finish|polish|do|make|create|run|push( out)?|put out|wrap up`, object: `release|launch|hotfix|beta|rc\d*|v?\d\S*( (this|next) _| today| tomorrow)?|version \d\S*|new version`, unless: better + `|\d\S*(%|ms|s|b)`},
	{is: Ship, begins: ensure + `|` + inspect + `|put|set|prep(are)?|polish|run|do|take|confirm|tell me|finali[sz]e|wrap up|clean up|package|ready`, has: ready + `|(for|before) (the |a |our )?(_ )?(release|launch|production|shipping|deployment)$|(live|shipped|released|deployed|merged|published)$`},
	{is: Ship, begins: `push|promote|send|submit|get|put|take|move|upload|roll`, has: `(to|into|in|on) (the )?(prod|production|staging|(_ )?(app|play|web) store|npm|pypi|market)|live( on _)?$`},
	{is: Ship, begins: `ship|deploy|release|publish|roll ?(it |this )?out|go live|land|launch|productioni[sz]e`, unless: `release notes|` + better + `|` + broken},
	{is: Ship, begins: `bump`, object: `version`},
	{is: Ship, begins: `merge|open|submit`, object: `pr|pull request|branch|it|this`},

	{is: Optimize, begins: shrink},
	{is: Optimize, begins: `profile|benchmark`, weight: statement},
	{is: Fix, begins: ensure, has: `pass|passing|green|(work|working|compile|compiling|build|building|run|running) again|(work|working|compile|build|happy)$|compiling|go away|stop \S+ing|not (crash|fail|hang)`, unless: better + `|` + metric},
	{is: Optimize, begins: move, has: metric + `|` + target + `|` + better + `|down|rate|loss|number of|from \d\S* to|out of the|baseline|(more|less) _ (per|sec)`, unless: `up to speed|out of the door`},
	{is: Optimize, begins: ensure, has: better + `|` + target, unless: `make (a|an)|(easier|possible)`},
	{is: Optimize, begins: create + `|use|cache|refactor|rewrite|switch|replace|remove`, has: `to (reach|raise|increase|improve|boost|get|cut|reduce|lower|hit|bring) ... (` + metric + `|\d\S*%)|to speed|to make ... (faster|smaller)|until ... coverage`, unless: `(button|option|toggle|flag|setting|control|way|shortcut) to`},
	{is: Optimize, begins: `improve|increase|raise`, has: `^the _( _)? of`, unless: `(design|look|style|structure|quality|readability|layout|wording|ux|ui) of`, weight: guess},
	{is: Optimize, begins: `add|use|save`, object: `coverage|less _|memory`},

	{is: Explore, begins: inspect + `|` + learn + `|think( through| about)?|brainstorm|generate|gather|define|nail down|come up with|work through`, has: corners},
	{is: Fix, begins: remove + `|` + inspect, has: broken + `|` + defect + `|warnings|why ... (` + refuses + `)`, unless: `how|error (handling|messages?|page)`},
	{is: Fix, begins: learn, has: `why ... (` + broken + `|` + refuses + `)`},
	{is: Explore, begins: `map( out)?|trace|probe|clarify|pin down|flesh out|orient|onboard me|get (me )?(familiar|up to speed|oriented)|familiari[sz]e|reverse engineer|interview me|stress test the (spec|idea|plan)`},
	{is: Research, begins: learn, has: `^how (\S+ ){0,2}\S+s work$`, unless: `the|` + ours + `|` + parts, weight: guess},
	{is: Research, begins: learn + `|find out|investigate|look into`, has: `^(how|why) (\S+ )?(\S+[^su]s|people) (are|have|do|\S+[^s])`, unless: ours + `|^(how|what|why) the|` + parts + `|works?$`, weight: guess},
	{is: Explore, begins: learn, has: `how (our|this|the|we)|(our|this) _`},
	{is: Explore, begins: learn + `|` + inspect, has: ours, unless: `^(test|check|verify|see|review|audit|scan)|would|could`, weight: guess},
	{is: Research, begins: learn + `|find out|investigate|look into`, has: famous},
	{is: Research, begins: `(` + learn + `|find out|investigate|look into)( (how|what|why|about))?`, unless: `the|api`, named: true},
	{is: Explore, begins: learn + `|` + inspect, has: `how|where|what|which|architecture|structure|flow`, unless: `would|could`, weight: guess},
	{is: Explore, begins: learn + `|dig into|examine`, has: `the|` + parts, weight: guess},
	{is: Explore, or: Research, begins: learn, has: `_`, weight: guess},

	{is: Build, begins: `make`, has: `\S+able|\S+ible|optional|responsive|sticky|support|accept|show|send|remember|work (offline|on|with)`, unless: `(read|maintain|reli|st|test|scal|understand|us)able|flexible|sensible`},
	{is: Build, begins: `get`, has: `^an? _`, weight: guess},
	{is: Build, begins: `migrate|convert|replace|switch|move|change|update|give|show|put`, has: `to|with|an?`, unless: `^(give|show) me`, weight: guess},
	{is: Build, begins: `make (a|an|it so)`, has: `_`},
	{is: Build, begins: create + `|` + behave, has: `_`, unless: `^(make|have|code)|^(give|show|let) me`},
}
