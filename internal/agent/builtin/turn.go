package builtin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"autoresearch/internal/agent"
	"autoresearch/internal/agent/builtin/tool"
	"autoresearch/internal/agent/model"
	"autoresearch/internal/text"
)

const (
	maxSteps = 100
	// maxBlunders is how many replies in a row may have no call that can be carried out.
	maxBlunders = 5
	answerTool  = "answer"
)

// A turn is one task's conversation.
type turn struct {
	*Agent
	task   agent.Task
	log    *agent.Transcript
	folder *tool.Folder
	talk   *conversation

	paid     []json.RawMessage // replies from before a kill
	counted  count             // of the last request
	left     time.Duration     // of the task's timeout, which waiting does not use
	calls    int
	blunders int
	refusals int  // of answers
	poor     bool // the budget is about to run out
	hurried  bool
}

func (a *Agent) newTurn(task agent.Task, system string, root *os.Root, log *agent.Transcript) *turn {
	var tools []model.Tool
	if task.Schema != nil {
		tools = append(tools, model.Tool{Name: answerTool, Description: "Give your answer, which ends your turn.", Schema: task.Schema.JSON})
	}
	if task.Account.Served() {
		a.reached.Store(true)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return &turn{
		Agent: a, task: task, log: log, folder: &tool.Folder{Root: root, Task: task}, paid: task.Account.Paid(), left: task.Timeout,
		talk: newConversation(task, system, append(tools, tool.Offered(task)...), a.window),
	}
}

func (t *turn) run(ctx context.Context) (agent.Reply, error) {
	for n := 1; n <= maxSteps; n++ {
		parts, err := t.next(ctx)
		if err != nil {
			return agent.Reply{}, err
		}
		step, reply, err := t.act(ctx, parts)
		if err != nil {
			return agent.Reply{}, err
		}
		if reply != nil {
			return *reply, nil
		}
		if !t.hurried && (n == maxSteps-5 || t.left < t.task.Timeout/6 || t.poor) {
			step.Remark, t.hurried = step.Remark+"Your time is nearly up. Leave the files as you want them, and end your turn now.", true
		}
		t.log.Notef("%s", step.Remark)
		t.talk.add(step)
	}
	return agent.Reply{}, fmt.Errorf("%w: it did not end its turn in %d steps", agent.ErrFailed, maxSteps)
}

// next is the model's next reply. One that was paid for before a kill is not asked for again.
func (t *turn) next(ctx context.Context) (parts []model.Part, err error) {
	if len(t.paid) == 0 || string(t.paid[0]) == lost {
		t.paid = nil
		return t.ask(ctx)
	}
	err = json.Unmarshal(t.paid[0], &parts)
	t.paid = t.paid[1:]
	return parts, err
}

// act carries out what the model said. It returns a Reply if that ends the turn.
func (t *turn) act(ctx context.Context, parts []model.Part) (model.Step, *agent.Reply, error) {
	step, words, sound := model.Step{Parts: parts}, model.Words(parts), false
	t.log.Said(words)
	for _, part := range parts {
		call := part.Call
		if call == nil {
			continue
		}
		t.calls++
		call.ID, call.Arguments = cmp.Or(call.ID, fmt.Sprintf("call%05d", t.calls)), cmp.Or(strings.TrimSpace(call.Arguments), "{}")
		t.log.Called(call.Name, call.Arguments)
		if call.Name == answerTool && t.task.Schema != nil {
			reply, complaint, err := t.answer(words, call.Arguments)
			if reply != nil || err != nil {
				return step, reply, err
			}
			step.Results, sound = append(step.Results, t.result(call, complaint, true)), true
			continue
		}
		out, err := t.use(ctx, call)
		mistake, failed := errors.AsType[*tool.Mistake](err)
		if err != nil && !failed {
			return step, nil, err
		}
		if failed {
			out = mistake.Error()
		}
		step.Results, sound = append(step.Results, t.result(call, out, failed)), sound || !failed || !mistake.Malformed
	}
	switch {
	case step.Results == nil && t.task.Schema == nil:
		return step, &agent.Reply{Text: words}, nil
	case step.Results == nil:
		reply, complaint, err := t.answer(words, words)
		step.Remark = complaint
		return step, reply, err
	case !sound:
		return step, nil, t.blunder()
	}
	t.blunders = 0
	return step, nil, nil
}

func (t *turn) use(ctx context.Context, call *model.Call) (out string, err error) {
	used := t.task.Stopwatch()
	t.folder.Left = t.left
	out, err = t.folder.Use(ctx, call.Name, call.Arguments, t.talk.resultSize())
	t.left -= used()
	return out, cmp.Or(context.Cause(ctx), t.expired(), err)
}

// result also tidies the call, since a server may refuse a conversation that has a malformed one in it.
func (t *turn) result(call *model.Call, out string, failed bool) model.Result {
	out = t.task.Secrets.Values(strings.ToValidUTF8(cmp.Or(out, "(nothing)"), "\uFFFD"))
	t.log.Returned(text.Ends(out, 4000))
	if !strings.HasPrefix(call.Arguments, "{") || !json.Valid([]byte(call.Arguments)) {
		call.Arguments = "{}"
	}
	if call.Name != answerTool && !tool.Exists(call.Name) {
		call.Name = "unknown"
	}
	return model.Result{ID: call.ID, Text: out, Failed: failed}
}

// answer returns either the Reply or what to tell the model.
func (t *turn) answer(words, given string) (_ *agent.Reply, complaint string, _ error) {
	answer, err := t.task.Schema.Read(given)
	if err == nil {
		return &agent.Reply{Text: words, Answer: answer}, "", nil
	}
	if t.refusals++; t.refusals == agent.AnswerTries {
		return nil, "", agent.NoAnswer(err)
	}
	return nil, fmt.Sprintf("That is no valid answer: %v. Call the %s tool with one. ", err, answerTool), nil
}

func (t *turn) blunder() error {
	if t.blunders++; t.blunders == maxBlunders {
		return fmt.Errorf("%w: the model made malformed tool calls %d times in a row", agent.ErrFailed, t.blunders)
	}
	return nil
}

// timed returns a context that ends with the task's time, and what stops it and tells how long it ran.
func (t *turn) timed(ctx context.Context) (context.Context, func() time.Duration) {
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, t.left)
	return ctx, func() time.Duration {
		cancel()
		return time.Since(began)
	}
}

func (t *turn) expired() error {
	if t.left > 0 {
		return nil
	}
	return fmt.Errorf("%w: it timed out after %s", agent.ErrFailed, text.Duration(t.task.Timeout))
}
