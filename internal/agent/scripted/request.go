package scripted

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
)

// The wires.
const (
	Messages  = "messages"  // Anthropic's
	Chat      = "chat"      // OpenAI's Chat Completions
	Responses = "responses" // OpenAI's
	Gemini    = "gemini"
	Search    = "search" // where Codex sends a search of the web
)

// A Request is what a client sent, and what is the same about that on every wire.
type Request struct {
	Wire, Path string
	Header     http.Header
	Body       string

	Model     string
	Tools     []string // the names of those on offer, or the type of a provider's own that has no name
	MaxTokens int      // 0 if it sets no limit
	Turn      int      // how many turns the model has had in this conversation
}

var wires = map[string]string{
	"/v1/messages": Messages, "/chat/completions": Chat, "/responses": Responses,
	":streamGenerateContent": Gemini, ":generateContent": Gemini, "/alpha/search": Search,
}

// body has the fields of all the wires.
type body struct {
	Model               string
	Tools               []tool
	Messages, Contents  []item
	Input               []item
	MaxTokens           int `json:"max_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
	MaxOutputTokens     int `json:"max_output_tokens"`
	GenerationConfig    struct{ MaxOutputTokens int }
}

type item struct {
	Role, Type string
	Tools      []tool
}

// A tool is one, or a group of them.
type tool struct {
	Name, Type                  string
	GoogleSearch                *struct{}
	Function                    struct{ Name string }
	Tools, FunctionDeclarations []tool
}

func readRequest(r *http.Request) (Request, bool) {
	request := Request{Path: r.URL.Path, Header: r.Header}
	for suffix, wire := range wires {
		if strings.HasSuffix(request.Path, suffix) {
			request.Wire = wire
		}
	}
	raw, err := io.ReadAll(r.Body)
	var b body
	if request.Wire == "" || err != nil || json.Unmarshal(raw, &b) != nil {
		return request, false
	}
	request.Body, request.Model, request.Tools = string(raw), b.Model, names(b.Tools)
	request.MaxTokens = cmp.Or(b.MaxTokens, b.MaxCompletionTokens, b.MaxOutputTokens, b.GenerationConfig.MaxOutputTokens)
	if request.Wire == Gemini {
		request.Model, _, _ = strings.Cut(path.Base(request.Path), ":")
	}
	spoke := false
	for _, it := range slices.Concat(b.Messages, b.Contents, b.Input) {
		request.Tools = append(request.Tools, names(it.Tools)...)
		speaks := it.Role == "assistant" || it.Role == "model" || strings.HasSuffix(it.Type, "_call")
		if speaks && !spoke { // in Responses a turn may be several items
			request.Turn++
		}
		spoke = speaks
	}
	return request, true
}

func names(tools []tool) (all []string) {
	for _, t := range tools {
		if group := slices.Concat(t.Tools, t.FunctionDeclarations); len(group) > 0 {
			all = append(all, names(group)...)
		} else if t.GoogleSearch != nil {
			all = append(all, "googleSearch")
		} else if name := cmp.Or(t.Name, t.Function.Name, t.Type); name != "" {
			all = append(all, name)
		}
	}
	return all
}
