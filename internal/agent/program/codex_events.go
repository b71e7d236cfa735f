package program

import (
	"cmp"
	"encoding/json"
	"strings"

	"autoresearch/internal/journal"
)

// codexStream reads Codex's events. They give usage only at the end of a turn
// that succeeds, and never the model or whether a search failed, so those come from its record of the session.
type codexStream struct {
	model   string
	counted journal.Usage
	asked   map[string][]string // queries, by the id of the call
}

type codexEvent struct {
	Type, Message string
	Error         struct{ Message string }
	Usage         codexUsage
	Item          struct {
		Type, Text, Message, Command, Status, Query string
		Output                                      string `json:"aggregated_output"`
		Changes                                     json.RawMessage
	}
}

type codexUsage struct {
	Prompt     int `json:"input_tokens"`
	CacheRead  int `json:"cached_input_tokens"`
	CacheWrite int `json:"cache_write_input_tokens"`
	Output     int `json:"output_tokens"`
}

func (d *codexStream) event(c *call, line []byte) {
	var e codexEvent
	_ = json.Unmarshal(line, &e) // a field of an unforeseen type leaves the others sound
	switch e.Type + " " + e.Item.Type {
	case "item.completed agent_message":
		c.trouble = nil
		c.newReply()
		c.say(e.Item.Text)
	case "item.started command_execution":
		c.trouble = nil
		c.use("shell", e.Item.Command)
	case "item.completed command_execution":
		c.Returned(e.Item.Output)
	case "item.completed file_change":
		c.use("apply_patch", string(e.Item.Changes))
		c.Returned(e.Item.Status)
	case "item.completed web_search":
		c.use("web_search", e.Item.Query)
	case "item.completed error":
		c.Notef("%s", e.Item.Message)
	case "error ":
		if strings.HasPrefix(e.Message, "Reconnecting") {
			c.retrying(&failure{message: e.Message})
		}
	case "turn.failed ":
		c.failure = codexFailure(e.Error.Message)
	case "turn.completed ":
		c.readDiary() // for the model's name
		d.count(c, e.Usage)
		c.done = true
	}
}

// codexFailure picks out the incomplete replies, which the program words as a lost connection.
func codexFailure(message string) *failure {
	switch {
	case strings.Contains(message, "reason: max_output_tokens"):
		return truncated()
	case strings.Contains(message, "reason: content_filter"):
		return &failure{message: "the provider's content filter stopped its reply"}
	}
	return &failure{message: message}
}

func (d *codexStream) record(c *call, line []byte) {
	var r struct {
		Type    string
		Payload struct {
			codexItem
			Model  string
			Thread codexUsage `json:"thread_token_usage"` // written as a response ends
			Info   struct {
				Total codexUsage `json:"total_token_usage"` // and this, once its tools have run
			}
		}
	}
	_ = json.Unmarshal(line, &r)
	if r.Type == "turn_context" {
		d.model = cmp.Or(d.model, r.Payload.Model)
	}
	d.count(c, cmp.Or(r.Payload.Thread, r.Payload.Info.Total))
	d.search(c, r.Payload.codexItem)
}

// A codexItem is a part of the conversation.
type codexItem struct {
	Type, Status, Namespace, Arguments string

	Call   string `json:"call_id"`
	Output any    // of a search: a list, or the text of an error
	Action struct {
		Query   string
		Queries []string
	}
}

// search knows both kinds: older models search within a response, and newer ones call a tool.
func (d *codexStream) search(c *call, item codexItem) {
	switch {
	case item.Type == "web_search_call" && item.Status == "completed":
		c.searched(append(item.Action.Queries, item.Action.Query)...)
	case item.Type == "function_call" && item.Namespace == "web":
		var arguments object
		_ = json.Unmarshal([]byte(item.Arguments), &arguments) // the program refuses malformed ones too
		for _, query := range at[[]any](arguments, "search_query") {
			d.asked[item.Call] = append(d.asked[item.Call], at[string](query, "q"))
		}
	case item.Type == "function_call_output" && at[[]any](item.Output) != nil:
		c.searched(d.asked[item.Call]...)
	}
}

// count takes the session's usage so far.
func (d *codexStream) count(c *call, u codexUsage) {
	more := beyond(journal.Usage{Input: u.Prompt - u.CacheRead - u.CacheWrite, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite, Output: u.Output}, d.counted)
	d.counted = d.counted.Plus(more)
	c.count(cmp.Or(c.setup.Model, d.model), more)
}
