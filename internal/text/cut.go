package text

import "unicode/utf8"

// Clip is the start of s on one line, for a place that has room for no more.
func Clip(s string, limit int) string { return Head(Line(s), limit) }

// Head keeps the start of s within limit bytes, and marks the cut.
func Head(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	end := max(0, limit-len("…"))
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + "…"
}

// Ends keeps the start and the end of s within limit bytes, and marks the cut.
func Ends(s string, limit int) string {
	const mark = "\n[cut]\n"
	if len(s) <= limit {
		return s
	}
	half := (limit - len(mark)) / 2
	return Head(s, half) + mark + Tail(s, half)
}

// Tail keeps the end of s within limit bytes, and marks the cut.
func Tail(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	start := min(len(s), len(s)-limit+len("…"))
	for start < len(s) && !utf8.RuneStart(s[start]) {
		start++
	}
	return "…" + s[start:]
}
