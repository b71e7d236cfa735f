// Package builtin is a small tool-using agent for any model. Each request is
// sized to the window and paid for before it is sent, so it passes neither.
//
// To follow a task, read turn.go and then send.go.
package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"autoresearch/internal/agent"
	"autoresearch/internal/agent/model"
	"autoresearch/internal/budget"
	"autoresearch/internal/contract"
	"autoresearch/internal/prompt"
)

// Sizes in tokens.
const (
	usualOutput  = 8192
	usualWindow  = 128_000
	ollamaWindow = 4096    // unless its server is told otherwise
	widestWindow = 200_000 // beyond which some providers charge more than the table says
)

// An Agent plays any role with one model. Its tasks may run at once.
type Agent struct {
	Prompts prompt.Set // for its system prompt

	name      string
	endpoint  model.Endpoint
	client    model.Client
	price     budget.Price
	ownPrice  bool // the user gave it, so it counts above what a provider reports
	maxTokens int  // if the user gave it
	guessed   bool // the window is

	reached  atomic.Bool // the server has spoken, so its address is right
	answered atomic.Bool // the model has too, so its name is right

	mu      sync.Mutex
	window  window
	tooLong int   // refusals that did not say how long a prompt may be
	opening count // of the latest task's first request
}

// New returns the agent that a contract names. Without dial it can only make its Offer.
func New(a contract.Agent, prices contract.Prices, dial model.Dial) *Agent {
	b := &Agent{name: a.Name(), endpoint: model.Locate(a, os.Getenv)}
	listed := prices.Find(a.Name())
	if b.onOllama() {
		listed.Price = budget.Free
		listed.Context, _ = strconv.Atoi(os.Getenv("OLLAMA_CONTEXT_LENGTH"))
	}
	b.price, b.ownPrice = cmp.Or(a.Price, listed.Price), a.Price.Known || listed.Own
	tokens := cmp.Or(a.Context, min(max(listed.Context, 0), widestWindow))
	if b.guessed = tokens == 0; b.guessed {
		if tokens = usualWindow; b.onOllama() {
			tokens = ollamaWindow
		}
	}
	b.maxTokens, b.window = a.MaxTokens, newWindow(tokens, a.MaxTokens)
	if dial != nil {
		b.client = dial(b.endpoint)
	}
	return b
}

var cloudTag = regexp.MustCompile(`(?i):([^:/]*-)?cloud$`)

// onOllama is false of the models that Ollama passes on to its makers' cloud.
func (a *Agent) onOllama() bool {
	return a.endpoint.Provider == "ollama" && !cloudTag.MatchString(a.endpoint.Model)
}

// Offer says who gets the project's files, and who pays.
func (a *Agent) Offer() agent.Offer {
	e := a.endpoint
	o := agent.Offer{Name: a.name + ", through the built-in agent", Recipient: e.Host(), Model: e.Model, Price: a.price, Priced: a.price.Known}
	a.mu.Lock()
	o.Window = a.window.input + a.window.output
	a.mu.Unlock()
	switch {
	case e.Provider == "ollama" && !a.onOllama():
		o.Recipient, o.Payer = "Ollama's cloud", "your Ollama account"
	case e.Local():
		o.Recipient = ""
	}
	if e.KeyVariable != "" {
		o.Payer, o.Variables, o.Secrets = "the key in "+e.KeyVariable, []string{e.KeyVariable}, []string{e.Key}
	}
	switch {
	case e.Host() == "":
		o.Missing = fmt.Errorf("%s is not a URL\nhint: write it whole, such as http://localhost:8080/v1, or unset it", e.URLVariable())
	case e.KeyVariable != "" && e.Key == "":
		o.Missing = fmt.Errorf("%s needs a key, and %s is not set\nhint: export %[2]s, or name another agent", a.name, e.KeyVariable)
	case strings.ContainsFunc(e.Key, func(r rune) bool { return r < ' ' || r > '~' }):
		o.Missing = fmt.Errorf("%s has characters that no key has\nhint: export it again, on one line and in plain quotes", e.KeyVariable)
	case e.Key != "" && !e.Local() && strings.HasPrefix(e.URL, "http:"):
		o.Warnings = append(o.Warnings, fmt.Sprintf("the key in %s goes to %s unencrypted", e.KeyVariable, e.Host()))
	}
	if a.guessed && a.onOllama() {
		o.Warnings = append(o.Warnings, fmt.Sprintf("Ollama cuts a long prompt silently, so prompts are held to %d tokens; "+
			"set OLLAMA_CONTEXT_LENGTH for both the server and this run to allow more", ollamaWindow))
	}
	return o
}

// Do lets the model work until it ends its turn.
func (a *Agent) Do(ctx context.Context, task agent.Task) (_ agent.Reply, err error) {
	name := "system"
	if task.Bare { // it has neither a folder nor tools to speak of
		name = "system-bare"
	}
	system, err := a.Prompts.Render(name, prompt.Data{})
	if err != nil {
		return agent.Reply{}, err
	}
	root, err := os.OpenRoot(task.Dir)
	if err != nil {
		return agent.Reply{}, err
	}
	defer root.Close()
	log, err := agent.NewTranscript(task)
	if err != nil {
		return agent.Reply{}, err
	}
	defer func() {
		if err != nil {
			log.Notef("%v", err)
		}
		err = errors.Join(err, log.Close())
	}()
	return a.newTurn(task, system, root, log).run(ctx)
}
