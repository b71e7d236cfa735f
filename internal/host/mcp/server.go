// Package mcp offers the program's commands to a coding agent, as tools of the
// Model Context Protocol. A tool runs the command of its name and returns what
// that prints, so the rules and the wording have one home.
package mcp

import (
	"context"
	"io"
	"path/filepath"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"autoresearch/internal/playbook"
)

const instructions = `autoresearch measures your edits and keeps only real gains. You propose; it decides.
Write a contract with init, show the user the plan from check, and call start. Then repeat, without stopping to ask: brief, edit the files, try.
Call finish when a reply says so. If you have lost track, call brief.
Each reply says what to do next. Where it names a command, such as "autoresearch finish", call the tool of that name; flags are its arguments.`

// A Server runs the program for a host.
type Server struct {
	Program   string        // the executable
	Version   string        // for the host to show
	Project   string        // the folder of a call that names none
	Patience  time.Duration // how long a call may take before it answers that the work goes on
	Playbooks []*playbook.Definition

	mu        sync.Mutex // over starting jobs, and the questions
	questions map[string]Unapproved
}

// Serve answers the host until it hangs up. Work that has begun goes on.
func (s *Server) Serve(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
	s.questions = map[string]Unapproved{}
	server := sdk.NewServer(&sdk.Implementation{Name: "autoresearch", Version: s.Version}, &sdk.ServerOptions{Instructions: instructions})
	s.addTools(server)
	return server.Run(ctx, &sdk.IOTransport{Reader: in, Writer: out})
}

// folder gives a project one name, so that its jobs are found however it is spelled.
func (s *Server) folder(project string) string {
	if !filepath.IsAbs(project) {
		project = filepath.Join(s.Project, project)
	}
	if resolved, err := filepath.EvalSymlinks(project); err == nil {
		return resolved
	}
	return project // of which the command will complain
}
