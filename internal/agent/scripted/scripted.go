// Package scripted is a model for tests. It listens on loopback, speaks the
// streamed protocols of the real providers, and says what its script tells it to.
package scripted

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"autoresearch/internal/journal"
)

// A Reply is what the model does about one request.
type Reply struct {
	Text      string
	Tool      string // to call, after the text
	Namespace string // of the tool, on the Responses wire
	Arguments string // as they are sent, so they may be malformed
	Searched  string // a query that the provider has itself searched for, before the text; on the Messages wire

	// A Status other than 200 is an error. Body then replaces the provider's usual
	// wording, and with Status 200 it replaces the stream.
	Status int
	Body   string
	Header http.Header

	Usage     journal.Usage // by default a token for every four bytes in, and 20 out
	Cut       bool          // the stream ends after the content, with no stop reason
	Truncated bool          // it stops for having reached max_tokens
}

// A Server is a running model.
type Server struct {
	URL string // with no path

	script   func(Request) Reply
	mu       sync.Mutex
	requests []Request
	used     journal.Usage
}

// Serve starts a model that lasts as long as the test. The script may be called from many goroutines.
func Serve(t testing.TB, script func(Request) Reply) *Server {
	s := &Server{script: script}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Requests returns those so far, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Used is the total that the server has reported. Of a cut stream only Messages reports any: the input.
func (s *Server) Used() journal.Usage {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.used
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	request, ok := readRequest(r)
	if !ok {
		http.NotFound(w, r)
		return
	}
	s.mu.Lock()
	s.requests = append(s.requests, request)
	number := len(s.requests)
	s.mu.Unlock()

	reply := s.script(request)
	status, kind, body := cmp.Or(reply.Status, http.StatusOK), "text/event-stream", reply.Body
	switch {
	case status != http.StatusOK:
		kind, body = "application/json", cmp.Or(body, errorBody(status))
	case body == "":
		reply.Usage = cmp.Or(reply.Usage, journal.Usage{Input: len(request.Body) / 4, Output: min(20, cmp.Or(request.MaxTokens, 20))})
		s.count(request, reply)
		kind, body = answer{reply, request, number}.render()
	}
	w.Header().Set("Content-Type", kind)
	maps.Copy(w.Header(), reply.Header)
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body) // a test may have killed the caller
}

func (s *Server) count(request Request, reply Reply) {
	if reply.Cut && request.Wire != Messages {
		return
	} else if reply.Cut {
		reply.Usage.Output = 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.used = s.used.Plus(reply.Usage)
}

// errorBody has the fields that any of the providers' clients look for.
func errorBody(status int) string {
	kind := cmp.Or(map[int]string{400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error", 529: "overloaded_error"}[status], "api_error")
	return encode(object{"type": "error", "error": object{"type": kind, "code": status, "message": "scripted " + kind}})
}

type object = map[string]any

func encode(value any) string {
	encoded, _ := json.Marshal(value) // it holds only strings, numbers and valid JSON
	return string(encoded)
}
