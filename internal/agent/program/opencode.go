package program

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"autoresearch/internal/agent"
	"autoresearch/internal/budget"
)

var opencodeProduct = product{
	npm:       "opencode-ai@1.19.5",
	overshoot: "about two requests",
	driver:    func() driver { return &opencode{} },
}

// opencode drives OpenCode, which is given one provider of all that the user may have.
type opencode struct {
	opencodeStream
	provider   string
	written    object            // its definition in the user's settings
	definition object            // the same, with variables and files filled in
	subscribed bool              // it then reports no cost
	search     map[string]string // the variables for its search, which no other task gets
}

func (d *opencode) survey(s *setup) error {
	dir, data := filepath.Join(s.folder("XDG_CONFIG_HOME", ".config"), "opencode"), filepath.Join(s.folder("XDG_DATA_HOME", ".local/share"), "opencode")
	state := filepath.Join(s.folder("XDG_STATE_HOME", ".local/state"), "opencode")
	s.private = []string{dir, data, state}
	config, err := opencodeConfig(s, dir)
	if err != nil {
		return err
	}
	var used struct {
		Recent []struct{ ProviderID, ModelID string }
	}
	if _ = readSettings(filepath.Join(state, "model.json"), decodeJSON, &used); len(used.Recent) > 0 {
		config["model"] = cmp.Or(at[string](config, "model"), used.Recent[0].ProviderID+"/"+used.Recent[0].ModelID)
	}
	// Left to choose, it would take any provider that it finds, or a free one, and the plan could not say who gets the files.
	s.Model = cmp.Or(s.Model, at[string](config, "model"))
	provider, model, ok := strings.Cut(s.Model, "/")
	if !ok {
		return errors.New("opencode has no model with a provider\nhint: name one from `opencode models`, as in `agent: {cli: opencode, model: PROVIDER/MODEL}`")
	}
	d.provider, d.written = provider, at[object](config, "provider", provider)
	d.definition = at[object](expand(s, d.written, dir))
	s.Secrets = append(s.Secrets, secretsIn(d.definition)...)
	s.sendsTo(cmp.Or(at[string](d.definition, "options", "baseURL"), at[string](d.definition, "api")), provider)
	d.findSearch(s, config)

	cache := filepath.Join(s.folder("XDG_CACHE_HOME", ".cache"), "opencode")
	if _, err := exec.LookPath("rg"); err != nil && resolved(filepath.Join(cache, "bin/rg")) == nil {
		s.Warnings = append(s.Warnings, "opencode needs rg to search files and to load a skill, and will try to download it from GitHub; install ripgrep")
	}
	var catalogue object // the program's copy of a public list; without one it has a list built in
	_ = readSettings(filepath.Join(cache, "models.json"), decodeJSON, &catalogue)
	err = d.findLogin(s, data, at[object](catalogue, provider))
	if cost := at[object](d.definition, "models", model, "cost"); cost != nil {
		s.Price, d.priced = opencodePrice(cost), true
	} else if cost := at[object](catalogue, provider, "models", model, "cost"); cost != nil && !d.subscribed {
		s.Price, d.priced = opencodePrice(cost), true
	}
	return err
}

const opencodeSearch = "websearch"

var opencodeSearchSwitches = []string{"OPENCODE_ENABLE_EXA", "OPENCODE_EXPERIMENTAL_EXA", "OPENCODE_EXPERIMENTAL", "OPENCODE_ENABLE_PARALLEL", "OPENCODE_EXPERIMENTAL_PARALLEL"}

