//go:build linux

package hard

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/agent/scripted"
)

const skillPage = "---\nname: notes\ndescription: Writes notes.\n---\n"

var iterationOf = regexp.MustCompile(`Iteration (\d+) of`)

// play is a model whose reply depends on the request alone, so a run that is cut off comes to the same end.
func play(r scripted.Request) scripted.Reply {
	has := func(words string) bool { return strings.Contains(r.Body, words) }
	write := func(path, content string) scripted.Reply {
		return scripted.Reply{Tool: "write_file", Arguments: fmt.Sprintf(`{"path": %q, "content": %q}`, path, content)}
	}
	answer := func(json string) scripted.Reply { return scripted.Reply{Tool: "answer", Arguments: json} }
	n := ""
	if found := iterationOf.FindStringSubmatch(r.Body); found != nil {
		n = found[1]
	}
	switch {
	case r.Model == "producer":
		return scripted.Reply{Text: strings.Repeat("GOOD ", strings.Count(r.Body, "MAGIC")) + "notes"}
	case r.Model == "judge":
		return answer(fmt.Sprintf(`{"scores": [{"id": "a", "score": %d, "rationale": "It is so."}]}`, min(2, strings.Count(r.Body, "GOOD "))))
	case has("gives an opinion"):
		return answer(`{"opinions": []}`)
	case slices.Contains(r.Tools, "answer"):
		return answer(`{"risks": [{"summary": "Nobody has shown that it is slow", "severity": "low", "confidence": "high", "why": "w", "remedy": "r"}]}`)
	case r.Turn == 0 && r.Model == "writer":
		return write("notes/SKILL.md", skillPage+map[string]string{"1": "MAGIC", "2": "Be brief.", "3": "MAGIC MAGIC"}[n])
	case r.Turn == 0: // the even iterations gain, and the odd ones lose
		return write("src/"+n, map[bool]string{true: "1\n", false: "-1\n"}[strings.ContainsAny(n[len(n)-1:], "02468")])
	case r.Turn == 1:
		return scripted.Reply{Tool: "run", Arguments: fmt.Sprintf(`{"command": %q}`, straggler)}
	}
	return scripted.Reply{Text: "Hypothesis: idea " + n}
}

// straggler leaves a process that has a session of its own, and lasts long enough to be in flight at some kills.
const straggler = "setsid sleep 600 >/dev/null 2>&1 & sleep 0.02"

func agent(url, model string) string {
	return fmt.Sprintf("{api: openai, model: %s, base_url: %q, price: {input: 1, output: 1}}", model, url+"/v1")
}

// sum is a project for play, whose score is 100 and then one more for each even iteration.
func sum(url, more string) map[string]string {
	return map[string]string{
		"src/0":             "100\n",
		"verify.sh":         straggler + "\nawk '{sum += $1} END {print sum}' src/*\n",
		"test.sh":           "echo 1..1; echo ok 1 - works\n",
		"autoresearch.yaml": fmt.Sprintf("goal: g\nmetric: {direction: max}\nscope: src\nverify: sh verify.sh\nagent: %s\n%s\n", agent(url, "m"), more),
	}
}

// notes is a skill for play, which the first and the third iteration improve.
func notes(url, more string) map[string]string {
	files := map[string]string{
		"notes/SKILL.md": skillPage,
		"autoresearch.yaml": fmt.Sprintf("goal: g\nskills: notes\ncases: evals\nagent: %s\nroles: {producer: %s, judge: %s}\n%s\n",
			agent(url, "writer"), agent(url, "producer"), agent(url, "judge"), more),
	}
	for n := range 3 {
		files[fmt.Sprintf("evals/%d.md", n)] = fmt.Sprintf("---\ncriteria: [{id: a, text: Names the risk, max: 2}]\n---\nSum up release %d.", n)
	}
	return files
}
