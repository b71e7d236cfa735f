package program_test

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"autoresearch/internal/agent"
	"autoresearch/internal/agent/scripted"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
)

// realFixture has a real program, unconfined.
func realFixture(t *testing.T, name string, model *scripted.Server) *fixture {
	f := newFixture(t, name)
	for _, entry := range users[name].moveIn(t, f.root, model) {
		variable, value, _ := strings.Cut(entry, "=")
		t.Setenv(variable, value)
	}
	f.task.Dir, f.task.Timeout = filepath.Join(f.root, "project"), 2*time.Minute
	return f
}

// forReal runs a test on each real program, against a model that follows the script.
func forReal(t *testing.T, script func(name string, r scripted.Request) scripted.Reply, test func(f *fixture, model *scripted.Server)) {
	for _, name := range contract.Programs {
		t.Run(name, func(t *testing.T) {
			model := scripted.Serve(t, func(r scripted.Request) scripted.Reply { return script(name, r) })
			test(realFixture(t, name, model), model)
		})
	}
}

func TestRealProgramEditsAndAnswersInASchema(t *testing.T) {
	forReal(t, func(name string, r scripted.Request) scripted.Reply {
		if r.Turn == 0 {
			return users[name].create
		} else if slices.Contains(r.Tools, "StructuredOutput") {
			return scripted.Reply{Tool: "StructuredOutput", Arguments: `{"score":3}`}
		}
		return scripted.Reply{Text: `{"score":3}`}
	}, func(f *fixture, model *scripted.Server) {
		var err error
		f.task.Schema, err = agent.NewSchema(`{"type": "object", "properties": {"score": {"type": "integer"}}, "required": ["score"], "additionalProperties": false}`)
		check(f.T, err)
		f.task.Brief = "/init is how this brief begins, and @property is no file."
		write(f.T, filepath.Join(f.task.Dir, "property_test.py"), "pass")
		reply, err := f.do()
		if err != nil || string(reply.Answer) != `{"score":3}` {
			f.Fatalf("the answer is %s, %v", reply.Answer, err)
		}
		wantIn(f.T, f.left("new.txt"), "made")
		first := model.Requests()[0]
		wantIn(f.T, first.Body, f.task.Brief)
		if f.named.CLI == "codex" {
			wantIn(f.T, first.Body, `"json_schema"`, "`workspace-write`")
		} else if f.named.CLI != "claude" && slices.Contains(first.Tools, users[f.named.CLI].shell.tool) {
			f.Errorf("with no sandbox it offers a shell: %v", first.Tools)
		}
	})
}

func TestRealProgramFailsOnAReplyThatIsCutOff(t *testing.T) {
	forReal(t, func(string, scripted.Request) scripted.Reply {
		return scripted.Reply{Text: "Hypothesis: half of", Truncated: true}
	}, func(f *fixture, _ *scripted.Server) {
		_, err := f.do()
		wantSort(f.T, err, "failed")
		wantIn(f.T, err.Error(), "cut off")
		if f.bill().Refused {
			f.Error("the call counts as refused, though it was served")
		}
	})
}

func TestRealProgramWaitsOutAUsageLimit(t *testing.T) {
	const wait = 3 * time.Hour
	forReal(t, func(name string, _ scripted.Request) scripted.Reply {
		body := fmt.Sprintf(`{"error": {"type": "usage_limit_reached", "message": "The usage limit has been reached", "resets_at": %d}}`, time.Now().Add(wait).Unix())
		if name == "gemini" {
			body = `{"error": {"code": 429, "message": "You have exhausted your capacity on this model. Your quota will reset after 3h0m0s.", "details": [
				{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "10800s"}]}}`
		}
		return scripted.Reply{Status: http.StatusTooManyRequests, Body: body, Header: http.Header{"Retry-After": {"10800"}}}
	}, func(f *fixture, _ *scripted.Server) {
		began := time.Now()
		_, err := f.do()
		wantSort(f.T, err, "outage")
		if time.Since(began) >= f.task.Timeout || !f.bill().Refused {
			f.Errorf("it took %s and billed %+v, want a prompt refusal", time.Since(began), f.bill())
		}
		outage, _ := errors.AsType[*agent.Outage](err)
		saysWhen := f.named.CLI == "codex" || f.named.CLI == "gemini"
		if saysWhen && (time.Until(outage.Until)-wait).Abs() > 2*time.Minute {
			f.Errorf("it waits until %s after %q, want three hours", outage.Until, outage.Why)
		}
	})
}

func TestRealProgramIsStoppedAtTheCap(t *testing.T) {
	forReal(t, func(name string, _ scripted.Request) scripted.Reply {
		time.Sleep(1500 * time.Millisecond) // a model that answered at once would outrun any watch
		u := users[name]
		reply := u.shell.with("true")
		if u.read.tool != "" {
			reply = u.read.with("missing.txt")
		}
		reply.Usage = journal.Usage{Input: 1000, Output: 50}
		return reply
	}, func(f *fixture, model *scripted.Server) {
		f.caps.Tokens = 2000
		_, err := f.do()
		wantSort(f.T, err, "spent")
		if n := len(model.Requests()); n > 3 || f.bill().Input < 2000 {
			f.Errorf("it made %d requests and billed %+v; the second reaches the cap", n, f.bill())
		}
	})
}