// findSearch never switches the search on for the user, since its queries go to a third party: Exa or Parallel.
func (d *opencode) findSearch(s *setup, config object) {
	on := d.provider == "opencode" || d.provider == "opencode-go" ||
		slices.ContainsFunc(opencodeSearchSwitches, func(name string) bool { return switchedOn.MatchString(s.env[name]) })
	permission := cmp.Or(at[string](config, "permission", opencodeSearch), at[string](config, "permission", "*"), at[string](config, "permission"))
	if s.Searches = on && permission != "deny" && at[any](config, "tools", opencodeSearch) != false; !s.Searches {
		return
	}
	s.Searcher, d.search = "Exa's or Parallel's", map[string]string{}
	for _, name := range append([]string{"OPENCODE_WEBSEARCH_PROVIDER", "EXA_API_KEY", "PARALLEL_API_KEY"}, opencodeSearchSwitches...) {
		if value := s.env[name]; value != "" {
			if d.search[name] = value; isSecret(name) {
				s.Secrets = append(s.Secrets, value)
			}
		}
	}
}

func (d *opencode) findLogin(s *setup, data string, listed object) error {
	var keys []string
	for _, name := range slices.Concat(at[[]any](d.definition, "env"), at[[]any](listed, "env")) {
		if s.pass(at[string](name)); isSecret(at[string](name)) {
			keys = append(keys, at[string](name))
		}
	}
	const command = "opencode auth login"
	var unlisted string
	if keys == nil {
		keys = opencodeKeys(d.provider)
		unlisted = "; if the provider's variable has another name, run `opencode models` once, which saves the list of them"
	}
	login := findLogin(filepath.Join(data, "auth.json"), "data/opencode/auth.json", d.provider)
	given, inVariable := d.givenLogin(s)
	if inVariable {
		login = nil
	}
	switch named := reference.FindStringSubmatch(at[string](d.written, "options", "apiKey")); {
	case named != nil && named[1] == "env":
		if !s.useKey(named[2]) {
			return fmt.Errorf("opencode has no key for its provider %s\nhint: set %s", d.provider, named[2])
		}
	case at[string](d.definition, "options", "apiKey") != "":
		s.Payer, s.remedy = "the key in OpenCode's settings", "check the apiKey of "+d.provider+" in opencode.json"
	case given != nil:
		d.subscribed = given["type"] == "oauth"
		s.Payer, s.remedy = "the login in "+opencodeLogins, "put a valid login in "+opencodeLogins
	case login != nil && at[string](login.shared, d.provider, "type") == "oauth":
		d.subscribed = true
		s.useLogin(login, "your "+d.provider+" subscription", command)
	case login != nil:
		s.useLogin(login, "the key that `"+command+"` saved", command)
	case d.provider == "amazon-bedrock":
		s.useAWS()
	case strings.HasPrefix(d.provider, "google-vertex"):
		s.useGoogleCloud()
	case d.provider == "google" && s.useKey(opencodeGoogleKeys...):
		i := slices.IndexFunc(opencodeGoogleKeys, func(name string) bool { return s.env[name] != "" })
		s.passed[opencodeGoogleKeys[0]] = s.env[opencodeGoogleKeys[i]]
	case s.useKey(keys...):
	case at[string](d.definition, "options", "baseURL") != "" || d.provider == "opencode":
		s.Payer, s.remedy = "no key", "run `"+command+"`"
	default:
		return s.notLoggedIn("run `" + command + "`, or set " + keys[0] + unlisted)
	}
	return nil
}

// The program lists all of these, but sends only the first.
var opencodeGoogleKeys = []string{"GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"}

// opencodeKeys guesses the variables for a provider's key, where the program has saved no list.
func opencodeKeys(provider string) []string {
	switch provider {
	case "google":
		return opencodeGoogleKeys
	case "opencode-go":
		return []string{"OPENCODE_API_KEY"}
	}
	return []string{strings.ToUpper(strings.ReplaceAll(provider, "-", "_")) + "_API_KEY"}
}

const opencodeLogins = "OPENCODE_AUTH_CONTENT"

// givenLogin reads the variable that takes the place of the whole file of logins. The program gets only its provider's.
func (d *opencode) givenLogin(s *setup) (login object, inVariable bool) {
	var all object
	if json.Unmarshal([]byte(s.env[opencodeLogins]), &all) != nil { // the program then reads its file
		return nil, false
	}
	s.withhold(opencodeLogins)
	s.passed[opencodeLogins], s.Secrets = string(encodeJSON(only(all, d.provider))), append(s.Secrets, secretsIn(all)...)
	return at[object](all, d.provider), true
}

