package sdk

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"autoresearch/internal/agent/model"
)

// respond is the Responses API.
func (o *openAI) respond(ctx context.Context, request model.Request) (model.Reply, error) {
	service := responses.NewResponseService(o.options...)
	stream := service.NewStreaming(ctx, o.responseParams(request))
	defer stream.Close()
	var reply model.Reply
	failure := ""
	for stream.Next() {
		event := stream.Current()
		if u := event.Response.Usage; u.InputTokens > 0 {
			reply.Usage = inclusive(u.InputTokens, u.InputTokensDetails.CachedTokens, u.InputTokensDetails.CacheWriteTokens, u.OutputTokens, u.TotalTokens)
		}
		switch event.Type {
		case "response.output_item.added":
			reply.Parts = append(reply.Parts, model.Part{}) // it is being paid for, even if it never ends
		case "response.output_item.done":
			reply.Parts = append(reply.Parts, partOf(event.Item))
		case "response.completed":
			reply.End = model.Complete
		case "response.incomplete":
			if reply.End = model.Truncated; event.Response.IncompleteDetails.Reason == "content_filter" {
				reply.End = model.Declined
			}
		case "response.failed":
			failure = event.Response.Error.RawJSON()
		case "error":
			failure = event.RawJSON()
		}
	}
	return conclude(reply, cmp.Or(failure, errorEvent(stream.Err())), stream.Err())
}

func partOf(item responses.ResponseOutputItemUnion) (part model.Part) {
	switch item.Type {
	case "function_call":
		call := item.AsFunctionCall()
		part.Call = &model.Call{ID: call.CallID, Name: call.Name, Arguments: call.Arguments}
	case "reasoning":
		if thought := object(json.RawMessage(item.RawJSON())); item.EncryptedContent != "" {
			delete(thought, "id") // it would be looked up, and nothing is stored
			part.Thought = encode(thought)
		}
	case "message":
		part.Phase = string(item.AsMessage().Phase)
		for _, content := range item.AsMessage().Content {
			part.Text += content.Text + content.Refusal
		}
	}
	return part
}

func (o *openAI) responseParams(r model.Request) responses.ResponseNewParams {
	p := responses.ResponseNewParams{
		Model: o.endpoint.Model, Instructions: openai.String(r.System), MaxOutputTokens: openai.Int(int64(r.MaxTokens)),
		Store: openai.Bool(false), Include: []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent},
	}
	for _, t := range r.Tools {
		p.Tools = append(p.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: t.Name, Description: openai.String(t.Description), Parameters: object(t.Schema), Strict: openai.Bool(false),
		}})
	}
	add := func(item responses.ResponseInputItemUnionParam) {
		p.Input.OfInputItemList = append(p.Input.OfInputItemList, item)
	}
	add(responses.ResponseInputItemParamOfMessage(r.Brief, responses.EasyInputMessageRoleUser))
	for _, step := range r.Steps {
		for _, part := range step.Parts {
			switch {
			case part.Call != nil:
				add(responses.ResponseInputItemParamOfFunctionCall(part.Call.Arguments, part.Call.ID, part.Call.Name))
			case part.Thought != nil:
				add(param.Override[responses.ResponseInputItemUnionParam](part.Thought))
			case part.Text != "":
				said := responses.ResponseInputItemParamOfMessage(part.Text, responses.EasyInputMessageRoleAssistant)
				said.OfMessage.Phase = responses.EasyInputMessagePhase(part.Phase)
				add(said)
			}
		}
		for _, result := range step.Results {
			output := responses.ResponseInputItemParamOfFunctionCallOutput(result.Text)
			output.OfFunctionCallOutput.CallID = openai.String(result.ID)
			add(output)
		}
		if step.Remark != "" {
			add(responses.ResponseInputItemParamOfMessage(step.Remark, responses.EasyInputMessageRoleUser))
		}
	}
	return p
}
