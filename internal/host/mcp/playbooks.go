package mcp

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"autoresearch/internal/playbook"
)

// A playbookIn has each argument by the name of its flag, with _ for -. The tool's schema has vetted them.
type playbookIn map[string]any

func (in playbookIn) project() string {
	project, _ := in["project"].(string) // it may be left out
	return project
}

func (in playbookIn) flags() (flags []string) {
	for _, name := range slices.Sorted(maps.Keys(in)) {
		values, isList := in[name].([]any)
		if !isList {
			values = []any{in[name]}
		}
		for _, value := range values {
			switch flag := "--" + strings.ReplaceAll(name, "_", "-"); {
			case name == "project", value == nil, value == "", value == false:
			case value == true:
				flags = append(flags, flag)
			default:
				flags = append(flags, fmt.Sprint(flag, "=", value))
			}
		}
	}
	return flags
}

// playbookTool is all derived from the Definition, so a new playbook is a tool too.
func playbookTool(d *playbook.Definition) tool {
	t := tool{name: d.Name, description: d.Short + ". It needs no model.", runs: true, repeats: true}
	t.schema, _ = jsonschema.For[In](nil) // as for every other tool
	offer := func(name, kind, description string) {
		argument := &jsonschema.Schema{Type: kind, Description: description}
		if kind == "array" {
			argument.Items = &jsonschema.Schema{Type: "string"}
		}
		t.schema.Properties[strings.ReplaceAll(name, "-", "_")] = argument
	}
	if d.ActsOn("agent") {
		t.description, t.repeats = d.Short+". It may call agents, and cost money.", false
	}
	if d.Ships {
		t.description += " This tool never ships: it ends after the dry run, with the command for the user to run."
	} else {
		offer("chain", "array", "what to run afterwards, in order: run, or the names of other playbooks")
	}
	if d.Argument != "" && !strings.HasPrefix(d.Argument, "[") {
		offer("goal", "string", "the "+strings.ToLower(strings.Trim(d.Argument, `"`))+", in the user's words")
		t.schema.Required = []string{"goal"}
	}
	if d.ActsOn("scope") {
		offer("scope", "array", "globs of the files to work on; default: all that it may")
	}
	for _, flag := range d.Flags {
		if flag.Offer != "" && flag.Switch {
			offer(flag.Name, "boolean", flag.Offer)
		} else if flag.Offer != "" {
			offer(flag.Name, "string", flag.Offer)
		}
	}
	return t
}
