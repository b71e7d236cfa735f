package screen

import (
	"slices"
	"strings"
	"testing"
)

func TestSecretsInCodeAreFoundAndMasked(t *testing.T) {
	const secret = "s3cr3tValue"
	for _, line := range []string{
		`API_KEY = "%s"`, `const dbPassword string = "%s"`, `app.config['SECRET_KEY'] = '%s'`, `"client_secret": "%s",`, "password: %s\r\n",
		"export AUTH_TOKEN=%s", `if password == "%s":`, `key := signingKey; signingKey := []byte("%s")`, "postgres://admin:%s@db/app",
	} {
		line = strings.Replace(line, "%s", secret, 1)
		if !slices.Contains(Literals(line), secret) || Mask(line) != strings.Replace(line, secret, Mark, 1) {
			t.Errorf("in %s it found %q, and masked it as %s", line, Literals(line), Mask(line))
		}
	}
	for _, line := range []string{`password = os.environ["PASSWORD"]`, `token = f"{prefix}1"`, `secret: ${{ secrets.KEY1 }}`, "token = next(tokens2)", "http://localhost:8080/a@b"} {
		if Literals(line) != nil || Mask(line) != line {
			t.Errorf("in %s it found %q, and masked it as %s", line, Literals(line), Mask(line))
		}
	}
	// A plain word is masked where it is given, and not wherever else it occurs.
	if line := `password = "administrator"`; Literals(line) != nil || strings.Contains(Mask(line), "admin") {
		t.Errorf("it found %q, and masked it as %s", Literals(line), Mask(line))
	}
}
