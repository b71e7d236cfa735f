package program

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"autoresearch/internal/agent"
)

var codexProduct = product{
	npm:       "@openai/codex@0.177.3",
	overshoot: "about two requests",
	standIns:  map[string]string{"": "gpt-6.3-astra"},
	driver:    func() driver { return &codex{codexStream: codexStream{asked: map[string][]string{}}} },
}

// codex drives OpenAI's Codex.
type codex struct {
	codexStream
	config  object // the part of the user's that it keeps
	catalog []byte // their list of models, if they have one
}

var codexSettings = []string{
	"model_provider", "model_reasoning_effort", "model_verbosity", "model_context_window", "model_auto_compact_token_limit",
	"service_tier", "openai_base_url", "chatgpt_base_url", "forced_login_method", "forced_chatgpt_workspace_id",
}

func (d *codex) survey(s *setup) error {
	dir := s.folder("CODEX_HOME", ".codex")
	var config object
	if err := readSettings(filepath.Join(dir, "config.toml"), toml.Unmarshal, &config); err != nil {
		return err
	}
	for name, value := range readEnvFile(filepath.Join(dir, ".env")) {
		if !strings.HasPrefix(strings.ToUpper(name), "CODEX_") { // it takes the others before the environment's
			s.env[name] = value
		}
	}
	s.pass("OPENAI_ORGANIZATION", "OPENAI_PROJECT")
	s.Model, s.private = cmp.Or(s.Model, at[string](config, "model")), []string{dir, filepath.Join(s.env["HOME"], ".agents")}
	d.config = only(config, codexSettings...)
	if file := at[string](config, "model_catalog_json"); file != "" {
		d.catalog, _ = os.ReadFile(s.inFolder(dir, file)) // without it the program knows less of a model, but runs
	}

	name := cmp.Or(at[string](config, "model_provider"), "openai")
	provider := at[object](config, "model_providers", name)
	if provider != nil {
		d.config["model_providers"] = object{name: provider}
		s.Secrets = append(s.Secrets, secretsIn(provider)...)
	}
	for _, variable := range at[object](provider, "env_http_headers") {
		s.pass(at[string](variable))
	}
	s.sendsTo(at[string](provider, "base_url"), name)
	s.Searches = (name == "openai" || at[bool](provider, "supports_standalone_web_search")) && config["web_search"] != "disabled"
	switch key := at[string](provider, "env_key"); {
	case name == "amazon-bedrock" || name == "amazon-bedrock-runtime" || provider["aws"] != nil:
		s.useAWS()
		s.sendsTo(at[string](provider, "base_url"), s.Recipient)
	case name == "gcp":
		s.useGoogleCloud()
		s.shown = append(s.shown, at[string](provider, "credential_file"))
		s.sendsTo(at[string](provider, "base_url"), s.Recipient)
	case key != "":
		if !s.useKey(key) {
			return fmt.Errorf("codex has no key for its provider %s\nhint: set %s", name, key)
		}
	case name == "openai" || at[bool](provider, "requires_openai_auth"):
		err := d.findLogin(s, dir, at[string](config, "cli_auth_credentials_store"))
		s.sendsTo(cmp.Or(at[string](provider, "base_url"), at[string](d.config, "openai_base_url")), "OpenAI")
		return err
	default:
		s.Payer, s.remedy = "your provider "+name+" in Codex's settings", "check that provider in "+filepath.Join(dir, "config.toml")
	}
	return nil
}

func (d *codex) findLogin(s *setup, dir, store string) error {
	login := findLogin(filepath.Join(dir, "auth.json"), "auth.json")
	switch {
	case s.useKey("CODEX_API_KEY", "CODEX_ACCESS_TOKEN"):
	case login != nil && login.shared["tokens"] != nil && login.shared["auth_mode"] != "apikey":
		s.useLogin(login, "your ChatGPT subscription", "codex login")
	case login != nil:
		s.useLogin(login, "the key that `codex login` saved", "codex login")
	case store == "keyring" || store == "auto": // its entry is named after the folder, which also holds the user's AGENTS.md
		return fmt.Errorf("codex keeps its login in the system's keyring, which a role cannot be given\n"+
			"hint: set cli_auth_credentials_store = \"file\" in %s and run `codex login`, or set CODEX_API_KEY", filepath.Join(dir, "config.toml"))
	case s.useKey("OPENAI_API_KEY"): // which the program reads only by another name
		s.passed["CODEX_API_KEY"] = s.env["OPENAI_API_KEY"]
		if url := s.env["OPENAI_BASE_URL"]; url != "" && d.config["openai_base_url"] == nil {
			d.config["openai_base_url"] = url
		}
	default:
		return s.notLoggedIn("run `codex login`, or set CODEX_API_KEY")
	}
	return nil
}

