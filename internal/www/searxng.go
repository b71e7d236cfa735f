package www

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"autoresearch/internal/text"

	"github.com/tidwall/gjson"
)

// SearXNG returns the instance at baseURL, which may have a sub-path, end in
// /search, and hold user:password@ for basic authentication.
func SearXNG(baseURL string) *Engine {
	endpoint, user := endpointAt(baseURL, "/search")
	e := newEngine("SearXNG", searxng{}, endpoint)
	if endpoint != nil {
		e.name += " at " + endpoint.Host
	}
	if user != nil {
		e.secret, _ = user.Password()
		e.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+e.secret)))
	}
	return e
}

type searxng struct{}

// SearXNG takes a word that starts with ! as an engine or a redirect, with : as
// a language, and <3 as a timeout. It has no escape, so the sign has to go.
var command = regexp.MustCompile(`^[!:<]*[!:]|^[!:<]+(\pN)`)

func (searxng) params(query string, page int, since, now time.Time) url.Values {
	words := strings.Fields(query)
	for i, word := range words {
		for command.MatchString(word) {
			word = command.ReplaceAllString(word, "$1")
		}
		words[i] = word
	}
	query = strings.Join(strings.Fields(strings.Join(words, " ")), " ")
	params := url.Values{"q": {query}, "format": {"json"}, "pageno": {strconv.Itoa(page + 1)}}
	if name := timeRange(since, now); name != "" {
		params.Set("time_range", name)
	}
	return params
}

// timeRange is the shortest range that reaches back to since, or "" if none does.
func timeRange(since, now time.Time) string {
	switch days := now.Sub(since).Hours() / 24; {
	case since.IsZero() || days > 366:
		return ""
	case days > 31:
		return "year"
	case days > 7:
		return "month"
	case days > 1:
		return "week"
	}
	return "day"
}

func (searxng) read(body gjson.Result) ([]Hit, bool, error) {
	results := body.Get("results")
	if !results.IsArray() {
		return nil, false, errNoEngine
	}
	if hits := hitsIn(results, "publishedDate"); len(hits) > 0 {
		return hits, true, nil // only an empty page marks the end
	}
	var failed []string
	for _, pair := range body.Get("unresponsive_engines").Array() {
		failed = append(failed, fmt.Sprintf("%s (%s)", pair.Get("0").Str, pair.Get("1").Str))
	}
	if len(failed) > 0 {
		return nil, false, fmt.Errorf("no results, and no answer from %s\nhint: try later, or enable other engines in its settings.yml",
			text.Clip(strings.Join(failed, ", "), maxReason))
	}
	return nil, false, nil
}

func (searxng) hint(status int, _ gjson.Result) string {
	switch status {
	case http.StatusUnauthorized:
		return "give the right user and password in its URL, as in https://user:password@host"
	case http.StatusForbidden:
		return "add json to search.formats in its settings.yml; most public instances leave it out"
	}
	return ""
}
