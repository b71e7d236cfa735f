package builtin_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"autoresearch/internal/agent"
	"autoresearch/internal/agent/builtin"
	"autoresearch/internal/agent/model"
	"autoresearch/internal/budget"
	"autoresearch/internal/contract"
	"autoresearch/internal/journal"
	"autoresearch/internal/screen"
)

var price = budget.Price{Known: true, Input: 3, CacheWrite: 3.75, CacheRead: 0.3, Output: 15}

// A rig is an agent whose model is a function. That bills a token for every `density` bytes.
type rig struct {
	*testing.T
	agent   *builtin.Agent
	task    agent.Task
	state   journal.State
	script  func(context.Context, model.Request) (model.Reply, error)
	density int

	sent   []string
	billed float64
	waits  []agent.Outage
}

func newRig(t *testing.T, window int, caps budget.Caps) *rig {
	t.Setenv("THE_KEY", "sk-0123456789")
	r := &rig{T: t, density: 4}
	r.agent = builtin.New(contract.Agent{Provider: "openai", Model: "m", KeyEnv: "THE_KEY", Context: window, Price: price}, nil, func(model.Endpoint) model.Client { return r })
	r.check(errors.Join(r.state.Apply(journal.Event{Start: &journal.Start{}}), r.state.Apply(journal.Event{N: 1, Begin: &journal.Begin{}})))
	r.task = agent.Task{
		Brief: strings.Repeat("the same in every brief\n", 150) + "the task", Timeout: time.Minute, Dir: t.TempDir(), Transcript: filepath.Join(t.TempDir(), "log"),
		Secrets: screen.NewRedactor([]string{"sk-0123456789"}), Account: budget.Account{Budget: budget.New(caps, &r.state.Spending, r.state.Apply, new(sync.Mutex)), N: 1},
		Wait: func(_ context.Context, o *agent.Outage) error {
			r.waits = append(r.waits, *o)
			time.Sleep(max(time.Until(o.Until), time.Second))
			return nil
		},
	}
	return r
}

func (r *rig) check(err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) Send(ctx context.Context, request model.Request) (model.Reply, error) {
	body, err := json.Marshal(request)
	r.check(err)
	r.sent = append(r.sent, string(body))
	reply, err := r.script(ctx, request)
	if err == nil {
		reply.Usage = journal.Usage{CacheWrite: len(body) / r.density, Output: min(cmp.Or(reply.Usage.Output, 20), request.MaxTokens)}
		r.billed += price.Charge(reply.Usage).USD
	}
	return reply, err
}

// play gives each reply or fault in turn, and then the last one again.
func (r *rig) play(steps ...any) (agent.Reply, error) {
	from := len(r.sent)
	r.script = func(context.Context, model.Request) (model.Reply, error) {
		step := steps[min(len(r.sent)-from, len(steps))-1]
		if fault, ok := step.(*model.Fault); ok {
			return model.Reply{}, fault
		}
		reply := step.(model.Reply)
		reply.Parts = slices.Clone(reply.Parts)
		for i, p := range reply.Parts {
			if p.Call != nil {
				reply.Parts[i].Call = new(*p.Call)
			}
		}
		return reply, nil
	}
	return r.agent.Do(r.Context(), r.task)
}

func (r *rig) last() string { return r.sent[len(r.sent)-1] }

func (r *rig) has(name string) bool {
	_, err := os.Stat(filepath.Join(r.task.Dir, name))
	return err == nil
}

func say(words string) model.Reply {
	return model.Reply{Parts: []model.Part{{Text: words}}, End: model.Complete}
}

func call(name, arguments string) model.Reply {
	return model.Reply{Parts: []model.Part{{Call: &model.Call{Name: name, Arguments: arguments}}}, End: model.Complete}
}

func write(name string) model.Reply { return call("write_file", `{"path":"`+name+`","content":"x"}`) }