func opencodePrice(cost object) budget.Price {
	return budget.Price{
		Known: true, Input: at[float64](cost, "input"), Output: at[float64](cost, "output"),
		CacheWrite: at[float64](cost, "cache_write"), CacheRead: at[float64](cost, "cache_read"),
	}
}

func (d *opencode) launch(s *setup, task agent.Task, home string) launch {
	permission := object{"*": "deny", "read": "allow", "glob": "allow", "grep": "allow", "list": "allow"}
	if !task.Reads {
		permission["edit"] = "allow"
	}
	if !task.Reads && task.Confined {
		permission["bash"], permission["external_directory"] = "allow", "allow"
	}
	if task.Bare {
		permission = object{"*": "deny"}
	}
	if task.Searches {
		permission[opencodeSearch] = "allow"
		maps.Copy(s.passed, d.search)
	}
	config := object{
		"enabled_providers": []string{d.provider}, "permission": permission,
		"snapshot": false, "share": "disabled", "autoupdate": false,
		"formatter": false, "lsp": false, // these would change the files, or fetch programs
	}
	if task.Skills { // named outright, since its own search takes in the folders above
		config["skills"] = object{"paths": []string{skillsOf(s, task)}}
		permission["skill"] = object{"*": "allow", "customize-opencode": "deny"} // that one is built in
	}
	if len(d.definition) > 0 {
		config["provider"] = object{d.provider: d.definition}
	}
	// It has no variable of its own for its folders, and the agent's commands need what else is in the user's.
	return launch{
		args: []string{"run", "--pure", "--format", "json", "--title", task.Role, "--dir", task.Dir, "--model=" + s.Model},
		env: map[string]string{
			"XDG_CONFIG_HOME": filepath.Join(home, "config"), "XDG_DATA_HOME": filepath.Join(home, "data"), "XDG_STATE_HOME": filepath.Join(home, "state"),
			"OPENCODE_TEST_HOME": home, "OPENCODE_DB": ":memory:", "OPENCODE_DISABLE_MODELS_FETCH": "1",
			"OPENCODE_DISABLE_PROJECT_CONFIG": "1", "OPENCODE_DISABLE_EXTERNAL_SKILLS": "1", "OPENCODE_DISABLE_CLAUDE_CODE": "1",
		},
		unset: []string{"OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", "OPENCODE_CONFIG_CONTENT", "OPENCODE_PERMISSION", "OPENCODE_AUTO_SHARE", "OPENCODE_LOG_LEVEL"},
		// In a sandbox without overlays the user's cache is read-only.
		prelude: `c=${XDG_CACHE_HOME:-$HOME/.cache}/opencode; mkdir -p "$c" 2>/dev/null && [ -w "$c" ] || export XDG_CACHE_HOME="$OPENCODE_TEST_HOME/cache"`,
		mirrors: map[string]string{
			"config": s.folder("XDG_CONFIG_HOME", ".config"), "data": s.folder("XDG_DATA_HOME", ".local/share"), "state": s.folder("XDG_STATE_HOME", ".local/state"),
		},
		files: map[string][]byte{
			"config/opencode/opencode.json": encodeJSON(config),
			// It would otherwise download its kit for plugins on every call.
			"config/opencode/node_modules/.keep": nil,
			"config/opencode/package-lock.json":  []byte(`{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}`),
		},
		memory: func(rel string) bool { // it loads those of a subfolder along with any file there
			return path.Dir(rel) != "." && (path.Base(rel) == "AGENTS.md" || path.Base(rel) == "CONTEXT.md")
		},
		nearby: []string{".opencode/plugin*/*.[jt]s", ".opencode/opencode.json*", "opencode.json*"}, // it runs their plugins in spite of --pure
		diary:  diary{pattern: "data/opencode/log/*.log", end: "\n", read: d.record},
	}
}
