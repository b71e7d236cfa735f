package migrate

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"autoresearch/internal/contract"
	"autoresearch/internal/refuse"
	"autoresearch/internal/results"
	"autoresearch/internal/text"
)

const (
	// HistorySize is how much of another tool's results and lessons a brief has, in bytes.
	HistorySize = 4000
)

// A Past is what a project has to tell the agent.
type Past struct {
	Program  string // without its record of attempts, if it is under `history` too
	History  string
	Warnings []string
}

// ReadPast reads the program and the history. A run can do without a part of the second, so that only warns.
func ReadPast(dir string, c *contract.Contract) (past Past, err error) {
	var record string
	if past.Program, record, err = readProgram(dir, c); err != nil {
		return past, err
	}
	room := HistorySize
	for i, name := range c.History {
		size := room/(len(c.History)-i) - len(name+":\n\n\n") // what one file leaves unused goes to the next
		part := text.Ends(record, max(size, leastPart))
		if name != c.ProgramFile() {
			if part, err = readHistory(filepath.Join(dir, name), max(size, leastPart)); err != nil {
				past.Warnings = append(past.Warnings, "history: "+name+" is left out of the brief: "+strings.SplitN(err.Error(), "\n", 2)[0])
			}
		}
		if part != "" {
			past.History += name + ":\n" + part + "\n\n"
			room = HistorySize - len(past.History)
		}
	}
	past.History = text.Head(strings.TrimSpace(past.History), HistorySize)
	return past, nil
}

// leastPart is the room in which a file can still say something.
const leastPart = 200

var padding = regexp.MustCompile(`(?s)<!--.*?-->| {2,}|-{4,}`)

// readProgram parts what the user asks for from what an agent has written down, which grows without end and is no instruction.
func readProgram(dir string, c *contract.Contract) (program, record string, err error) {
	if !slices.Contains(c.History, c.ProgramFile()) {
		program, err = c.ReadProgram(dir)
		return program, "", err
	}
	doc, err := readDocument(dir, c.ProgramFile())
	asked, recorded := doc.withoutRecord()
	if len(asked) > contract.MaxSize {
		err = refuse.Errorf("%w, without its history\nhint: move long prose into files that it names", text.TooLarge(c.ProgramFile(), contract.MaxSize))
	}
	return strings.TrimSpace(asked), strings.TrimSpace(padding.ReplaceAllString(recorded, " ")), err
}

func (d document) withoutRecord() (rest, record string) {
	var kept, cut strings.Builder
	at := 0
	for _, s := range d.sections {
		if s.start >= at && s.level > 1 && s.is("history", "what s been tried", "what has been tried", "lesson", "progress log") {
			kept.WriteString(d.source[at:s.start])
			cut.WriteString(s.body + "\n")
			at = s.end
		}
	}
	return kept.String() + d.source[at:], cut.String()
}

func readHistory(path string, size int) (string, error) {
	if !slices.Contains([]string{".tsv", ".csv", ".jsonl"}, strings.ToLower(filepath.Ext(path))) {
		notes, err := text.ReadFile(path, results.MaxSize)
		if err = cmp.Or(err, contract.CheckText(path, notes)); err != nil {
			return "", err
		}
		return text.Ends(strings.TrimSpace(notes), size), nil
	}
	log, err := results.Read(path, results.Options{})
	if err != nil {
		return "", err
	}
	return digest(log.Rows, size), nil
}

// kinds stand in for a log's own words, which may be no more than true and false.
var kinds = map[results.Kind]string{results.Baseline: "baseline", results.Kept: "kept", results.NotKept: "not kept", results.Failed: "failed"}

// digest lists as many rows as fit: the latest keeps first, then the latest of the rest.
func digest(rows []results.Row, size int) string {
	const ideaSize, markSize = 140, 40
	lines, used := map[int]string{}, markSize
	fill := func(limit int, wanted func(results.Row) bool) {
		for i, row := range slices.Backward(rows) {
			if lines[i] != "" || !wanted(row) {
				continue
			}
			line := row.ID + ". " + cmp.Or(kinds[row.Kind], row.Status)
			if row.Value != nil {
				line += " at " + text.Number(*row.Value)
			}
			if line += ": " + text.Head(row.Description, ideaSize); used+len(line) >= limit {
				return
			}
			lines[i], used = line, used+len(line)+1
		}
	}
	fill(size/2, results.Row.Stands)
	fill(size, func(results.Row) bool { return true })

	var listed []string
	if cut := len(rows) - len(lines); cut > 0 {
		listed = append(listed, "["+text.Count(cut, "row")+" cut]")
	}
	for _, i := range slices.Sorted(maps.Keys(lines)) {
		listed = append(listed, lines[i])
	}
	return strings.Join(listed, "\n")
}
