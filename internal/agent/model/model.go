// Package model is a conversation with a language model, in no provider's terms.
// The SDKs are in a leaf below it, so that only main has to compile them.
package model

import (
	"context"
	"encoding/json"
	"strings"

	"autoresearch/internal/journal"
)

// A Client makes one request, and never repeats one that may have been billed.
// Its error is a *Fault, and then the Reply holds whatever had arrived.
type Client interface {
	Send(ctx context.Context, request Request) (Reply, error)
}

// Dial returns the Client for an endpoint. It connects to nothing.
type Dial func(Endpoint) Client

// A Request is a whole conversation, with what changes least first.
type Request struct {
	Tools     []Tool
	System    string
	Brief     string
	Stable    int // the length of the brief's start that later conversations share
	Steps     []Step
	MaxTokens int
}

// A Tool is a function that the model may call.
type Tool struct {
	Name, Description string
	Schema            json.RawMessage
}

// A Step is a reply, and what the model was told in return.
type Step struct {
	Parts   []Part
	Results []Result // one for each call
	Remark  string   // ours, after the results
}

// A Result is what a tool gave back.
type Result struct {
	ID     string
	Text   string
	Failed bool
}

// A Part of a reply is one of words, a call or a thought.
type Part struct {
	Text string `json:"text,omitempty"`
	// Phase is the provider's label for Text, which it wants back.
	Phase string `json:"phase,omitempty"`
	Call  *Call  `json:"call,omitempty"`
	// Thought is reasoning in the provider's own form, which it wants back unchanged.
	Thought json.RawMessage `json:"thought,omitempty"`
	// Signed says that the provider refuses the thought once anything before it has changed.
	Signed bool `json:"-"`
}

// A Call asks for a tool.
type Call struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments string          `json:"arguments"`       // meant to be JSON
	Extra     json.RawMessage `json:"extra,omitempty"` // a signature that the provider wants back
}

// A Reply is what one request brought.
type Reply struct {
	Parts []Part
	End   End
	Usage journal.Usage // zero if none was reported
	USD   float64       // zero if no cost was reported
}

// An End is why a reply ended.
type End int

// The ways to end.
const (
	Unfinished End = iota
	Complete
	Truncated // by the limit on output, or by the window
	Declined  // by the model or by a filter
	Garbled   // the server could not parse the model's call
)

// Words joins the text among parts.
func Words(parts []Part) string {
	var words []string
	for _, p := range parts {
		if p.Text != "" {
			words = append(words, p.Text)
		}
	}
	return strings.Join(words, "\n")
}
