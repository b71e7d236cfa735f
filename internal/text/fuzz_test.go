package text

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"mvdan.cc/sh/v3/shell"
)

func FuzzTextStaysText(f *testing.F) {
	f.Add("\x1b[31m=1+1\x1b]0;title\a\r\n```\u202e $(rm x) 'é\xff")
	f.Fuzz(func(t *testing.T, s string) {
		for _, shown := range []string{Plain(s), Visible(s), Cell(s), Markdown(s), Fence(s)} {
			if !utf8.ValidString(shown) || strings.ContainsFunc(shown, func(r rune) bool { return hidden(r) && r != '\n' && r != '\t' }) {
				t.Errorf("%q would reach a terminal", shown)
			}
		}
		if cell := Cell(s); strings.ContainsAny(cell, "\t\n") || strings.IndexAny(cell, "=+-@") == 0 {
			t.Errorf("%q is not one cell of text", cell)
		}
		if words, err := shell.Fields(": "+Shell(s), nil); err != nil || len(words) != 2 || words[1] != strings.ReplaceAll(s, "\x00", "") {
			t.Errorf("a shell reads %s as %q, %v", Shell(s), words, err)
		}
		if words, err := shell.Fields(Quote("", Plain(s)), nil); err != nil || !slices.Equal(words, []string{"", Plain(s)}) {
			t.Errorf("a shell reads %s as %q, %v", Quote(Plain(s)), words, err)
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add("café\n\n😀\n")
	f.Fuzz(func(t *testing.T, s string) {
		s = strings.TrimLeft(strings.ReplaceAll(strings.ToValidUTF8(s, ""), "\r", ""), "\uFEFF")
		for _, in := range []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
			for _, end := range []string{"\n", "\r\n", "\r"} {
				saved, err := in.NewEncoder().Bytes([]byte(strings.ReplaceAll(s, "\n", end)))
				if got := Decode(saved); err != nil || got != s {
					t.Errorf("%q is read as %q, %v", saved, got, err)
				}
				if got, err := io.ReadAll(Reader(iotest.OneByteReader(bytes.NewReader(saved)))); err != nil || string(got) != s {
					t.Errorf("%q is streamed as %q, %v", saved, got, err)
				}
			}
		}
	})
}
