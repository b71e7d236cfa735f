package program_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"autoresearch/internal/agent"
)

func claudeFails(status int, kind, message string) string {
	return printing(
		fmt.Sprintf(`{"type":"assistant","error":%q,"message":{"content":[{"type":"text","text":%q}]}}`, kind, message),
		fmt.Sprintf(`{"type":"result","subtype":"success","is_error":true,"api_error_status":%d,"result":%q}`, status, message)) + "exit 1"
}

func codexFails(message string) string {
	return printing(fmt.Sprintf(`{"type":"turn.failed","error":{"message":%q}}`, message)) + "exit 1"
}

func opencodeFails(status int, message, body string) string {
	return printing(fmt.Sprintf(`{"type":"error","error":{"name":"APIError","data":{"statusCode":%d,"message":%q,"responseBody":%q}}}`, status, message, body)) + "exit 1"
}

func geminiFails(status int, message string) string {
	return printing(fmt.Sprintf(`{"type":"result","status":"error","error":{"message":%q}}`, message)) + fmt.Sprint("exit ", status%256)
}

func TestFailuresAreToldApart(t *testing.T) {
	for _, c := range []struct{ cli, script, want, saying string }{
		{"claude", claudeFails(0, "authentication_failed", "Not logged in · Please run /login"), "stop", "ANTHROPIC_API_KEY"},
		{"claude", claudeFails(400, "billing_error", "Credit balance is too low"), "stop", "no credit"},
		{"claude", claudeFails(404, "model_not_found", "There's an issue with the selected model (x)."), "stop", "model: NAME"},
		{"claude", claudeFails(529, "server_error", "API Error: 529 Overloaded"), "outage", "Overloaded"},
		{"claude", claudeFails(0, "server_error", "API Error: Connection lost mid-response."), "outage", "Connection lost"},
		{"claude", claudeFails(400, "invalid_request", "API Error: 400 an image is too large"), "failed", "too large"},
		{"claude", claudeFails(400, "invalid_request", "The key belongs to a disabled organization"), "stop", "a valid key"},
		{"claude", claudeFails(0, "cloud_credential_error", "The profile has expired"), "stop", "has expired"},
		{"claude", claudeFails(400, "unknown", "API Error: 400 The model identifier is invalid."), "stop", "identifier"},
		{"claude", "echo \"error: unknown option '--safe-mode'\" >&2; exit 1", "stop", "claude-code@"},
		{"claude", "exec no-such-interpreter", "stop", "cannot start"},
		{"claude", printing(`{"type":"user","message":{"content":[{"type":"tool_result","content":"status 401: not logged in"}]}}`) + "exit 3", "failed", "exited with 3"},
		{"claude", "true", "failed", "no reply"},
		{"codex", codexFails("Your access token could not be refreshed. Please log out and sign in again."), "stop", "could not log in"},
		{"codex", codexFails("Quota exceeded. Check your plan and billing details."), "stop", "no credit"},
		{"codex", codexFails("The project has reached its spend limit."), "stop", "spend limit"},
		{"codex", codexFails("You hit your spend cap."), "stop", "spend cap"},
		{"codex", codexFails("Flex capacity unavailable."), "outage", "Flex"},
		{"codex", codexFails("stream disconnected before completion, reason: content_filter"), "failed", "content filter"},
		{"codex", codexFails("exceeded retry limit, last status: 429 Too Many Requests"), "outage", "429"},
		{"codex", codexFails("We’re currently experiencing high demand, which may cause temporary errors."), "outage", "high demand"},
		{"codex", codexFails("stream disconnected before completion: stream closed before response.completed"), "outage", "disconnected"},
		{"codex", codexFails("Codex ran out of room in the model's context window."), "failed", "does not fit"},
		{"opencode", opencodeFails(429, "You exceeded your current quota", `{"code":"insufficient_quota"}`), "stop", "no credit"},
		{"opencode", opencodeFails(402, "held for others", `{"limit_source":"openrouter_in_flight_budget"}`), "outage", "held"},
		{"opencode", opencodeFails(403, "Key limit exceeded", ""), "stop", "add credit"},
		{"opencode", opencodeFails(503, "try later", ""), "outage", "try later"},
		{"opencode", opencodeFails(0, "Unexpected server error. Check server logs for details.", ""), "stop", "cannot use openai/cheap"},
		{"gemini", `printf '{\n "attributes": {"event.name": "gemini_cli.api_error", "status_code": 404}\n}\n' > "$GEMINI_CLI_HOME/telemetry.log"` + "\n" +
			geminiFails(1, "[API Error: Requested entity was not found.]"), "stop", "its default model"},
		{"gemini", geminiFails(400, "[API Error: API key not valid. Please pass a valid API key.]"), "stop", "GEMINI_API_KEY"},
		{"gemini", geminiFails(429, "Quota exceeded for metric: requests, limit: 0, model: x. Please retry in 3s."), "stop", "quota"},
		{"gemini", geminiFails(429, "[API Error: This project is past its spending cap.]"), "stop", "spending cap"},
		{"gemini", geminiFails(429, "[API Error: The credits are depleted.]"), "stop", "depleted"},
		{"gemini", printing(`{"type":"error","message":"Loop detected"}`, `{"type":"result","status":"success"}`), "failed", "in circles"},
		{"gemini", printing(`{"type":"error","message":"It gave only thoughts. Is the context window full?"}`, `{"type":"result","status":"error"}`), "failed", "gemini: It gave only thoughts"},
		{"gemini", geminiFails(503, "[API Error: try later]"), "outage", "try later"},
		{"gemini", geminiFails(1, "[API Error: terminated]"), "outage", "terminated"},
		{"gemini", "exit 41", "stop", "asks for a login"},
	} {
		t.Run(c.cli+" "+c.saying, func(t *testing.T) {
			f := withKey(t, c.cli, c.script)
			_, err := f.do()
			wantSort(t, err, c.want)
			wantIn(t, err.Error(), c.saying)
			if !f.bill().Refused {
				t.Errorf("the bill is %+v, though nothing was served", f.bill())
			}
		})
	}
}

