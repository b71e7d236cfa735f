package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge is wrapped by the error for a file that is past its limit.
var ErrTooLarge = errors.New("larger than the limit")

// TooLarge is that error.
func TooLarge(name string, limit int) error {
	return fmt.Errorf("%s is %w of %s", name, ErrTooLarge, Size(limit))
}

// ReadFile returns the text of a file of at most limit bytes, as Decode gives it.
func ReadFile(path string, limit int) (string, error) {
	data, err := ReadBytes(path, limit)
	return Decode(data), err
}

// ReadBytes is os.ReadFile for what may be huge, endless, or a pipe that nothing writes to.
func ReadBytes(path string, limit int) ([]byte, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // or it would wait for a pipe's writer
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() && info.Mode().Type() != fs.ModeNamedPipe:
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("it is not a file")}
	case info.Size() > int64(limit):
		return nil, TooLarge(path, limit)
	}
	if err := syscall.SetNonblock(int(f.Fd()), false); err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	switch n, err := data.ReadFrom(io.LimitReader(f, int64(limit)+1)); {
	case err != nil:
		return nil, err
	case n > int64(limit):
		return nil, TooLarge(path, limit)
	case n == 0 && !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("it is a pipe that nothing writes to")}
	}
	return data.Bytes(), nil
}

// Decoder drops a byte order mark, and turns UTF-16 into UTF-8 if the mark says so. Other bytes pass as they are.
func Decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// Decode returns a file as an editor shows it: through the Decoder, and with plain line ends.
func Decode(data []byte) string {
	decoded, _, _ := transform.Bytes(Decoder(), data) // it replaces what is broken, and never fails
	return plainLineEnds(string(decoded))
}

func plainLineEnds(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}
