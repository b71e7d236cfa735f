package model

import (
	"cmp"
	"net"
	"net/url"
	"path"
	"strings"

	"autoresearch/internal/contract"
)

// An Endpoint is where a model is, and how to be let in.
type Endpoint struct {
	Provider string // one of contract.Providers
	Model    string
	URL      string
	Custom   bool // the URL is not the provider's own

	Key         string
	KeyVariable string // where Key is, or should be; "" if none is needed
}

// Available names a model of each provider whose key is set, as a contract would.
func Available(getenv func(string) string) []string {
	var names []string
	for _, name := range contract.Providers {
		if Locate(contract.Agent{Provider: name}, getenv).Key != "" {
			names = append(names, name+"/"+contract.FindProvider(name).Usual)
		}
	}
	return names
}

// Locate fills in from the environment what the contract leaves out.
// A server that the contract names gets no key but the one that it names too.
func Locate(a contract.Agent, getenv func(string) string) Endpoint {
	p := contract.FindProvider(a.Provider)
	e := Endpoint{Provider: a.Provider, Model: a.Model, URL: cmp.Or(a.BaseURL, strings.Trim(getenv(p.URLVariable), " \t\r\n\"'"), p.URL)}
	e.URL = strings.TrimRight(e.URL, "/")
	e.Custom = e.URL != p.URL
	e.URL = e.root()
	if a.KeyEnv != "" {
		p.Keys = []string{a.KeyEnv}
	} else if a.BaseURL != "" {
		p.Keys = nil
	}
	for _, name := range p.Keys {
		e.KeyVariable = cmp.Or(e.KeyVariable, name)
		if key := strings.TrimSpace(getenv(name)); key != "" {
			e.Key, e.KeyVariable = key, name
			break
		}
	}
	return e
}

// root is the URL as the SDKs want it, from any of the ways in which it is written.
func (e Endpoint) root() string {
	root := strings.TrimSuffix(strings.TrimSuffix(e.URL, "/chat/completions"), "/messages")
	switch {
	case e.Provider == "anthropic":
		return strings.TrimSuffix(root, "/v1")
	case strings.HasSuffix(root, "/v1"), strings.HasSuffix(root, "/openai"):
	case e.Provider == "google":
		return strings.TrimSuffix(root, "/v1beta") + "/v1beta/openai"
	case e.Provider == "ollama" && strings.Contains(root, "://"):
		return root + "/v1"
	case e.Provider == "ollama":
		address, below, _ := strings.Cut(root, "/")
		host, port, err := net.SplitHostPort(address)
		if err != nil {
			host, port = strings.Trim(address, "[]"), "11434"
		}
		return "http://" + net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port) + path.Join("/", below, "v1")
	}
	return root
}

// Host is who serves the model, "" if the URL is not one.
func (e Endpoint) Host() string {
	if u, err := url.Parse(e.URL); err == nil && (u.Scheme == "http" || u.Scheme == "https") {
		return u.Host
	}
	return ""
}

// URLVariable is the variable that moves the provider's server.
func (e Endpoint) URLVariable() string { return contract.FindProvider(e.Provider).URLVariable }

// Local reports whether the server is on this machine.
func (e Endpoint) Local() bool {
	name := (&url.URL{Host: e.Host()}).Hostname()
	ip := net.ParseIP(name)
	return name == "localhost" || ip.IsLoopback() || ip.IsUnspecified()
}
