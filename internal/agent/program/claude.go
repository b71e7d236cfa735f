package program

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"autoresearch/internal/agent"
)

var claudeProduct = product{
	npm:       "@anthropic-ai/claude-code@2.1.358",
	overshoot: "one request",
	skills:    ".claude/skills",
	standIns:  map[string]string{"": "claude-opus-5-5", "opus": "claude-opus-5-5", "sonnet": "claude-sonnet-5-5", "haiku": "claude-haiku-5-5"},
	driver:    func() driver { return &claude{} },
}

// claude drives Claude Code.
type claude struct {
	claudeStream
	settings object // the user's that it keeps
	keychain bool
}

const claudeSearch = "WebSearch"

var (
	claudeVariables = regexp.MustCompile(`^(ANTHROPIC_|DISABLE_PROMPT_CACHING|(API_TIMEOUT_MS|MAX_THINKING_TOKENS)$|` +
		`CLAUDE_CODE_(SKIP_\w+_AUTH|CLIENT_(CERT|KEY)\w*|CERT_STORE|MAX_(OUTPUT|CONTEXT)_TOKENS|EFFORT_LEVEL|EXTRA_BODY|DISABLE_EXPERIMENTAL_BETAS)$)`)
	switchedOn = regexp.MustCompile(`(?i)^(1|true|yes|on)$`)
)

func (d *claude) survey(s *setup) error {
	dir := s.folder("CLAUDE_CONFIG_DIR", ".claude")
	var settings, state object
	if err := errors.Join(
		readSettings(filepath.Join(dir, "settings.json"), decodeJSON, &settings),
		readSettings(filepath.Join(s.folder("CLAUDE_CONFIG_DIR", ""), ".claude.json"), decodeJSON, &state),
	); err != nil {
		return err
	}
	for name, value := range at[object](settings, "env") {
		s.env[name] = cmp.Or(at[string](value), strings.Trim(string(encodeJSON(value)), `"`))
	}
	d.settings = only(settings, "apiKeyHelper", "awsCredentialExport", "effortLevel", "modelSettings", "modelOverrides")
	s.Model, s.Priced = cmp.Or(s.Model, s.env["ANTHROPIC_MODEL"], at[string](settings, "model")), true
	s.passMatching(claudeVariables)
	s.sendsTo(s.env["ANTHROPIC_BASE_URL"], "Anthropic")
	s.private = []string{dir}
	if useClaudeCloud(s) { // Bedrock has no search, and on the others it depends on the deployment
		return nil
	}
	s.Searches = !lists(settings, claudeSearch, "permissions", "deny")

	const command = "claude auth login"
	login, saved := findLogin(filepath.Join(dir, ".credentials.json"), ".credentials.json", "claudeAiOauth"), at[string](state, "primaryApiKey")
	switch { // in the program's own order
	case s.useKey("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"):
	case d.settings["apiKeyHelper"] != nil:
		s.Payer, s.remedy, s.private = "the key from your apiKeyHelper", "see that apiKeyHelper prints a valid key, or set ANTHROPIC_API_KEY", nil
		s.Warnings = append(s.Warnings, "claude runs your apiKeyHelper inside the sandbox, where other credentials are hidden")
	case s.useKey("CLAUDE_CODE_OAUTH_TOKEN"):
		s.Payer, s.remedy = "your Claude subscription, by the token in CLAUDE_CODE_OAUTH_TOKEN", "put a token from `claude setup-token` in CLAUDE_CODE_OAUTH_TOKEN"
	case runtime.GOOS == "darwin" && (state["oauthAccount"] != nil || login != nil):
		d.keychain = true
		s.Payer, s.remedy = "your Claude login in the keychain", "log in again with `"+command+"`"
	case login != nil:
		s.useLogin(login, "your Claude subscription", command)
	case saved != "":
		s.passed["ANTHROPIC_API_KEY"], s.Secrets = saved, append(s.Secrets, saved)
		s.Payer, s.remedy = "the key that `"+command+"` saved", "log in again with `"+command+"`"
	default:
		return s.notLoggedIn("run `" + command + "`, or set ANTHROPIC_API_KEY")
	}
	return nil
}

// claudeClouds are in the program's own order. Each has a switch, CLAUDE_CODE_USE_NAME, and variables that begin with its prefix.
var claudeClouds = []struct {
	name, prefix, recipient string
	use                     func(*setup)
}{
	{"BEDROCK", "ANTHROPIC_BEDROCK_", "Amazon Bedrock", (*setup).useAWS},
	{"FOUNDRY", "ANTHROPIC_FOUNDRY_", "Microsoft Foundry", (*setup).useAzure},
	{"ANTHROPIC_AWS", "ANTHROPIC_AWS_", "Anthropic, through AWS", (*setup).useAWS},
	{"ANTHROPIC_GOOGLE_CLOUD", "ANTHROPIC_GOOGLE_CLOUD_", "Anthropic, through Google Cloud", (*setup).useGoogleCloud},
	{"MANTLE", "ANTHROPIC_BEDROCK_MANTLE_", "Amazon Bedrock", (*setup).useAWS},
	{"VERTEX", "ANTHROPIC_VERTEX_", "Google Vertex AI", (*setup).useGoogleCloud},
}

