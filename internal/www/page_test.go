package www

import "testing"

func TestHolds(t *testing.T) {
	page := Page{
		Text: "It’s the “ﬁrst” cafe\u0301 on the Straße — open 9–5,\n every\u00a0work\u00adday of the year.",
		All:  "Only in the footer. 東京は日本の首都であり最大の都市です。",
	}
	for quote, want := range map[string]bool{
		`it's the "first" CAFÉ`:     true,
		"the strasse - open 9-5":    true,
		"every workday of the year": true,
		"only in the footer":        true,
		"東京は日本の首都であり最大":             true,
		"東京は日本の首都":                  false,
		"東 京 は 日 本":                 false,
		"of the year":               false,
		"Straße — open 9":           false,
		"It's the ... of the year":  false,
		"It's the … of the year":    false,
		"every workday of the week": false,
		"of the year. Only in":      false,
		"":                          false,
	} {
		if got := page.Holds(quote); got != want {
			t.Errorf("Holds(%q) = %t", quote, got)
		}
	}
}

func TestSite(t *testing.T) {
	for url, want := range map[string]string{
		"https://News.BBC.co.uk.:8443/a": "bbc.co.uk",
		"https://docs.me.github.io":      "me.github.io",
		"https://www.bücher.de":          "xn--bcher-kva.de",
		"http://192.0.2.1:81":            "192.0.2.1",
		"http://[2001:DB8::1]:81":        "2001:db8::1",
		"http://wiki:81":                 "wiki",
		"no URL":                         "",
	} {
		if got := Site(url); got != want {
			t.Errorf("Site(%q) = %q, want %q", url, got, want)
		}
	}
}
