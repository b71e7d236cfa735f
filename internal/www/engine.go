package www

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"autoresearch/internal/text"
)

// ErrSetUp is wrapped by the errors of a search that trying again cannot mend.
var ErrSetUp = errors.New("check the search engine's set-up")

const maxPages = 10 // Brave serves no more

// A Hit is one result of a search.
type Hit struct {
	URL, Title string
	Published  time.Time // zero if unknown
}

// Engine is a SearXNG instance or Brave's API. It is safe for concurrent use.
type Engine struct {
	name     string
	dialect  dialect
	endpoint *url.URL // without credentials; nil if the user's URL is unusable
	header   http.Header
	secret   string
	client   *http.Client
	queue    chan struct{} // held by the one request that is waiting out a rate limit
	second   time.Duration // shorter in tests
}

// A dialect is what differs between engines.
type dialect interface {
	// params asks for a page of results, counted from 0.
	params(query string, page int, since, now time.Time) url.Values
	// read takes an answer of status 200. It returns errNoEngine for one that this engine would not give.
	read(body gjson.Result) (hits []Hit, more bool, err error)
	// hint says how to mend a refusal, or is "" if the refusal may pass.
	hint(status int, body gjson.Result) string
}

var errNoEngine = setUp("the answer is not a search engine's", "give the engine's base URL, not a page in front of it")

func setUp(what, hint string) error {
	return fmt.Errorf("%s: %w\nhint: %s", what, ErrSetUp, hint)
}

func newEngine(name string, d dialect, endpoint *url.URL) *Engine {
	return &Engine{
		name: name, dialect: d, endpoint: endpoint,
		header: http.Header{"Accept": {"application/json"}, "User-Agent": {userAgent}},
		client: &http.Client{CheckRedirect: stayOnHost},
		queue:  make(chan struct{}, 1),
		second: time.Second,
	}
}

// endpointAt returns base with path at its end, once, or nil if base is unusable.
func endpointAt(base, path string) (*url.URL, *url.Userinfo) {
	u, err := url.Parse(strings.TrimSpace(base))
	// An @ after the host means that an unescaped password was taken for the host.
	if err != nil || !onWeb(u) || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
		return nil, nil
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimSuffix(strings.TrimRight(u.Path, "/"), path) + path}, u.User
}

// String names the engine, and never shows a credential.
func (e *Engine) String() string { return e.name }

// Search returns up to most distinct http(s) hits, best first, or nil if there
// are none. Unless since is zero it asks for pages from then on; engines filter
// roughly, so the caller still has to look at dates. If a later page of results
// fails, the hits so far are the answer.
func (e *Engine) Search(ctx context.Context, query string, most int, since, now time.Time) ([]Hit, error) {
	if e.endpoint == nil {
		return nil, fmt.Errorf("%s: %w", e, setUp("its URL is unusable",
			"write it as https://host or http://host:port, and percent-encode a password in it"))
	}
	limited, cancel := context.WithTimeout(ctx, searchSeconds*e.second)
	defer cancel()

	var hits []Hit
	seen := map[string]bool{}
	for page := 0; page < maxPages && len(hits) < most; page++ {
		found, more, err := e.results(limited, e.dialect.params(text.Line(query), page, since, now))
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil && len(hits) == 0 {
			return nil, fmt.Errorf("%s: %w", e, err)
		}
		before := len(hits)
		for _, hit := range found {
			if key := identity(hit.URL); key != "" && !seen[key] && len(hits) < most {
				seen[key] = true
				hits = append(hits, hit)
			}
		}
		if !more || len(hits) == before { // some engines repeat their last page for ever
			break
		}
	}
	return hits, nil
}

func (e *Engine) results(ctx context.Context, params url.Values) (hits []Hit, more bool, err error) {
	if params.Get("q") == "" {
		return nil, false, nil
	}
	a, err := e.askPatiently(ctx, params)
	if err != nil {
		return nil, false, err
	}
	if a.status != http.StatusOK {
		return nil, false, e.refusal(a)
	}
	return e.dialect.read(a.body)
}

// identity is the same for links to one page, and "" for a link that cannot be fetched.
func identity(link string) string {
	u, err := url.Parse(link)
	if err != nil || fetchable(u) != nil {
		return ""
	}
	return strings.ToLower(u.Host) + strings.TrimSuffix(u.EscapedPath(), "/") + "?" + u.RawQuery
}

// hitsIn reads a list of results, in which only the name of the date differs between engines.
func hitsIn(results gjson.Result, date string) []Hit {
	var hits []Hit
	for _, r := range results.Array() {
		hits = append(hits, Hit{URL: r.Get("url").Str, Title: text.Clip(r.Get("title").Str, maxTitle), Published: isoTime(r.Get(date).Str)})
	}
	return hits
}

// isoTime takes a time without a zone, which both engines give, as UTC.
func isoTime(s string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
		if t, err := time.Parse(layout, s); err == nil {
			return t
		}
	}
	return time.Time{}
}
