package www

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

var (
	today = time.Date(2026, 3, 20, 12, 0, 0, 0, time.UTC)
	ever  time.Time
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func braveAt(url string) *Engine { return Brave(url, "s3cret") }

func hurried(e *Engine) *Engine {
	e.second = 20 * time.Millisecond
	return e
}

func TestSearXNGPages(t *testing.T) {
	pages := map[string]string{
		"1": `{"url":"https://a.example/x","title":"A\n","publishedDate":"2026-03-18T00:00:00"},{"url":"magnet:?xt=1"}`,
		"2": `{"url":"https://a.example/x/#top"},{"url":"http://b.example","title":"B","publishedDate":null}`,
	}
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		if got := fmt.Sprintln(r.URL.Path, user, password, r.FormValue("format"), r.FormValue("time_range")); got != "/sx/search me p@ss json week\n" {
			t.Errorf("request = %s", got)
		}
		fmt.Fprintf(w, `{"results":[%s],"unresponsive_engines":[["bing","timeout"]]}`, pages[r.FormValue("pageno")])
	})
	host := strings.TrimPrefix(url, "http://")
	want := []Hit{{"https://a.example/x", "A", time.Date(2026, 3, 18, 0, 0, 0, 0, time.UTC)}, {"http://b.example", "B", ever}}
	for _, path := range []string{"/sx", "/sx/", "/sx/search", "/sx/search/"} {
		e := SearXNG("http://me:p%40ss@" + host + path)
		hits, err := e.Search(t.Context(), "go", 9, today.AddDate(0, 0, -3), today)
		if err != nil || !slices.Equal(hits, want) || e.String() != "SearXNG at "+host {
			t.Errorf("%s%s gave %v, %v", e, path, hits, err)
		}
	}
}

func TestBravePages(t *testing.T) {
	var asked atomic.Int32
	e := braveAt(serve(t, func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		if got := fmt.Sprintln(r.URL.Path, r.Header.Get("X-Subscription-Token"), r.FormValue("freshness")); got != "/res/v1/web/search s3cret 2026-02-20to2026-03-20\n" {
			t.Errorf("request = %s", got)
		}
		fmt.Fprintf(w, `{"type":"search","query":{"more_results_available":%t},"web":{"results":[
			{"url":"https://a.example/%[2]s","page_age":"2026-03-20T12:00:00"},{"url":"https://b.example/%[2]s"}]}}`,
			r.FormValue("offset") != "2", r.FormValue("offset"))
	}))
	for _, c := range []struct{ most, hits, requests int }{{1, 1, 1}, {3, 3, 2}, {50, 6, 3}} {
		hits, err := e.Search(t.Context(), "go", c.most, today.AddDate(0, -1, 0), today)
		if n := int(asked.Swap(0)); err != nil || len(hits) != c.hits || n != c.requests || !hits[0].Published.Equal(today) {
			t.Errorf("%+v: %d requests gave %v, %v", c, n, hits, err)
		}
	}
}

func TestQueryStaysAQuery(t *testing.T) {
	for query, want := range map[string]string{
		"!!g go !! !images :fr <3 !<3": "g go images fr 3 3",
		"site:go.dev <div> a < b hi!":  "site:go.dev <div> a < b hi!",
	} {
		if got := (searxng{}).params(query, 0, ever, today).Get("q"); got != want {
			t.Errorf("%q was sent as %q, want %q", query, got, want)
		}
	}
	for word, want := range map[string]int{"a": 99, "äääääääää": 400} {
		if got := []rune((brave{}).params(strings.Repeat(word+" ", 500), 0, ever, today).Get("q")); len(got) != want {
			t.Errorf("a long query was sent as %d characters, want %d", len(got), want)
		}
	}
}

func TestTimeRangeCoversSince(t *testing.T) {
	for days, want := range map[int]string{1: "day", 2: "week", 8: "month", 32: "year", 400: ""} {
		if got := timeRange(today.AddDate(0, 0, -days), today); got != want {
			t.Errorf("range for %d days = %q, want %q", days, got, want)
		}
	}
}

