package program_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// given sets a user up. Each item is VARIABLE=value, or a file in their home folder, a space and its content.
func given(t *testing.T, name string, items []string) *fixture {
	f := newFixture(t, name)
	f.fake("touch \"$HOME/ran\"")
	for _, item := range items {
		if file, content, _ := strings.Cut(item, " "); strings.HasPrefix(file, ".") {
			write(t, filepath.Join(f.home, file), content)
		} else {
			variable, value, _ := strings.Cut(item, "=")
			t.Setenv(variable, value)
		}
	}
	return f
}

const (
	claudeSubscription = `.claude/.credentials.json {"claudeAiOauth": {"accessToken": "the-secret", "refreshToken": "another", "expiresAt": 4102444800000, "scopes": ["user:inference"]}}`
	codexSubscription  = `.codex/auth.json {"tokens": {"refresh_token": "the-secret"}}`
	opencodeModel      = `.config/opencode/opencode.json {"model": "openai/cheap"}`
)

func TestOfferSaysWhoPays(t *testing.T) {
	for _, c := range []struct {
		cli              string
		given            []string
		payer, recipient string
		variable         string
		priced           bool
	}{
		{"claude", []string{claudeSubscription}, "your Claude subscription", "Anthropic", "", true},
		{"claude", []string{claudeSubscription, "ANTHROPIC_API_KEY=the-secret"}, "the key in ANTHROPIC_API_KEY", "Anthropic", "ANTHROPIC_API_KEY", true},
		{"claude", []string{`.claude/settings.json {"env": {"ANTHROPIC_AUTH_TOKEN": "the-secret", "ANTHROPIC_BASE_URL": "https://gate.example/v1"}}`},
			"the key in ANTHROPIC_AUTH_TOKEN", "the server at gate.example", "ANTHROPIC_AUTH_TOKEN", true},
		{"claude", []string{`.claude.json {"primaryApiKey": "the-secret"}`}, "the key that `claude auth login` saved", "Anthropic", "", true},
		{"claude", []string{"CLAUDE_CODE_USE_BEDROCK=1", "AWS_SECRET_ACCESS_KEY=the-secret"}, "your AWS account", "Amazon Bedrock", "AWS_SECRET_ACCESS_KEY", true},
		{"claude", []string{claudeSubscription, "CLAUDE_CODE_USE_VERTEX=1", "CLAUDE_CODE_USE_MANTLE=1", "AWS_SECRET_ACCESS_KEY=the-secret"},
			"your AWS account", "Amazon Bedrock", "AWS_SECRET_ACCESS_KEY", true},
		{"claude", []string{"CLAUDE_CODE_USE_ANTHROPIC_AWS=1", "ANTHROPIC_AWS_API_KEY=the-secret"},
			"the key in ANTHROPIC_AWS_API_KEY", "Anthropic, through AWS", "ANTHROPIC_AWS_API_KEY", true},
		{"claude", []string{"CLAUDE_CODE_USE_FOUNDRY=1", "ANTHROPIC_FOUNDRY_AUTH_TOKEN=the-secret", "ANTHROPIC_FOUNDRY_BASE_URL=https://gate.example"},
			"the key in ANTHROPIC_FOUNDRY_AUTH_TOKEN", "the server at gate.example", "ANTHROPIC_FOUNDRY_AUTH_TOKEN", true},
		{"gemini", []string{"GOOGLE_GENAI_USE_VERTEXAI=true", "GOOGLE_API_KEY=the-secret", "GOOGLE_VERTEX_BASE_URL=https://gate.example"},
			"the key in GOOGLE_API_KEY", "the server at gate.example", "GOOGLE_API_KEY", false},
		{"gemini", []string{"GOOGLE_GENAI_USE_VERTEXAI=true", "GOOGLE_GENAI_USE_GCA=true", "GOOGLE_CLOUD_ACCESS_TOKEN=the-secret"},
			"the key in GOOGLE_CLOUD_ACCESS_TOKEN", "Google", "GOOGLE_CLOUD_ACCESS_TOKEN", false},
		{"gemini", []string{"CLOUD_SHELL=true", "GOOGLE_API_KEY=unused", "GEMINI_CLI_CUSTOM_HEADERS=the-secret"}, "your Google Cloud project", "Google", "GEMINI_CLI_CUSTOM_HEADERS", false},
		{"codex", []string{codexSubscription, "CODEX_ACCESS_TOKEN=the-secret"}, "the key in CODEX_ACCESS_TOKEN", "OpenAI", "CODEX_ACCESS_TOKEN", false},
		{"codex", []string{"OPENAI_API_KEY=unused", ".codex/.env CODEX_API_KEY=unused\nOPENAI_API_KEY=the-secret"}, "the key in OPENAI_API_KEY", "OpenAI", "OPENAI_API_KEY", false},
		{"codex", []string{`.codex/config.toml model_provider = "amazon-bedrock-runtime"`, "AWS_SECRET_ACCESS_KEY=the-secret"}, "your AWS account", "Amazon Bedrock", "AWS_SECRET_ACCESS_KEY", false},
		{"codex", []string{".codex/config.toml model_provider = 'gcp'\nmodel_providers.gcp.http_headers.Authorization = 'the-secret'"}, "your Google Cloud project", "Google Vertex AI", "", false},
		{"codex", []string{codexSubscription, "OPENAI_API_KEY=unused"}, "your ChatGPT subscription", "OpenAI", "", false},
		{"codex", []string{"OPENAI_API_KEY=the-secret", `.codex/config.toml model = "cheap"`}, "the key in OPENAI_API_KEY", "OpenAI", "OPENAI_API_KEY", true},
		{"opencode", []string{opencodeModel, `.local/share/opencode/auth.json {"openai": {"type": "oauth", "refresh": "the-secret"}}`}, "your openai subscription", "openai", "", true},
		{"opencode", []string{
			`.local/state/opencode/model.json {"recent": [{"providerID": "acme", "modelID": "x"}]}`, "ACME_TOKEN=the-secret",
			`.cache/opencode/models.json {"acme": {"env": ["ACME_TOKEN"], "models": {"x": {"cost": {"input": 1, "output": 2}}}}}`,
		}, "the key in ACME_TOKEN", "acme", "ACME_TOKEN", true},
		{"opencode", []string{`.config/opencode/opencode.json {"model": "acme/x"}`, `.cache/opencode/models.json {"acme": {"env": ["ACME_PAT"]}}`, "ACME_PAT=the-secret", "ACME_API_KEY=unused"},
			"the key in ACME_PAT", "acme", "ACME_PAT", false},
		{"opencode", []string{`.config/opencode/opencode.json {"model": "opencode-go/x"}`, "OPENCODE_API_KEY=the-secret"}, "the key in OPENCODE_API_KEY", "opencode-go", "OPENCODE_API_KEY", false},
		{"opencode", []string{opencodeModel, `.local/share/opencode/auth.json {"openai": {"type": "api", "key": "unused"}}`, `OPENCODE_AUTH_CONTENT={"openai": {"type": "api", "key": "the-secret"}}`},
			"the login in OPENCODE_AUTH_CONTENT", "openai", "OPENCODE_AUTH_CONTENT", true},
		{"opencode", []string{`.config/opencode/opencode.json {"model": "acme/x", "provider": {"acme": {"options": {"apiKey": "{file:~/.acme}"}}}}`, ".acme the-secret\n"},
			"the key in OpenCode's settings", "acme", "", false},
		{"gemini", []string{`.gemini/oauth_creds.json {"refresh_token": "the-secret"}`}, "your Google account's Gemini plan", "Google", "", false},
		{"gemini", []string{".gemini/.env GEMINI_API_KEY=the-secret", "GEMINI_MODEL=cheap"}, "the key in GEMINI_API_KEY", "Google", "GEMINI_API_KEY", true},
	} {
		t.Run(c.cli+" "+c.payer, func(t *testing.T) {
			if runtime.GOOS == "darwin" && c.payer == "your Claude subscription" {
				t.Skip("on macOS that login is in the keychain")
			}
			f := given(t, c.cli, c.given)
			o := f.offer()
			if o.Missing != nil || o.Payer != c.payer || o.Recipient != c.recipient || o.Priced != c.priced || o.Overshoot == "" ||
				strings.Join(o.Variables, " ") != c.variable || !slices.Contains(o.Secrets, "the-secret") {
				t.Errorf("the offer is %+v\nwant %+v", o, c)
			}
			if _, err := os.Stat(filepath.Join(f.home, "ran")); err == nil {
				t.Error("the program was run")
			}
		})
	}
}

