package contract

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"autoresearch/internal/budget"
	"autoresearch/internal/refuse"
)

// Programs names the agent programs, in the order in which they are looked for. Each has a driver in agent/program.
var Programs = []string{"claude", "codex", "opencode", "gemini"}

// An Agent names who plays a role: the tuner, a command, an agent program, or
// the built-in agent on a provider's model. The zero value leaves the choice open.
type Agent struct {
	Tune     bool
	Command  string
	CLI      string
	Provider string // with a BaseURL, the one whose API that speaks

	Model string
	Price budget.Price

	BaseURL, KeyEnv    string
	Context, MaxTokens int
}

// ParseAgent reads the value of the --agent flag, which is written as in a contract.
func ParseAgent(s string) (Agent, error) { return ParseAgentOf("--agent", s) }

// ParseAgentOf is ParseAgent for any flag that names one.
func ParseAgentOf(flag, s string) (Agent, error) {
	var a Agent
	v, err := parseYAML(s)
	if err == nil && v.node != nil {
		err = a.read(v)
	}
	if err != nil {
		return a, refuse.Errorf("%s: %s", flag, Cause(err))
	}
	return a, nil
}

var agentHint = "hint: use one of " + strings.Join(Programs, ", ") + " or tune; a model as PROVIDER/MODEL, from " +
	strings.Join(Providers, ", ") + "; or any program as {command: ./my-agent}"

func (a *Agent) read(v value) error {
	if v.isMapping() {
		return a.readMapping(v)
	}
	name, err := v.text()
	switch lower := strings.ToLower(name); {
	case err != nil:
		return err
	case lower == "tune":
		a.Tune = true
	case slices.Contains(Programs, lower):
		a.CLI = lower
	case !a.splitModel(name):
		return v.errorf("unknown agent %q\n%s", name, agentHint)
	}
	return nil
}

func (a *Agent) splitModel(name string) bool {
	provider, model, _ := strings.Cut(name, "/")
	a.Provider, a.Model = strings.ToLower(provider), model
	return model != "" && slices.Contains(Providers, a.Provider)
}

func (a *Agent) readMapping(v value) error {
	err := v.read(fields{
		"command":    one(&a.Command, verbatim),
		"cli":        one(&a.CLI, word(Programs...)),
		"api":        one(&a.Provider, word("anthropic", "openai")),
		"model":      one(&a.Model, verbatim),
		"base_url":   one(&a.BaseURL, parseURL),
		"key_env":    one(&a.KeyEnv, parseVariable),
		"context":    one(&a.Context, parseWindow),
		"max_tokens": one(&a.MaxTokens, parseTokens),
		"price":      readPrice(&a.Price, fields{}),
	})
	switch {
	case err != nil:
		return err
	case a.Command != "" && *a != Agent{Command: a.Command}:
		return v.errorf("a command takes no other key\nhint: put its options in the command itself")
	case a.CLI != "" && *a != Agent{CLI: a.CLI, Model: a.Model, Price: a.Price}:
		return v.errorf("an agent program takes only model and price\nhint: it finds its server and its key by itself")
	case a.Command != "" || a.CLI != "":
		return nil
	case a.Model == "":
		return v.errorf("has no command, cli or model\n%s", agentHint)
	case a.Provider == "" && (a.BaseURL != "" || !a.splitModel(a.Model)):
		return v.errorf("does not say which API the model has\nhint: add `api: openai` or `api: anthropic`")
	}
	return nil
}

func parseURL(s string) (string, error) {
	u, err := url.Parse(s)
	switch {
	case err == nil && u.User != nil:
		return "", errors.New("holds a login, which would go into the journal\nhint: put the key in a variable, and name that as key_env")
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return "", fmt.Errorf("%q is not a URL\nhint: write it whole, such as http://localhost:8080/v1", s)
	}
	return s, nil
}

var variable = regexp.MustCompile(`^\$?\{?([A-Za-z_]\w*)\}?$`)

func parseVariable(s string) (string, error) {
	if name := variable.FindStringSubmatch(s); name != nil {
		return name[1], nil
	}
	return "", errors.New("is not the name of a variable\nhint: export the key as MY_KEY, and write key_env: MY_KEY") // it may be the key
}

func parseWindow(s string) (int, error) {
	const least = 2000
	n, err := parseTokens(s)
	if err == nil && n < least {
		err = fmt.Errorf("%d tokens do not hold a brief\nhint: it takes %d at the very least", n, least)
	}
	return n, err
}

// Name is the program or the provider, with the model: "codex", "anthropic/MODEL".
func (a Agent) Name() string { return strings.TrimSuffix(a.CLI+a.Provider+"/"+a.Model, "/") }

// Label is its Name, or its command.
func (a Agent) Label() string { return cmp.Or(a.Name(), a.Command) }

// Identity is the agent without what cannot change its work.
func (a Agent) Identity() string {
	return Agent{Command: a.Command, CLI: a.CLI, Provider: a.Provider, Model: a.Model}.Mapping()
}

// Paid reports whether the agent sends bills.
func (a Agent) Paid() bool { return a.CLI != "" || a.Provider != "" }

// String is the agent as a contract spells it.
func (a Agent) String() string {
	switch a {
	case Agent{Tune: true}:
		return "tune"
	case Agent{CLI: a.CLI}:
		return a.CLI
	case Agent{Provider: a.Provider, Model: a.Model}:
		return a.Provider + "/" + a.Model
	}
	return a.Mapping()
}

// Mapping is the agent in its long form, which can take more keys.
func (a Agent) Mapping() string {
	api, model, price := "", a.Model, ""
	if a.BaseURL != "" {
		api = a.Provider
	} else if a.Provider != "" {
		model = a.Provider + "/" + model
	}
	var keys []string
	for _, key := range [][2]string{{"command", a.Command}, {"cli", a.CLI}, {"api", api}, {"model", model}, {"base_url", a.BaseURL}, {"key_env", a.KeyEnv}} {
		if key[1] != "" {
			keys = append(keys, key[0]+": "+strconv.Quote(key[1]))
		}
	}
	if p := a.Price; p.Known {
		price = fmt.Sprintf("price: {input: %f, output: %f, cache_write: %f, cache_read: %f}", p.Input, p.Output, p.CacheWrite, p.CacheRead)
	}
	keys = append(keys, fmt.Sprint("context: ", a.Context), fmt.Sprint("max_tokens: ", a.MaxTokens), price)
	return "{" + strings.Join(slices.DeleteFunc(keys, func(key string) bool { return key == "" || strings.HasSuffix(key, ": 0") }), ", ") + "}"
}