func TestACapIsUsedAndNeverPassed(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		limit := 0.3 + rng.Float64()
		r := newRig(t, 32000, budget.Caps{USD: limit})
		r.density = 1 + rng.IntN(4)
		r.check(os.WriteFile(filepath.Join(r.task.Dir, "f"), []byte(strings.Repeat("\"é\" <\t\n", 200)), 0o666))
		r.script = func(_ context.Context, request model.Request) (model.Reply, error) {
			reply := say("done")
			if len(request.Steps) < rng.IntN(4) {
				reply = call("read_file", `{"path":"f"}`)
			}
			reply.Usage.Output = rng.IntN(3000)
			return reply, nil
		}
		var err error
		for n := 0; err == nil; n++ {
			r.task.Brief += fmt.Sprintln("attempt", n)
			_, err = r.agent.Do(t.Context(), r.task)
			r.check(r.state.Apply(journal.Event{N: 1, Proposal: &journal.Proposal{}}))
		}
		if spent := r.state.Spending.Total.USD(); !errors.Is(err, budget.ErrSpent) || r.billed > limit || r.billed < 0.8*limit || spent < r.billed-1e-6 || spent > limit {
			t.Errorf("seed %d: billed %.4f and counted %.4f of %.4f: %v", seed, r.billed, spent, limit, err)
		}
	}
}

func TestALongTurnStaysWithinTheWindow(t *testing.T) {
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 1))
		window := 3000 + rng.IntN(20000)
		r := newRig(t, window, budget.Caps{})
		r.density = 3
		r.task.Brief = "START" + strings.Repeat("\tbrief\n", rng.IntN(20000)) + "END"
		r.check(os.WriteFile(filepath.Join(r.task.Dir, "f"), []byte(strings.Repeat("\t\"<a line>\"\n", 2000)), 0o666))
		r.script = func(_ context.Context, request model.Request) (model.Reply, error) {
			if tokens := len(r.last())/r.density + request.MaxTokens; tokens > window || !strings.HasPrefix(request.Brief, "START") || !strings.Contains(request.Brief, "END") {
				t.Fatalf("seed %d: request %d takes %d tokens of %d", seed, len(r.sent), tokens, window)
			}
			if len(r.sent) == 30 {
				return say("done"), nil
			}
			reply := call("write_file", `{"path":"g","content":"`+strings.Repeat("x", rng.IntN(3*request.MaxTokens))+`"}`)
			for range rng.IntN(9) {
				reply.Parts = append(reply.Parts, call("read_file", `{"path":"f"}`).Parts...)
			}
			return reply, nil
		}
		if reply, err := r.agent.Do(t.Context(), r.task); err != nil || reply.Text != "done" || !strings.Contains(r.last(), "to make room") {
			t.Errorf("seed %d: got %+v, %v", seed, reply, err)
		}
	}
}

func TestTooLongLeadsToASmallerPromptFromThenOn(t *testing.T) {
	r := newRig(t, 200000, budget.Caps{})
	r.task.Brief = strings.Repeat("a long brief\n", 5000)
	refused := 0
	r.script = func(context.Context, model.Request) (model.Reply, error) {
		if len(r.last()) > 10000 {
			refused++
			return model.Reply{}, &model.Fault{Kind: model.LongPrompt}
		}
		return say("done"), nil
	}
	_, err := r.agent.Do(t.Context(), r.task)
	first := refused
	r.check(errors.Join(err, r.state.Apply(journal.Event{N: 1, Proposal: &journal.Proposal{}})))
	if _, err = r.agent.Do(t.Context(), r.task); err != nil || first == 0 || refused != first || r.state.Spending.Total.Calls != 2 {
		t.Errorf("refused %d and then %d times, for %d calls: %v", first, refused-first, r.state.Spending.Total.Calls, err)
	}
}

func TestACutDropsSignedThoughts(t *testing.T) {
	r := newRig(t, 4000, budget.Caps{})
	r.check(os.WriteFile(filepath.Join(r.task.Dir, "f"), []byte(strings.Repeat("line\n", 5000)), 0o666))
	thinks := call("read_file", `{"path":"f"}`)
	thinks.Parts = append(thinks.Parts, model.Part{Thought: []byte(`"SIGNED"`), Signed: true})
	reads := call("read_file", `{"path":"f"}`)
	_, err := r.play(thinks, reads, reads, reads, reads, say("done"))
	r.check(err)
	cut := slices.IndexFunc(r.sent, func(body string) bool { return strings.Contains(body, "to make room]") })
	if cut < 2 || !strings.Contains(r.sent[cut-1], "SIGNED") || strings.Contains(r.sent[cut], "SIGNED") {
		t.Errorf("the first cut is in request %d", cut)
	}
}

