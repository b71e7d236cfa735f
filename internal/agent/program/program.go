// Package program makes an Agent of an installed coding agent: Claude Code, Codex,
// OpenCode or Gemini CLI. Each call starts the program headless, in a configuration
// home of its own that holds the user's login and nothing else of their set-up.
package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"autoresearch/internal/agent"
	"autoresearch/internal/contract"
	"autoresearch/internal/text"
)

// A driver is what differs from one program to the next. It lasts for one call.
type driver interface {
	// survey reads how the user has set the program up.
	survey(s *setup) error
	// launch says how to start it on a task, with its configuration in home.
	launch(s *setup, task agent.Task, home string) launch
	// event takes a line of its stdout.
	event(c *call, line []byte)
}

// A product is what is known of a program before looking at the machine. It stands at the top of its driver's file.
type product struct {
	npm       string            // the package, at the version that the driver is tested with
	overshoot string            // by how much it can pass a cap
	skills    string            // where it finds them in its working folder, if not in the usual place
	standIns  map[string]string // price an estimate, and never a bill, where it chooses the model: by alias, "" for its default
	driver    func() driver
}

// products has an entry for each of contract.Programs, which a contract needs in order to be read.
var products = map[string]product{"claude": claudeProduct, "codex": codexProduct, "opencode": opencodeProduct, "gemini": geminiProduct}

type program struct {
	product
	named  contract.Agent
	prices contract.Prices
}

// New returns the agent for one of contract.Programs.
func New(a contract.Agent, prices contract.Prices) agent.Paid {
	return &program{product: products[a.CLI], named: a, prices: prices}
}

// survey looks afresh each time, since the user may log in again during a run.
func (p *program) survey() (*setup, driver) {
	s, d := newSetup(p.named), p.driver()
	s.Name, s.Overshoot = p.named.Name(), p.overshoot
	s.Missing = d.survey(s)
	s.passMatching(networkVariables)
	var err error
	if s.path, err = exec.LookPath(p.named.CLI); err == nil {
		s.Name += ", at " + s.path
	} else {
		s.Missing = fmt.Errorf("the agent program %s is not on the PATH\nhint: install it with `npm install -g %s`, or name another agent", p.named.CLI, p.npm)
	}
	s.Price = cmp.Or(p.named.Price, s.Price, p.prices.Find(s.Model).Price)
	if s.Priced = s.Priced || s.Price.Known; !s.Price.Known {
		s.Like = p.standIns[s.Model]
		s.Price = p.prices.Find(s.Like).Price
	}
	// A local server's make-believe key may be its own name.
	s.Secrets = slices.DeleteFunc(s.Secrets, func(secret string) bool { return strings.Contains(s.Model, secret) })
	slices.Sort(s.Variables)
	s.Variables = slices.Compact(s.Variables)
	return s, d
}

// Offer reads the user's settings and login.
func (p *program) Offer() agent.Offer {
	s, _ := p.survey()
	return s.Offer
}

// Do runs the program once, and again for an answer that is not valid or a brief that does not fit.
func (p *program) Do(ctx context.Context, task agent.Task) (_ agent.Reply, err error) {
	transcript, err := agent.NewTranscript(task)
	if err != nil {
		return agent.Reply{}, err
	}
	defer func() {
		if err != nil {
			transcript.Notef("%v", err)
		}
		err = errors.Join(err, transcript.Close())
	}()
	used := task.Stopwatch()
	var queries []string // of every try
	ask := func(brief string) (string, error) {
		if strings.HasPrefix(strings.TrimSpace(brief), "/") { // a program would take it for a command of its own
			brief = "The task:\n\n" + brief
		}
		if task.Schema != nil {
			brief += "\n\nYour answer is one JSON object that fits this schema, with nothing around it:\n\n" + text.Fence(string(task.Schema.JSON))
		}
		return p.call(ctx, task, brief, task.Timeout-used(), transcript, &queries)
	}
	reply, err := agent.Ask(task, ask)
	if errors.Is(err, errOverflow) && task.Shorten != nil {
		transcript.Notef("%v; asking again with half the brief", err)
		task.Brief = task.Shorten(len(task.Brief) / 2)
		reply, err = agent.Ask(task, ask)
	}
	reply.Queries = queries
	return reply, err
}
