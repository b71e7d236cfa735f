package screen

import (
	"io"
	"slices"
	"sync"
)

// A stream redacts text that arrives in pieces. Its output does not depend on where the pieces end.
type stream struct {
	r *Redactor
	w io.Writer

	mu      sync.Mutex // a process's two outputs may share one stream
	held    []byte     // input not yet judged
	covered int        // how much of held a mark already written stands for
	before  byte       // the byte that preceded held
	out     []byte     // reused between writes
}

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.r == nil {
		return s.w.Write(p)
	}
	n := 0
	for piece := range slices.Chunk(p, chunk) {
		s.held = append(s.held, piece...)
		if err := s.flush(false); err != nil {
			return n, err
		}
		n += len(piece)
	}
	return n, nil
}

func (s *stream) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.r == nil {
		return nil
	}
	return s.flush(true)
}

func (s *stream) flush(final bool) error {
	out := s.release(final)
	if len(out) == 0 {
		return nil
	}
	_, err := s.w.Write(out)
	return err
}

// release returns the redacted form of as much held input as can be judged.
// The search goes on inside a match, so that secrets that overlap leave nothing behind.
func (s *stream) release(final bool) []byte {
	b, out, done := s.held, s.out[:0], s.covered
	i, known := 0, s.r.known.Load()
	for ; i < len(b); i++ {
		for opens := &known.opens; i+1 < len(b) && !opens[b[i]][b[i+1]]; {
			i++
		}
		before := s.before
		if i > 0 {
			before = b[i-1]
		}
		n, undecided := known.match(b[i:], before)
		if undecided && !final {
			break
		}
		if n > 0 {
			if i >= done {
				out = append(append(out, b[done:i]...), Mark...)
			}
			done = max(done, i+n)
		}
	}
	if done < i {
		out = append(out, b[done:i]...)
	}
	if i > 0 {
		s.before = b[i-1]
	}
	s.held = b[:copy(b, b[i:])]
	s.covered, s.out = max(done-i, 0), out
	return out
}
