package www

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"autoresearch/internal/text"

	"github.com/tidwall/gjson"
)

const (
	maxAnswer      = 4 << 20 // bytes
	requestSeconds = 20
	searchSeconds  = 60 // for all pages and waits of one search
	maxRetries     = 8
)

type answer struct {
	status int
	header http.Header
	body   gjson.Result // empty unless it is JSON
}

// askPatiently waits out a rate limit, and returns the last refusal if it cannot.
// Refused requests take turns: if all came back together, all but one would be refused again.
func (e *Engine) askPatiently(ctx context.Context, params url.Values) (answer, error) {
	a, err := e.ask(ctx, params)
	if err != nil || !e.tooFast(a) {
		return a, err
	}
	select {
	case e.queue <- struct{}{}:
		defer func() { <-e.queue }()
	case <-ctx.Done():
		return a, nil
	}
	for try := 0; try < maxRetries && err == nil && e.tooFast(a); try++ {
		wait := time.Duration(min(secondsToWait(a.header, try), searchSeconds)) * e.second
		if end, ok := ctx.Deadline(); ok && wait >= time.Until(end) {
			break
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return a, nil
		}
		a, err = e.ask(ctx, params)
	}
	return a, err
}

func (e *Engine) tooFast(a answer) bool {
	return a.status == http.StatusTooManyRequests && e.dialect.hint(a.status, a.body) == ""
}

// secondsToWait is what the server asks for, or else doubles with each try.
func secondsToWait(header http.Header, try int) int {
	after := header.Get("Retry-After")
	if at, err := http.ParseTime(after); err == nil {
		return max(1, int(time.Until(at).Seconds())+1)
	}
	reset, _, _ := strings.Cut(header.Get("X-RateLimit-Reset"), ",") // Brave lists the second's window, then the month's
	if seconds, err := strconv.Atoi(strings.TrimSpace(cmp.Or(after, reset))); err == nil {
		return max(1, seconds)
	}
	return 1 << try
}

func (e *Engine) ask(ctx context.Context, params url.Values) (answer, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, requestSeconds*e.second, errors.New("no whole answer in time"))
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, e.endpoint.String()+"?"+params.Encode(), nil)
	if err != nil {
		return answer{}, withoutURL(err)
	}
	req.Header = e.header.Clone()
	resp, err := e.client.Do(req)
	if err != nil {
		return answer{}, withoutURL(err)
	}
	defer resp.Body.Close()

	data, cut, err := readUpTo(resp.Body, maxAnswer)
	if err != nil {
		return answer{}, fmt.Errorf("read the answer: %w", err)
	}
	if cut {
		return answer{}, fmt.Errorf("the answer is longer than %d MiB", maxAnswer>>20)
	}
	a := answer{status: resp.StatusCode, header: resp.Header}
	if json.Valid(data) { // which, unlike gjson's, has a limit on depth
		a.body = gjson.ParseBytes(data)
	}
	return a, nil
}

// stayOnHost keeps the key at home: net/http would send a header it does not know to any host.
func stayOnHost(req *http.Request, via []*http.Request) error {
	from, to := via[len(via)-1].URL, req.URL
	if len(via) > maxRedirects {
		return errNoEngine
	}
	if !strings.EqualFold(to.Host, from.Host) || to.Scheme != from.Scheme && to.Scheme != "https" {
		return setUp("it redirects to "+text.Clip(to.Scheme+"://"+to.Host, maxReason), "if that is the engine, give its URL instead")
	}
	return nil
}

func (e *Engine) refusal(a answer) error {
	said := cmp.Or(a.body.Get("error.detail").Str, a.body.Get("error").Str, http.StatusText(a.status))
	if e.secret != "" {
		said = strings.ReplaceAll(said, e.secret, "[secret]")
	}
	what := text.Clip(fmt.Sprintf("HTTP %d %s", a.status, said), maxReason)
	if hint := e.dialect.hint(a.status, a.body); hint != "" {
		return setUp(what, hint)
	}
	switch a.status {
	case http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone:
		return fmt.Errorf("%s: %w", what, errNoEngine)
	case http.StatusTooManyRequests:
		return fmt.Errorf("%s\nhint: try later, or raise the limit (SearXNG's server.limiter, or Brave's plan)", what)
	}
	return errors.New(what)
}