func TestAnHourOfFaultsCostsNeitherMoneyNorTheTasksTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, 32000, budget.Caps{})
		over := time.Now().Add(time.Hour)
		r.script = func(context.Context, model.Request) (model.Reply, error) {
			if time.Sleep(30 * time.Second); time.Now().Before(over) {
				return model.Reply{}, &model.Fault{Kind: []model.Kind{model.Busy, model.Unreachable}[len(r.waits)%2], RetryAt: time.Now().Add(time.Minute)}
			}
			return say("done"), nil
		}
		_, err := r.agent.Do(t.Context(), r.task)
		if total := r.state.Spending.Total; err != nil || len(r.waits) != 40 || total.Calls != 1 || total.USD() > r.billed+1e-9 {
			t.Errorf("%d waits, %+v, %v", len(r.waits), total, err)
		}
	})
}

func TestWhatACutStreamCosts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, reported := range []journal.Usage{{}, {Input: 1000}} {
			r := newRig(t, 200000, budget.Caps{})
			r.script = func(context.Context, model.Request) (model.Reply, error) {
				if len(r.sent) == 1 {
					return model.Reply{Parts: write("half").Parts, Usage: reported}, &model.Fault{Kind: model.Cut, Served: true}
				}
				return say("done"), nil
			}
			_, err := r.agent.Do(t.Context(), r.task)
			extra := r.state.Spending.Total.USD() - r.billed
			if low := reported.Input > 0; err != nil || r.has("half") || low && (extra < 0.00299 || extra > 0.00301) || !low && extra < 8192*price.Output/1e6 {
				t.Errorf("with %+v reported it cost %.5f: %v", reported, extra, err)
			}
		}
	})
}

func TestHowATurnFails(t *testing.T) {
	cutOff := write("half")
	cutOff.End = model.Truncated
	for name, c := range map[string]struct {
		reply    any
		requests int
		failed   bool // only the attempt, and not the run
		says     string
	}{
		"key":       {&model.Fault{Kind: model.BadKey, Message: "not sk-0123456789"}, 1, false, "THE_KEY"},
		"model":     {&model.Fault{Kind: model.NoModel}, 1, false, "no model m"},
		"credit":    {&model.Fault{Kind: model.NoCredit}, 1, false, "no credit"},
		"no server": {&model.Fault{Kind: model.Unreachable}, 17, false, "cannot be reached"},
		"unknown":   {&model.Fault{Kind: model.Invalid, Message: "why"}, 3, false, "why"},
		"cuts":      {&model.Fault{Kind: model.Cut, Served: true}, 24, true, "24 times"},
		"cut off":   {cutOff, 3, true, "max_tokens"},
		"declined":  {model.Reply{End: model.Declined}, 1, true, "declined"},
		"unparsed":  {&model.Fault{Kind: model.BadCall}, 5, true, "malformed"},
		"not JSON":  {call("write_file", `{"path": "half`), 5, true, "malformed"},
		"no tool":   {call("fly", `{}`), 5, true, "malformed"},
		"endless":   {call("list_files", ``), 100, true, "100 steps"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newRig(t, 32000, budget.Caps{})
				_, err := r.play(c.reply)
				if said := fmt.Sprint(err); errors.Is(err, agent.ErrFailed) != c.failed || len(r.sent) != c.requests ||
					!strings.Contains(said, c.says) || strings.Contains(said, "sk-0123") || r.has("half") || strings.Contains(r.last(), `"arguments":"{\"path`) {
					t.Errorf("after %d requests: %v", len(r.sent), err)
				}
			})
		})
	}
}

func TestASlowModelTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, 32000, budget.Caps{})
		r.script = func(ctx context.Context, _ model.Request) (model.Reply, error) {
			<-ctx.Done()
			return model.Reply{}, &model.Fault{Kind: model.Cut, Served: true}
		}
		if _, err := r.agent.Do(t.Context(), r.task); !errors.Is(err, agent.ErrFailed) || len(r.sent) != 1 || r.state.Spending.Total.USD() == 0 {
			t.Errorf("after %d requests: %v", len(r.sent), err)
		}
	})
}

func TestAResumeUsesWhatWasPaidFor(t *testing.T) {
	r := newRig(t, 32000, budget.Caps{})
	if _, err := r.play(write("a"), &model.Fault{Kind: model.BadKey}); err == nil {
		t.Fatal("a bad key passed")
	}
	r.task.Dir = t.TempDir()
	if reply, err := r.play(say("done")); err != nil || reply.Text != "done" || !r.has("a") || len(r.sent) != 3 {
		t.Errorf("after %d requests: %+v, %v", len(r.sent), reply, err)
	}
}

