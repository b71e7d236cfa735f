package cli

import (
	"encoding/json"
	"os"
	"time"

	"github.com/spf13/cobra"

	"autoresearch/internal/host/mcp"
	"autoresearch/internal/journal"
	"autoresearch/internal/text"
)

func (a *app) mcpCommand() *cobra.Command {
	var server mcp.Server
	c := &cobra.Command{
		Use:     "mcp",
		Short:   "Offer the commands to a coding agent, as MCP tools over stdio",
		Example: "  autoresearch mcp --patience 50s",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) (err error) {
			if server.Project, err = a.projectDir(); err != nil {
				return err
			}
			if server.Program, err = os.Executable(); err != nil {
				return err
			}
			server.Version, server.Playbooks = programVersion(), playbooks
			return server.Serve(c.Context(), a.stdin, a.rawStdout)
		},
	}
	c.Flags().DurationVar(&server.Patience, "patience", 25*time.Second, "how long a tool waits before it answers that the work goes on")
	return c
}

// leaveQuestion gives the MCP server, if that is who runs us, the plan to put before the person.
func (a *app) leaveQuestion(project string, terms []journal.Terms) error {
	if a.unapprovedTo == "" {
		return nil
	}
	data, err := json.Marshal(mcp.Unapproved{Project: project, Plan: text.Plain(a.shown.String()), Terms: terms})
	if err != nil {
		return err
	}
	return os.WriteFile(a.unapprovedTo, data, 0o600)
}
