package sdk_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"autoresearch/internal/agent/model"
	"autoresearch/internal/agent/model/sdk"
	"autoresearch/internal/agent/scripted"
	"autoresearch/internal/journal"
)

// A talk is a client and a server that gives its replies in turn, and then the last one again.
type talk struct {
	*testing.T
	server  *scripted.Server
	client  model.Client
	request model.Request
}

func newTalk(t *testing.T, provider string, replies ...scripted.Reply) *talk {
	k := &talk{T: t, request: model.Request{
		System: "rules", Brief: "stable, and then not", Stable: 6, MaxTokens: 500,
		Tools: []model.Tool{{Name: "run", Description: "Run.", Schema: []byte(`{"type":"object","properties":{"command":{"type":"string"}}}`)}},
	}}
	k.server = scripted.Serve(t, func(scripted.Request) scripted.Reply { return replies[min(len(k.server.Requests()), len(replies))-1] })
	e := model.Endpoint{Provider: provider, Model: "anthropic/m", URL: k.server.URL, Custom: true, Key: "ours"}
	if provider != "anthropic" {
		e.URL += "/v1"
	}
	k.client = sdk.Dial(e)
	return k
}

// step sends the request, and adds the reply to it with a result for each call.
func (k *talk) step() model.Reply {
	k.Helper()
	reply, err := k.client.Send(k.Context(), k.request)
	if err != nil {
		k.Fatal(err)
	}
	step := model.Step{Parts: reply.Parts}
	for _, p := range reply.Parts {
		if p.Call != nil {
			step.Results = append(step.Results, model.Result{ID: p.Call.ID, Text: "out"})
		}
	}
	k.request.Steps = append(k.request.Steps, step)
	return reply
}

func (k *talk) fault() (model.Reply, *model.Fault) {
	k.Helper()
	reply, err := k.client.Send(k.Context(), k.request)
	f, ok := errors.AsType[*model.Fault](err)
	if !ok {
		k.Fatalf("got %+v, %v", reply, err)
	}
	return reply, f
}

// sent compares paths in the last request's body.
func (k *talk) sent(want map[string]string) {
	k.Helper()
	requests := k.server.Requests()
	body := requests[len(requests)-1].Body
	for path, value := range want {
		if got := gjson.Get(body, path).String(); got != value {
			k.Errorf("%s is %q, want %q, in %s", path, got, value, body)
		}
	}
}

func stream(events ...string) scripted.Reply {
	var b strings.Builder
	for _, e := range events {
		if kind := gjson.Get(e, "type").Str; kind != "" {
			fmt.Fprintf(&b, "event: %s\n", kind)
		}
		fmt.Fprintf(&b, "data: %s\n\n", e)
	}
	return scripted.Reply{Body: b.String()}
}

func delta(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }

const (
	chatDone     = `{"choices":[{"delta":{},"finish_reason":"stop"}]}`
	messageStart = `{"type":"message_start","message":{"usage":{"input_tokens":7,"output_tokens":1}}}`
)

var toResponses = scripted.Reply{Status: 404, Body: `{"error":{"message":"only supported in v1/responses"}}`}

func TestEachWire(t *testing.T) {
	usage := journal.Usage{Input: 100, CacheRead: 30, Output: 9}
	for wire, c := range map[string]struct {
		provider string
		first    []scripted.Reply
	}{scripted.Messages: {provider: "anthropic"}, scripted.Chat: {provider: "openai"}, scripted.Responses: {"openai", []scripted.Reply{toResponses}}} {
		t.Run(wire, func(t *testing.T) {
			for _, name := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "OPENAI_ORG_ID"} {
				t.Setenv(name, "theirs")
			}
			k := newTalk(t, c.provider, append(c.first,
				scripted.Reply{Text: "look", Tool: "run", Arguments: `{"command":"ls"}`, Usage: usage},
				scripted.Reply{Text: "half", Truncated: true}, scripted.Reply{Text: "half", Cut: true}, scripted.Reply{Status: 503})...)
			reply := k.step()
			if call := reply.Parts[len(reply.Parts)-1].Call; reply.End != model.Complete || reply.Usage != usage ||
				model.Words(reply.Parts) != "look" || call.Name != "run" || call.Arguments != `{"command":"ls"}` {
				t.Errorf("got %+v", reply)
			}
			if reply := k.step(); reply.End != model.Truncated {
				t.Errorf("got %+v", reply)
			}
			if _, f := k.fault(); f.Kind != model.Cut || !f.Served {
				t.Errorf("a cut stream gives %+v", f)
			}
			if _, f := k.fault(); f.Kind != model.Busy || f.Served {
				t.Errorf("a 503 gives %+v", f)
			}
			requests := k.server.Requests()
			last, headers := requests[len(requests)-1], fmt.Sprint(requests[len(requests)-1].Header)
			if len(requests) != len(c.first)+4 || last.Wire != wire || last.MaxTokens != 500 || strings.Contains(headers, "theirs") || !strings.Contains(headers, "ours") {
				t.Errorf("after %d requests: %+v", len(requests), last)
			}
		})
	}
}

