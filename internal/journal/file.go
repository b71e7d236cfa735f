package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const fileName = "journal.jsonl"

// A Reader folds a journal, and can follow one that is being written.
type Reader struct {
	State  *State
	offset int64 // the end of the last whole event
	line   int
}

// NewReader returns a Reader at the start of the run in dir.
func NewReader(dir string) *Reader { return &Reader{State: &State{Dir: dir}} }

// Read returns the state of the run in dir.
func Read(dir string) (*State, error) {
	r := NewReader(dir)
	return r.State, r.Advance(nil)
}

// Advance folds the events that are new since the last call, and shows each to visit if that is not nil.
func (r *Reader) Advance(visit func(Event)) error {
	path := filepath.Join(r.State.Dir, fileName)
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	lines := bufio.NewReaderSize(io.NewSectionReader(f, r.offset, math.MaxInt64-r.offset), 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		switch {
		case errors.Is(err, io.EOF) && r.line > 0:
			return nil // a line without its end was cut short, and so had no effect
		case err != nil && !errors.Is(err, io.EOF):
			return err
		}
		var e Event
		err = json.Unmarshal(line, &e)
		if _, more := lines.Peek(1); err != nil && more != nil && r.line > 0 {
			return nil // a power cut can leave the end of the last line without its middle
		}
		if r.line == 0 && e.Format > Format {
			return fmt.Errorf("%s has format %d, and this program reads up to %d\nhint: use a newer autoresearch", path, e.Format, Format)
		}
		if err == nil {
			err = r.State.Apply(e)
		}
		if err != nil {
			return fmt.Errorf("%s:%d: the journal is damaged: %w\nhint: `run --fresh` begins a new run, and this one's branch stays", path, r.line+1, err)
		}
		r.offset, r.line = r.offset+int64(len(line)), r.line+1
		if visit != nil {
			visit(e)
		}
	}
}

// A Journal is a run that this process holds and appends to.
type Journal struct {
	State *State

	file    *os.File
	size    int64
	lock    *flock.Flock
	opened  time.Time
	elapsed time.Duration // at that moment
}

// Create begins a run in the project, whose lock the caller holds.
func Create(project string, start Start) (dir string, err error) {
	line, err := encode(Event{Format: Format, Time: now(), Start: &start})
	if err != nil {
		return "", err
	}
	// The folder gets its name only once the first line is safe, so every run has one.
	pending := filepath.Join(project, Folder, "starting")
	if err := errors.Join(os.RemoveAll(pending), os.MkdirAll(pending, 0o777), os.MkdirAll(runsFolder(project), 0o777)); err != nil {
		return "", err
	}
	f, err := os.Create(filepath.Join(pending, fileName))
	if err != nil {
		return "", err
	}
	_, err = f.Write(line)
	if err = errors.Join(err, f.Sync(), f.Close(), syncFolder(pending)); err != nil {
		return "", err
	}
	dir = RunFolder(project, start.Run)
	if err := os.Rename(pending, dir); err != nil {
		return "", err
	}
	return dir, syncFolder(runsFolder(project))
}

func syncFolder(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	_ = f.Sync() // some network file systems cannot
	return f.Close()
}

// Open takes hold of the run in dir, whose project's lock the caller holds.
func Open(dir string) (*Journal, error) {
	lock, err := acquire(filepath.Join(dir, lockName))
	if err != nil {
		return nil, err
	}
	r := NewReader(dir)
	j := &Journal{State: r.State, lock: lock, opened: time.Now()}
	if err = r.Advance(nil); err == nil {
		j.file, err = os.OpenFile(filepath.Join(dir, fileName), os.O_WRONLY|os.O_APPEND, 0)
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	j.size, j.elapsed = r.offset, j.State.RunningTime(false)
	if err := j.file.Truncate(j.size); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

// RunningTime is how long the run has been going, given whether a process holds it.
func (s *State) RunningTime(held bool) time.Duration {
	elapsed := Duration(s.Elapsed)
	if s.RunState(held) == Running {
		elapsed += max(0, time.Since(s.Updated))
	}
	return elapsed
}

// Elapsed is how long the run has been going. While we hold it, setting the clock does not change that.
func (j *Journal) Elapsed() time.Duration { return j.elapsed + time.Since(j.opened) }

// Append puts e safely on disk, and then folds it into State.
func (j *Journal) Append(e Event) error {
	e.Time, e.Elapsed = now(), Seconds(j.Elapsed())
	line, err := encode(e)
	if err != nil {
		return err
	}
	if _, err = j.file.Write(line); err == nil {
		err = j.file.Sync()
	}
	if err == nil {
		err = j.State.Apply(e)
	}
	if err != nil { // on a full disk half a line may be there, and the next must not be joined to it
		return errors.Join(fmt.Errorf("write the journal: %w", err), j.file.Truncate(j.size))
	}
	j.size += int64(len(line))
	return nil
}

// Close lets go of the run.
func (j *Journal) Close() error { return errors.Join(j.file.Close(), j.lock.Close()) }

// Seconds is d as the journal has it.
func Seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

// Duration is the reverse of Seconds.
func Duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

func encode(e Event) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(e)
	return line.Bytes(), err
}
