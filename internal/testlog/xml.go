package testlog

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"

	"autoresearch/internal/text"
)

// A document is XML as test runners write it, with whatever a test printed, made into XML that the decoder accepts.
// It is taken from its source a tag at a time, so that what follows its end stays there.
type document struct {
	source   *bufio.Reader
	encoding encoding.Encoding // nil for UTF-8
	piece    bytes.Buffer
	size     int
}

func (d *document) Read(p []byte) (int, error) {
	for d.piece.Len() == 0 {
		if err := d.advance(); err != nil {
			return 0, err
		}
	}
	return d.piece.Read(p)
}

var (
	declaration   = regexp.MustCompile(`^\s*<\?xml\s(?:[^>]*\bencoding\s*=\s*["']([^"']*))?`)
	numberedRune  = regexp.MustCompile(`&#(\d+|x[[:xdigit:]]+);`)
	errTooDeep    = fmt.Errorf("its elements are nested more than %d deep", maxDepth)
	errLongReport = text.TooLarge("it", maxReport)
)

// advance makes ready all up to the next ">".
func (d *document) advance() error {
	first := d.size == 0
	var raw []byte
	for err := bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var more []byte
		more, err = d.source.ReadSlice('>')
		if d.size += len(more); d.size > maxReport {
			return errLongReport
		}
		if raw = append(raw, more...); len(raw) == 0 {
			return err
		}
	}
	if first {
		if m := declaration.FindSubmatch(raw); m != nil { // the decoder would refuse version 1.1
			if label := strings.ToLower(string(m[1])); !strings.HasPrefix(label, "utf") { // else its mark has been honoured already
				d.encoding, _ = charset.Lookup(label)
			}
			return nil
		}
	}
	if d.encoding != nil {
		raw, _ = d.encoding.NewDecoder().Bytes(raw) // it replaces what is broken, and never fails
	}
	if bytes.Contains(raw, []byte("&#")) {
		raw = numberedRune.ReplaceAllFunc(raw, allowedReference)
	}
	d.piece.Write(bytes.Map(allowed, raw))
	return nil
}

// pictures is where Unicode has a visible sign for each control character.
const pictures = '\u2400'

// allowed is r, or a stand-in if XML forbids it. Escape sequences cannot be dropped yet, since an unclosed one would take markup with it.
func allowed(r rune) rune {
	switch {
	case r < ' ' && r != '\t' && r != '\n' && r != '\r':
		return pictures + r
	case r == 0xFFFE, r == 0xFFFF:
		return unicode.ReplacementChar
	}
	return r
}

func allowedReference(reference []byte) []byte {
	digits, base := string(reference[len("&#"):len(reference)-1]), 10
	if hex, found := strings.CutPrefix(digits, "x"); found {
		digits, base = hex, 16
	}
	if n, err := strconv.ParseInt(digits, base, 32); err == nil && allowed(rune(n)) != rune(n) {
		return []byte(string(allowed(rune(n))))
	}
	return reference
}

// printed is a text from a document without the control characters that have stand-ins, and their escape sequences.
func printed(s string) string {
	restored := strings.Map(func(r rune) rune {
		if r >= pictures && r < pictures+' ' {
			return r - pictures
		}
		return r
	}, s)
	if restored == s {
		return s
	}
	return text.Plain(restored)
}

// elements are the tokens of one document, which ends with its root.
type elements struct {
	decoder *xml.Decoder
	depth   int
	end     error
}

func newDecoder(source *bufio.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(&document{source: source})
	decoder.Strict = false
	return xml.NewTokenDecoder(&elements{decoder: decoder})
}

func (e *elements) Token() (xml.Token, error) {
	if e.end != nil {
		return nil, e.end
	}
	token, err := e.decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		if e.depth++; e.depth > maxDepth {
			e.end = errTooDeep
		}
	case xml.EndElement:
		if e.depth--; e.depth == 0 {
			e.end = io.EOF
		}
	}
	return token, err
}
