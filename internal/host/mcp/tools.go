package mcp

import (
	"context"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// An input is a tool's arguments. None of them approves a plan or raises a limit: those are the person's to give.
type input interface {
	project() string
	flags() []string
}

// In is what every tool takes.
type In struct {
	Project string `json:"project,omitempty" jsonschema:"the project's folder; default: the folder that the host started in"`
}

func (in In) project() string { return in.Project }
func (In) flags() []string    { return nil }

type initIn struct {
	In
	Goal       string   `json:"goal" jsonschema:"what to improve, in a sentence"`
	Metric     string   `json:"metric" jsonschema:"the number's name, such as ms or errors"`
	Direction  string   `json:"direction" jsonschema:"minimize or maximize"`
	Verify     string   `json:"verify" jsonschema:"a shell command that exits with 0 and prints METRIC name=1.5, or just the number; any script that it runs should be out of scope"`
	Scope      []string `json:"scope" jsonschema:"globs of the files that may change, such as src/**"`
	Guards     []string `json:"guards,omitempty" jsonschema:"shell commands that must still pass, such as the tests"`
	Target     *float64 `json:"target,omitempty" jsonschema:"the value at which to stop"`
	Iterations int      `json:"iterations,omitempty" jsonschema:"how many changes to try; default 25"`
}

func (in initIn) flags() []string {
	flags := []string{"--goal=" + in.Goal, "--metric=" + in.Metric, "--direction=" + in.Direction, "--verify=" + in.Verify}
	for _, glob := range in.Scope {
		flags = append(flags, "--scope="+glob)
	}
	for _, guard := range in.Guards {
		flags = append(flags, "--guard="+guard)
	}
	if in.Target != nil {
		flags = append(flags, "--target="+strconv.FormatFloat(*in.Target, 'f', -1, 64))
	}
	return append(flags, when(in.Iterations != 0, "--iterations="+strconv.Itoa(in.Iterations))...)
}

type checkIn struct {
	In
	Static     bool `json:"static,omitempty" jsonschema:"only print the plan, which runs nothing and needs no approval"`
	Background bool `json:"background,omitempty" jsonschema:"the plan for run, and not for start"`
}

func (in checkIn) flags() []string {
	return append(when(in.Static, "--static"), when(!in.Background, "--manual")...)
}

type startIn struct {
	In
	Fresh bool `json:"fresh,omitempty" jsonschema:"begin a new run, even if one is unfinished"`
}

func (in startIn) flags() []string { return when(in.Fresh, "--fresh") }

type runIn struct {
	In
	Fresh    bool `json:"fresh,omitempty" jsonschema:"begin a new run, even if one is unfinished"`
	Continue bool `json:"continue,omitempty" jsonschema:"extend a finished run, also one that you drove"`
}

func (in runIn) flags() []string {
	return append(append(when(in.Fresh, "--fresh"), when(in.Continue, "--continue")...), "--background")
}

type tryIn struct {
	In
	Message string `json:"message" jsonschema:"the hypothesis: what you changed, and why the metric should move"`
}

func (in tryIn) flags() []string { return []string{"--message=" + in.Message} }

type steerIn struct {
	In
	Hint string `json:"hint" jsonschema:"advice for the following briefs, up to 1,000 bytes"`
}

func (in steerIn) flags() []string { return []string{"--", in.Hint} }

type showIn struct {
	In
	N int `json:"n" jsonschema:"the iteration; 0 is the baseline"`
}

func (in showIn) flags() []string { return []string{"--", strconv.Itoa(in.N)} }

func when(on bool, flag string) []string {
	if on {
		return []string{flag}
	}
	return nil
}

// A tool is a command, and what calling it may do.
type tool struct {
	name, description string
	schema            *jsonschema.Schema // nil for that of its input type

	reads   bool // it changes nothing
	edits   bool // it may replace the user's files, which stay reachable under refs/autoresearch
	repeats bool // a second call adds nothing
	runs    bool // it runs the project's commands, which may take long and may use the network
}

func (s *Server) addTools(server *sdk.Server) {
	add[initIn](s, server, tool{name: "init",
		description: "Write the contract, autoresearch.yaml, after asking the user what to improve, how to measure it and what is off limits. Edit the file for anything else, such as limits."})
	add[checkIn](s, server, tool{name: "check", runs: true, repeats: true,
		description: "Validate the contract and print the plan. Once the user has approved it, also measure the baseline and its noise."})
	add[startIn](s, server, tool{name: "start", runs: true,
		description: "Begin a run in which you make the changes, and measure its baseline. The user must approve the plan."})
	add[In](s, server, tool{name: "brief", runs: true, repeats: true,
		description: "Read the goal, what has been tried and what to do next. Call it before each edit, and whenever you have lost track."})
	add[tryIn](s, server, tool{name: "try", runs: true, edits: true,
		description: "Measure your edits in scope. They stay if they are a real gain, and are undone if not."})
	add[In](s, server, tool{name: "finish", runs: true, repeats: true,
		description: "End the run, measure the result afresh and write the report."})
	add[runIn](s, server, tool{name: "run", runs: true,
		description: "Hand a long run to the contract's own agent, in the background, where it outlives this conversation. It may cost money. The user must approve the plan."})
	add[In](s, server, tool{name: "status", reads: true, description: "Say where the run stands, and what to do next."})
	add[steerIn](s, server, tool{name: "steer", description: "Give the run's agent a hint."})
	add[In](s, server, tool{name: "stop", runs: true, repeats: true, description: "End the run now, with its claim and its report."})
	add[showIn](s, server, tool{name: "show", reads: true, description: "Read one iteration: its diff, samples, log and the reason for its verdict."})
	add[In](s, server, tool{name: "report", reads: true, description: "Read the run's report, in Markdown."})
	add[In](s, server, tool{name: "apply", edits: true, repeats: true,
		description: "Merge a background run's result into the user's files. A run that you drove needs none."})
	for _, d := range s.Playbooks {
		add[playbookIn](s, server, playbookTool(d))
	}

	wait := tool{name: "wait", reads: true,
		description: "Pick up a call that answered with the state working, or that timed out. With none, wait a while for a background run."}
	sdk.AddTool(server, wait.declare(), func(ctx context.Context, request *sdk.CallToolRequest, in In) (*sdk.CallToolResult, Reply, error) {
		return s.wait(ctx, request, s.folder(in.Project))
	})
}

func add[T input](s *Server, server *sdk.Server, t tool) {
	sdk.AddTool(server, t.declare(), func(ctx context.Context, request *sdk.CallToolRequest, in T) (*sdk.CallToolResult, Reply, error) {
		c := call{Tool: t.name, Project: s.folder(in.project()), Flags: in.flags()}
		if !t.runs {
			return s.quick(ctx, c)
		}
		return s.slow(ctx, request, c)
	})
}

func (t tool) declare() *sdk.Tool {
	declared := &sdk.Tool{Name: t.name, Description: t.description, Annotations: &sdk.ToolAnnotations{
		ReadOnlyHint: t.reads, DestructiveHint: &t.edits, IdempotentHint: t.reads || t.repeats, OpenWorldHint: &t.runs,
	}}
	if t.schema != nil {
		declared.InputSchema = t.schema
	}
	return declared
}
