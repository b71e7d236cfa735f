package intent

// The kinds of thing that a goal can be about.
const (
	metric = `latency|latencies|throughput|performance|perf|speed|coverage|accuracy|precision|recall|f1|auc|bleu|rmse|perplexity|(validation|val|training|test|eval) loss|score|p\d\d|fps|qps|rps|ttfb|lcp
		(memory|ram|cpu|gpu|disk|battery|token|heap|power) (use|usage|consumption|footprint|utili[sz]ation)|footprint|allocations|overhead|runtime|frame rate|efficiency|false (positives|negatives)|cold starts?|web vitals|lighthouse|(error|hit|miss|win|success|failure|conversion|pass|positive|crash) rate
		(bundle|binary|image|build|model|apk|payload|package|file) size|(load|build|response|startup|compile|run|boot|render|inference|training|query|test|start|deploy|ci) times?`
	better = `fast|faster|quick|quicker|snappy|snappier|smaller|leaner|lighter|cheaper|shorter|fewer|sooner|smoother|(more|as) (efficient|accurate|performant|responsive|quickly)|less$|less (memory|ram|cpu|time|disk|space|battery|money)`
	target = `(under|below|above|over|past|within|beyond|less than|at least|at most|down to|up to|sub) (\d\S*|(an?|one|two|three|five|ten|half a) (second|minute|hour|megabyte)s?)|in (\d\S*|an?|one|two|three|five|ten) (ms|s|seconds?|minutes?)$|(to|by|reach|hit) \d\S*%|\d\S*x|by half|in half`
	slow   = `slow|slower|slowly|slowness|sluggish|laggy|lags|bloated|bottlenecks?|(takes?|taking|took) ((about|over|almost|nearly|way|far|around|more than) )?(\d\S*|forever|ages|too long|so long|minutes|hours|(an?|_) (seconds?|minutes?|hours?))
		too (much|many) (memory|ram|cpu|time|disk|space|queries|allocations|tokens|battery)|too (big|large|heavy|expensive|high|low)|costs? (us )?too much|(eats?|eating|hogs?|hogging|uses|using) ... (memory|ram|cpu|battery|\d*gb)`

	defect = `bugs?|errors?|crash(es)?|failures?|regressions?|exceptions?|segfaults?|panics?|deadlocks?|leaks?|race( conditions?)?|typos?|flakiness|flakes|glitch(es)?|hangs?|traceback|stack (trace|overflow)|\S+error|\S+exception|npe|outage|infinite loop|timeouts|corruption`
	broken = `broken|broke|breaks|busted|fails?|failed|failing|crash(es|ed|ing)|hangs|hanging|freez(es?|ing)|frozen|panics|segfaults|deadlocks|throws?|throwing|leaks|leaking|flaky|flakes|regressed|dies|died|stuck|blows up|errors out|tim(es?|ing|ed) out
		wrong|incorrect(ly)?|corrupt(s|ed)?|garbled|off by|stopped|no longer|disappear(s|ed|ing)?|vanish(es|ed)?|overlaps?|(is|are|went|turned) (red|down|dead|blank|empty)|blank (screen|page)|twice|duplicated?s?|(does|do|did) nothing|nothing happens
		(returns?|returning|gives?|giving|gets?|getting|with|seeing|shows?) (an? |http )?([45]\d\ds?|nan|null|undefined)|[45]0\ds|(is|are|gets?|getting|being) (lost|ignored|dropped|cut off|truncated)|out of memory|oom`
	refuses = `(does|do|did|will|can|could) not|unable to|never|not (working|loading|showing|saving|updating|starting|responding|firing|rendering|being|sent|saved|found|\S+ing)|refuses to`

	threat = `xss|csrf|ssrf|xxe|rce|idor|sqli|cves?( \d+)*|owasp|vulnerab\S+|vulns?|(sql|command|prompt|code|shell|html|header) injections?|injection (attacks?|flaws?|bugs?|risks?)|(path|directory) traversal|privilege escalation|clickjacking|session (fixation|hijacking)|open redirects?
		exploit(s|ed|able)?|attack(s|ers?|er's| surface| vectors?)?|hack(ed|ers?)|malicious|brute forc(e|ing)|credential stuffing|account takeover|pen ?test(s|ing)?|penetration test(s|ing)?|threat model(l?ing)?|insecure(ly)?|unauthori[sz]ed access|(auth|authentication|login|authorization) bypass|bypass (the )?(auth\S*|login)
		security (holes?|issues?|flaws?|bugs?|problems?|risks?|audit|review|scan|pass|check|headers|weakness(es)?|gaps?|posture|advisor(y|ies)|findings|alerts?|hardening)|content security policy|least privilege
		(hard ?coded|leaked|exposed|committed|plaintext|leaking) (secrets?|credentials?|passwords?|(api )?keys?|tokens?)|(secrets?|credentials?|passwords?|api keys?|tokens?|pii) ... (leak\S*|exposed|in plain ?text|committed|hard ?coded)|(other|another) (user|tenant|customer)('s|s)? (data|files|accounts?|\S+s)`
	safety = `security|secure|securely|hardened|hardening|safe (from|against)|access controls?|sanitization`

	docs = `docs?|documentation|readme(\.md)?|docstrings?|doc comments?|(code|inline) comments|jsdocs?|javadocs?|godocs?|rustdocs?|changelog(\.md)?|release notes|guides?|tutorials?|runbooks?|wiki|manual|handbook|man pages?|faq|glossary|how to|quick ?start|getting started( page)?
		(api|cli|config|configuration) reference|contributing(\.md| file)?|api spec|cheat ?sheet|knowledge base|help (text|articles?)|doc|(usage|code) examples|(setup|install|installation) instructions|(architecture|sequence|er|flow) (diagrams?|overview|document)|adrs?|write ?up|walkthrough|(openapi|swagger) spec`
	feature = `buttons?|pages?|screens?|forms?|tabs?|endpoints?|flags?|options?|commands?|features?|dashboards?|widgets?|modes?|menus?|panels?|views?|toggles?|integrations?|plugins?|dialog|modal|support|notifications?|filters?|api`

	ideas = `ideas|(an|any|new|feature|product) idea|gaps ... competit\S+|road ?map|backlog|opportunit(y|ies)|(new|next|missing|which|what)( _)? features?|feature (gaps|requests|suggestions)|(what|things) to (build|add|work on|make|improve)|(build|add|work on|tackle|do|focus on|ship|invest|prioriti[sz]e) next
		what ... (should|could) (we|i) (build|add|work on|focus on|improve|prioriti[sz]e|offer)|what ((we|i) (should|could)|should (we|i)) (build|add|work on)|(users|customers|people) ... (want|asking for|pay|wish|love)|worth (adding|building)|(that|what) ... (we|our _) (lacks?|(are|is) missing)|missing from (our|the|this) (product|app|tool)|gaps in (our|the) (product|offering)|features that would|quick wins`
	choice = `vs|versus|whether|pros and cons|trade ?offs?|(torn|choose|choosing|decide|deciding|pick|choice|decision) between|(can not|to|must) (decide|choose)|(good|better|right|best) (fit|choice|option|approach)|(is|would be) better|better (to|off)|which _( _)? to (use|pick|choose|adopt)|second opinion`
	ready  = `(production|prod|release|launch|ship|merge|deploy|deployment) read(y|iness)|(ready|good|safe|fit) (to|for) (the |a |our )?(\S*\d\S* |public |first )?(ship|shipping|release|production|prod|launch|merge|merging|deploy|deployment|publish|publishing|go|ga|app store)|shippable|releasable|go(ing)? live|out the door|pre (release|launch|flight)|(blocking|blocks|stopping|holding|left before|needed before) ... (release|releasing|launch|launching|shipping)|release (candidate|checklist|blockers)|before (we |the )?(release|ship|launch|shipping|releasing)`

	corners = `edge cases?|corner cases?|failure (modes?|scenarios?)|(could|can|might) go wrong|requirements|assumptions|constraints|invariants|scenarios|acceptance criteria|what happens`
	ours    = `our|ours|we|us|my|this|these|here|codebase|repo|repository|the (code|project|app|system|service)`
	parts   = `auth|authentication|login|billing|checkout|routing|caching|config|configuration|sessions?|permissions|logging|payments?|orders?|requests?|errors|retries|plugins|migrations|sync|deployment|tests|modules?|files?|functions?|services`
	world   = `state of the art|the state of (\S+ )?(support|research|adoption)|sota|literature|papers?|studies|evidence|prior art|best practices?|academic|scientific|researchers|(the|recent|latest|current|published|existing) research (on|into|about|says?)|research says?|(recent|related|published) work|advances|trends|industry|the market|landscape|history of|in the wild|out there|consensus|is known about
		(other|big|large|most|leading) (companies|teams|projects|people|tools|languages|organi[sz]ations|startups|products)|others|competitors|open source _|(libraries|tools|options|techniques|methods|approaches|algorithms|alternatives) (exist|are (there|available))|the (latest|newest)`
	famous = `postgres(ql)?|mysql|sqlite|redis|kafka|kubernetes|react|rust|python|java|linux|raft|paxos|gdpr|hipaa|ccpa|tls|tcp|quic|webassembly|google|netflix|amazon|browsers|compilers|databases|llms?|transformers`
)
