package scenario

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

var formats = map[string]struct {
	ending string
	write  func(flow string, all []journal.Finding) []byte
}{"markdown": {".md", markdown}, "json": {".json", asJSON}, "gherkin": {".feature", gherkin}}

var steps = []string{"Given", "When", "Then"}

// each goes through the dimensions that have scenarios, in their order.
func each(all []journal.Finding, visit func(dimension string, scenarios []journal.Finding)) {
	for _, d := range dimensions.Names() {
		if own := slices.DeleteFunc(slices.Clone(all), func(f journal.Finding) bool { return f.Tags[0] != d }); len(own) > 0 {
			visit(d, own)
		}
	}
}

func markdown(flow string, all []journal.Finding) []byte {
	b := bytes.NewBufferString("# " + text.Markdown(flow) + "\n")
	each(all, func(dimension string, scenarios []journal.Finding) {
		fmt.Fprintf(b, "\n## %s\n", dimension)
		for _, f := range scenarios {
			fmt.Fprintf(b, "\n### %s: %s\n\n", f.ID, text.Markdown(f.Summary))
			for _, d := range f.Details {
				fmt.Fprintf(b, "- **%s** %s\n", d[0], text.Markdown(d[1]))
			}
			fmt.Fprintf(b, "- **Severity** %s\n- **Code** %s\n", f.Severity, text.Markdown(where(f)))
		}
	})
	return b.Bytes()
}

func where(f journal.Finding) string {
	if f.Status == journal.Assumed {
		return "none; this is assumed"
	}
	return f.FileLine
}

func asJSON(flow string, all []journal.Finding) []byte {
	list := []map[string]string{}
	for _, f := range all {
		s := map[string]string{"id": f.ID, "dimension": f.Tags[0], "title": f.Summary, "severity": f.Severity, "status": f.Status, "file_line": f.FileLine}
		for _, label := range append(slices.Clip(steps), gap) {
			s[strings.ToLower(label)] = f.Detail(label)
		}
		list = append(list, s)
	}
	data, _ := json.MarshalIndent(map[string]any{"flow": flow, "scenarios": list}, "", "  ") // they are strings
	return append(data, '\n')
}

// gherkin keeps each text on one line after a keyword, where it can mean nothing else.
func gherkin(flow string, all []journal.Finding) []byte {
	b := bytes.NewBufferString("Feature: " + text.Line(flow) + "\n")
	each(all, func(dimension string, scenarios []journal.Finding) {
		for _, f := range scenarios {
			fmt.Fprintf(b, "\n  # Code: %s\n", text.Line(where(f)))
			tags := []string{f.ID, strings.ReplaceAll(dimension, " ", "-"), f.Severity}
			if f.Status == journal.Assumed {
				tags = append(tags, journal.Assumed)
			}
			if said := f.Detail(gap); said != "" {
				tags = append(tags, "gap")
				fmt.Fprintf(b, "  # Gap: %s\n", text.Line(said))
			}
			fmt.Fprintf(b, "  @%s\n  Scenario: %s\n", strings.Join(tags, " @"), text.Line(f.Summary))
			for _, step := range steps {
				fmt.Fprintf(b, "    %s %s\n", step, strings.TrimPrefix(text.Line(f.Detail(step)), step+" "))
			}
		}
	})
	return b.Bytes()
}
