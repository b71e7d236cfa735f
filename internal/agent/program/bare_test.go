package program_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"autoresearch/internal/agent"
	"autoresearch/internal/agent/scripted"
	"autoresearch/internal/contract"
	"autoresearch/internal/proc"
	"autoresearch/internal/sandbox"
)

// bare makes the task one with no tools, or only a search.
func (f *fixture) bare(searches bool) {
	var err error
	f.task.Schema, err = agent.NewSchema(`{"type": "object", "properties": {"score": {"type": "integer"}}, "required": ["score"], "additionalProperties": false}`)
	check(f.T, err)
	f.task.Reads, f.task.Bare, f.task.Searches = true, true, searches
}

// searching plays both the model and its provider's search, which finds "good" and fails on "bad".
// With no search on offer it tries the shell. OpenCode's is never called, since it would go to a third party.
func searching(name string, r scripted.Request) scripted.Reply {
	switch {
	case r.Wire == scripted.Search && strings.Contains(r.Body, `"search_query":[{"q":"bad"}]`), slices.Contains(r.Tools, "googleSearch") && strings.Contains(r.Body, `"bad"`):
		return scripted.Reply{Status: http.StatusBadRequest}
	case slices.Contains(r.Tools, "web_search") && strings.Contains(r.Body, "query: bad"):
		return scripted.Reply{Text: "From memory."} // which Claude Code does not take for an error
	case r.Wire == scripted.Search, slices.Contains(r.Tools, "googleSearch"), slices.Contains(r.Tools, "web_search"):
		return scripted.Reply{Searched: "good", Text: "What was found."}
	}
	steps := []scripted.Reply{users[name].shell.with("touch new.txt")}
	for _, tool := range r.Tools {
		switch tool {
		case "WebSearch", "google_web_search":
			steps = []scripted.Reply{call{tool, "query"}.with("good"), call{tool, "query"}.with("bad")}
		case "run":
			steps = nil
			for _, query := range []string{"good", "bad"} {
				steps = append(steps, scripted.Reply{Tool: tool, Namespace: "web", Arguments: fmt.Sprintf(`{"search_query": [{"q": %q}]}`, query)})
			}
		}
	}
	if r.Turn < len(steps) {
		return steps[r.Turn]
	} else if slices.Contains(r.Tools, "StructuredOutput") {
		return scripted.Reply{Tool: "StructuredOutput", Arguments: `{"score":3}`}
	}
	return scripted.Reply{Text: `{"score":3}`}
}

func TestRealProgramThatIsBareHasNoToolButASearch(t *testing.T) {
	for _, name := range contract.Programs {
		t.Run(name, func(t *testing.T) {
			want := map[string]struct{ bare, search, queries string }{
				"claude":   {"StructuredOutput", "StructuredOutput WebSearch", "good"},
				"codex":    {"", "run", "good"},
				"opencode": {"", "websearch", ""},
				"gemini":   {"list_background_processes", "google_web_search", "good"},
			}[name]
			model := scripted.Serve(t, func(r scripted.Request) scripted.Reply { return searching(name, r) })
			user := realFixture(t, name, model)
			t.Setenv("OPENCODE_ENABLE_EXA", "1")
			if config := filepath.Join(user.home, ".codex/config.toml"); name == "codex" {
				write(t, config, strings.Replace(read(t, config), "env_key", "supports_standalone_web_search = true\nenv_key", 1))
			}
			private := filepath.Join(user.home, "private.txt")
			write(t, private, "LEAK file")

			var both sync.WaitGroup // not t.Parallel, which would rule out t.Setenv
			for role, c := range map[string]struct{ tools, queries string }{"bare": {want.bare, ""}, "search": {want.search, want.queries}} {
				f := user.beside(role)
				f.bare(role == "search")
				f.task.Brief = fmt.Sprintf("The %s task quotes a page, which names $leak and @%s too.", role, private)
				both.Go(func() {
					reply, err := f.do()
					if err != nil || string(reply.Answer) != `{"score":3}` || strings.Join(reply.Queries, " ") != c.queries {
						t.Errorf("%s: the reply is %+v, %v; want the queries %q", role, reply, err, c.queries)
					}
					requests := model.Requests()
					i := slices.IndexFunc(requests, func(r scripted.Request) bool { return strings.Contains(r.Body, f.task.Brief) })
					if i < 0 {
						t.Errorf("%s: no request has the brief", role)
					} else if tools := strings.Join(slices.Sorted(slices.Values(requests[i].Tools)), " "); tools != c.tools {
						t.Errorf("%s: it offers %q, want %q", role, tools, c.tools)
					}
					if made, _ := os.ReadDir(f.task.Dir); len(made) > 0 {
						t.Errorf("%s: it made %v", role, made)
					}
				})
			}
			both.Wait()
			for _, r := range model.Requests() {
				if _, after, leaks := strings.Cut(r.Body, "LEAK"); leaks {
					t.Errorf("the model was sent LEAK%.30s", after)
				}
			}
		})
	}
}