func TestAnAnswerIsHeldToItsSchema(t *testing.T) {
	schema, err := agent.NewSchema(`{"type":"object","properties":{"score":{"type":"number","maximum":5}},"required":["score"]}`)
	if err != nil {
		t.Fatal(err)
	}
	for want, replies := range map[string][]any{
		`{"score":4}`: {call("answer", `{"score":50}`), say("four"), call("answer", `{"score":4}`)},
		`{"score":3}`: {say("Here:\n```json\n{\"score\":3}\n```")},
		``:            {call("answer", `{}`), call("answer", `{`), say(""), call("answer", `{"score":4}`)},
	} {
		r := newRig(t, 32000, budget.Caps{})
		r.task.Schema = schema
		if reply, err := r.play(replies...); string(reply.Answer) != want || errors.Is(err, agent.ErrFailed) != (want == "") {
			t.Errorf("got %s, %v; want %s", reply.Answer, err, want)
		}
	}
}

func TestABareTaskCanOnlyAnswer(t *testing.T) {
	r := newRig(t, 32000, budget.Caps{})
	schema, err := agent.NewSchema(`{"type":"object"}`)
	r.check(errors.Join(err, os.WriteFile(filepath.Join(r.task.Dir, "f"), []byte("PRIVATE"), 0o666)))
	r.task.Schema, r.task.Reads, r.task.Bare, r.task.Searches = schema, true, true, true
	_, err = r.play(call("read_file", `{"path":"f"}`), write("new"), call("run", `{"command":"true"}`), call("answer", `{}`))
	var last model.Request
	r.check(errors.Join(err, json.Unmarshal([]byte(r.last()), &last)))
	if len(last.Tools) != 1 || last.Tools[0].Name != "answer" {
		t.Errorf("it offers %+v", last.Tools)
	}
	if strings.Count(r.last(), "there is no tool") != 3 || strings.Contains(r.last(), "PRIVATE") || r.has("new") {
		t.Errorf("not every call was refused: %+v", last.Steps)
	}
	if o := r.agent.Offer(); o.Window != 32000 || o.Searches {
		t.Errorf("the offer is %+v, want a window of 32000 and no search", o)
	}
}

func TestALargeResultDoesNotStrandASmallCap(t *testing.T) {
	r := newRig(t, 200000, budget.Caps{USD: 0.1})
	r.check(os.WriteFile(filepath.Join(r.task.Dir, "f"), []byte(strings.Repeat("a line\n", 5000)), 0o666))
	if _, err := r.play(call("read_file", `{"path":"f"}`)); !errors.Is(err, budget.ErrSpent) || r.billed < 0.8*0.1 || r.billed > 0.1 {
		t.Errorf("billed %.4f: %v", r.billed, err)
	}
}

func TestAStatedWindowLeavesAShortBriefWhole(t *testing.T) {
	r := newRig(t, 128000, budget.Caps{})
	r.script = func(_ context.Context, request model.Request) (model.Reply, error) {
		if len(r.last())/4+request.MaxTokens > 8192 {
			return model.Reply{}, model.Refusal(400, nil, "This model's maximum context length is 8192 tokens")
		}
		return say(fmt.Sprint(request.MaxTokens, request.Brief == r.task.Brief)), nil
	}
	if reply, err := r.agent.Do(t.Context(), r.task); err != nil || reply.Text != "2048 true" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestWhatOnlyLooksLikeASecretReachesTheModelButNotTheJournal(t *testing.T) {
	const class = "sk-loading-spinner-double-bounce"
	r := newRig(t, 32000, budget.Caps{})
	_, err := r.play(call("write_file", `{"path":"a","content":"`+class+`"}`), call("read_file", `{"path":"a"}`), &model.Fault{Kind: model.BadKey})
	if paid := fmt.Sprintf("%s", r.task.Account.Paid()); err == nil || strings.Count(r.last(), class) != 2 || strings.Contains(paid, class) {
		t.Errorf("got %v after %s", err, r.last())
	}
	r.task.Dir = t.TempDir()
	if _, err := r.play(say("done")); err != nil || r.has("a") {
		t.Errorf("a reply that was not kept whole was used again: %v", err)
	}
}

func TestOnlyATagSendsAnOllamaModelToItsCloud(t *testing.T) {
	for name, local := range map[string]bool{"m:cloud": false, "m:120b-Cloud": false, "nextcloud": true, "cloud:7b": true} {
		if o := builtin.New(contract.Agent{Provider: "ollama", Model: name}, nil, nil).Offer(); o.Price.Known != local {
			t.Errorf("%s: got %+v", name, o)
		}
	}
}
