package security

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/playbook/inquiry"
	"autoresearch/internal/text"
)

type object = map[string]any

// How SARIF, and GitHub's code scanning, have each severity.
var levels = map[string]struct{ level, score string }{
	"critical": {"error", "9.5"}, "high": {"error", "8.0"}, "medium": {"warning", "5.5"}, "low": {"note", "2.0"},
}

// In a message, brackets would make a link and braces a placeholder.
var message = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// sarif writes the confirmed findings as SARIF 2.1.0. A viewer takes the severity from the rule, so there is one for each category and severity.
func (r *review) sarif(flaws []journal.Finding, complete bool) ([]byte, error) {
	rules, results := []object{}, []object{}
	for _, f := range flaws {
		category, cited := f.Tags[0], inquiry.CitationOf(f)
		id := category[:len("A01")] + "/" + f.Severity
		if !slices.ContainsFunc(rules, func(rule object) bool { return rule["id"] == id }) {
			rules = append(rules, object{
				"id": id, "shortDescription": object{"text": category}, "fullDescription": object{"text": category + ", of the OWASP Top 10"},
				"help": object{"text": "Each result gives the attack and a remedy."}, "defaultConfiguration": object{"level": levels[f.Severity].level},
				"properties": object{"tags": []string{"security"}, "security-severity": levels[f.Severity].score},
			})
		}
		said := f.Summary
		for _, d := range f.Details {
			said += "\n\n" + d[0] + ": " + d[1]
		}
		results = append(results, object{
			"ruleId": id, "level": levels[f.Severity].level, "message": object{"text": message.Replace(said)},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: r.Project.InTree(cited.File)}).String(), "uriBaseId": "%SRCROOT%"},
				"region":           object{"startLine": cited.Line, "snippet": object{"text": f.Quote}},
			}}},
			"partialFingerprints": object{"quote/v1": fmt.Sprintf("%x", sha256.Sum256([]byte(cited.File+"\x00"+category+"\x00"+text.Line(f.Quote))))},
			"properties":          object{"id": f.ID, "severity": f.Severity, "tags": f.Tags, "checks": f.Checks},
		})
	}
	return json.MarshalIndent(object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool": object{"driver": object{"name": "autoresearch", "rules": rules}}, "results": results,
			"invocations": []object{{"executionSuccessful": complete}},
		}},
	}, "", "  ")
}
