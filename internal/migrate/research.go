package migrate

import (
	"cmp"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

const researchFile = "research.md"

var (
	none      = regexp.MustCompile(`(?i)^[(_*\[]*(none|n/?a|never|tbd|manual(ly)?|no|-+|—)([\s)_*\].,;:]|$)`)
	codeSpan  = regexp.MustCompile("``(?s:(.+?))``|`([^`]+)`")
	oneWord   = regexp.MustCompile(`^([\pL\d_]+)\s*(\(|$)`)
	pathList  = regexp.MustCompile("^(`[^`\\s()]+`(,? and |[,;]? ?))+\\.?$")
	afterword = regexp.MustCompile(`\s+(\(|[—–#]|--?\s|per\s|each\b|max\b|total\b|iterations\b|experiments\b).*$|[,;]\s+\pL.*$|\.$`)
)

// value is a field without the markup around it, and the remark after it.
func value(field string) string {
	if m := codeSpan.FindStringSubmatch(field); m != nil && strings.HasPrefix(field, "`") {
		return m[1] + m[2]
	}
	return afterword.ReplaceAllString(strings.ReplaceAll(field, "**", ""), "")
}

func readResearch(p *Project) (bool, error) {
	if p.Origin = researchFile; !p.has(researchFile) {
		return false, nil
	}
	doc, err := readDocument(p.dir, researchFile)
	if doc.source != "" && doc.section("success metric").title == "" { // many projects have notes by this name
		return false, nil
	} else if err != nil || doc.source == "" {
		return false, err
	}
	fields := doc.fields("success metric", "constraint", "search space")
	get := func(labels ...string) string {
		var values []string
		for _, label := range labels {
			values = append(values, fields[label]...)
		}
		if values = slices.Compact(values); len(values) > 1 {
			err = refuse.Errorf("%s: %s is given twice, as %q and %q\nhint: remove one of the two", researchFile, labels[0], values[0], values[1])
		}
		return cmp.Or(values...)
	}
	p.Goal, p.Program, p.Evaluator = doc.goal(), researchFile, true
	p.History = p.existing(researchFile, "autoresearch-results.tsv", "research_log.md")
	if m := oneWord.FindStringSubmatch(value(get("metric"))); m != nil {
		p.Metric = m[1]
	}
	p.prose["--direction"], p.prose["--verify"], p.prose["--scope"] = get("direction"), get("evaluator"), get("allowed changes")
	direction, _ := contract.ParseDirection(value(get("direction"))) // else it is asked for
	p.Direction = string(direction)
	p.Verify, p.Scope, p.Protect = p.command(get("evaluator")), paths(get("allowed changes")), paths(get("forbidden changes"))
	p.readTarget(get("target"))
	p.Iterations = value(get("max iterations", "maximum iterations"))
	limit := func(labels ...string) string {
		if said := get(labels...); !none.MatchString(said) && !strings.EqualFold(value(said), "unlimited") {
			return value(said)
		}
		return ""
	}
	p.VerifyTime = cmp.Or(limit("evaluator timeout"), limit("time budget per experiment", "time budget per iteration"), "5 minutes")
	p.Time, p.MinGain = limit("total time budget", "total time"), limit("min delta")
	for label, remark := range map[string]string{
		"pause for review every": "a run does not pause for review; --iterations N ends it there, and --continue goes on",
		"time budget":            "the time budget is not acted on, since it does not say whether it is per experiment or in total",
	} {
		if limit(label) != "" {
			p.remark("", remark)
		}
	}
	slices.SortFunc(p.remarks, func(a, b remark) int { return cmp.Compare(a.text, b.text) })
	if limit("guard") != "" {
		p.remark("--guard", "the guard is prose, which the agent reads and nothing checks; --guard COMMAND gives one that is run")
	}
	policy := value(get("keep policy"))
	if p.Keep = map[string]string{"": contract.KeepBetter, "score improvement": contract.KeepBetter, "pass only": contract.KeepPassing}[plainName(policy)]; p.Keep == "" {
		return false, refuse.Errorf("%s: the keep policy %q is not known\nhint: use score_improvement or pass_only", researchFile, policy)
	}
	return true, err
}

// command is the first code span, or else the whole field if that begins with a program.
func (p *Project) command(field string) string {
	program, _, _ := strings.Cut(field, " ")
	_, err := exec.LookPath(program)
	switch m := codeSpan.FindStringSubmatch(field); {
	case none.MatchString(field):
	case m != nil:
		return strings.TrimSpace(m[1] + m[2])
	case (err == nil || p.has(program)) && !strings.ContainsAny(field, "(—–"):
		return field
	}
	return ""
}

// paths reads a field that is a list of paths in backticks and nothing else. A word beside them could mean anything.
func paths(field string) []string {
	if !pathList.MatchString(field) {
		return nil
	}
	var all []string
	for _, m := range codeSpan.FindAllStringSubmatch(field, -1) {
		if !strings.ContainsAny(m[2], "./*") { // such as a function's name
			return nil
		}
		all = append(all, m[2])
	}
	return all
}

var (
	comparisons = strings.NewReplacer("≤", "<=", "≥", ">=", "−", "-", "&lt;", "<", "&gt;", ">", `\`, "",
		"below ", "< ", "under ", "< ", "above ", "> ", "at least ", ">= ", "at most ", "<= ")
	bound    = regexp.MustCompile(`^(?:[\pL_]+\s*)??([<>]=?|)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(/\d+|%|\pL*)(\s+[^\d\s].*)?$`)
	relative = regexp.MustCompile(`^\s*(x|k|m|million|thousand)\b|improv|reduc|faster|slower|smaller|better|lower|higher|speed|baseline|than`)
)

// readTarget takes a bound on the metric itself, and no gain over the baseline.
func (p *Project) readTarget(field string) {
	said := comparisons.Replace(strings.ToLower(value(field)))
	m := bound.FindStringSubmatch(said)
	switch {
	case field == "" || none.MatchString(field):
	case m == nil || relative.MatchString(m[3]+m[4]) || m[1] == "" && !strings.HasPrefix(said, m[2]):
		p.remark("--target", "the target is prose, so the run does not stop on it: "+text.Clip(field, 120)+"; --target gives a number")
	default:
		if p.Target = strings.TrimSpace(m[1] + " " + m[2]); m[3]+m[4] != "" {
			p.remark("--target", "the target "+text.Clip(field, 120)+" is read as "+p.Target+"; if the evaluator prints other units, give --target")
		}
	}
}

// settleSign deals with a score to minimize, which some evaluators negate and some do not.
// Its sign tells which, but only for a metric that is never below zero.
func (p *Project) settleSign() {
	if direction, _ := contract.ParseDirection(p.Direction); !p.Evaluator || p.Score != "" || direction != contract.Minimize {
		return
	}
	if strings.HasPrefix(strings.TrimLeft(p.Target, "<= "), "-") {
		p.needs = append(p.needs, "--score")
		return
	}
	p.remark("", "a `score` below zero is read as the metric negated, unless there is a `metric_value`; for a metric that can be below zero, give --score raw or --score negated")
}
