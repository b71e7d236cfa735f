package agent

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"autoresearch/internal/proc"
	"autoresearch/internal/screen"
	"autoresearch/internal/text"
)

// A Transcript is a model's work as a person would read it, in the same form for every agent.
// Each entry has a mark in the margin, which the text in it cannot imitate.
type Transcript struct {
	log     io.WriteCloser
	secrets *screen.Redactor
	watch   func(tool, text string)
}

// NewTranscript creates the task's transcript, which the caller must close.
func NewTranscript(task Task) (*Transcript, error) {
	log, err := proc.CreateLog(task.Transcript)
	return &Transcript{log: log, secrets: task.Secrets, watch: task.Watch}, err
}

// Said records the model's words.
func (t *Transcript) Said(words string) { t.entry("said", "", words) }

// Called records the use of a tool.
func (t *Transcript) Called(tool, arguments string) { t.entry("call", tool, arguments) }

// Returned records what a tool gave back.
func (t *Transcript) Returned(result string) { t.entry("got", "", result) }

// Notef records what happened around the model: a retry, a cut, an error.
func (t *Transcript) Notef(format string, args ...any) {
	t.entry("note", "", fmt.Sprintf(format, args...))
}

func (t *Transcript) entry(mark, tool, body string) {
	if t.watch != nil {
		t.watch(tool, body)
	}
	if body = strings.TrimSpace(t.secrets.String(text.Plain(tool + " " + body))); body != "" {
		fmt.Fprintf(t.log, "%-4s  %s\n", mark, strings.ReplaceAll(body, "\n", "\n      "))
	}
}

// Close reports any failure to write.
func (t *Transcript) Close() error { return t.log.Close() }

// An Entry is one thing that happened in a transcript.
type Entry struct{ Kind, Text string }

// Entries reads a transcript back. A command's output has no marks, and is one entry.
func Entries(transcript string) (all []Entry) {
	for line := range strings.Lines(transcript) {
		kind, rest := "", line
		if len(line) > 6 && slices.Contains([]string{"said  ", "call  ", "got   ", "note  "}, line[:6]) {
			kind, rest = strings.TrimSpace(line[:6]), line[6:]
		}
		if kind != "" || all == nil {
			all = append(all, Entry{Kind: kind})
		} else if all[len(all)-1].Kind != "" {
			rest = strings.TrimPrefix(line, "      ")
		}
		all[len(all)-1].Text += rest
	}
	return all
}
