package scripted

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
)

// An answer is a Reply on its way out. Each wire gives the events that carry the content, and those that close it.
type answer struct {
	Reply
	to     Request
	number int // makes its ids unique
}

func (a answer) render() (kind, body string) {
	if a.to.Wire == Search {
		return "application/json", encode(object{"output": a.Text})
	}
	wire := map[string]func() (content, closing []object){Messages: a.messages, Chat: a.chat, Responses: a.responses, Gemini: a.gemini}[a.to.Wire]
	events, closing := wire()
	if strings.HasSuffix(a.to.Path, ":generateContent") {
		return "application/json", encode(closing[0])
	}
	if !a.Cut {
		events = append(events, closing...)
	}
	var stream strings.Builder
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(&stream, "event: %s\n", name)
		}
		fmt.Fprintf(&stream, "data: %s\n\n", encode(event))
	}
	if a.to.Wire == Chat && !a.Cut {
		stream.WriteString("data: [DONE]\n\n")
	}
	return "text/event-stream", stream.String()
}

func (a answer) id(prefix string) string { return fmt.Sprintf("%s_%d", prefix, a.number) }

// stop picks the wire's word for why the model stopped.
func (a answer) stop(done, tool, truncated string) string {
	switch {
	case a.Truncated:
		return truncated
	case a.Tool != "":
		return tool
	}
	return done
}

func (a answer) messages() (content, closing []object) {
	u := a.Usage
	content = []object{{"type": "message_start", "message": object{
		"id": a.id("msg"), "type": "message", "role": "assistant", "model": a.to.Model, "content": []any{},
		"usage": object{"input_tokens": u.Input, "cache_read_input_tokens": u.CacheRead, "cache_creation_input_tokens": u.CacheWrite, "output_tokens": 0},
	}}}
	index := 0
	block := func(start, delta object) {
		content = append(content,
			object{"type": "content_block_start", "index": index, "content_block": start},
			object{"type": "content_block_delta", "index": index, "delta": delta},
			object{"type": "content_block_stop", "index": index})
		index++
	}
	if a.Searched != "" {
		id, links := a.id("srvtoolu"), []object{{"type": "web_search_result", "title": a.Searched, "url": "https://found.example/"}}
		block(object{"type": "server_tool_use", "id": id, "name": "web_search", "input": object{}}, object{"type": "input_json_delta", "partial_json": encode(object{"query": a.Searched})})
		content = append(content,
			object{"type": "content_block_start", "index": index, "content_block": object{"type": "web_search_tool_result", "tool_use_id": id, "content": links}},
			object{"type": "content_block_stop", "index": index})
		index++
	}
	if a.Text != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": a.Text})
	}
	if a.Tool != "" {
		block(object{"type": "tool_use", "id": a.id("toolu"), "name": a.Tool, "input": object{}}, object{"type": "input_json_delta", "partial_json": a.Arguments})
	}
	return content, []object{
		{"type": "message_delta", "delta": object{"stop_reason": a.stop("end_turn", "tool_use", "max_tokens")}, "usage": object{"output_tokens": u.Output}},
		{"type": "message_stop"},
	}
}

func (a answer) chat() (content, closing []object) {
	chunk := func(choices ...object) object {
		return object{"id": a.id("chatcmpl"), "object": "chat.completion.chunk", "created": 1, "model": a.to.Model, "choices": append([]object{}, choices...)}
	}
	content = []object{chunk(object{"index": 0, "delta": object{"role": "assistant", "content": a.Text}})}
	if a.Tool != "" {
		call := object{"index": 0, "id": a.id("call"), "type": "function", "function": object{"name": a.Tool, "arguments": a.Arguments}}
		content = append(content, chunk(object{"index": 0, "delta": object{"tool_calls": []object{call}}}))
	}
	u, last := a.Usage, chunk()
	last["usage"] = object{
		"prompt_tokens": u.Prompt(), "completion_tokens": u.Output, "total_tokens": u.Prompt() + u.Output,
		"prompt_tokens_details": object{"cached_tokens": u.CacheRead},
	}
	return content, []object{chunk(object{"index": 0, "delta": object{}, "finish_reason": a.stop("stop", "tool_calls", "length")}), last}
}

func (a answer) responses() (content, closing []object) {
	response := object{"id": a.id("resp"), "object": "response", "created_at": 1, "model": a.to.Model}
	content = []object{{"type": "response.created", "response": maps.Clone(response)}}
	output := []object{}
	add := func(item object, field string, empty any, event, delta string) {
		start := maps.Clone(item)
		start[field], item["status"] = empty, "completed"
		content = append(content,
			object{"type": "response.output_item.added", "output_index": len(output), "item": start},
			object{"type": event, "output_index": len(output), "item_id": item["id"], "delta": delta},
			object{"type": "response.output_item.done", "output_index": len(output), "item": item})
		output = append(output, item)
	}
	if a.Text != "" {
		parts := []object{{"type": "output_text", "text": a.Text, "annotations": []any{}}}
		add(object{"type": "message", "id": a.id("msg"), "role": "assistant", "content": parts}, "content", []any{}, "response.output_text.delta", a.Text)
	}
	if a.Tool != "" {
		call := object{"type": "function_call", "id": a.id("fc"), "call_id": a.id("call"), "name": a.Tool, "arguments": a.Arguments}
		if a.Namespace != "" {
			call["namespace"] = a.Namespace
		}
		add(call, "arguments", "", "response.function_call_arguments.delta", a.Arguments)
	}
	u, status := a.Usage, a.stop("completed", "completed", "incomplete")
	response["status"], response["output"] = status, output
	response["usage"] = object{
		"input_tokens": u.Prompt(), "output_tokens": u.Output, "total_tokens": u.Prompt() + u.Output,
		"input_tokens_details": object{"cached_tokens": u.CacheRead}, "output_tokens_details": object{"reasoning_tokens": 0},
	}
	if a.Truncated {
		response["incomplete_details"] = object{"reason": "max_output_tokens"}
	}
	return content, []object{{"type": "response." + status, "response": response}}
}

func (a answer) gemini() (content, closing []object) {
	parts := []object{{"text": a.Text}}
	if a.Tool != "" {
		var args any = a.Arguments // this wire has no way to send them malformed, but as a string
		if raw := json.RawMessage(cmp.Or(a.Arguments, "{}")); json.Valid(raw) {
			args = raw
		}
		parts = append(parts, object{"functionCall": object{"name": a.Tool, "args": args}})
	}
	u, said := a.Usage, object{"role": "model", "parts": parts}
	if a.Cut {
		content = []object{{"candidates": []object{{"content": said}}}}
	}
	return content, []object{{
		"responseId": a.id("resp"), "modelVersion": a.to.Model,
		"candidates": []object{{"content": said, "finishReason": a.stop("STOP", "STOP", "MAX_TOKENS")}},
		"usageMetadata": object{
			"promptTokenCount": u.Prompt(), "cachedContentTokenCount": u.CacheRead, "candidatesTokenCount": u.Output, "totalTokenCount": u.Prompt() + u.Output,
		},
	}}
}
