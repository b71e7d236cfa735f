package program

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"autoresearch/internal/agent"
	"autoresearch/internal/text"
)

// maxMessage is how many bytes of a program's complaint are passed on.
const maxMessage = 400

var errOverflow = errors.New("the conversation does not fit the model's window")

// A failure is a program's complaint. It is never made of the model's words, or of a tool's output.
type failure struct {
	message string
	kind    string    // the program's name for it, if it has one
	status  int       // of HTTP, if it is given apart from the message
	until   time.Time // likewise, when a limit resets
	exit    int       // of a program that ended with no event to say why
}

func truncated() *failure {
	return &failure{message: "its reply was cut off at the limit on output tokens"}
}

// The programs pass on their providers' wording, so one list serves them all.
var (
	badStart   = regexp.MustCompile(`(?i)unknown (option|argument)|unexpected argument|error loading config|configuration is invalid`)
	overflow   = regexp.MustCompile(`(?i)prompt.(is.)?too.long|context.?(window|length|overflow)|exceeds the maximum number of tokens`)
	noQuota    = regexp.MustCompile(`limit: 0([^\d.]|$)`)
	usageLimit = regexp.MustCompile(`(?i)usage.?limit|hit your .*limit|exhausted your|rate-limits|in_flight_budget`)
	spendLimit = regexp.MustCompile(`(?i)specified (\w+ )?API usage limits|spend_limit|credit_balance_exhausted|organization_usage_limit|(key|budget) limit exceeded|reached its (\w+ )*spend limit|spend(ing)? cap\b`)
	noCredit   = regexp.MustCompile(`(?i)billing_error|credit balance|out of credits|credits are depleted|insufficient.(quota|credit|balance|fund)|check your plan and billing|upgrade to plus`)
	badLogin   = regexp.MustCompile(`(?i)not logged in|authentication_failed|ProviderAuthError|api key (not valid|expired|is missing)|(invalid|incorrect).(x-)?api.key|(sign|log) in again|token refresh failed|missing environment variable|` +
		`disabled organization|account.(is.)?on.hold|cloud_credential_error`)
	noModel = regexp.MustCompile(`(?i)model.{0,60}(not.?found|not supported|does not exist|identifier is invalid)|no (providers|models) (are )?(available|found)`)
	passing = regexp.MustCompile(`(?i)overloaded|high demand|at capacity|capacity (is )?unavailable|rate.?limit|too many requests|server_error|internal server error|service unavailable|bad gateway|` +
		`connection|(cannot|unable to) connect|disconnected|error sending request|fetch failed|socket|^\W*(API Error: )?terminated|timed out|without a finish reason|ECONN|ENOTFOUND|EAI_AGAIN`)
	statusInText = regexp.MustCompile(`(?:status:?|API Error:) ([45]\d\d)\b`)
)

// explain sorts a failure into one that stops the run, one to wait out, and one that costs an attempt.
func (f *failure) explain(s *setup) error {
	said, all, status := text.Clip(f.message, maxMessage), f.message+" "+f.kind, f.status
	if found := statusInText.FindStringSubmatch(f.message); found != nil && status == 0 {
		status, _ = strconv.Atoi(found[1])
	}
	resets := resetTime(f.message, time.Now())
	outage := &agent.Outage{Why: s.cli + ": " + said, Until: cmp.Or(f.until, resets)}
	refused := status == http.StatusUnauthorized || status == http.StatusForbidden || badLogin.MatchString(all)
	switch {
	case f.exit == 126 || f.exit == 127 || f.exit != 0 && badStart.MatchString(all):
		return fmt.Errorf("%s cannot start: %s\nhint: see that it runs by itself, and is installed outside the project; %s is known to work", s.cli, said, products[s.cli].npm)
	case overflow.MatchString(all):
		return fmt.Errorf("%w: %w: %s", agent.ErrFailed, errOverflow, said)
	case status != http.StatusUnauthorized && !noQuota.MatchString(all) && !spendLimit.MatchString(all) && (usageLimit.MatchString(all) || !resets.IsZero()): // these may speak of credit too
		return outage
	case status == http.StatusPaymentRequired || noCredit.MatchString(all) || noQuota.MatchString(all) || spendLimit.MatchString(all):
		return fmt.Errorf("%s has no credit on %s: %s\nhint: add credit or raise the quota with the provider, and repeat the command to go on", s.cli, s.Payer, said)
	case refused && s.login != nil && s.login.replaced: // another session spent the token that this one had
		return outage
	case refused:
		return fmt.Errorf("%s could not log in with %s: %s\nhint: %s, and repeat the command to go on", s.cli, s.Payer, said, s.remedy)
	case status == http.StatusNotFound || noModel.MatchString(all):
		return fmt.Errorf("%s cannot use %s: %s\nhint: name a model that your account has, as in `agent: {cli: %[1]s, model: NAME}`", s.cli, cmp.Or(s.Model, "its default model"), said)
	case status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= 500 || status == 0 && passing.MatchString(all):
		return outage
	}
	return fmt.Errorf("%w: %s: %s", agent.ErrFailed, s.cli, said)
}

var (
	resetIn = regexp.MustCompile(`(?i)(?:resets?|retry|try again) (?:in|after) ((?:[\d.]+ ?[dhms][a-z]*,? ?)+)`)
	resetAt = regexp.MustCompile(`(?i)try again at (?:(\w{3} \d+)\w*(, \d{4} ))?(\d+:\d\d [AP]M)`)
	span    = regexp.MustCompile(`([\d.]+) ?(ms|[dhms])`)
	units   = map[string]time.Duration{"d": 24 * time.Hour, "h": time.Hour, "m": time.Minute, "s": time.Second, "ms": time.Millisecond}
)

// resetTime is when a message says that a limit ends, or zero.
func resetTime(message string, now time.Time) time.Time {
	if found := resetIn.FindStringSubmatch(message); found != nil {
		for _, part := range span.FindAllStringSubmatch(strings.ToLower(found[1]), -1) {
			n, _ := strconv.ParseFloat(part[1], 64)
			now = now.Add(time.Duration(n * float64(units[part[2]])))
		}
		return now
	}
	if found := resetAt.FindStringSubmatch(message); found != nil { // in local time, without its seconds, and without the date if that is today's
		day := cmp.Or(found[1]+found[2], now.Format("Jan 2, 2006 "))
		if at, err := time.ParseInLocation("Jan 2, 2006 3:04 PM", day+found[3], now.Location()); err == nil {
			return at.Add(time.Minute)
		}
	}
	return time.Time{}
}
