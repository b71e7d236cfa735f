package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"autoresearch/internal/journal"
	"autoresearch/internal/plan"
	"autoresearch/internal/refuse"
	"autoresearch/internal/report/web"
	"autoresearch/internal/results"
)

func (a *app) serveCommand() *cobra.Command {
	var port int
	var options results.Options
	c := &cobra.Command{
		Use:     "serve [FILE]",
		Short:   "Show the project's runs, or another tool's log, in the browser",
		Example: "  autoresearch serve --port 8080\n  autoresearch serve results.tsv",
		Args:    a.takeLog,
		RunE:    func(c *cobra.Command, args []string) error { return a.serve(c.Context(), args, port, options) },
	}
	c.Flags().IntVar(&port, "port", 0, "the `port` on 127.0.0.1; any free one if left out")
	addLogFlags(c, &options)
	return a.addRunFlag(c)
}

func (a *app) serve(ctx context.Context, args []string, port int, options results.Options) error {
	if port < 0 || port > 65535 {
		return refuse.Errorf("--port must be from 1 to 65535")
	}
	dashboard, err := a.dashboard(args, options)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return fmt.Errorf("%w\nhint: leave --port out, and a free one is taken", err)
	}
	server := &http.Server{Handler: dashboard, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	address := fmt.Sprintf("http://%s/?token=%s", listener.Addr(), dashboard.Token)
	if a.json {
		err = a.printJSON(map[string]string{"url": address})
	} else {
		fmt.Fprintln(a.stdout, address)
		fmt.Fprintln(a.stderr, "Open that in a browser on this machine. Ctrl-C ends the page, and not the run.")
	}
	if err == nil {
		err = server.Serve(listener)
	}
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func (a *app) dashboard(args []string, options results.Options) (*web.Server, error) {
	if len(args) > 0 {
		return (&web.Log{Path: args[0], Options: options}).Serve()
	}
	project, dir, err := a.findRun(journal.Find)
	if err = cmp.Or(err, noLogFlags(options)); err != nil {
		return nil, err
	}
	if a.runID == "" {
		return a.webProject(project).Serve("")
	}
	return a.webProject(project).Serve(filepath.Base(dir))
}

func (a *app) webProject(dir string) *web.Project {
	return &web.Project{
		Dir: dir,
		Command: func(run, args string) string {
			spelling := *a
			if spelling.runID = run; isLatest(dir, run) {
				spelling.runID = ""
			}
			return spelling.command(args)
		},
		Patch: func(s *journal.State, from, to journal.Version) (string, error) {
			project, err := plan.OpenProject(dir, s)
			if err != nil {
				return "", err
			}
			defer project.Close()
			return project.Patch(from, to)
		},
		Steer: func(run, hint string) error {
			_, err := leaveHint(dir, run, hint)
			return err
		},
	}
}

func isLatest(project, run string) bool {
	latest, err := journal.Find(project, "")
	return err == nil && filepath.Base(latest) == run
}
