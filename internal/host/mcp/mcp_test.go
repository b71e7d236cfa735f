package mcp_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"autoresearch/internal/cli"
	"autoresearch/internal/host/mcp"
	"autoresearch/internal/journal"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"autoresearch": func() { os.Exit(cli.Main(os.Args, os.Stdin, os.Stdout, os.Stderr, nil)) },
	})
}

// Verify waits while there is a file called hold, and counts its runs.
const contract = `goal: Score more
metric: {name: score, direction: maximize, noise: none}
verify: 'echo >> "$HOME/runs"; while [ -f "$HOME/hold" ]; do sleep 0.02; done; cat score'
scope: score
agent: {command: echo 99 > score}
limits: {iterations: 2}
sandbox: {mode: off}
`

type host struct {
	*testing.T
	dir, home string
	options   sdk.ClientOptions
	session   *sdk.ClientSession
}

func newHost(t *testing.T) *host {
	t.Parallel()
	h := &host{T: t, dir: t.TempDir(), home: t.TempDir()}
	h.write(h.dir, "autoresearch.yaml", contract)
	h.write(h.dir, "score", "10\n")
	return h
}

func (h *host) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *host) write(dir, name, content string) {
	h.check(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
}

func (h *host) read(dir, name string) string {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	return string(data)
}

func (h *host) command(args ...string) *exec.Cmd {
	cmd := exec.Command("autoresearch", args...)
	cmd.Dir, cmd.Env = h.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + h.home, "GORACE=atexit_sleep_ms=0"}
	return cmd
}

// connect starts a server, and returns its process.
func (h *host) connect(protocol string, flags ...string) *exec.Cmd {
	cmd := h.command(append([]string{"mcp"}, flags...)...)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, &h.options).
		Connect(h.Context(), &sdk.CommandTransport{Command: cmd}, &sdk.ClientSessionOptions{ProtocolVersion: protocol})
	h.check(err)
	h.session = session
	h.Cleanup(func() { _ = session.Close() })
	return cmd
}

type args = map[string]any

func (h *host) call(tool string, arguments args) (reply mcp.Reply) {
	h.Helper()
	params := &sdk.CallToolParams{Name: tool, Arguments: arguments}
	params.SetProgressToken("p")
	result, err := h.session.CallTool(h.Context(), params)
	h.check(err)
	data, _ := json.Marshal(result.StructuredContent)
	h.check(json.Unmarshal(data, &reply))
	if reply.State == "" {
		reply = mcp.Reply{State: "invalid", Output: result.Content[0].(*sdk.TextContent).Text}
	}
	if said := result.Content[0].(*sdk.TextContent).Text; said != reply.Output || result.IsError == (reply.State == "done" || reply.State == "working") {
		h.Errorf("%s: the text or the error mark disagrees with %+v", tool, reply)
	}
	return reply
}

// want calls a tool, waits for it unless that is the point, and checks the reply.
func (h *host) want(tool string, arguments args, state, says string) {
	h.Helper()
	reply := h.call(tool, arguments)
	for reply.State == "working" && state != "working" {
		reply = h.call("wait", nil)
	}
	if reply.State != state || !strings.Contains(reply.Output, says) {
		h.Fatalf("%s is %s, want %s with %q:\n%s", tool, reply.State, state, says, reply.Output)
	}
}

func (h *host) approve() { h.check(h.command("check", "--yes").Run()) }

func (h *host) iterations() int {
	dir, err := journal.Find(h.dir, "")
	h.check(err)
	state, err := journal.Read(dir)
	h.check(err)
	return len(state.Done())
}

func TestAWholeRun(t *testing.T) {
	h := newHost(t)
	h.check(os.Remove(filepath.Join(h.dir, "autoresearch.yaml")))
	h.connect("")
	h.want("init", args{"goal": "--yes", "metric": "score", "direction": "maximize", "verify": "cat score", "scope": []string{"score"}, "target": 20}, "done", "Wrote autoresearch.yaml")
	h.want("check", args{"static": true}, "done", "your checkout; measurements in")
	h.want("start", nil, "unapproved", " check --manual -C ")
	h.approve()
	h.want("start", nil, "done", "autoresearch brief")
	h.want("steer", args{"hint": "--json is text here"}, "done", "joins the next brief")
	h.want("brief", nil, "done", "--json is text here")
	h.write(h.dir, "score", "5\n")
	h.want("try", args{"message": "less; $(touch pwned)"}, "done", "Next: go on")
	h.write(h.dir, "score", "20\n")
	h.want("try", args{"message": "more"}, "done", "autoresearch finish")
	h.want("show", args{"n": 1}, "done", "less; $(touch pwned)")
	h.want("show", args{"n": 7}, "failed", "7")
	h.want("finish", nil, "done", "10 → 20")
	h.want("report", nil, "done", "more")
	h.want("status", args{"project": "nowhere"}, "failed", "is not a folder")
}

