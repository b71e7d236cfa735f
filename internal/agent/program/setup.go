package program

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"autoresearch/internal/agent"
	"autoresearch/internal/contract"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
)

// A setup is the part of the user's configuration that reaches their provider.
type setup struct {
	agent.Offer
	cli, path string
	remedy    string  // for credentials that the provider refuses
	capUSD    float64 // for a program that takes a cap; 0 for none

	env     map[string]string // the user's variables, with those that their settings add
	passed  map[string]string // those that the program gets, whatever the sandbox drops
	login   *login            // nil if it needs none
	private []string          // the user's folders for the program, which the sandbox hides
	shown   []string          // credentials that the sandbox would hide, and the program needs
}

func newSetup(a contract.Agent) *setup {
	s := &setup{cli: a.CLI, env: map[string]string{}, passed: map[string]string{}}
	s.Model = a.Model
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		s.env[name] = value
	}
	return s
}

// folder is where the variable points, or else the usual place in the home folder.
func (s *setup) folder(variable, usual string) string {
	dir, _ := filepath.Abs(cmp.Or(s.env[variable], filepath.Join(s.env["HOME"], usual))) // fails only without a working folder
	return dir
}

// inFolder finds a file that the settings in dir name.
func (s *setup) inFolder(dir, file string) string {
	if rest, ok := strings.CutPrefix(file, "~/"); ok {
		return filepath.Join(s.env["HOME"], rest)
	} else if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(dir, file)
}

func readEnvFile(file string) map[string]string {
	source, _ := text.ReadFile(file, 1<<20)
	values, _ := godotenv.Unmarshal(source) // the programs pass over a bad one too
	return values
}

// networkVariables say how to get out of a company's network. A program's settings may set them.
var networkVariables = regexp.MustCompile(`^((?i:(https?|all|no)_proxy)|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE)$`)

// pass gives the program these variables, where they are set.
func (s *setup) pass(names ...string) {
	for _, name := range names {
		if value := s.env[name]; value != "" {
			s.passed[name] = value
			if isSecret(name) {
				s.withhold(name)
			}
		}
	}
}

// passMatching is pass for every name that fits.
func (s *setup) passMatching(names *regexp.Regexp) {
	for name := range s.env {
		if names.MatchString(name) {
			s.pass(name)
		}
	}
}

func (s *setup) withhold(name string) {
	s.Variables, s.Secrets = append(s.Variables, name), append(s.Secrets, s.env[name])
}

func isSecret(name string) bool {
	name = strings.ToUpper(name)
	return screen.SecretVariable(name) && !strings.HasSuffix(name, "_TOKENS") ||
		name == "AUTHORIZATION" || strings.HasSuffix(name, "_CUSTOM_HEADERS") || strings.HasSuffix(name, "_PAT")
}

// useKey makes the first of the variables that is set the one that pays, and reports whether there is one.
func (s *setup) useKey(names ...string) bool {
	i := slices.IndexFunc(names, func(name string) bool { return s.env[name] != "" })
	if i < 0 {
		return false
	}
	name := names[i]
	s.passed[name] = s.env[name]
	s.withhold(name)
	s.Payer, s.remedy = "the key in "+name, "put a valid key in "+name
	return true
}

// useLogin makes the login the one that pays.
func (s *setup) useLogin(l *login, payer, command string) {
	s.login, s.Payer, s.remedy = l, payer, "log in again with `"+command+"`"
	s.Secrets = append(s.Secrets, secretsIn(l.shared)...)
}

var (
	awsVariables    = regexp.MustCompile(`^AWS_`)
	googleVariables = regexp.MustCompile(`^(GOOGLE_(CLOUD_|VERTEX_|APPLICATION_CREDENTIALS$)|CLOUD_ML_REGION$|VERTEX_)`)
)

func (s *setup) useAWS() {
	s.Recipient, s.Payer, s.remedy = "Amazon Bedrock", "your AWS account", "renew your AWS credentials, as with `aws sso login`"
	s.passMatching(awsVariables)
	s.shown = append(s.shown, filepath.Join(s.env["HOME"], ".aws"), s.env["AWS_SHARED_CREDENTIALS_FILE"], s.env["AWS_WEB_IDENTITY_TOKEN_FILE"])
}

func (s *setup) useAzure() {
	s.Payer, s.remedy = "your Azure account", "log in again with `az login`"
	s.shown = append(s.shown, s.folder("AZURE_CONFIG_DIR", ".azure"))
}

func (s *setup) useGoogleCloud() {
	s.Recipient, s.Payer, s.remedy = "Google Vertex AI", "your Google Cloud project", "log in again with `gcloud auth application-default login`"
	s.passMatching(googleVariables)
	usual := filepath.Join(s.folder("CLOUDSDK_CONFIG", ".config/gcloud"), "application_default_credentials.json")
	s.shown = append(s.shown, cmp.Or(s.env["GOOGLE_APPLICATION_CREDENTIALS"], usual))
}

// sendsTo names the server at baseURL as the recipient, or without one the vendor.
func (s *setup) sendsTo(baseURL, vendor string) {
	s.Recipient = vendor
	if u, err := url.Parse(baseURL); err == nil && u.Host != "" {
		s.Recipient = "the server at " + u.Host
	}
}

func (s *setup) notLoggedIn(remedy string) error {
	return fmt.Errorf("%s is not logged in\nhint: %s", s.cli, remedy)
}