func TestMessagesSendsThinkingBackAndMarksTheCache(t *testing.T) {
	k := newTalk(t, "anthropic", stream(messageStart,
		`{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":"","signature":""}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"hm"}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"sig"}}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"redacted_thinking","data":"sealed"}}`,
		`{"type":"content_block_start","index":2,"content_block":{"type":"text","text":""}}`,
		`{"type":"content_block_start","index":3,"content_block":{"type":"tool_use","id":"t1","name":"run","input":{}}}`,
		`{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"output_tokens":50,"cache_creation_input_tokens":4}}`))
	if reply := k.step(); reply.Usage != (journal.Usage{Input: 7, CacheWrite: 4, Output: 50}) || !reply.Parts[0].Signed {
		t.Errorf("got %+v", reply)
	}
	k.step()
	k.sent(map[string]string{
		"tools.0.input_schema.properties.command.type": "string",
		"messages.0.content.#.cache_control.type":      `["ephemeral"]`, "messages.0.content.0.text": "stable",
		"messages.1.content.#.type":     `["thinking","redacted_thinking","tool_use"]`,
		"messages.1.content.0.thinking": "hm", "messages.1.content.0.signature": "sig", "messages.1.content.1.data": "sealed",
		"messages.1.content.2.input":       "{}",
		"messages.2.content.0.tool_use_id": "t1", "messages.2.content.0.cache_control.type": "ephemeral",
	})
}

func TestAnErrorWithinAStream(t *testing.T) {
	const overloaded = `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`
	k := newTalk(t, "anthropic", stream(overloaded), stream(messageStart, overloaded))
	if _, f := k.fault(); f.Kind != model.Busy || f.Served || f.Message != "Overloaded" {
		t.Errorf("before any work: %+v", f)
	}
	if reply, f := k.fault(); f.Kind != model.Busy || !f.Served || reply.Usage.Input != 7 {
		t.Errorf("after some: %+v, %+v", reply, f)
	}
	k = newTalk(t, "openrouter", stream(delta(`"content":"a"`), `{"error":{"code":502,"message":"upstream"}}`))
	if _, f := k.fault(); f.Kind != model.Busy || !f.Served {
		t.Errorf("in a chat: %+v", f)
	}
}

func TestChatAsGoogleSpeaksIt(t *testing.T) {
	k := newTalk(t, "google", stream(
		delta(`"tool_calls":[{"id":"a","function":{"name":"run","arguments":"{}"},"extra_content":{"google":{"thought_signature":"sig"}}}]`),
		delta(`"tool_calls":[{"id":"b","function":{"name":"run","arguments":"{}"}}]`),
		`{"choices":[{"delta":{},"finish_reason":"stop"}],"usage":{"prompt_tokens":10,"completion_tokens":5,"total_tokens":115}}`))
	if reply := k.step(); reply.Usage.Output != 105 {
		t.Errorf("thinking is left out of %+v", reply.Usage)
	}
	k.step()
	k.sent(map[string]string{"messages.2.tool_calls.#.id": `["a","b"]`, "messages.2.tool_calls.0.extra_content.google.thought_signature": "sig"})
}

