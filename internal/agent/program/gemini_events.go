package program

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"autoresearch/internal/journal"
)

// geminiStream reads Gemini CLI's stream-json, and its telemetry.
type geminiStream struct {
	speaking  bool   // the reply holds words that are not in the transcript yet
	complaint string // the last error, which a failed result may not repeat
	cutOff    bool   // the last response reached the limit on output
	status    int    // of the last response, if that was an error

	asked map[string]string // queries, by the id of the call
}

type geminiEvent struct {
	Type, Role, Content, Status, Output, Message string

	Tool       string `json:"tool_name"`
	Call       string `json:"tool_id"`
	Parameters json.RawMessage
	Error      struct{ Type, Message string }
	Stats      struct {
		Models map[string]struct {
			Prompt int `json:"input_tokens"`
			Total  int `json:"total_tokens"` // the only figure that has the thoughts in it
			Cached int
		}
	}
}

func (d *geminiStream) event(c *call, line []byte) {
	var e geminiEvent
	_ = json.Unmarshal(line, &e)                      // a field of an unforeseen type leaves the others sound
	if e.Type == "message" && e.Role == "assistant" { // a few words at a time
		d.speaking = true
		_, _ = c.reply.Write([]byte(e.Content))
		return
	}
	if d.speaking {
		d.speaking = false
		c.Said(c.reply.String())
	}
	switch e.Type {
	case "tool_use":
		c.use(e.Tool, string(e.Parameters))
		var parameters struct{ Query string }
		if e.Tool == geminiSearch && json.Unmarshal(e.Parameters, &parameters) == nil {
			d.asked[e.Call] = parameters.Query
		}
	case "tool_result":
		c.Returned(cmp.Or(e.Error.Message, e.Output, e.Status))
		if e.Status == "success" {
			c.searched(d.asked[e.Call])
		}
		delete(d.asked, e.Call)
	case "error":
		d.complaint, _, _ = strings.Cut(e.Message, ". ") // the rest is advice, which may speak of a full window
		c.Notef("%s", e.Message)
	case "result":
		usage := map[string]journal.Usage{}
		for model, u := range e.Stats.Models {
			usage[model] = journal.Usage{Input: u.Prompt - u.Cached, CacheRead: u.Cached, Output: u.Total - u.Prompt}
		}
		c.total(usage)
		switch {
		case strings.HasPrefix(d.complaint, "Loop detected"): // it breaks its turn off, and calls that a success
			c.failure = &failure{message: "it was going in circles, and stopped itself"}
		case e.Status == "success":
			c.done = true
		case e.Error.Message == "Operation cancelled.": // its answer to our signal, and no sign that a request was refused
		default:
			c.failure = &failure{message: cmp.Or(e.Error.Message, d.complaint, "it reported an error")}
		}
	}
}

func (d *geminiStream) record(c *call, record []byte) {
	var r struct {
		Attributes struct {
			Name        string `json:"event.name"`
			Model, Role string
			Error       string
			Prompt      int      `json:"input_token_count"`
			Cached      int      `json:"cached_content_token_count"`
			Total       int      `json:"total_token_count"`
			Status      int      `json:"status_code"`
			Reasons     []string `json:"finish_reasons"`
		}
	}
	_ = json.Unmarshal(record, &r)
	switch a := r.Attributes; a.Name {
	case "gemini_cli.api_error":
		if d.status = a.Status; a.Role == "main" && (a.Status == http.StatusTooManyRequests || a.Status >= 500) {
			c.trouble = &failure{message: a.Error, status: a.Status} // it prints no event while it retries
		}
	case "gemini_cli.api_response":
		d.status, c.trouble = 0, nil
		c.count(a.Model, journal.Usage{Input: a.Prompt - a.Cached, CacheRead: a.Cached, Output: a.Total - a.Prompt})
		if a.Role == "main" {
			d.cutOff = slices.Contains(a.Reasons, "length")
		}
	}
}

func (d *geminiStream) exited(c *call, code int) {
	const notLoggedIn = 41
	switch {
	case code == notLoggedIn && c.failure == nil:
		c.failure = &failure{message: "it asks for a login, as it also does when it cannot reach Google to check one", status: http.StatusUnauthorized}
	case d.cutOff && c.failure == nil:
		c.failure = truncated()
	case c.failure != nil && code >= 400%256: // it mostly exits with the HTTP status, of which a byte is left
		c.failure.status = 256 + code
	case c.failure != nil:
		c.failure.status = d.status
	}
}
