package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"autoresearch/internal/text"
)

// AnswerTries is how often an agent is asked for an answer before its task fails.
const AnswerTries = 3

// NoAnswer is the failure after that many, given what was wrong with the last.
func NoAnswer(last error) error {
	return fmt.Errorf("%w: no valid answer in %d tries; %w", ErrFailed, AnswerTries, last)
}

// A Schema is the JSON Schema of an answer, which is an object.
type Schema struct {
	JSON     json.RawMessage
	Also     func(answer []byte) error // optional; what a schema cannot say
	resolved *jsonschema.Resolved
}

// NewSchema compiles a schema.
func NewSchema(source string) (*Schema, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(source), &schema); err != nil {
		return nil, err
	}
	resolved, err := schema.Resolve(nil)
	return &Schema{JSON: json.RawMessage(source), resolved: resolved}, err
}

var fenced = regexp.MustCompile("(?s)```(?:json)?[ \t]*\n(.*?)\n[ \t]*```")

// Read returns the answer in a reply, which is all of it or else its last fenced block.
// The error is for the model to read.
func (s *Schema) Read(reply string) (json.RawMessage, error) {
	answer := []byte(strings.TrimSpace(reply))
	if blocks := fenced.FindAllSubmatch(answer, -1); blocks != nil && !json.Valid(answer) {
		answer = blocks[len(blocks)-1][1]
	}
	var value any
	if err := json.Unmarshal(answer, &value); err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	if err := s.resolved.Validate(withoutNulls(value)); err != nil {
		return nil, errors.New("it does not fit the schema: " + text.Clip(err.Error(), 500))
	}
	if s.Also != nil {
		return answer, s.Also(answer)
	}
	return answer, nil
}

// withoutNulls allows for models that give null for what they leave out.
func withoutNulls(value any) any {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(_ string, field any) bool { return withoutNulls(field) == nil })
	case []any:
		for _, item := range value {
			withoutNulls(item)
		}
	}
	return value
}

// Ask is for an agent that starts afresh each time. It calls ask until the answer is valid,
// with the complaint about the last one added to the brief. Without a schema it calls it once.
func Ask(task Task, ask func(brief string) (reply string, err error)) (Reply, error) {
	brief := task.Brief
	for try := 1; ; try++ {
		reply, err := ask(brief)
		if err != nil || task.Schema == nil {
			return Reply{Text: reply}, err
		}
		answer, err := task.Schema.Read(reply)
		if err == nil {
			return Reply{Text: reply, Answer: answer}, nil
		}
		if try == AnswerTries {
			return Reply{}, NoAnswer(err)
		}
		brief = task.Brief + "\n\nAn earlier answer was refused for this reason:\n\n" + text.Fence(err.Error())
	}
}
