package www

import (
	"html"
	"net/url"
	"slices"
	"strings"
	"testing"

	"autoresearch/internal/text"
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

// Whatever a page is made of, its tree stays in proportion, and its text is shown while its scripts are not.
func FuzzExtract(f *testing.F) {
	f.Add("<b><i><table><tr><td><noscript><svg><title/></svg><template>a</template><p>b &amp; c", "1 < 2 & é")
	f.Add(`<script type="application/ld+json">{"a": "<b>"}</script><textarea>x</textarea><select><option>`, "x")
	at := &url.URL{Scheme: "https", Host: "example.com"}
	f.Fuzz(func(t *testing.T, markup, words string) {
		words = text.Line(words)
		source := "<p>Said " + html.EscapeString(words) + " once.</p><script>var unseen</script>" + markup
		doc, err := parse(source)
		if err != nil {
			t.Fatal(err)
		}
		if nodes := len(slices.Collect(doc.Descendants())); nodes > 2*len(source) {
			t.Errorf("%d bytes make %d nodes", len(source), nodes)
		}
		page, err := extract(t.Context(), source, at)
		if all := text.Line(page.All); err != nil || !strings.Contains(all, text.Line("Said "+words+" once.")) || strings.Contains(all, "unseen") && !strings.Contains(markup+words, "unseen") {
			t.Errorf("its text is %q, %v", all, err)
		}
	})
}