func TestAnswersWithoutHits(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the key left its host") })
	for name, c := range map[string]struct {
		engine func(string) *Engine
		server http.HandlerFunc
		want   string // in the error; "" for none
		setUp  bool
	}{
		"empty":        {SearXNG, reply(200, `{"results":[],"unresponsive_engines":[]}`), "", false},
		"no web key":   {braveAt, reply(200, `{"type":"search","query":{"original":"go"}}`), "", false},
		"unresponsive": {SearXNG, reply(200, `{"results":[],"unresponsive_engines":[["bing","CAPTCHA"]]}`), "bing (CAPTCHA)", false},
		"no json":      {SearXNG, reply(403, "<h1>Forbidden</h1>"), "search.formats", true},
		"no password":  {SearXNG, reply(401, ""), "password", true},
		"web page":     {SearXNG, reply(200, "<h1>Welcome</h1>"), "not a search engine", true},
		"other API":    {braveAt, reply(200, `{"ok":true}`), "not a search engine", true},
		"not found":    {SearXNG, reply(404, ""), "not a search engine", true},
		"outage":       {SearXNG, reply(500, `{"error":"search error"}`), "500 search error", false},
		"bad key":      {braveAt, reply(422, `{"error":{"code":"SUBSCRIPTION_TOKEN_INVALID","detail":"s3cret?"}}`), "give a key", true},
		"no key":       {braveAt, reply(422, `{"error":{"meta":{"errors":[{"loc":["header","x-subscription-token"]}]}}}`), "give a key", true},
		"bad query":    {braveAt, reply(422, `{"error":{"code":"VALIDATION"}}`), "422", false},
		"month spent":  {braveAt, reply(429, `{"error":{"code":"QUOTA_LIMITED"}}`), "allowance", true},
		"always busy":  {SearXNG, reply(429, "", "Retry-After", "1"), "429", false},
		"long wait":    {SearXNG, reply(429, "", "Retry-After", "3600"), "429", false},
		"redirect":     {braveAt, reply(302, "", "Location", elsewhere), "redirects to " + elsewhere, true},
		"endless":      {SearXNG, endless("text/html"), "longer than", false},
		"silent":       {SearXNG, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "in time", false},
	} {
		t.Run(name, func(t *testing.T) {
			e := c.engine(serve(t, c.server))
			if name == "silent" || name == "always busy" {
				hurried(e)
			}
			hits, err := e.Search(t.Context(), "go", 5, ever, today)
			said := fmt.Sprint(err)
			if hits != nil || (err == nil) != (c.want == "") || !strings.Contains(said, c.want) || strings.Contains(said, "s3cret") {
				t.Errorf("got %v, %v; want an error with %q", hits, err, c.want)
			}
			if errors.Is(err, ErrSetUp) != c.setUp || c.setUp && !strings.Contains(said, "\nhint: ") {
				t.Errorf("%v: want ErrSetUp with a hint = %t", err, c.setUp)
			}
		})
	}
}

func TestUnusableURLIsNotShown(t *testing.T) {
	for _, url := range []string{"", "me:s3cret@host", "http://me:s3cret%@host", "http://s3cret:1/2@host"} {
		if e := SearXNG(url); e.endpoint != nil {
			t.Errorf("%q was taken as %s", url, e.endpoint)
		} else if _, err := e.Search(t.Context(), "go", 1, ever, today); !errors.Is(err, ErrSetUp) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q gave %v", url, err)
		}
	}
}

func TestTenSearchesShareOneRequestASecond(t *testing.T) {
	var mu sync.Mutex
	var last time.Time
	e := hurried(braveAt(serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(last) < 20*time.Millisecond {
			reply(429, `{"error":{"code":"RATE_LIMITED"}}`, "X-RateLimit-Reset", "1, 1419704")(w, r)
			return
		}
		last = time.Now()
		fmt.Fprint(w, `{"type":"search","web":{"results":[{"url":"https://a.example"}]}}`)
	})))
	var searches sync.WaitGroup
	for range 10 {
		searches.Go(func() {
			if hits, err := e.Search(t.Context(), "go", 1, ever, today); len(hits) != 1 {
				t.Errorf("got %v, %v", hits, err)
			}
		})
	}
	searches.Wait()
}

func TestCancelEndsAWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(20*time.Millisecond, cancel)
	_, err := SearXNG(serve(t, reply(429, "", "Retry-After", "30"))).Search(ctx, "go", 1, ever, today)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
