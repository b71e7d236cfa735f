package program

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"autoresearch/internal/agent"
)

var geminiProduct = product{
	npm:       "@google/gemini-cli@0.72.0",
	overshoot: "about two requests",
	standIns:  map[string]string{"": "gemini-4-argon"},
	driver:    func() driver { return &gemini{geminiStream: geminiStream{asked: map[string]string{}}} },
}

// gemini drives Google's Gemini CLI.
type gemini struct {
	geminiStream
	auth     string // the program's name for the kind of login
	routing  object // which kind of capacity Vertex AI is to use, and bill
	savedKey []byte // encrypted, in the program's own way
}

const (
	geminiKeyFile = ".gemini/gemini-credentials.json"
	geminiSearch  = "google_web_search"
)

var geminiVariables = regexp.MustCompile(`^(GOOGLE_(GEMINI_BASE_URL|VERTEX_BASE_URL|GENAI_API_VERSION|CLOUD_PROJECT\w*|CLOUD_LOCATION)|GEMINI_CLI_CUSTOM_HEADERS)$`)

func (d *gemini) survey(s *setup) error {
	home := s.folder("GEMINI_CLI_HOME", "")
	dir := filepath.Join(home, ".gemini")
	var settings object
	if err := readSettings(filepath.Join(dir, "settings.json"), decodeJSON, &settings); err != nil {
		return err
	}
	for _, dir := range []string{dir, home} {
		for name, value := range readEnvFile(filepath.Join(dir, ".env")) {
			s.env[name] = cmp.Or(s.env[name], value)
		}
	}
	d.routing = at[object](settings, "billing", "vertexAi")
	s.Model, s.private = cmp.Or(s.Model, s.env["GEMINI_MODEL"], at[string](settings, "model", "name")), []string{dir}
	s.passMatching(geminiVariables)
	if mechanism := s.env["GEMINI_API_KEY_AUTH_MECHANISM"]; mechanism != "" { // no secret, though the sandbox takes it for one
		s.passed["GEMINI_API_KEY_AUTH_MECHANISM"] = mechanism
	}
	s.sendsTo(s.env["GOOGLE_GEMINI_BASE_URL"], "Google")
	allowed := at[[]any](settings, "tools", "core") == nil || lists(settings, geminiSearch, "tools", "core")
	s.Searches = allowed && !lists(settings, geminiSearch, "tools", "exclude")

	const remedy = "run `gemini` and sign in, or set GEMINI_API_KEY"
	login := findLogin(filepath.Join(dir, "oauth_creds.json"), ".gemini/oauth_creds.json")
	switch d.auth = cmp.Or(at[string](settings, "security", "auth", "selectedType"), geminiAuth(s.env, login != nil)); d.auth {
	case "oauth-personal":
		if s.Recipient = "Google"; s.env["GOOGLE_GENAI_USE_GCA"] != "" && s.useKey("GOOGLE_CLOUD_ACCESS_TOKEN") {
			s.pass("GOOGLE_GENAI_USE_GCA")
			return nil
		}
		if login == nil {
			return s.notLoggedIn("run `gemini` and sign in")
		}
		s.useLogin(login, "your Google account's Gemini plan", "gemini")
	case "gateway":
		if !s.useKey("GEMINI_API_KEY") {
			s.Payer, s.remedy = "no key", "set GEMINI_API_KEY"
		}
	case "gemini-api-key":
		if s.useKey("GEMINI_API_KEY") {
			return nil
		}
		d.savedKey, _ = os.ReadFile(filepath.Join(home, geminiKeyFile))
		inKeychain := runtime.GOOS == "darwin" && settings["security"] != nil
		if d.savedKey == nil && !inKeychain {
			return s.notLoggedIn(remedy)
		}
		s.Payer, s.remedy = "the key that gemini saved", remedy
	case "compute-default-credentials", "cloud-shell": // the service of a Google login, which takes no key
		s.useGoogleCloud()
		s.Recipient = "Google"
	case "vertex-ai":
		s.useGoogleCloud()
		s.useKey("GOOGLE_API_KEY")
		s.sendsTo(s.env["GOOGLE_VERTEX_BASE_URL"], s.Recipient)
	default:
		return fmt.Errorf("gemini is set to log in by %q, which is not supported\nhint: %s", d.auth, remedy)
	}
	return nil
}

