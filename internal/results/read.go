package results

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"autoresearch/internal/refuse"
	"autoresearch/internal/text"
)

// MaxSize is the size in bytes of the largest log that Read takes.
const MaxSize = 16 << 20

// maxLines keeps a file of tiny lines from costing far more than a real log of its size.
const maxLines = 200_000

const shorten = "hint: copy its header and the rows that matter to another file"

var errTooLong = fmt.Errorf("it has more than the limit of %d lines or records\n%s", maxLines, shorten)

// A line that opens a JSON object marks JSONL, whatever comment, fence or torn line stands before it.
var jsonStart = regexp.MustCompile(`\A(?:[^\t\n]*\n){0,3}\s*\[?\s*\{\s*"`)

// Read reads the log at path. Every error is a refusal.
func Read(path string, o Options) (*Log, error) {
	log := &Log{Name: text.Line(path)}
	if err := o.check(); err != nil {
		return nil, err
	}
	content, err := load(path)
	switch {
	case err != nil:
	case strings.TrimSpace(content) == "":
		err = errors.New("it is empty")
	case jsonStart.MatchString(content):
		err = log.readJSONL(content, o)
	default:
		err = log.readTable(content, o)
	}
	if err != nil {
		return nil, refuse.Errorf("%s: %w", log.Name, err)
	}
	if !utf8.ValidString(content) {
		log.note("It is not UTF-8, so some letters are lost; saving it as UTF-8 keeps them.")
	}
	log.noteUnknownWords()
	log.settleDirection(o)
	return log, nil
}

func (o Options) check() error {
	switch {
	case o.Direction != "" && directionOf(o.Direction) == "":
		return refuse.Errorf("--direction is minimize or maximize, not %q", o.Direction)
	case o.Segment < 0:
		return refuse.Errorf("--segment counts from 1")
	case o.Decimal != "" && marks[o.Decimal] == 0:
		return refuse.Errorf("--decimal is point or comma, not %q", o.Decimal)
	case o.Baseline != nil && !usable(*o.Baseline):
		return refuse.Errorf("--baseline is a finite number, not %v", *o.Baseline)
	}
	return nil
}

func load(path string) (string, error) {
	content, err := text.ReadFile(path, MaxSize)
	switch {
	case errors.Is(err, text.ErrTooLarge):
		return "", fmt.Errorf("%w\n%s", text.TooLarge("it", MaxSize), shorten)
	case err != nil:
		return "", fmt.Errorf("%w\nhint: name a TSV or JSONL file", errors.Unwrap(err))
	case strings.HasPrefix(content, "PK\x03\x04"):
		return "", errors.New("it is a workbook or an archive\nhint: save the sheet as tab-separated text")
	case strings.ContainsRune(content[:min(len(content), 2)], 0): // UTF-16 without its mark
		return "", errors.New("it is not UTF-8 text\nhint: save it as UTF-8")
	case strings.Count(content, "\n") > maxLines:
		return "", errTooLong
	}
	return content, nil
}

// choose returns the index of the segment that the options name, or else of the last.
func (l *Log) choose(segments int, o Options) (int, error) {
	if o.Segment > segments {
		return 0, fmt.Errorf("--segment %d: it has %s", o.Segment, text.Count(segments, "segment"))
	}
	l.Segment, l.Segments = cmp.Or(o.Segment, segments), segments
	if o.Segment == 0 && segments > 1 {
		l.unsettled("The log has %d segments, each with its own baseline, and this is the last; --segment N takes another.", segments)
	}
	return l.Segment - 1, nil
}

// places are where other tools keep their logs.
var places = []string{
	"results.tsv", "*-results.tsv", "autoresearch.jsonl", ".auto/log.jsonl",
	".autoresearch/*results.tsv", "autoresearch/*results.tsv", "autoresearch/*/*results.tsv",
}

// Find lists the files in a project that are named as other tools' logs are, the latest first.
func Find(project string) []string {
	var paths []string
	changed := map[string]time.Time{}
	for _, place := range places {
		names, _ := fs.Glob(os.DirFS(project), place) // only a bad pattern fails
		for _, name := range names {
			path := filepath.Join(project, name)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				paths, changed[path] = append(paths, path), info.ModTime()
			}
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return changed[b].Compare(changed[a]) })
	return paths
}
