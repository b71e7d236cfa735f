package builtin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"autoresearch/internal/agent"
	"autoresearch/internal/agent/model"
	"autoresearch/internal/text"
)

// Sizes in bytes.
const (
	bytesPerToken = 3 // until a count shows fewer; code and prose have about four
	leastBrief    = 1000
	largestResult = 30_000
)

// A window is how many tokens a model takes in, and how many it may write.
type window struct{ input, output int }

func newWindow(tokens, output int) window {
	output = min(cmp.Or(output, min(usualOutput, tokens/4)), tokens/2)
	return window{tokens - output, output}
}

// A conversation is a request that keeps itself within a window, and marks each cut.
type conversation struct {
	model.Request
	window  window
	density float64 // bytes a token

	task    agent.Task
	fixed   int    // the size of the tools and the system prompt
	brief   string // without what follows
	dropped int    // steps
	advice  string // for a model that has made no step yet
}

func newConversation(task agent.Task, system string, tools []model.Tool, w window) *conversation {
	c := &conversation{Request: model.Request{Tools: tools, System: system}, window: w, density: bytesPerToken, task: task, brief: task.Brief}
	c.fixed = c.size()
	return c
}

func (c *conversation) size() int { return size(pieces(c.Request)) }

// room is what the brief and the steps may take.
func (c *conversation) room() int {
	return max(int(float64(c.window.input)*c.density)-c.fixed, leastBrief*3/2)
}

func (c *conversation) resultSize() int { return min(c.room()/5, largestResult) }

func (c *conversation) add(step model.Step) { c.Steps = append(c.Steps, step) }

// remark tells the model something after all else, once.
func (c *conversation) remark(words string) {
	at := &c.advice
	if len(c.Steps) > 0 {
		at = &c.Steps[len(c.Steps)-1].Remark
	}
	if !strings.Contains(*at, words) {
		*at += "\n\n" + words
	}
}

// calibrate takes the provider's count for the request as it stands.
func (c *conversation) calibrate(tokens int) {
	c.density = max(1, min(bytesPerToken, 0.9*float64(c.size())/float64(tokens)))
}

// resize takes a window that the server has stated. It is false if the request is within that as it stands.
func (c *conversation) resize(w window) bool {
	size, output := c.size(), c.MaxTokens
	c.window = window{min(c.window.input, w.input), min(c.window.output, w.output)}
	c.fit()
	return c.size() < size || c.MaxTokens < output
}

// shrink takes the window to be smaller than the request as it stands, output included. It is false if that cannot get smaller.
func (c *conversation) shrink() bool {
	const usefulOutput = 1024
	input := int(0.7 * float64(c.size()) / c.density)
	return c.resize(window{input, max(c.window.output/2, min(input, c.window.output), usefulOutput)})
}

// squeeze makes the steps smaller, the newest results first, since nothing has been paid for them yet. It is false if there are none.
func (c *conversation) squeeze() bool {
	if len(c.Steps) == 0 {
		return false
	}
	halved := false
	for i, result := range c.Steps[len(c.Steps)-1].Results {
		if len(result.Text) > leastBrief {
			c.Steps[len(c.Steps)-1].Results[i].Text, halved = text.Ends(result.Text, len(result.Text)/2), true
		}
	}
	if !halved {
		c.cutSteps((c.size()-c.fixed-textSize(c.Brief))/3, 0)
		c.forget(signedThought)
		c.compose()
	}
	return true
}

// sayLess halves the output. It is false if that is at its least.
func (c *conversation) sayLess() bool {
	c.window.output /= 2
	return c.window.output >= leastOutput
}

const cutResult = "[cut to make room]"

// fit brings the request within the window, and says what it cut. Once it must cut, it
// cuts deep: every cut spoils the provider's cache from there on.
func (c *conversation) fit() (cut string) {
	c.MaxTokens = c.window.output
	c.compose()
	room := c.room()
	var cuts []string
	if share := room * 2 / 3; textSize(c.brief) > share {
		c.shorten(share)
		cuts = append(cuts, "the brief was shortened")
	}
	if excess := c.size() - c.fixed - room; excess > 0 && len(c.Steps) > 0 {
		cuts = append(cuts, c.cutSteps(excess, room/6))
	}
	if cuts != nil {
		c.forget(signedThought)
		c.compose()
	}
	return strings.Join(cuts, " and ")
}

func (c *conversation) shorten(share int) {
	shorten := c.task.Shorten
	if shorten == nil {
		shorten = func(size int) string { return text.Ends(c.task.Brief, size) }
	}
	for size := share; textSize(c.brief) > share; size = size * 9 / 10 {
		c.brief = shorten(size)
	}
	c.compose()
}

// cutSteps saves at least excess bytes, and more if old steps have them. It takes their results, then those steps, then the last one.
func (c *conversation) cutSteps(excess, more int) string {
	excess += 2 * framing // for the mark
	last := c.Steps[len(c.Steps)-1]
	for _, step := range c.Steps[:len(c.Steps)-1] {
		for i := range step.Results {
			if saved := textSize(step.Results[i].Text) - len(cutResult); saved > 0 && excess+more > 0 {
				step.Results[i].Text, excess = cutResult, excess-saved
			}
		}
	}
	dropped := c.dropped
	drop := func() {
		excess -= size(stepPieces(c.Steps[0]))
		c.Steps, c.dropped = c.Steps[1:], c.dropped+1
	}
	for tight := excess > 0; tight && excess+more > 0 && len(c.Steps) > 1; {
		drop()
	}
	for limit := c.resultSize(); excess > 0 && limit > framing; limit /= 2 {
		for i, result := range last.Results {
			last.Results[i].Text = text.Ends(result.Text, limit)
			excess -= textSize(result.Text) - textSize(last.Results[i].Text)
		}
	}
	if excess > 0 {
		drop()
	}
	if c.dropped > dropped {
		return "old steps were cut"
	}
	return "results were cut"
}

func (c *conversation) compose() {
	c.Brief, c.Stable = c.brief+c.advice, 0
	if strings.HasPrefix(c.brief, c.task.Brief[:c.task.Stable]) {
		c.Stable = c.task.Stable
	}
	if c.dropped > 0 {
		c.Brief += fmt.Sprintf("\n\n[You have made %s, cut here to make room. Your edits are in the files: `git diff` shows them.]", text.Count(c.dropped, "earlier step"))
	}
}

func anyThought(p model.Part) bool    { return p.Thought != nil }
func signedThought(p model.Part) bool { return p.Signed }

// forget takes such parts out of the steps, and reports whether there were any.
func (c *conversation) forget(such func(model.Part) bool) (found bool) {
	for i, step := range c.Steps {
		c.Steps[i].Parts = slices.DeleteFunc(step.Parts, such)
		found = found || len(c.Steps[i].Parts) < len(step.Parts)
	}
	return found
}
