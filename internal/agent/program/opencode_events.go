package program

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"autoresearch/internal/journal"
)

// opencodePatience is longer than any pause between OpenCode's retries, unless a provider asks for more.
const opencodePatience = 45 * time.Second

// opencodeStream reads OpenCode's events, and its log.
type opencodeStream struct {
	priced bool      // it has a price for the model, so a cost of nothing means free
	served time.Time // when the last response began
}

type opencodeEvent struct {
	Type      string
	Timestamp int64
	Error     struct {
		Name string
		Data struct {
			Message, ResponseBody string
			StatusCode            int
			ResponseHeaders       map[string]string
		}
	}
	Part struct {
		Text, Tool, Reason string
		State              struct {
			Input                 json.RawMessage
			Status, Output, Error string
		}
		Cost   float64
		Tokens struct {
			Input, Output, Reasoning int
			Cache                    struct{ Read, Write int }
		}
	}
}

func (d *opencodeStream) event(c *call, line []byte) {
	var e opencodeEvent
	_ = json.Unmarshal(line, &e) // a field of an unforeseen type leaves the others sound
	switch part := e.Part; e.Type {
	case "step_start": // it may go on after an error, as when it has compacted a conversation
		c.done, c.failure, c.trouble, d.served = false, nil, nil, time.UnixMilli(e.Timestamp)
		c.newReply()
	case "text":
		c.say(part.Text)
	case "tool_use":
		c.use(part.Tool, string(part.State.Input))
		c.Returned(cmp.Or(part.State.Error, part.State.Output))
		var input struct{ Query string }
		if part.Tool == opencodeSearch && part.State.Status == "completed" && json.Unmarshal(part.State.Input, &input) == nil {
			c.searched(input.Query)
		}
	case "step_finish":
		t := part.Tokens
		c.count(c.setup.Model, journal.Usage{Input: t.Input, CacheRead: t.Cache.Read, CacheWrite: t.Cache.Write, Output: t.Output + t.Reasoning})
		c.usd += max(0, part.Cost)
		c.costed, c.done = d.priced || c.usd > 0, part.Reason == "stop"
		switch part.Reason {
		case "length":
			c.failure = truncated()
		case "unknown", "other":
			c.failure = &failure{message: "the stream ended without a finish reason"}
		}
	case "error":
		data := e.Error.Data
		if c.failure != nil && e.Error.Name == "UnknownError" { // it follows the one that says why
			return
		}
		if c.idle() && strings.HasPrefix(data.Message, "Unexpected server error") { // the server is a part of the program
			c.failure = &failure{message: "it failed before asking the provider, as it does for a model that it does not know", status: http.StatusNotFound}
			return
		}
		c.failure = &failure{message: cmp.Or(data.Message, e.Error.Name), kind: e.Error.Name + " " + data.ResponseBody, status: data.StatusCode}
		if seconds, err := strconv.Atoi(data.ResponseHeaders["retry-after"]); err == nil {
			c.failure.until = time.Now().Add(time.Duration(seconds) * time.Second)
		}
	}
}

var streamError = regexp.MustCompile(`^timestamp=(\S+) .*message="stream error" .* error\.error=(".*?[^\\]")`)

// record looks out for retries. The program prints nothing meanwhile, and would sit out a usage limit until our deadline.
func (d *opencodeStream) record(c *call, line []byte) {
	found := streamError.FindSubmatch(line)
	if found == nil || c.failure != nil {
		return
	}
	if when, err := time.Parse(time.RFC3339, string(found[1])); err == nil && when.Before(d.served) {
		return
	}
	message, err := strconv.Unquote(string(found[2]))
	if err != nil {
		message = string(found[2])
	}
	c.retrying(&failure{message: message, kind: "server_error"}) // it retries no other kind
	if c.giveUp = time.Now().Add(opencodePatience); usageLimit.MatchString(message) || noCredit.MatchString(message) {
		c.stop(c.trouble)
	}
}
