package sdk

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/tidwall/gjson"

	"autoresearch/internal/agent/model"
)

// chat is Chat Completions.
func (o *openAI) chat(ctx context.Context, request model.Request, newLimit bool) (model.Reply, error) {
	params := o.chatParams(request)
	if limit := openai.Int(int64(request.MaxTokens)); newLimit {
		params.MaxCompletionTokens = limit
	} else {
		params.MaxTokens = limit
	}
	service := openai.NewChatCompletionService(o.options...) // a whole Client would read the environment
	stream := service.NewStreaming(ctx, params)
	defer stream.Close()
	// The SDK's accumulator would lose the writes to the cache, and the fields that other providers want back.
	var reply model.Reply
	var message chatMessage
	for stream.Next() {
		chunk := stream.Current()
		if u := chunk.Usage; u.PromptTokens > 0 {
			reply.Usage = inclusive(u.PromptTokens, u.PromptTokensDetails.CachedTokens, u.PromptTokensDetails.CacheWriteTokens, u.CompletionTokens, u.TotalTokens)
			if o.endpoint.Provider == "openrouter" {
				reply.USD = costOf(gjson.Parse(u.RawJSON()))
			}
		}
		for _, choice := range chunk.Choices {
			message.add(choice.Delta)
			reply.End = cmp.Or(chatEnd(choice.FinishReason), reply.End)
		}
	}
	reply.Parts = message.parts()
	return conclude(reply, errorEvent(stream.Err()), stream.Err())
}

// costOf reads OpenRouter's usage. On the user's own key with a provider, its cost is only its fee.
func costOf(usage gjson.Result) float64 {
	fee, upstream := usage.Get("cost").Float(), usage.Get("cost_details.upstream_inference_cost").Float()
	switch {
	case !usage.Get("is_byok").Bool():
		return fee
	case upstream == 0: // then the table knows better
		return 0
	}
	return fee + upstream
}

func chatEnd(reason string) model.End {
	switch reason = strings.ToLower(reason); {
	case reason == "", reason == "error", reason == "abort", reason == "insufficient_system_resource":
		return model.Unfinished
	case strings.Contains(reason, "length"), reason == "max_tokens":
		return model.Truncated
	case strings.Contains(reason, "malformed"):
		return model.Garbled
	case strings.Contains(reason, "content_filter"):
		return model.Declined
	}
	return model.Complete
}

// A chatMessage gathers the pieces of a reply.
type chatMessage struct {
	text, reasoning strings.Builder
	field           string           // in which the reasoning came, and goes back
	details         []map[string]any // OpenRouter's form of reasoning
	calls           []*chatCall
}

type chatCall struct {
	model.Call
	index     int64
	arguments strings.Builder
}

func (m *chatMessage) add(delta openai.ChatCompletionChunkChoiceDelta) {
	m.text.WriteString(delta.Content + delta.Refusal)
	for _, field := range []string{"reasoning_content", "reasoning"} { // llama.cpp's name, and Ollama's
		if more := gjson.Get(delta.RawJSON(), field).Str; more != "" {
			m.field = field
			m.reasoning.WriteString(more)
			break
		}
	}
	for _, detail := range gjson.Get(delta.RawJSON(), "reasoning_details").Array() {
		m.addDetail(object(json.RawMessage(detail.Raw)))
	}
	for _, piece := range delta.ToolCalls {
		call := m.callOf(piece)
		call.ID, call.Name = cmp.Or(call.ID, piece.ID), cmp.Or(call.Name, piece.Function.Name)
		call.arguments.WriteString(piece.Function.Arguments)
		if extra := gjson.Get(piece.RawJSON(), "extra_content"); extra.IsObject() {
			call.Extra = json.RawMessage(extra.Raw)
		}
	}
}