func TestGeminiThatRunsOutOfTime(t *testing.T) {
	const (
		waiting = `trap 'echo "$cancelled"; exit 143' TERM; cancelled='{"type":"result","status":"error","error":{"message":"Operation cancelled."}}'; sleep 50 & wait`
		busy    = `printf '{\n "attributes": {"event.name": "gemini_cli.api_error", "role": "main", "status_code": 503, "error": "busy"}\n}\n' > "$GEMINI_CLI_HOME/telemetry.log"; `
	)
	for saying, c := range map[string]struct{ script, want string }{"timed out": {waiting, "failed"}, "busy": {busy + waiting, "outage"}} {
		t.Run(saying, func(t *testing.T) {
			f := withKey(t, "gemini", c.script)
			f.task.Timeout = 500 * time.Millisecond
			_, err := f.do()
			wantSort(t, err, c.want)
			if wantIn(t, err.Error(), saying); f.bill().Refused {
				t.Error("the call counts as refused, though a request may have been under way")
			}
		})
	}
}

func TestOutageLastsUntilTheReset(t *testing.T) {
	now := time.Now()
	later, today := now.Add(50*time.Hour), now.Truncate(time.Minute)
	for name, c := range map[string]struct {
		cli, script string
		want        time.Time
	}{
		"an event": {"claude", printing(fmt.Sprintf(`{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":%d}}`, later.Unix())) +
			claudeFails(429, "rate_limit", "You've hit your weekly limit"), later},
		"a long pause before a retry": {"claude", printing(`{"type":"system","subtype":"api_retry","error_status":429,"retry_delay_ms":3600000}`) + "sleep 50", now.Add(time.Hour)},
		"a date":                      {"codex", codexFails("You’ve hit your usage limit. Purchase more credits or try again at " + later.Format("Jan 2th, 2006 3:04 PM") + "."), later},
		"a time of day":               {"codex", codexFails("You’ve hit your usage limit. Try again at " + today.Format("3:04 PM") + "."), today},
		"a span in words":             {"codex", codexFails("You’ve hit your usage limit. Try again in 2 days 1 hour 60 minutes."), later},
		"a span":                      {"gemini", geminiFails(429, "Please check your plan and billing details. Please retry in 1h30m0.5s."), now.Add(90 * time.Minute)},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := withKey(t, c.cli, c.script).do()
			wantSort(t, err, "outage")
			if outage, _ := errors.AsType[*agent.Outage](err); outage.Until.Sub(c.want).Abs() > 2*time.Minute {
				t.Errorf("it lasts until %s, want %s", outage.Until, c.want)
			}
		})
	}
}
