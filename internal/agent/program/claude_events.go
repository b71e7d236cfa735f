package program

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"autoresearch/internal/budget"
	"autoresearch/internal/journal"
)

// claudeStream reads Claude Code's stream-json.
type claudeStream struct {
	id, model string        // of the message that is coming in
	counted   journal.Usage // for that message
	refusals  int           // of the login, in a row
	resets    time.Time     // the usage limit that has been reached
}

type claudeEvent struct {
	Type, Subtype string
	Message       json.RawMessage // an object, but a string in some system events
	Event         struct {
		Type    string
		Message claudeMessage
		Usage   claudeUsage
		Delta   struct {
			StopReason string `json:"stop_reason"`
		}
	}
	Limit struct {
		Status   string
		ResetsAt int64
	} `json:"rate_limit_info"`
	Search struct {
		Query   string
		Results []any // an object for each list of links, and text for the model's words and for errors
	} `json:"tool_use_result"`

	Error       string
	ErrorStatus int     `json:"error_status"`
	DelayMS     float64 `json:"retry_delay_ms"`

	Result     string
	Errors     []string
	Answer     json.RawMessage `json:"structured_output"`
	IsError    bool            `json:"is_error"`
	APIError   string          `json:"api_error"`
	APIStatus  int             `json:"api_error_status"`
	StopReason string          `json:"stop_reason"`
	USD        float64         `json:"total_cost_usd"`
	ModelUsage map[string]struct{ InputTokens, CacheReadInputTokens, CacheCreationInputTokens, OutputTokens int }
}

type claudeMessage struct {
	ID, Model string
	Usage     claudeUsage
	Content   []struct {
		Type, Text, Name string
		Input            json.RawMessage
		Content          any // of a tool's result: text, or blocks
	}
}

type claudeUsage struct {
	Input      int `json:"input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	Output     int `json:"output_tokens"`
}

func (d *claudeStream) event(c *call, line []byte) {
	var e claudeEvent
	_ = json.Unmarshal(line, &e) // a field of an unforeseen type leaves the others sound
	switch {
	case e.Type == "stream_event" && e.Event.Type == "message_start":
		c.closing, c.trouble, d.refusals, d.resets = true, nil, 0, time.Time{}
		d.model, d.counted = e.Event.Message.Model, journal.Usage{} // not every server gives each message an id of its own
		d.count(c, e.Event.Message)
	case e.Type == "stream_event" && e.Event.Type == "message_delta":
		c.closing = e.Event.Delta.StopReason == "end_turn"
		d.count(c, claudeMessage{ID: d.id, Usage: e.Event.Usage})
	case e.Type == "assistant" || e.Type == "user":
		d.message(c, e)
	case e.Type == "rate_limit_event" && e.Limit.Status == "rejected" && e.Limit.ResetsAt > 0:
		d.resets = time.Unix(e.Limit.ResetsAt, 0)
	case e.Subtype == "api_retry":
		d.retry(c, e)
	case e.Type == "result":
		d.result(c, e)
	}
}

// count takes a message's usage so far, which comes several times over.
func (d *claudeStream) count(c *call, m claudeMessage) {
	if m.ID != d.id {
		d.id, d.model, d.counted = m.ID, m.Model, journal.Usage{}
	}
	more := beyond(journal.Usage(m.Usage), d.counted)
	d.counted = d.counted.Plus(more)
	c.count(d.model, more)
}

func (d *claudeStream) message(c *call, e claudeEvent) {
	var m claudeMessage
	_ = json.Unmarshal(e.Message, &m)
	if e.Error != "" { // the program's own words, which the result repeats
		c.trouble = &failure{kind: e.Error}
		return
	}
	if e.Type == "assistant" {
		d.count(c, m)
	} else {
		c.closing = false
	}
	if slices.ContainsFunc(e.Search.Results, func(result any) bool { return at[object](result) != nil }) {
		c.searched(e.Search.Query)
	}
	for _, block := range m.Content {
		switch {
		case block.Type == "tool_use":
			c.use(block.Name, string(block.Input))
		case block.Type == "tool_result":
			c.Returned(at[string](block.Content))
			for _, part := range at[[]any](block.Content) {
				c.Returned(at[string](part, "text"))
			}
		case e.Type == "assistant": // after a cut it has the model go on, so a reply may come in parts
			c.say(block.Text)
		default:
			c.Notef("%s", block.Text)
		}
	}
}

func (d *claudeStream) retry(c *call, e claudeEvent) {
	f := &failure{message: fmt.Sprintf("%d %s", e.ErrorStatus, e.Error), status: e.ErrorStatus}
	if e.ErrorStatus == 0 {
		f.message = "the connection failed"
	}
	c.retrying(f)
	if e.ErrorStatus == http.StatusUnauthorized || e.ErrorStatus == http.StatusForbidden {
		d.refusals++
	}
	if delay := time.Duration(e.DelayMS) * time.Millisecond; delay > time.Minute {
		f.until = time.Now().Add(delay)
	}
	if d.refusals > 2 || !f.until.IsZero() { // the first retries are its chance to refresh a login
		c.stop(f)
	}
}

func (d *claudeStream) result(c *call, e claudeEvent) {
	usage := map[string]journal.Usage{}
	for model, u := range e.ModelUsage {
		usage[model] = journal.Usage{Input: u.InputTokens, CacheRead: u.CacheReadInputTokens, CacheWrite: u.CacheCreationInputTokens, Output: u.OutputTokens}
	}
	c.total(usage)
	c.usd, c.costed = e.USD, e.USD > 0
	switch {
	case c.failure != nil:
	case e.Subtype == "error_max_budget_usd":
		c.halt = cmp.Or(c.halt, budget.ErrSpent)
	case e.APIError == "max_output_tokens" || e.StopReason == "max_tokens":
		c.failure = truncated()
	case e.IsError:
		c.failure = &failure{message: cmp.Or(e.Result, strings.Join(e.Errors, "; "), e.Subtype), kind: cmp.Or(c.trouble, &failure{}).kind, status: e.APIStatus}
		if e.APIStatus == http.StatusTooManyRequests {
			c.failure.until = d.resets
		}
	default:
		if c.done = true; e.Answer != nil {
			c.newReply()
			c.say(string(e.Answer))
		}
	}
}
