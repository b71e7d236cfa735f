package cli_test

import (
	"context"
	"encoding/json"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"autoresearch/internal/cli/clitest"
)

// tool NAME JSON calls one over MCP, as a host that says yes to all that it is asked. The reply is the stdout.
func tool(ts *testscript.TestScript, _ bool, args []string) {
	ctx, cmd := clitest.Program(ts, "mcp", "--patience", "1m")
	host := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
		ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			return &sdk.ElicitResult{Action: "accept", Content: object{"approve": true}}, nil
		},
	})
	session, err := host.Connect(ctx, &sdk.CommandTransport{Command: cmd}, nil)
	ts.Check(err)
	defer session.Close()
	result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: args[0], Arguments: json.RawMessage(args[1])})
	ts.Check(err)
	fmt.Fprintln(ts.Stdout(), result.Content[0].(*sdk.TextContent).Text)
}