// useClaudeCloud makes the first cloud that is switched on the one that pays, and reports whether there is one.
func useClaudeCloud(s *setup) (found bool) {
	for _, cloud := range claudeClouds {
		name := "CLAUDE_CODE_USE_" + cloud.name
		if s.pass(name); found || !switchedOn.MatchString(s.env[name]) {
			continue
		}
		if found = true; !s.useKey(cloud.prefix+"AUTH_TOKEN", cloud.prefix+"API_KEY") {
			cloud.use(s)
		}
		s.sendsTo(s.env[cloud.prefix+"BASE_URL"], cloud.recipient)
	}
	return found
}

func claudeTools(task agent.Task) string {
	switch {
	case task.Searches:
		return claudeSearch
	case task.Bare:
		return ""
	}
	tools := []string{"Read", "Glob", "Grep"}
	if !task.Reads {
		tools = append(tools, "Edit", "Write")
	}
	if !task.Reads && (task.Confined || !task.Skills) { // a skill can approve any command for itself, by its allowed-tools
		tools = append(tools, "Bash")
	}
	if task.Skills {
		tools = append(tools, "Skill")
	}
	return strings.Join(tools, ",")
}

func (d *claude) launch(s *setup, task agent.Task, home string) launch {
	l := launch{
		args: []string{
			"--print", "--output-format", "stream-json", "--verbose", "--include-partial-messages", "--no-session-persistence",
			"--setting-sources", "", "--strict-mcp-config", "--settings", filepath.Join(home, "kept.json"),
			"--tools", claudeTools(task), "--permission-mode", "acceptEdits",
		},
		env: map[string]string{
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
			"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS":     "1",                                           // it would wait for them after its reply
			"CLAUDE_CODE_DISABLE_ATTACHMENTS":          "1",                                           // an @path in a quoted log would attach that file
			"CLAUDE_CODE_MAX_RETRIES":                  cmp.Or(s.env["CLAUDE_CODE_MAX_RETRIES"], "6"), // half a minute; a longer wait is the loop's
		},
		unset: []string{"CLAUDE_CODE_SSE_PORT", "CLAUDE_ENV_FILE", "CLAUDE_CODE_RETRY_WATCHDOG"},
		files: map[string][]byte{},
	}
	if task.Skills {
		d.offerSkills(&l, skillsOf(s, task), home, task.Confined)
	} else {
		l.args = append(l.args, "--safe-mode", "--disable-slash-commands")
	}
	l.files["kept.json"] = encodeJSON(d.settings)
	// The keychain's entry is named after the configuration folder, so there the flags alone keep the user's set-up out.
	if !d.keychain {
		l.env["CLAUDE_CONFIG_DIR"], l.unset = home, append(l.unset, "CLAUDE_SECURESTORAGE_CONFIG_DIR")
	}
	if task.Confined && !task.Bare || task.Searches { // unlike skipping permissions, this is open to root
		l.args = append(l.args, "--allowedTools", claudeTools(task))
	}
	if s.Model != "" {
		l.args = append(l.args, "--model="+s.Model)
	}
	if s.capUSD > 0 {
		l.args = append(l.args, "--max-budget-usd", strconv.FormatFloat(s.capUSD, 'f', -1, 64))
	}
	if enforceable(task.Schema, false) {
		l.args = append(l.args, "--json-schema", string(task.Schema.JSON))
	}
	return l
}

// offerSkills stands in for safe mode, which allows no skills. They become a plugin, since the
// program would take a project's only along with its settings and the skills of the folders above.
func (d *claude) offerSkills(l *launch, skills, home string, confined bool) {
	l.links = map[string]string{"skills": skills}
	l.files[".claude-plugin/plugin.json"] = []byte(`{"name": "project"}`)
	l.args = append(l.args, "--plugin-dir", home, "--add-dir", filepath.Join(home, "skills"))
	if !confined { // a skill could otherwise approve a write anywhere, or attach any file by its @path
		l.args = append(l.args, "--allowedTools", "Skill", "--restricted")
	}
	d.settings["disableAllHooks"], d.settings["disableSkillShellExecution"] = true, !confined
	d.settings["skillOverrides"] = object{"plugin-authoring": "off"} // it is built in, but does not count as bundled
	for _, what := range []string{"BUNDLED_SKILLS", "CLAUDE_MDS", "AUTO_MEMORY"} {
		l.env["CLAUDE_CODE_DISABLE_"+what] = "1"
	}
	delete(l.env, "CLAUDE_CODE_DISABLE_ATTACHMENTS") // the list of skills is one
	l.unset = append(l.unset, "CLAUDE_CODE_DISABLE_ATTACHMENTS", "CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_PLUGIN_DIRS", "CLAUDE_CODE_PLUGIN_SEED_DIR")
}