func (d *codex) launch(s *setup, task agent.Task, home string) launch {
	l := launch{
		args:  []string{"exec", "--json", "--skip-git-repo-check", "--ignore-rules", "--sandbox", "workspace-write"},
		env:   map[string]string{"CODEX_HOME": home},
		unset: []string{"CODEX_SQLITE_HOME"},
		files: map[string][]byte{},
		diary: diary{pattern: "sessions/*/*/*/rollout-*.jsonl", end: "\n", read: d.record},
	}
	if task.Confined { // its own sandbox would have to nest in ours
		l.args[len(l.args)-1] = "danger-full-access"
		l.frozen = task.Reads // it has no tool for reading but its shell
	} else if task.Reads {
		l.args[len(l.args)-1] = "read-only"
	}
	if s.Model != "" {
		l.args = append(l.args, "--model="+s.Model)
	}
	if enforceable(task.Schema, true) {
		l.files["schema.json"], l.args = task.Schema.JSON, append(l.args, "--output-schema", filepath.Join(home, "schema.json"))
	}
	l.args = append(l.args, "-")

	features := object{"unbounded_connection_retries": false, "hooks": false, "plugins": false, "apps": false, "shell_snapshot": false}
	config := object{
		"approval_policy": "never", "project_doc_max_bytes": 0, "web_search": "disabled", "check_for_update_on_startup": false,
		"allow_login_shell":        false, // a profile would reset the PATH
		"shell_environment_policy": object{"exclude": append([]string{"CODEX_API_KEY"}, s.Variables...)},
		"analytics":                object{"enabled": false},
		"agents":                   object{"enabled": false},
		"skills":                   object{"include_instructions": false},
		"features":                 features,
	}
	if task.Skills {
		config["skills"], config["project_root_markers"] = codexSkills(s, task), []string{} // so that it does not look above its folder
		features["omit_skill_descriptions"], features["skill_mcp_dependency_install"] = false, false
	}
	if task.Reads {
		features["goals"], features["image_generation"], features["sleep_tool"] = false, false, false
	}
	if d.catalog != nil {
		l.files["catalog.json"], config["model_catalog_json"] = d.catalog, filepath.Join(home, "catalog.json")
	}
	if task.Bare {
		d.strip(&l, config, s, task, home)
	}
	maps.Copy(config, d.config)
	l.files["config.toml"], _ = toml.Marshal(config) // it is made of what was decoded, and of literals
	return l
}

// strip takes every tool away, but for a search that is wanted.
func (d *codex) strip(l *launch, config object, s *setup, task agent.Task, home string) {
	features, off := at[object](config, "features"), object{"enabled": false}
	features["shell_tool"], features["view_image"] = false, false
	config["tools"] = object{"experimental_request_user_input": off, "update_plan": off}
	if task.Searches {
		config["web_search"] = "cached" // a live one would also fetch any address that the model gives
	}
	// A $name in the brief would bring that skill in, though none is listed.
	merge(at[object](config, "skills"), codexSkills(s, task))
	config["project_root_markers"] = []string{}

	// No setting removes the other tools, which come with a model's entry in its list.
	config["model_catalog_json"] = filepath.Join(home, "bare.json")
	l.inquiry = inquiry{args: []string{"debug", "models", "--bundled"}, file: "bare.json", digest: func(catalog []byte) ([]byte, error) {
		if d.catalog != nil {
			catalog = d.catalog
		}
		return withoutTools(catalog)
	}}
}

func withoutTools(catalog []byte) ([]byte, error) {
	var list struct {
		Models []map[string]json.RawMessage `json:"models"`
	}
	if err := json.Unmarshal(catalog, &list); err != nil {
		return nil, fmt.Errorf("read its list of models: %w", err)
	}
	for _, model := range list.Models {
		delete(model, "tool_mode") // which offers JavaScript
		delete(model, "apply_patch_tool_type")
		if model != nil {
			model["experimental_supported_tools"] = json.RawMessage("[]")
		}
	}
	return encodeJSON(list), nil
}

// codexSkills turns the other skills off one by one, since no setting leaves out a folder of them.
func codexSkills(s *setup, task agent.Task) object {
	others := []object{}
	for _, file := range skillFiles(filepath.Join(s.env["HOME"], ".agents/skills"), filepath.Join(task.Dir, ".codex/skills"), "/etc/codex/skills") {
		others = append(others, object{"path": file, "enabled": false})
	}
	return object{"bundled": object{"enabled": false}, "config": others}
}
