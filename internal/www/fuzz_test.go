package www

import (
	"strings"
	"testing"
)

func FuzzQuote(f *testing.F) {
	f.Add("It’s 95% of “all” — 全部 ﬁles.", "5% of \"all\" - 全部 files")
	f.Fuzz(func(t *testing.T, page, quote string) {
		if (Page{Text: page}).Holds(quote) && !strings.Contains(fold(page), fold(quote)) {
			t.Error("it holds a quote that it lacks")
		}
		if longEnough(quote) && !(Page{Text: "before " + quote + " after"}).Holds(quote) {
			t.Error("it lacks a quote that it has")
		}
	})
}
