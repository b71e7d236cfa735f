package text

import (
	"io"

	"golang.org/x/text/transform"
)

// Reader is Decode for a stream.
func Reader(r io.Reader) io.Reader {
	return transform.NewReader(r, transform.Chain(Decoder(), new(lineEnds)))
}

// lineEnds turns CR and CRLF into LF.
type lineEnds struct{ afterCR bool }

func (l *lineEnds) Reset() { l.afterCR = false }

func (l *lineEnds) Transform(dst, src []byte, _ bool) (written, read int, _ error) {
	for i, b := range src {
		if written == len(dst) {
			return written, i, transform.ErrShortDst
		}
		switch {
		case b == '\r':
			dst[written], written = '\n', written+1
		case b != '\n' || !l.afterCR:
			dst[written], written = b, written+1
		}
		l.afterCR = b == '\r'
	}
	return written, len(src), nil
}