// geminiAuth is the kind of login for a user whose settings select none.
func geminiAuth(env map[string]string, loggedIn bool) string {
	switch {
	case env["GOOGLE_GENAI_USE_GCA"] == "true":
		return "oauth-personal"
	case env["GOOGLE_GENAI_USE_VERTEXAI"] == "true":
		return "vertex-ai"
	case env["GEMINI_API_KEY"] != "":
	case loggedIn:
		return "oauth-personal"
	case env["CLOUD_SHELL"] == "true" || env["GEMINI_CLI_USE_COMPUTE_ADC"] == "true":
		return "compute-default-credentials"
	}
	return "gemini-api-key"
}

func (d *gemini) launch(s *setup, task agent.Task, home string) launch {
	tools := object{"exclude": []string{geminiSearch, "web_fetch", "activate_skill"}}
	skills, reading := object{"enabled": false}, []string{"read_file", "list_directory", "glob", "grep_search"}
	if task.Skills {
		tools = object{"exclude": []string{geminiSearch, "web_fetch"}, "allowed": []string{"activate_skill"}}
		skills, reading = object{"enabled": true, "disabled": geminiOtherSkills(s, task)}, append(reading, "activate_skill")
	}
	switch {
	case task.Searches:
		tools = object{"core": []string{geminiSearch}}
	case task.Bare: // with none at all it sends an empty group of tools, which Google refuses; with no shell, this one has nothing to list
		tools["core"] = []string{"list_background_processes"}
	case task.Reads:
		tools["core"] = reading
	}
	settings := object{
		"security": object{"auth": object{"selectedType": d.auth, "useExternal": d.auth == "gateway"}}, // its own check knows no gateway
		"general":  object{"maxAttempts": 4, "enableAutoUpdate": false, "plan": object{"enabled": false}},
		"privacy":  object{"usageStatisticsEnabled": false},
		"advanced": object{"ignoreLocalEnv": true},
		"context": object{
			"memoryBoundaryMarkers": []string{}, // so that it does not look above its folder
			// It would swap a quoted @property for the path of any file with that word in its name, and attach the file.
			"fileFiltering": object{"enableRecursiveFileSearch": false},
		},
		"skills":       skills,
		"hooksConfig":  object{"enabled": false},
		"experimental": object{"enableAgents": false},
		"tools":        tools,
		// Only this file, which is up to a second behind, tells of usage before the end and of a reply that was cut off.
		"telemetry": object{"enabled": true, "target": "local", "outfile": filepath.Join(home, "telemetry.log"), "logPrompts": false},
	}
	if d.routing != nil {
		settings["billing"] = object{"vertexAi": d.routing}
	}
	l := launch{
		// Trusted in this way, a project's own settings are still not loaded.
		args: []string{"--output-format", "stream-json", "--skip-trust", "--approval-mode", "auto_edit"},
		env:  map[string]string{"GEMINI_CLI_HOME": home, "GEMINI_CLI_NO_RELAUNCH": "true", "NO_BROWSER": "true"},
		unset: []string{
			"GEMINI_CLI_TRUST_WORKSPACE", "GEMINI_SYSTEM_MD", "GEMINI_SANDBOX", "GEMINI_CLI_IDE_SERVER_PORT",
			"GEMINI_TELEMETRY_ENABLED", "GEMINI_TELEMETRY_TARGET", "GEMINI_TELEMETRY_OUTFILE", "GEMINI_TELEMETRY_LOG_PROMPTS", "GEMINI_TELEMETRY_USE_COLLECTOR",
		},
		files:  map[string][]byte{".gemini/settings.json": encodeJSON(settings)},
		memory: func(rel string) bool { return path.Base(rel) == "GEMINI.md" },
		nearby: []string{".gemini/.env"},
		diary:  diary{pattern: "telemetry.log", end: "\n}\n", read: d.record},
		exited: d.exited,
	}
	if task.Confined && !task.Reads {
		l.args[len(l.args)-1] = "yolo"
	}
	if s.Model != "" {
		l.args = append(l.args, "--model="+s.Model)
	}
	if d.savedKey != nil {
		l.files[geminiKeyFile] = d.savedKey
	}
	return l
}

// geminiOtherSkills names those that come with the program, and those in the folder's second place for skills.
func geminiOtherSkills(s *setup, task agent.Task) []string {
	names := []string{"skill-creator", "antigravity-support"}
	for _, file := range skillFiles(filepath.Join(task.Dir, ".gemini/skills")) {
		names = append(names, filepath.Base(filepath.Dir(file)))
	}
	return slices.DeleteFunc(names, func(name string) bool { // the task's own takes its place
		return resolved(filepath.Join(skillsOf(s, task), name)) != nil
	})
}
