package brief

import (
	"autoresearch/internal/doccheck"
	"autoresearch/internal/journal"
	"autoresearch/internal/prompt"
)

// docsTask is how a brief of `learn` begins, "" for any other.
func (w *Writer) docsTask(d *journal.Docs) (string, error) {
	if d == nil {
		return "", nil
	}
	return w.Prompts.Render("documenter", prompt.Data{"Docs": d, "Wanted": doccheck.Wants(*d)})
}
