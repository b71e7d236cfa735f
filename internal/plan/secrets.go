package plan

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"autoresearch/internal/screen"
	"autoresearch/internal/text"
)

// Secrets knows the values of the secret variables, in our environment and in the project's .env files, and any more.
func Secrets(dir string, more ...string) *screen.Redactor {
	entries := os.Environ()
	files, _ := os.ReadDir(dir)
	for _, f := range files {
		if strings.HasPrefix(f.Name(), ".env") && screen.SecretFile(f.Name()) {
			source, _ := text.ReadFile(filepath.Join(dir, f.Name()), 1<<20)
			variables, _ := godotenv.Unmarshal(source) // one that no program could load holds none in use
			for name, value := range variables {
				entries = append(entries, name+"="+value)
			}
		}
	}
	var values []string
	for _, value := range slices.DeleteFunc(slices.Clone(more), plainWord.MatchString) {
		values = append(values, spellings(value)...)
	}
	for _, entry := range entries {
		if name, value, _ := strings.Cut(entry, "="); isSecret(name, value) {
			values = append(values, spellings(value)...)
		}
	}
	return screen.NewRedactor(values)
}

var plainWord = regexp.MustCompile(`^[a-z]{0,10}$`)

// isSecret passes over KEY_FILE=/etc/key, MAX_TOKENS=10000000 and DB_PASSWORD=postgres.
// Blanking those would spoil logs and metrics, and refuse every change that has the word.
func isSecret(name, value string) bool {
	if _, err := os.Stat(value); err == nil && filepath.IsAbs(value) || plainWord.MatchString(value) {
		return false
	}
	if name = strings.ToUpper(name); strings.Trim(value, "0123456789.") == "" {
		return strings.Contains(name, "PASSWORD") || strings.Contains(name, "SECRET")
	}
	return screen.SecretVariable(name)
}

// spellings are the ways in which a program may print a value: as it is, in JSON, or a line at a time.
func spellings(value string) []string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // any string can be
	all := []string{value, quoted.String()[1 : quoted.Len()-len("\"\n")]}
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= 16 && !strings.HasPrefix(line, "-----") {
			all = append(all, line)
		}
	}
	return all
}
