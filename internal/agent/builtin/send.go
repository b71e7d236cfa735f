package builtin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"autoresearch/internal/agent/model"
	"autoresearch/internal/budget"
	"autoresearch/internal/journal"
)

// leastOutput is in tokens. With less, a model cannot even make a small edit.
const leastOutput = 256

// reserve sets the request's worst case aside. If that is too much, it cuts the steps as it would for a full window.
func (t *turn) reserve(ctx context.Context, output int) (*budget.Call, lines, error) {
	for squeezed := false; ; squeezed = true {
		lines := linesOf(t.talk.Request)
		t.mu.Lock()
		input := t.opening.most(lines)
		if t.counted.tokens > 0 {
			input = t.counted.most(lines)
		}
		t.mu.Unlock()
		call, err := t.task.Account.Reserve(ctx, budget.Need{Price: t.price, Input: input, Output: output, Least: leastOutput})
		if errors.Is(err, budget.ErrSpent) && t.talk.squeeze() {
			continue
		}
		if t.poor = err == nil && (squeezed || call.Reserved.Output < output/2); squeezed && err == nil {
			t.log.Notef("to fit the budget, results were cut")
		}
		return call, lines, err
	}
}

// send makes one request, with its worst case reserved first. A reply that the budget cut short is ErrSpent.
// A probe allows so little output that it costs little if it is lost.
func (t *turn) send(ctx context.Context, probe bool) (model.Reply, error) {
	if ctx.Err() != nil { // or a request that never goes out would count as lost
		return model.Reply{}, context.Cause(ctx)
	}
	if cut := t.talk.fit(); cut != "" {
		t.log.Notef("to fit the window, %s", cut)
	}
	output := t.talk.MaxTokens
	if probe {
		output = min(output, leastOutput)
	}
	call, lines, err := t.reserve(ctx, output)
	if err != nil {
		return model.Reply{}, err
	}
	request := t.talk.Request
	request.MaxTokens = call.Reserved.Output

	timed, stop := t.timed(ctx)
	reply, err := t.client.Send(timed, request)
	if took := stop(); err == nil || took >= t.left { // a provider's faults do not use up the task's time
		t.left -= took
	}
	fault, _ := errors.AsType[*model.Fault](err)
	if unrecorded := call.Settle(t.bill(call.Reserved, reply, fault)); unrecorded != nil {
		return reply, unrecorded
	}
	t.learn(count{lines, reply.Usage.Prompt()})
	t.answered.CompareAndSwap(false, fault == nil)
	if fault == nil || fault.Kind != model.Unreachable {
		t.reached.Store(true)
	}
	switch {
	case err != nil:
		return reply, cmp.Or(context.Cause(ctx), t.expired(), err)
	case reply.End == model.Truncated && request.MaxTokens < output:
		return reply, budget.ErrSpent
	}
	return reply, nil
}

// bill is nothing for a refusal. Otherwise it is what was reported, or failing that the reservation.
func (t *turn) bill(reserved journal.Charge, reply model.Reply, fault *model.Fault) journal.Bill {
	if fault != nil && !fault.Served {
		return journal.Bill{Refused: true}
	}
	bill := journal.Bill{Charge: t.price.Charge(reply.Usage)}
	switch {
	case reply.Usage.Prompt() == 0:
		bill.Charge = reserved
		t.log.Notef("no usage was reported, so the request counts at its worst case")
	case fault != nil: // what came after the last report may be billed too, and so may thinking that was never shown
		most := reserved.Output
		if !slices.ContainsFunc(reply.Parts, anyThought) {
			most = min(most, partsSize(reply.Parts))
		}
		bill.Doubt = t.price.Charge(journal.Usage{Output: max(0, most-reply.Usage.Output)})
	case reply.USD > 0 && !t.ownPrice:
		bill.USD, bill.Unpriced = reply.USD, false
	}
	if fault == nil && reply.End == model.Complete {
		bill.Reply = t.keep(reply.Parts)
	}
	return bill
}

// lost stands for a reply that may hold a secret, and that a resume must ask for again.
const lost = `"lost"`

// keep returns a reply as the journal has it. A signed thought would be of no use, as the tools will not say quite the same again.
func (t *turn) keep(parts []model.Part) json.RawMessage {
	kept, _ := json.Marshal(slices.DeleteFunc(slices.Clone(parts), func(p model.Part) bool { return p.Signed })) // it came from JSON
	if t.task.Unkept || t.task.Secrets.String(string(kept)) != string(kept) {
		return json.RawMessage(lost)
	}
	return kept
}

// learn takes in a provider's count, which makes later reservations smaller and the window more exact.
func (t *turn) learn(c count) {
	if c.tokens == 0 {
		return
	}
	if t.counted.tokens == 0 {
		t.mu.Lock()
		t.opening = c
		t.mu.Unlock()
	}
	t.counted = c
	t.talk.calibrate(c.tokens)
}
