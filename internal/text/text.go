// Package text reads files as text, and keeps what users, agents and commands wrote from
// being taken as anything but text by a terminal, a spreadsheet, Markdown or a shell.
package text

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"mvdan.cc/sh/v3/syntax"
)

// Plain drops escape sequences and control characters, but for tabs and line ends.
func Plain(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\t':
			return r
		case hidden(r):
			return -1
		}
		return r
	}, StripEscapes(plainLineEnds(strings.ToValidUTF8(s, "\uFFFD"))))
}

// StripEscapes drops escape sequences. One that is never closed takes only the rest of its line.
func StripEscapes(s string) string {
	if !strings.ContainsRune(s, ansi.ESC) {
		return s
	}
	var b strings.Builder
	for line := range strings.Lines(s) {
		content, ended := strings.CutSuffix(line, "\n")
		if b.WriteString(ansi.Strip(content)); ended {
			b.WriteByte('\n')
		}
	}
	return b.String()
}

// Visible spells out what Plain would drop. It is for text that a person is
// asked to review, such as a command or a diff, where nothing may go unseen.
func Visible(s string) string {
	var b strings.Builder
	for _, r := range s {
		if r != '\n' && r != '\t' && hidden(r) {
			b.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func hidden(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// Line is Plain on a single line.
func Line(s string) string {
	return strings.Join(strings.Fields(Plain(s)), " ")
}

// Cell makes s harmless in a tab-separated file that a spreadsheet opens.
func Cell(s string) string {
	s = Line(s)
	if s != "" && strings.ContainsAny(s[:1], `=+-@"`) {
		return "'" + s
	}
	return s
}

var markdown = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "|", `\|`, "#", `\#`, "~", `\~`, "$", `\$`)

// Markdown makes s one line that renders as itself, also in a table.
func Markdown(s string) string {
	return markdown.Replace(Line(s))
}

// Fence wraps s in a Markdown code block that nothing in s can close.
func Fence(s string) string {
	s = strings.TrimRight(Plain(s), "\n")
	longest, run := 2, 0
	for _, r := range s {
		if r != '`' {
			run = 0
			continue
		}
		run++
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + s + "\n" + fence + "\n"
}

// Shell quotes s as one word of a command that the user may paste.
func Shell(s string) string {
	quoted, _ := syntax.Quote(strings.ReplaceAll(s, "\x00", ""), syntax.LangBash) // only a NUL can fail
	return quoted
}

var plainWord = regexp.MustCompile(`^[\w./:@,+-]+$`)

// Quote joins words into a line that any POSIX shell takes apart again. Shell is for people, and may need bash.
func Quote(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !plainWord.MatchString(word) || syntax.IsKeyword(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