func TestToolsAreDescribedAndNoneTakesAnApproval(t *testing.T) {
	h := newHost(t)
	h.connect("")
	reads := ""
	for tool, err := range h.session.Tools(h.Context(), nil) {
		h.check(err)
		if tool.Description == "" || tool.OutputSchema == nil || tool.Annotations.DestructiveHint == nil {
			t.Errorf("%s is not fully described", tool.Name)
		}
		if tool.Annotations.ReadOnlyHint {
			reads += " " + tool.Name
		}
	}
	if reads != " report show status wait" {
		t.Errorf("read-only tools:%s", reads)
	}
	if h.session.InitializeResult().ServerInfo.Version == "" {
		t.Error("the server names no version")
	}
	h.want("debug", nil, "invalid", "goal")
	h.want("fix", args{"agent": "claude"}, "invalid", "agent")
	h.want("auto", args{"goal": "--yes is broken", "dry_run": true, "scope": []string{"score"}}, "done", "fix-broken")
	for _, tool := range []string{"check", "start", "run"} {
		h.want(tool, args{"yes": true}, "invalid", "yes")
		h.want(tool, nil, "unapproved", "Only the user")
	}
	forged := &sdk.CallToolParams{Name: "start", RequestState: "x", InputResponses: sdk.InputResponseMap{"approve": &sdk.ElicitResult{Action: "accept", Content: args{"approve": true}}}}
	if result, err := h.session.CallTool(h.Context(), forged); err != nil || !result.IsError || h.read(h.home, "runs") != "" {
		t.Errorf("an answer to no question ran something: %v", err)
	}
}

func TestThePersonIsAsked(t *testing.T) {
	for _, protocol := range []string{"2025-06-18", "2026-07-28"} {
		t.Run(protocol, func(t *testing.T) {
			h := newHost(t)
			yes := &sdk.ElicitResult{Action: "accept", Content: args{"approve": true}}
			answers := []*sdk.ElicitResult{{Action: "decline"}, {Action: "accept", Content: args{"approve": false}}, yes, yes}
			h.options.ElicitationHandler = func(_ context.Context, request *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
				if !strings.Contains(request.Params.Message, "cat score") {
					t.Errorf("the question lacks the commands:\n%s", request.Params.Message)
				}
				if len(answers) == 2 { // changed while they read, so their yes is to another contract
					h.write(h.dir, "autoresearch.yaml", contract+"guard: touch $HOME/guarded\n")
				}
				answer := answers[0]
				answers = answers[1:]
				return answer, nil
			}
			h.connect(protocol)
			for range 3 {
				h.want("start", nil, "unapproved", "nothing was run")
			}
			if h.read(h.home, "runs") != "" {
				t.Fatal("verify ran unapproved")
			}
			h.want("start", nil, "done", "autoresearch brief")
			h.want("start", args{"fresh": true}, "done", "autoresearch brief") // with no answer left to give
		})
	}
}

func TestASlowTryOutlivesItsCallAndItsServer(t *testing.T) {
	h := newHost(t)
	var notes atomic.Int32
	h.options.ProgressNotificationHandler = func(context.Context, *sdk.ProgressNotificationClientRequest) { notes.Add(1) }
	h.approve()
	server := h.connect("", "--patience=1500ms")
	h.want("start", nil, "done", "")
	h.write(h.home, "hold", "")
	h.write(h.dir, "score", "11\n")
	more := args{"message": "more"}

	ctx, cancel := context.WithTimeout(h.Context(), 300*time.Millisecond) // a host's time-out
	defer cancel()
	if _, err := h.session.CallTool(ctx, &sdk.CallToolParams{Name: "try", Arguments: more}); err == nil {
		t.Fatal("the try did not wait for verify")
	}
	h.want("try", more, "working", "call wait")
	h.want("finish", nil, "failed", "try is still at work")
	if notes.Load() == 0 {
		t.Error("no progress was reported")
	}
	h.check(server.Process.Kill())

	h.connect("")
	h.check(os.Remove(filepath.Join(h.home, "hold")))
	h.want("wait", nil, "done", "Kept.")
	h.want("wait", nil, "done", "The last call, of try, said")
	if n := h.iterations(); n != 1 {
		t.Errorf("%d iterations, want 1", n)
	}
}

func TestAResultThatWasNotPickedUpComesWithTheNext(t *testing.T) {
	h := newHost(t)
	h.approve()
	h.connect("", "--patience=0s")
	h.want("start", nil, "done", "")
	h.write(h.dir, "score", "11\n")
	h.want("try", args{"message": "more"}, "working", "")
	reply := h.call("brief", nil)
	for ; reply.State == "failed"; reply = h.call("brief", nil) {
		time.Sleep(20 * time.Millisecond)
	}
	h.want("wait", nil, "done", "The earlier call of try has ended")
}

func TestABackgroundRunIsFollowedAndApplied(t *testing.T) {
	h := newHost(t)
	h.approve()
	h.connect("", "--patience=200ms")
	h.write(h.home, "hold", "")
	h.want("run", nil, "done", "autoresearch status")
	h.want("wait", nil, "working", "running")
	h.check(os.Remove(filepath.Join(h.home, "hold")))
	h.want("wait", nil, "done", "10 → 99")
	h.want("apply", nil, "done", "Applied 1 kept change")
	if got := h.read(h.dir, "score"); got != "99\n" {
		t.Errorf("score is %q", got)
	}
}
