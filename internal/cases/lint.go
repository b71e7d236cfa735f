package cases

import (
	"fmt"
	"regexp"
	"strings"

	"autoresearch/internal/text"
)

var (
	// What is left of a criterion without these words is what a judge can look for.
	filler = regexp.MustCompile(`(?i)\b(the|an?|it|its|is|are|be|has|have|of|in|to|and|or|very|overall|generally|should|must|looks?|reads?|feels?|seems?|sounds?|uses?|follows?|` +
		`output|response|answer|reply|result|text|writing|written|code|notes|style|tone|quality|job|enough|high)\b|[^\pL\d]`)
	praise = regexp.MustCompile(`(?i)\b(good|great|nice(ly)?|well|excellent|clear(ly)?|clean|helpful|useful|appropriate(ly)?|proper(ly)?|correct(ly)?|reasonable|adequate|` +
		`professional|readable|engaging|comprehensive|thorough|accurate|concise|best practices?|high.quality|makes sense)\b`)
	quoted   = regexp.MustCompile("`[^`]*`|\"[^\"]*\"|\\([^)]*\\)")
	twoTests = regexp.MustCompile(`(?i)(\band\b|\bas well as\b|;)\s+(also|is|are|has|does|must|should|never|` +
		`(name|list|use|include|explain|mention|give|state|avoid|keep|provide|suggest|show|end|start|link|cite|describe|propose|recommend|flag|contain|follow|stay|omit|leave|say)s)\b`)
)

// Warnings are about criteria that a judge cannot score the same way twice.
func (s *Suite) Warnings() (warnings []string) {
	const most = 8
	seen := map[string]bool{}
	for _, c := range s.Cases {
		for _, criterion := range c.Criteria {
			if seen[criterion.Text] {
				continue
			}
			seen[criterion.Text] = true
			if fault := faultOf(criterion.Text); fault != "" {
				warnings = append(warnings, fmt.Sprintf("%s: the criterion %s (%q) %s", c.Origin, criterion.ID, text.Head(criterion.Text, 60), fault))
			}
		}
	}
	if len(warnings) > most {
		return append(warnings[:most], fmt.Sprintf("%d more criteria are vague or test two things", len(warnings)-most))
	}
	return warnings
}

func faultOf(criterion string) string {
	switch bare := quoted.ReplaceAllString(criterion, "x"); {
	case praise.MatchString(bare) && len(strings.Fields(filler.ReplaceAllString(praise.ReplaceAllString(bare, " "), " "))) < 2:
		return "is vague; say what a reader could point to in the output"
	case twoTests.MatchString(bare):
		return "tests two things; give each a criterion of its own"
	}
	return ""
}
