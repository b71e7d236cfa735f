package model_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"autoresearch/internal/agent/model"
	"autoresearch/internal/contract"
)

func TestLocate(t *testing.T) {
	for _, c := range []struct {
		agent, variable, value string
		url, key               string
	}{
		{"anthropic/m", "ANTHROPIC_API_KEY", " k\r\n", "https://api.anthropic.com", "k"},
		{"anthropic/m", "ANTHROPIC_AUTH_TOKEN", "k", "https://api.anthropic.com", "k"},
		{"anthropic/m", "ANTHROPIC_BASE_URL", "http://proxy/v1/", "http://proxy", ""},
		{"openai/m", "OPENAI_BASE_URL", "http://proxy/v1/chat/completions", "http://proxy/v1", ""},
		{"google/m", "GOOGLE_API_KEY", "k", "https://generativelanguage.googleapis.com/v1beta/openai", "k"},
		{"openrouter/a/m", "OPENAI_API_KEY", "k", "https://openrouter.ai/api/v1", ""},
		{"ollama/m:7b", "", "", "http://127.0.0.1:11434/v1", ""},
		{"ollama/m", "OLLAMA_HOST", ":9", "http://127.0.0.1:9/v1", ""},
		{"ollama/m", "OLLAMA_HOST", "gpu", "http://gpu:11434/v1", ""},
		{"ollama/m", "OLLAMA_HOST", `"gpu/ollama"`, "http://gpu:11434/ollama/v1", ""},
		{"ollama/m", "OLLAMA_HOST", "[::1]", "http://[::1]:11434/v1", ""},
		{"ollama/m", "OLLAMA_HOST", "https://gpu/", "https://gpu/v1", ""},
		{"{api: openai, model: m, base_url: 'http://other/v1'}", "OPENAI_API_KEY", "k", "http://other/v1", ""},
		{"{api: openai, model: m, base_url: 'http://other/v1', key_env: MINE}", "MINE", "k", "http://other/v1", "k"},
	} {
		a, err := contract.ParseAgent(c.agent)
		if err != nil {
			t.Fatal(err)
		}
		e := model.Locate(a, func(name string) string { return map[string]string{c.variable: c.value}[name] })
		if e.URL != c.url || e.Key != c.key {
			t.Errorf("%s with %s=%q: got %q with key %q", c.agent, c.variable, c.value, e.URL, e.Key)
		}
	}
}

func TestEveryUsualModelHasAPrice(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	prices, err := contract.LoadPrices()
	names := model.Available(func(string) string { return "set" })
	if err != nil || len(names) != 4 || slices.ContainsFunc(names, func(name string) bool { return !prices.Find(name).Price.Known }) {
		t.Errorf("got %v, %v", names, err)
	}
}

func TestRefusal(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		want   model.Kind
	}{
		{529, `{"error":{"type":"overloaded_error"}}`, model.Busy},
		{0, `{"error":{"type":"overloaded_error"}}`, model.Busy},
		{0, `{"error":{"code":402}}`, model.NoCredit},
		{0, `{"error":{"type":"invalid_request_error"}}`, model.Invalid},
		{502, `<html>`, model.Busy},
		{429, `reduce the prompt length or the maximum tokens requested`, model.Busy},
		{429, `[{"error":{"message":"You exceeded your current quota, please check your plan and billing details","status":"RESOURCE_EXHAUSTED"}}]`, model.Busy},
		{429, `{"error":{"code":"insufficient_quota"}}`, model.NoCredit},
		{429, `Request too large for m on tokens per min`, model.LongPrompt},
		{400, `Your credit balance is too low`, model.NoCredit},
		{400, `You have reached your specified workspace API usage limits`, model.NoCredit},
		{400, `[{"error":{"message":"API key not valid"}}]`, model.BadKey},
		{401, ``, model.BadKey},
		{404, `{"error":{"type":"not_found_error"}}`, model.NoModel},
		{400, `a/b is not a valid model ID`, model.NoModel},
		{400, `prompt is too long: 211824 tokens > 200000 maximum`, model.LongPrompt},
		{400, `{"error":{"code":"context_length_exceeded"}}`, model.LongPrompt},
		{400, `The input token count (9) exceeds the maximum`, model.LongPrompt},
		{400, `{"error":{"type":"exceed_context_size_error"}}`, model.LongPrompt},
		{413, ``, model.LongPrompt},
		{400, `max_tokens: 8192 > 4096, which is the maximum allowed`, model.LongOutput},
		{400, "Invalid `signature` in `thinking` block", model.BadThought},
		{500, `Failed to parse input at pos 12`, model.BadCall},
		{500, `authentication_error upstream`, model.Busy},
		{403, `your input was flagged`, model.Flagged},
		{429, `This project is past its monthly spending cap`, model.NoCredit},
		{429, `enforced_spend_limit_reached`, model.NoCredit},
		{402, `{"error":{"code":402,"metadata":{"limit_source":"openrouter_in_flight_budget"}}}`, model.Busy},
		{402, `{"error":{"code":402,"metadata":{"limit_source":"openrouter_credits"}}}`, model.NoCredit},
		{403, `{"error":{"code":403,"metadata":{"limit_source":"openrouter_key_limit"}}}`, model.NoCredit},
		{429, `Quota exceeded for metric: requests, limit: 0, model: x`, model.NoCredit},
		{429, `Quota exceeded for metric: requests, limit: 0.5, model: x`, model.Busy},
		{0, `{"code":"bio_policy"}`, model.Flagged},
		{0, `{"code":"misalignment_policy_violation"}`, model.Flagged},
		{0, `{"code":"data_residency_mismatch"}`, model.BadKey},
		{0, `{"error":{"type":"permission_error"}}`, model.BadKey},
		{0, `{"error":{"type":"not_found_error"}}`, model.NoModel},
		{400, `who knows`, model.Invalid},
	} {
		if got := model.Refusal(c.status, nil, c.body); got.Kind != c.want {
			t.Errorf("%d %s: got kind %d, want %d", c.status, c.body, got.Kind, c.want)
		}
	}
}

func TestRefusalQuotesTheProviderBehindARouter(t *testing.T) {
	f := model.Refusal(400, nil, `{"error":{"message":"Provider returned error","metadata":{"raw":"no such tool"}}}`)
	if f.Message != "Provider returned error: no such tool" {
		t.Errorf("got %q", f.Message)
	}
}

func TestRetryAfterInEachForm(t *testing.T) {
	for _, f := range []*model.Fault{
		model.Refusal(429, http.Header{"Retry-After": {"3600"}}, ""),
		model.Refusal(429, http.Header{"Retry-After": {"1"}, "Retry-After-Ms": {"3600000"}}, ""),
		model.Refusal(503, http.Header{"Retry-After": {time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)}}, ""),
		model.Refusal(429, nil, `[{"error":{"details":[{"retryDelay": "3600.5s"}]}}]`),
	} {
		if wait := time.Until(f.RetryAt); wait.Round(10*time.Minute) != time.Hour {
			t.Errorf("%v: waits %s", f, wait)
		}
	}
	if f := model.Refusal(429, http.Header{"Retry-After": {"soon"}}, ""); !f.RetryAt.IsZero() {
		t.Errorf("got %v", f.RetryAt)
	}
}
