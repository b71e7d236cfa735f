package ship

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"autoresearch/internal/report"
	"autoresearch/internal/text"
)

// evidenceText is what a pull request says of the run; with none, of the commits.
func (s *shipping) evidenceText() (title, body string) {
	if s.source != nil {
		if run, err := report.Describe(s.source, false, nil); err == nil {
			return run.Contract.Goal, run.Evidence()
		}
	}
	for _, commit := range s.cargo.Commits {
		_, subject, _ := strings.Cut(commit, " ")
		title, body = cmp.Or(title, subject), body+"- "+text.Markdown(subject)+"\n"
	}
	return title, body
}

// requestText adds the checks, and takes out secrets and this machine's paths.
func (s *shipping) requestText() (title, body string) {
	title, body = s.evidenceText()
	checks := "\n## Checked before it was pushed\n\n"
	for _, it := range s.checked {
		checks += "- " + text.Markdown(it.String()) + "\n"
	}
	if files := s.drift(); files != nil { // whose names may be private
		checks += "- ! the numbers were measured with " + text.Count(len(files), "file") + " not as in this branch\n"
	}
	home, _ := os.UserHomeDir()
	local := []string{s.Project.Dir, ".", text.Markdown(s.Project.Dir), "."}
	if len(home) > 1 {
		local = append(local, home+"/", "~/", text.Markdown(home)+"/", `\~/`)
	}
	clean := func(words string) string { return strings.NewReplacer(local...).Replace(s.Secrets.String(words)) }
	return text.Clip(clean(title), 200), text.Head(clean(body), 50_000) + clean(checks)
}

func (s *shipping) textFile() string { return filepath.Join(s.Dir, "pull-request.md") }
