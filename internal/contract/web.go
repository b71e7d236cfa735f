package contract

import (
	"errors"
	"net/url"
	"strings"
)

// Web says how research reaches the web.
type Web struct {
	Search  string   // OwnSearch, Brave, a SearXNG's address, or "" for the first that is set up
	Private []string // hosts and ranges that pages may be fetched from, although they are private
}

// The values of `web.search` that are no address.
const (
	OwnSearch = "agent"
	Brave     = "brave"
)

// ParseSearch reads a value of `web.search`.
func ParseSearch(s string) (string, error) {
	switch word := strings.ToLower(s); word {
	case "auto":
		return "", nil
	case OwnSearch, Brave:
		return word, nil
	}
	switch u, err := url.Parse(s); {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return "", errors.New("must be auto, agent, brave, or the address of a SearXNG, such as http://localhost:8888")
	case u.User != nil:
		return "", errors.New("has a password, which would go into the journal\nhint: put the address in SEARXNG_URL instead")
	}
	return s, nil
}
