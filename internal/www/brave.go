package www

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Brave returns Brave's search API at baseURL, or at its usual address if that is "".
func Brave(baseURL, key string) *Engine {
	endpoint, _ := endpointAt(cmp.Or(baseURL, "https://api.search.brave.com"), "/res/v1/web/search")
	e := newEngine("Brave Search", brave{}, endpoint)
	e.secret = strings.TrimSpace(key)
	e.header.Set("X-Subscription-Token", e.secret)
	return e
}

type brave struct{}

func (brave) params(query string, page int, since, now time.Time) url.Values {
	// Brave refuses a query of over 50 words or 400 characters.
	words := strings.Fields(query)
	letters := []rune(strings.Join(words[:min(len(words), 50)], " "))
	params := url.Values{
		"q":                {string(letters[:min(len(letters), 400)])},
		"count":            {"20"},               // the most; a request costs the same whatever it brings
		"offset":           {strconv.Itoa(page)}, // in pages, not results
		"text_decorations": {"false"},
	}
	if !since.IsZero() {
		params.Set("freshness", since.UTC().Format(time.DateOnly)+"to"+now.UTC().Format(time.DateOnly))
	}
	return params
}

func (brave) read(body gjson.Result) ([]Hit, bool, error) {
	results := body.Get("web.results") // missing if nothing was found
	if !results.IsArray() && body.Get("type").Str != "search" {
		return nil, false, errNoEngine
	}
	return hitsIn(results, "page_age"), body.Get("query.more_results_available").Bool(), nil
}

// The status alone does not tell: a bad key and a bad parameter are both 422, a spent month and a busy second both 429.
func (brave) hint(status int, body gjson.Result) string {
	code := body.Get("error.code").Str
	noKey := strings.Contains(body.Get("error.meta.errors.#.loc").Raw, "x-subscription-token")
	switch {
	case code == "QUOTA_LIMITED", status == http.StatusPaymentRequired:
		return "the plan's allowance is spent; raise it at https://api-dashboard.search.brave.com, or wait for the next month"
	case code == "SUBSCRIPTION_TOKEN_INVALID", noKey, status == http.StatusUnauthorized, status == http.StatusForbidden:
		return "give a key whose plan has web search, from https://api-dashboard.search.brave.com"
	}
	return ""
}