// callOf goes by the index, which Google and older Ollamas leave at zero for a further call.
func (m *chatMessage) callOf(piece openai.ChatCompletionChunkChoiceDeltaToolCall) *chatCall {
	for _, call := range slices.Backward(m.calls) {
		if call.index != piece.Index {
			continue
		}
		if piece.Function.Name == "" || piece.ID == call.ID && !json.Valid([]byte(call.arguments.String())) {
			return call
		}
		break
	}
	m.calls = append(m.calls, &chatCall{index: piece.Index})
	return m.calls[len(m.calls)-1]
}

// addDetail joins the pieces of one block of reasoning, since its signature is over the whole text.
func (m *chatMessage) addDetail(piece map[string]any) {
	n := len(m.details)
	if n == 0 || piece["type"] != "reasoning.text" || m.details[n-1]["type"] != "reasoning.text" || m.details[n-1]["signature"] != nil {
		m.details, n = append(m.details, map[string]any{}), n+1
	}
	for key, value := range piece {
		more, isText := value.(string)
		switch before, _ := m.details[n-1][key].(string); {
		case key == "text":
			m.details[n-1][key] = before + more
		case value != nil && (!isText || more != ""):
			m.details[n-1][key] = value
		}
	}
}

func (m *chatMessage) parts() (parts []model.Part) {
	if len(m.details) > 0 { // they repeat the reasoning
		parts = append(parts, model.Part{Thought: encode(map[string]any{"reasoning_details": m.details})})
	} else if m.field != "" {
		parts = append(parts, model.Part{Thought: encode(map[string]any{m.field: m.reasoning.String()})})
	}
	if m.text.Len() > 0 {
		parts = append(parts, model.Part{Text: m.text.String()})
	}
	for _, call := range m.calls {
		call.Arguments = call.arguments.String()
		parts = append(parts, model.Part{Call: &call.Call})
	}
	return parts
}

func (o *openAI) chatParams(r model.Request) openai.ChatCompletionNewParams {
	p := openai.ChatCompletionNewParams{
		Model:         o.endpoint.Model,
		Messages:      []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(r.System), openai.UserMessage(r.Brief)},
		StreamOptions: openai.ChatCompletionStreamOptionsParam{IncludeUsage: openai.Bool(true)},
	}
	if o.endpoint.Provider == "openrouter" && strings.HasPrefix(p.Model, "anthropic/") { // the others cache unasked
		p.SetExtraFields(map[string]any{"cache_control": map[string]string{"type": "ephemeral"}})
	}
	for _, t := range r.Tools {
		p.Tools = append(p.Tools, openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
			Name: t.Name, Description: openai.String(t.Description), Parameters: object(t.Schema),
		}))
	}
	for _, step := range r.Steps {
		p.Messages = append(p.Messages, openai.ChatCompletionMessageParamUnion{OfAssistant: assistant(step.Parts)})
		for _, result := range step.Results {
			p.Messages = append(p.Messages, openai.ToolMessage(result.Text, result.ID))
		}
		if step.Remark != "" {
			p.Messages = append(p.Messages, openai.UserMessage(step.Remark))
		}
	}
	return p
}

func assistant(parts []model.Part) *openai.ChatCompletionAssistantMessageParam {
	var message openai.ChatCompletionAssistantMessageParam
	for _, part := range parts {
		if part.Thought != nil {
			message.SetExtraFields(object(part.Thought))
		}
		if part.Call == nil {
			continue
		}
		call := openai.ChatCompletionMessageFunctionToolCallParam{ID: part.Call.ID}
		call.Function.Name, call.Function.Arguments = part.Call.Name, part.Call.Arguments
		if part.Call.Extra != nil {
			call.SetExtraFields(map[string]any{"extra_content": object(part.Call.Extra)})
		}
		message.ToolCalls = append(message.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{OfFunction: &call})
	}
	if words := model.Words(parts); words != "" || message.ToolCalls == nil {
		message.Content.OfString = openai.String(cmp.Or(words, "…")) // some servers refuse an empty message
	}
	return &message
}
