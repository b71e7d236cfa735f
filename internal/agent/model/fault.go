package model

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"autoresearch/internal/text"
)

// A Fault is a request that brought no whole reply.
type Fault struct {
	Kind    Kind
	Status  int // 0 if there was none
	Message string
	RetryAt time.Time // zero if the server did not say
	Window  int       // in tokens, if a LongPrompt states it
	Served  bool      // the model may have worked on it, so it may be billed
}

// A Kind of fault says what would help.
type Kind int

// The kinds of fault. Only the user can mend those from BadKey on.
const (
	Invalid     Kind = iota // refused for a reason that we do not know
	Busy                    // a rate limit or an outage
	Unreachable             // the request did not go out
	Cut                     // the reply broke off
	LongPrompt
	LongOutput // the model cannot write as much as it was allowed
	BadThought // reasoning that was sent back is refused
	BadCall    // the server could not parse the model's call
	Flagged    // by the provider's moderation
	BadKey
	NoModel
	NoCredit
)

func (f *Fault) Error() string {
	if f.Status == 0 {
		return f.Message
	}
	return fmt.Sprintf("%d: %s", f.Status, f.Message)
}

// Providers give one status for several causes, and do not agree on which, so the body is read first.
var causes = []struct {
	kind Kind
	only int // the status, if it matters
	body *regexp.Regexp
}{
	{Busy, 402, words(`in_flight_budget_exhausted|openrouter_in_flight_budget`)}, // the credit is there, but held for other requests
	{NoCredit, 0, words(`insufficient_quota|credit balance|insufficient (balance|credits)|billing_error|billing_hard_limit|specified (\w+ )?API usage limits|credits are depleted|spend(ing)? cap\b|spend_limit|credit_balance_exhausted|organization_usage_limit`)},
	{NoCredit, 403, words(`(key|budget) limit exceeded|"limit_source"`)},
	{NoCredit, 429, words(`limit: 0([^\d.]|$)`)}, // Google's, for a model that the free tier lacks
	{Flagged, 403, words(`moderation|flagged`)},
	{Flagged, 0, words(`(bio|cyber)_policy|policy_violation|violating our usage polic`)},
	{BadKey, 0, words(`API_KEY_INVALID|API key (not valid|expired)|valid API key|invalid_api_key|(authentication|permission)_error|data_residency_mismatch`)},
	{LongPrompt, 429, words(`request too large`)}, // larger than a whole minute's allowance, so waiting cannot help
	{Busy, 429, words(``)},
	{LongPrompt, 0, words(`context[ _](length|window|size|limit)|(prompt|input) (is )?too long|input token count.*exceeds|request_too_large|maximum (prompt|model) length`)},
	{LongOutput, 0, words(`max_\w*tokens.{0,40}(too large|maximum allowed|valid range|less than or equal|at most)`)},
	{BadThought, 400, words(`thinking.{0,40}block|signature|encrypted[ _]content`)},
	{BadCall, 0, words(`(parse|parsing) (input at pos|tool call)|tool_use_failed|does not match the expected .{0,30}format`)},
	{NoModel, 0, words(`model_not_found|not_found_error|not a valid model|model not exist|(unknown|invalid) model|does not support tools`)},
}

func words(pattern string) *regexp.Regexp { return regexp.MustCompile("(?i)" + pattern) }

var statedWindow = words(`(?:maximum context length (?:is|of) |context size \(|tokens allowed \(|context limit: \d+ \+ \d+ > )(\d+)|> (\d+) maximum`)

// Refusal reads an error from a server. Its status is 0 if it came within a stream.
func Refusal(status int, header http.Header, body string) *Fault {
	if status == 0 {
		if code := int(gjson.Get(body, "error.code").Int()); code >= 400 && code < 600 {
			status = code
		}
	}
	f := &Fault{Kind: kindOf(status, body), Status: status, RetryAt: retryAt(header, body)}
	if stated := statedWindow.FindStringSubmatch(body); stated != nil {
		f.Window, _ = strconv.Atoi(stated[1] + stated[2]) // past the range of an int it is the largest
	}
	for _, path := range []string{"error.message", "0.error.message", "message", "detail", "error"} {
		f.Message = cmp.Or(f.Message, gjson.Get(body, path).Str)
	}
	if raw := gjson.Get(body, "error.metadata.raw").String(); raw != "" { // OpenRouter's own message says only that a provider failed
		f.Message += ": " + raw
	}
	f.Message = text.Clip(cmp.Or(f.Message, strings.TrimSpace(body), http.StatusText(status)), 500)
	return f
}

func kindOf(status int, body string) Kind {
	for _, cause := range causes {
		passing := status >= 500 && cause.kind >= BadKey // a gateway may quote its own trouble with what lies behind it
		if !passing && (cause.only == 0 || cause.only == status) && cause.body.MatchString(body) {
			return cause.kind
		}
	}
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return BadKey
	case http.StatusPaymentRequired:
		return NoCredit
	case http.StatusNotFound:
		return NoModel
	case http.StatusRequestEntityTooLarge:
		return LongPrompt
	case http.StatusRequestTimeout, http.StatusConflict:
		return Busy
	}
	if status >= 500 || status == 0 && !strings.Contains(body, "invalid_") {
		return Busy
	}
	return Invalid
}

var retryDelay = regexp.MustCompile(`"retryDelay":\s*"([\d.]+s)"`) // Google's

func retryAt(header http.Header, body string) time.Time {
	after := header.Get("Retry-After")
	if at, err := http.ParseTime(after); err == nil {
		return at
	}
	delays := []string{header.Get("Retry-After-Ms") + "ms", after + "s"}
	if delay := retryDelay.FindStringSubmatch(body); delay != nil {
		delays = append(delays, delay[1])
	}
	for _, delay := range delays {
		if d, err := time.ParseDuration(delay); err == nil {
			return time.Now().Add(d)
		}
	}
	return time.Time{}
}