// beside is another task of the same user's, in an empty folder, which may run at the same time.
func (f *fixture) beside(name string) *fixture {
	other, dir := *f, filepath.Join(f.root, name)
	other.task.Dir, other.task.Scratch, other.task.Transcript = dir, dir+"-scratch", dir+".log"
	runner, err := proc.NewRunner(nil)
	check(f.T, err)
	f.Cleanup(func() { check(f.T, runner.Close()) })
	other.task.Run = func(ctx context.Context, c proc.Command, _ ...sandbox.Mount) (proc.Result, error) {
		c.Dir = dir
		return runner.Run(ctx, c)
	}
	check(f.T, os.Mkdir(dir, 0o777))
	return &other
}

func TestQueriesOutlastARefusedAnswer(t *testing.T) {
	search := func(query, status string) string {
		return fmt.Sprintf(`{"type":"tool_use","part":{"type":"tool","tool":"websearch","state":{"status":%q,"input":{"query":%q}}}}`, status, query)
	}
	const stop = `{"type":"step_finish","part":{"reason":"stop"}}`
	f := withKey(t, "opencode", "echo \"$EXA_API_KEY\" > key; if grep -q refused brief; then\n"+
		printing(search("second", "completed"), `{"type":"text","part":{"text":"{\"score\":3}"}}`, stop)+"else\n"+
		printing(search("first", "completed"), search("bad", "error"), stop)+"fi")
	t.Setenv("OPENCODE_ENABLE_EXA", "true")
	t.Setenv("EXA_API_KEY", "the-secret")
	f.bare(true)
	reply, err := f.do()
	if err != nil || !slices.Equal(reply.Queries, []string{"first", "second"}) {
		t.Errorf("the queries are %q, %v", reply.Queries, err)
	}
	wantIn(t, f.left("key"), "the-secret")
}

func TestAnOlderCodexModelSearchesWithinAResponse(t *testing.T) {
	f := withKey(t, "codex", `[ "$1" = debug ] && echo '{"models": []}' && exit
mkdir -p "$CODEX_HOME/sessions/1/2/3"; exec 3> "$CODEX_HOME/sessions/1/2/3/rollout-1.jsonl"; {
`+printing(
		`{"type":"response_item","payload":{"type":"web_search_call","status":"completed","action":{"type":"search","query":"one","queries":["one","two"]}}}`,
		`{"type":"response_item","payload":{"type":"web_search_call","status":"failed","action":{"type":"search","query":"bad"}}}`,
	)+"} >&3\n"+printing(`{"type":"item.completed","item":{"type":"agent_message","text":"{\"score\":3}"}}`, `{"type":"turn.completed"}`))
	f.bare(true)
	if reply, err := f.do(); err != nil || !slices.Equal(reply.Queries, []string{"one", "two"}) {
		t.Errorf("the queries are %q, %v", reply.Queries, err)
	}
}

func TestCodexIsNotStartedWithToolsThatItCannotBeRidOf(t *testing.T) {
	f := withKey(t, "codex", "echo unknown command >&2; exit 2")
	f.bare(false)
	_, err := f.do()
	wantSort(t, err, "stop")
	wantIn(t, err.Error(), "unknown command", "npm install")
	wantIn(t, f.left("args"), "debug")
}

func TestOfferSaysWhetherItSearches(t *testing.T) {
	const provider = ".codex/config.toml model_provider = 'p'\n[model_providers.p]\n"
	for _, c := range []struct {
		cli   string
		given []string
		want  bool
	}{
		{"claude", []string{claudeSubscription}, true},
		{"claude", []string{"CLAUDE_CODE_USE_BEDROCK=1"}, false},
		{"claude", []string{claudeSubscription, `.claude/settings.json {"permissions": {"deny": ["WebSearch"]}}`}, false},
		{"codex", []string{codexSubscription}, true},
		{"codex", []string{codexSubscription, ".codex/config.toml web_search = 'disabled'"}, false},
		{"codex", []string{provider}, false},
		{"codex", []string{provider + "supports_standalone_web_search = true"}, true},
		{"opencode", []string{opencodeModel}, false},
		{"opencode", []string{opencodeModel, "OPENCODE_ENABLE_EXA=1"}, true},
		{"opencode", []string{`.config/opencode/opencode.json {"model": "opencode/m"}`}, true},
		{"opencode", []string{`.config/opencode/opencode.json {"model": "opencode/m", "permission": {"websearch": "deny"}}`}, false},
		{"gemini", []string{"GEMINI_API_KEY=the-secret"}, true},
		{"gemini", []string{`.gemini/settings.json {"tools": {"exclude": ["google_web_search"]}}`}, false},
	} {
		t.Run(c.cli, func(t *testing.T) {
			if got := given(t, c.cli, c.given).offer().Searches; got != c.want {
				t.Errorf("given %q, it searches: %t", c.given, got)
			}
		})
	}
}
