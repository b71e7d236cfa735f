package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"autoresearch/internal/text"
)

// MaxLog is the most that is kept of one command's output: its first and last halves.
const MaxLog = 4 << 20

// A cappedLog writes the head as it comes, so that it can be watched, and the tail at the end.
type cappedLog struct {
	mu    sync.Mutex
	file  *os.File
	most  int
	total int64
	tail  []byte
	err   error
}

// CreateLog returns a file that keeps to MaxLog, and may be written from many goroutines.
func CreateLog(path string) (io.WriteCloser, error) { return CreateCapped(path, MaxLog) }

// CreateCapped is CreateLog with another limit.
func CreateCapped(path string, most int) (io.WriteCloser, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.Create(path)
	return &cappedLog{file: file, most: most}, err
}

// Write never fails, since that would block or kill the command; Close reports any trouble.
func (l *cappedLog) Write(p []byte) (int, error) {
	half := l.most / 2
	l.mu.Lock()
	defer l.mu.Unlock()
	head := p[:min(int64(len(p)), max(0, int64(half)-l.total))]
	if len(head) > 0 && l.err == nil {
		_, l.err = l.file.Write(head)
	}
	l.total += int64(len(p))
	l.tail = appendTail(l.tail, p[len(head):], half)
	return len(p), nil
}

func (l *cappedLog) Close() error {
	tail := l.tail[max(0, len(l.tail)-l.most/2):]
	if cut := l.total - int64(l.most); cut > 0 {
		tail = append(fmt.Appendf(nil, "\n[… %d bytes cut …]\n", cut), tail...)
	}
	if len(tail) > 0 && l.err == nil {
		_, l.err = l.file.Write(tail)
	}
	return errors.Join(l.err, l.file.Close())
}

// LogTail returns the end of a log as plain text of at most limit bytes, "" if there is no log.
func LogTail(path string, limit int) string {
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	// One byte more than the limit makes Tail mark the cut. The seek fails on a shorter file, which is then read whole.
	_, _ = f.Seek(-int64(limit)-1, io.SeekEnd)
	data, _ := io.ReadAll(io.LimitReader(f, int64(limit)+1))
	return strings.TrimSpace(text.Tail(text.Plain(text.Tail(string(data), limit)), limit))
}

// firstFailure is how test runners and runtimes begin to say what went wrong.
var firstFailure = regexp.MustCompile(`(?m)^[ \t]*(?:--- FAIL|FAIL:|not ok |E {3}|panic: |Traceback |\w*AssertionError|thread .* panicked)`)

// LogGist is LogTail for a log that decided something. If later output has pushed the first failure out of the tail, that gets half of the room.
func LogGist(path string, limit int) string {
	log := LogTail(path, MaxLog)
	at := firstFailure.FindStringIndex(log)
	if at == nil || len(log)-at[0] <= limit {
		return LogTail(path, limit)
	}
	return text.Ends(log[at[0]:], limit)
}

// A Tail is a Writer that remembers the last Size bytes.
type Tail struct {
	Size  int
	data  []byte
	total int
}

func (t *Tail) Write(p []byte) (int, error) {
	t.data, t.total = appendTail(t.data, p, t.Size), t.total+len(p)
	return len(p), nil
}

func (t *Tail) String() string { return string(t.data[max(0, len(t.data)-t.Size):]) }

// Cut reports whether more was written than it remembers.
func (t *Tail) Cut() bool { return t.total > t.Size }

// appendTail keeps at least the last size bytes, and lets twice that gather so as to move each byte once.
func appendTail(tail, p []byte, size int) []byte {
	if tail = append(tail, p...); len(tail) > 2*size {
		return tail[:copy(tail, tail[len(tail)-size:])]
	}
	return tail
}
