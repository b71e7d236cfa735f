package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"autoresearch/internal/agent/scripted"
	"autoresearch/internal/cli/clitest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"autoresearch": main}) }

// TestScripts drives the whole program against a scripted model. Each script starts in a project that scores 10.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Cd = filepath.Join(env.WorkDir, "project")
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("PROGRAMS", os.Getenv("AUTORESEARCH_PROGRAMS"))
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			if err := cmp.Or(os.MkdirAll(env.Getenv("HOME"), 0o777), os.MkdirAll(env.Cd, 0o777)); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(env.Cd, "run.sh"), []byte("echo METRIC score=10\n"), 0o666)
		},
		Condition: func(string) (bool, error) { // [programs]; in CI nothing may be skipped
			return os.Getenv("AUTORESEARCH_PROGRAMS")+os.Getenv("CI") != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"model": func(ts *testscript.TestScript, _ bool, args []string) { serve(t, ts, args) },
			"roles": func(ts *testscript.TestScript, _ bool, args []string) { roles(t, ts, args) },
			"shop":  func(ts *testscript.TestScript, _ bool, _ []string) { shop(t, ts) },
			"web":   web, "visit": visit, "fill": fill, "found": found, "hops": hops, "parses": parses,
			"answer": clitest.Answer, "exits": clitest.Exits, "await": clitest.Await, "commit": clitest.Commit, "latest": clitest.Latest,
		},
	})
}

// model REPLY... points every provider's variable at a new model, which gives these replies, in JSON, and
// then raises the score in each turn. It writes its requests to $WORK/requests.
func serve(t *testing.T, ts *testscript.TestScript, args []string) {
	replies := make([]scripted.Reply, len(args))
	for i, arg := range args {
		ts.Check(json.Unmarshal([]byte(arg), &replies[i]))
	}
	log, err := os.Create(filepath.Join(ts.Getenv("WORK"), "requests"))
	ts.Check(err)
	ts.Defer(func() { _ = log.Close() })
	var served atomic.Int64
	server := scripted.Serve(t, func(r scripted.Request) scripted.Reply {
		fmt.Fprintln(log, r.Path, cmp.Or(r.Header.Get("X-Api-Key"), r.Header.Get("Authorization")), strings.TrimSpace(r.Body))
		n := int(served.Add(1))
		switch {
		case n <= len(replies):
			return replies[n-1]
		case r.Turn == 0:
			return scripted.Reply{Tool: "write_file", Arguments: fmt.Sprintf(`{"path":"run.sh","content":"echo METRIC score=%d\n"}`, scores.Add(1)+10)}
		}
		return scripted.Reply{Text: "Done.\nNote: higher is better\nHypothesis: raise it"}
	})
	for name, path := range map[string]string{"ANTHROPIC_BASE_URL": "", "OPENAI_BASE_URL": "/v1", "GOOGLE_GEMINI_BASE_URL": "", "OPENROUTER_BASE_URL": "/api/v1", "OLLAMA_HOST": ""} {
		ts.Setenv(name, server.URL+path)
	}
}

var scores atomic.Int64