func TestChatAsOpenRouterSpeaksIt(t *testing.T) {
	k := newTalk(t, "openrouter", stream(
		delta(`"reasoning":"one ","reasoning_details":[{"type":"reasoning.text","text":"one ","signature":"","index":0}]`),
		delta(`"reasoning_details":[{"type":"reasoning.text","text":"two","signature":"sig","index":0}]`),
		delta(`"tool_calls":[{"index":0,"id":"a","function":{"name":"run","arguments":"{\"comm"}},{"index":1,"id":"b","function":{"name":"run"}}]`),
		delta(`"tool_calls":[{"index":0,"function":{"arguments":"and\":\"ls\"}"}},{"index":1,"function":{"arguments":"{}"}}]`),
		chatDone, `{"choices":[],"usage":{"prompt_tokens":10,"completion_tokens":5,"cost":0.25,"prompt_tokens_details":{"cached_tokens":3,"cache_write_tokens":2}}}`))
	if reply := k.step(); reply.USD != 0.25 || reply.Usage != (journal.Usage{Input: 5, CacheRead: 3, CacheWrite: 2, Output: 5}) {
		t.Errorf("got %+v", reply)
	}
	k.step()
	k.sent(map[string]string{
		"messages.2.reasoning": "", "cache_control.type": "ephemeral", "messages.2.reasoning_details.#.text": `["one two"]`, "messages.2.reasoning_details.0.signature": "sig",
		"messages.2.tool_calls.0.function.arguments": `{"command":"ls"}`, "messages.2.tool_calls.1.function.arguments": "{}",
	})
}

func TestOpenRouterOnAKeyOfTheUsersCostsWhatBothCharge(t *testing.T) {
	for fields, want := range map[string]float64{
		`"is_byok":true,"cost_details":{"upstream_inference_cost":5}`:     5.25,
		`"is_byok":false,"cost_details":{"upstream_inference_cost":0.25}`: 0.25,
		`"is_byok":true`: 0,
	} {
		k := newTalk(t, "openrouter", stream(chatDone, `{"choices":[],"usage":{"prompt_tokens":10,"cost":0.25,`+fields+`}}`))
		if got := k.step().USD; got != want {
			t.Errorf("%s: got %v, want %v", fields, got, want)
		}
	}
}

func TestChatAsOllamaSpeaksIt(t *testing.T) {
	k := newTalk(t, "ollama", stream(delta(`"content":"","reasoning":"one "`), delta(`"reasoning":"two"`), delta(`"content":"a"`), chatDone))
	k.step()
	k.step()
	k.sent(map[string]string{"messages.2.reasoning": "one two", "messages.2.reasoning_content": "", "max_tokens": "500"})
}

func TestChatFollowsAServersComplaintAboutTheLimit(t *testing.T) {
	k := newTalk(t, "openai", scripted.Reply{Status: 400, Body: `{"error":{"message":"Use 'max_completion_tokens' instead"}}`},
		stream(delta(`"reasoning_content":"hm"`), delta(`"content":"a"`), chatDone))
	k.step()
	k.step()
	k.sent(map[string]string{"max_tokens": "", "max_completion_tokens": "500", "messages.2.reasoning_content": "hm", "stream_options.include_usage": "true"})
}

func TestResponsesSendsReasoningBack(t *testing.T) {
	k := newTalk(t, "openai", toResponses, stream(
		`{"type":"response.output_item.done","item":{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"sealed"}}`,
		`{"type":"response.output_item.done","item":{"type":"function_call","id":"fc_1","call_id":"c","name":"run","arguments":"{}"}}`,
		`{"type":"response.output_item.done","item":{"type":"message","phase":"commentary","content":[{"type":"output_text","text":"look"}]}}`,
		`{"type":"response.completed","response":{"usage":{"input_tokens":10,"output_tokens":5}}}`))
	k.step()
	k.step()
	k.sent(map[string]string{
		"store": "false", "input.#.id": "[]", "input.1.encrypted_content": "sealed",
		"input.2.type": "function_call", "input.3.phase": "commentary",
		"input.4.type": "function_call_output", "input.4.call_id": "c", "input.4.output": "out",
	})
}

func TestARedirectIsNotFollowed(t *testing.T) {
	k := newTalk(t, "anthropic", scripted.Reply{Status: 307, Header: http.Header{"Location": {"/elsewhere/v1/messages"}}})
	if _, f := k.fault(); f.Kind != model.Invalid || len(k.server.Requests()) != 1 {
		t.Errorf("got %+v", f)
	}
}

func TestOnlyARequestThatWentOutMayBeBilled(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		panic(http.ErrAbortHandler)
	}))
	k := newTalk(t, "openai", scripted.Reply{})
	k.client = sdk.Dial(model.Endpoint{Provider: "openai", URL: server.URL})
	if _, f := k.fault(); f.Kind != model.Cut || !f.Served {
		t.Errorf("a dropped connection gives %+v", f)
	}
	server.Close()
	if _, f := k.fault(); f.Kind != model.Unreachable || f.Served {
		t.Errorf("no server gives %+v", f)
	}
}