func TestSettingsThatReachTheProviderAreKept(t *testing.T) {
	for _, c := range []struct {
		cli         string
		given, want []string // in the program's environment, or in its settings
	}{
		{"claude", []string{`.claude/settings.json {"awsCredentialExport": "./print", "modelSettings": {"x": {"effortLevel": "low"}},
			"env": {"CLAUDE_CODE_USE_BEDROCK": 1, "DISABLE_PROMPT_CACHING": "1", "CLAUDE_CODE_EXTRA_BODY": "{}", "ANTHROPIC_CUSTOM_HEADERS": "Team: \"a\""}}`},
			[]string{`"awsCredentialExport":"./print"`, `"effortLevel":"low"`, "DISABLE_PROMPT_CACHING=1", "CLAUDE_CODE_EXTRA_BODY={}", `Team: "a"`}},
		{"codex", []string{codexSubscription, ".codex/.env https_proxy=http://gate.example\nOPENAI_PROJECT=mine"}, []string{"https_proxy=http://gate.example", "OPENAI_PROJECT=mine"}},
		{"gemini", []string{`.gemini/settings.json {"security": {"auth": {"selectedType": "gateway"}}, "billing": {"vertexAi": {"requestType": "dedicated"}}}`,
			".gemini/.env HTTPS_PROXY=http://gate.example\nGEMINI_API_KEY_AUTH_MECHANISM=bearer"},
			[]string{`"useExternal":true`, `"requestType":"dedicated"`, "HTTPS_PROXY=http://gate.example", "GEMINI_API_KEY_AUTH_MECHANISM=bearer"}},
		{"opencode", []string{`.config/opencode/opencode.json {"model": "google/x"}`, "GEMINI_API_KEY=mine"}, []string{"GOOGLE_GENERATIVE_AI_API_KEY=mine"}},
		{"opencode", []string{opencodeModel, `OPENCODE_AUTH_CONTENT={"openai": {"key": "mine"}, "other": {"key": "unused"}}`}, []string{`OPENCODE_AUTH_CONTENT={"openai":{"key":"mine"}}`}},
	} {
		t.Run(c.cli, func(t *testing.T) {
			f := given(t, c.cli, c.given)
			f.fake(`{ env; cat "$CLAUDE_CONFIG_DIR/kept.json" "$GEMINI_CLI_HOME/.gemini/settings.json"; } > seen`)
			_, err := f.do()
			wantSort(t, err, "failed") // it gives no reply
			wantIn(t, f.left("seen"), c.want...)
		})
	}
}

