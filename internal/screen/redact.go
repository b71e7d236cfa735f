package screen

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

const (
	minSecret = 8        // shorter values would mangle ordinary text
	maxToken  = 1024     // bounds what a stream holds back for one token
	chunk     = 64 << 10 // bounds what a stream copies at once
)

// A token is a family of secrets known by its prefix.
type token struct {
	prefix    string
	least     int  // characters that must follow the prefix
	wordStart bool // the prefix also ends ordinary words, as in "task-"
}

var tokens = []token{
	{"sk-", 20, true}, {"sk-ant-", 8, true}, {"sk-ant-api", 8, false}, {"sk-ant-oat", 8, false},
	{"ghp_", 20, false}, {"gho_", 20, false}, {"ghs_", 20, false}, {"ghu_", 20, false}, {"ghr_", 20, false},
	{"github_pat_", 20, false}, {"glpat-", 20, false}, {"AKIA", 16, false}, {"AIza", 30, false},
	{"xoxa-", 10, false}, {"xoxb-", 10, false}, {"xoxe-", 10, false},
	{"xoxp-", 10, false}, {"xoxr-", 10, false}, {"xoxs-", 10, false},
}

// SecretVariable reports whether an environment variable's name suggests a secret.
func SecretVariable(name string) bool {
	name = strings.ToUpper(name)
	return slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASSWORD"}, func(word string) bool {
		return strings.Contains(name, word)
	})
}

// A Redactor replaces known secrets and well-known kinds of token with
// "[redacted]". It is safe for concurrent use. A nil Redactor does nothing.
type Redactor struct {
	learning sync.Mutex
	known    atomic.Pointer[sought]
}

// What is sought never changes, so that a stream needs no lock to read it.
type sought struct {
	values [][]byte
	quiet  [][]byte // as tokens are, these are masked in what is said, and left in what is worked on
	// opens holds the first two bytes of everything sought, so that one look-up rules out most positions.
	opens [256][256]bool
}

// NewRedactor returns a Redactor for values. Those shorter than 8 bytes are ignored.
func NewRedactor(values []string) *Redactor {
	r, k := &Redactor{}, &sought{}
	for _, t := range tokens {
		k.opens[t.prefix[0]][t.prefix[1]] = true
	}
	r.known.Store(k)
	r.Learn(values...)
	return r
}

// Learn adds values, as NewRedactor takes them.
func (r *Redactor) Learn(values ...string) {
	r.add(values, func(k *sought) *[][]byte { return &k.values })
}

// Hush adds values that stand in the project's code, which Values and Contains must leave alone.
func (r *Redactor) Hush(values ...string) {
	r.add(values, func(k *sought) *[][]byte { return &k.quiet })
}

func (r *Redactor) add(values []string, to func(*sought) *[][]byte) {
	const most = 1000
	if len(values) == 0 {
		return
	}
	r.learning.Lock()
	defer r.learning.Unlock()
	k := *r.known.Load()
	for list := to(&k); len(values) > 0 && len(*list) < most; values = values[1:] {
		if v := values[0]; len(v) >= minSecret && !slices.ContainsFunc(*list, func(had []byte) bool { return string(had) == v }) {
			*list = append(slices.Clip(*list), []byte(v))
			k.opens[v[0]][v[1]] = true
		}
	}
	r.known.Store(&k)
}

// String returns s without its secrets.
func (r *Redactor) String(s string) string {
	if r == nil {
		return s
	}
	st := stream{r: r, held: []byte(s)}
	return string(st.release(true))
}

// Values returns s without the exact values. It is for text that is worked on, where what only looks like a token must stay.
func (r *Redactor) Values(s string) string {
	if r != nil {
		for _, v := range r.known.Load().values {
			s = strings.ReplaceAll(s, string(v), Mark)
		}
	}
	return s
}

// Contains reports whether data holds one of the exact values.
func (r *Redactor) Contains(data []byte) bool {
	return r != nil && slices.ContainsFunc(r.known.Load().values, func(v []byte) bool { return bytes.Contains(data, v) })
}

// Writer returns a writer that passes text on to w without its secrets. It holds
// back only a tail that may be the start of one. Close flushes that tail and leaves w open.
func (r *Redactor) Writer(w io.Writer) io.WriteCloser {
	return &stream{r: r, w: w}
}

// match returns the length of the longest secret that starts b,
// and whether more input could change that answer.
func (k *sought) match(b []byte, before byte) (n int, undecided bool) {
	for _, list := range [2][][]byte{k.values, k.quiet} {
		for _, v := range list {
			if bytes.HasPrefix(b, v) {
				n = max(n, len(v))
			} else if bytes.HasPrefix(v, b) {
				undecided = true
			}
		}
	}
	for _, t := range tokens {
		end := min(len(b), len(t.prefix))
		if b[0] != t.prefix[0] || string(b[:end]) != t.prefix[:end] || t.wordStart && alphanumeric(before) {
			continue
		}
		for end < min(len(b), maxToken) && (alphanumeric(b[end]) || b[end] == '-' || b[end] == '_') {
			end++
		}
		if end >= len(t.prefix)+t.least {
			n = max(n, end)
		}
		undecided = undecided || end == len(b)
	}
	return n, undecided
}

func alphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