func TestOfferSaysWhatIsMissing(t *testing.T) {
	for _, c := range []struct {
		cli   string
		given []string
		hint  string
	}{
		{"claude", []string{"PATH=/nowhere"}, "npm install -g @anthropic-ai/claude-code"},
		{"claude", nil, "`claude auth login`, or set ANTHROPIC_API_KEY"},
		{"claude", []string{".claude/settings.json {"}, "mend that file"},
		{"codex", nil, "`codex login`"},
		{"codex", []string{`.codex/config.toml cli_auth_credentials_store = "keyring"`, "OPENAI_API_KEY=unused"}, `"file"`},
		{"codex", []string{".codex/config.toml model_provider = 'p'\nmodel_providers.p.env_key = 'P_KEY'"}, "set P_KEY"},
		{"opencode", nil, "PROVIDER/MODEL"},
		{"opencode", []string{opencodeModel}, "`opencode auth login`, or set OPENAI_API_KEY"},
		{"opencode", []string{`.config/opencode/opencode.json {"model": "zai/x"}`, "ZHIPU_API_KEY=unused"}, "`opencode models`"},
		{"gemini", nil, "set GEMINI_API_KEY"},
		{"gemini", []string{`.gemini/settings.json {"security": {"auth": {"selectedType": "oauth-personal"}}}`}, "sign in"},
	} {
		t.Run(c.cli+" "+c.hint, func(t *testing.T) {
			f := given(t, c.cli, c.given)
			_, hint, _ := strings.Cut(fmt.Sprint(f.offer().Missing), "\nhint: ")
			wantIn(t, hint, c.hint)
			_, err := f.do()
			if wantSort(t, err, "stop"); len(f.bills) > 0 {
				t.Errorf("it was billed: %+v", f.bills)
			}
		})
	}
}
